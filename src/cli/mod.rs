//! The `pz` command. Only the front ends touch the terminal, files and exit statuses.

mod args;
mod check;
mod console;
mod files;
mod instances;
mod progress;
mod solve;

use std::process::ExitCode;

use args::{Arguments, Command};
use console::{Console, Status};

pub fn main() -> ExitCode {
    let command = match Arguments::read() {
        Ok(arguments) => arguments.command,
        Err(error) => {
            _ = error.print();
            return if error.use_stderr() { Status::Usage } else { Status::Answered }.code().into();
        }
    };
    crate::limits::with_deep_stack(|| match &command {
        Command::Solve(args) => run(args.json, |console| solve::solve(args, console)),
        Command::Check(args) => run(args.json, |console| check::check(args, console)),
        Command::Test(args) => run(args.json, |console| check::test(args, console)),
        Command::Explore(args) => run(args.json, |console| solve::explore(args, console)),
        Command::Verify(args) => run(args.json, |console| solve::verify(args, console)),
    })
}

fn run(json: bool, command: impl FnOnce(&mut Console)) -> ExitCode {
    let mut console = Console::new(json);
    command(&mut console);
    console.status.code().into()
}
