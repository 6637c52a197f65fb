//! The public interface. Whatever is here must keep working for good, so it is small.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::budget::Budget;
use crate::check::{check, tree::Program};
use crate::diagnostic::{Diagnostic, Source, Style};
use crate::host::{cores, with_deep_stack};
use crate::run::{self, Cases, Command, Failure, Instance, Options, Override, Solver};

/// A checked puzzle, with the values and limits that it will be solved with.
#[derive(Clone, Debug)]
pub struct Puzzle {
    program: Arc<Program>,
    settings: Vec<Override>,
    options: Options,
}

/// How a search ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    Solved(Solution),
    /// Proved: no reachable state is a goal, or a logic puzzle's rules clash.
    Unsolvable,
    /// A limit was reached first.
    Unknown,
}

/// A way from the start to a goal, found by the file's strategy. That of a logic puzzle has only its `answer`.
#[derive(Clone, Debug)]
pub struct Solution {
    steps: Vec<String>,
    cost: i64,
    answer: String,
}

/// A mistake in a puzzle or in a value for it. It displays as the `pz` command would show it.
#[derive(Clone, Debug)]
pub struct Error(Vec<Diagnostic>);

impl Puzzle {
    /// Checks the text of a `.pz` file. Errors call it `name`.
    pub fn compile(name: &str, source: &str) -> Result<Puzzle, Error> {
        let checked = with_deep_stack(|| check(&Source::new(name, source)));
        let options = Options { threads: cores(), ..Options::default() };
        Ok(Puzzle { program: checked.program.ok_or(Error(checked.diagnostics))?, settings: Vec::new(), options })
    }

    /// Replaces a `param` or `input`, as `--set` does. `solve` reads the value, and reports one that it cannot read.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.settings
            .push(Override::new(&self.program, name, Source::new(name, value)).map_err(|error| Error(vec![error]))?);
        Ok(())
    }

    /// Makes `solve` give up after this many states.
    pub fn set_max_states(&mut self, states: u64) {
        self.options.limits.max_states = Some(states);
    }

    /// Makes `solve` give up after this long.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.options.limits.timeout = Some(timeout);
    }

    /// Finds a solution, or proves that there is none.
    pub fn solve(&self) -> Result<Outcome, Error> {
        match with_deep_stack(|| self.search()) {
            Ok(outcome) => Ok(outcome),
            Err(Failure::Limit(_)) => Ok(Outcome::Unknown),
            Err(Failure::Error(error)) => Err(Error(vec![error])),
        }
    }

    fn search(&self) -> Result<Outcome, Failure> {
        let budget = Budget::new(self.options.limits.clone());
        let mut cases = Cases::new(self.program.clone(), self.settings.clone(), None, self.options.limits.clone());
        let model = cases.next().expect("without an input there is one instance")?.model(&budget)?;
        let mut solver = Solver::new(Instance { model: &model, budget: &budget }, Command::Solve, &self.options)?;
        let verdict = solver.solve()?;
        if let run::Outcome::Unsolvable(_) = verdict.outcome {
            return Ok(Outcome::Unsolvable);
        }
        let steps =
            verdict.solution().iter().flat_map(|solution| &solution.steps).map(|step| step.text.clone()).collect();
        let cost = verdict.solution().map_or(0, |solution| solution.cost);
        Ok(Outcome::Solved(Solution { steps, cost, answer: self.program.enums.text(&solver.answer_to(&verdict)?) }))
    }
}

impl Solution {
    /// The text of each step.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    pub fn cost(&self) -> i64 {
        self.cost
    }

    /// What `--answer` prints.
    pub fn answer(&self) -> &str {
        &self.answer
    }
}

impl Error {
    /// The stable code of the first mistake, such as `pz::unknown_name`.
    pub fn code(&self) -> &str {
        self.0.first().map_or("", |first| first.code.name())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|diagnostic| writeln!(f, "{}", diagnostic.render(Style::default()).trim_end()))
    }
}

impl std::error::Error for Error {}
