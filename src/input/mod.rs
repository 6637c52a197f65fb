//! Input files and `--set` values to values. The declared types say how the text is read.
//!
//! Reading is linear in the text. Where the text could mean two things, it is an error rather than a guess.

mod caption;
mod characters;
mod conform;
mod grid;
mod literal;
mod moves;
mod plain;
mod reader;
mod rows;
mod scanner;

use std::sync::Arc;

use caption::Lead;
pub use conform::conform;
pub use moves::read_moves;
pub use reader::Reader;
use scanner::Scanner;

use crate::diagnostic::{Code, Diagnostic, Source};
use crate::value::{Enums, Format, Set, Value};

/// A `--set` value: the whole source is one value.
pub fn read_value(
    source: &Arc<Source>,
    name: &str,
    format: &Format<usize>,
    enums: &Enums,
) -> Result<Value, Diagnostic> {
    let text = source.text.trim();
    match format {
        Format::Text if text.is_empty() => return Ok(Value::text("")),
        Format::List(_, None) if text.is_empty() => return Ok(Value::list(Vec::new())),
        Format::Set(_, None) if text.is_empty() => return Ok(Value::Set(Set::empty())),
        _ => {}
    }
    // Only a value of several lines, as from a file, has room for captions.
    let outcome = if text.contains('\n') && Lead::of(format).allows_captions() {
        let mut reader = Reader::new(source.clone(), None);
        reader
            .begin(format, enums)
            .and_then(|_| reader.read(name, format, enums))
            .and_then(|value| reader.end().map(|_| value))
    } else {
        alone(Scanner::new(&source.text, 0, name, enums), format).map_err(|error| error.within(source))
    };
    outcome.map_err(|mut error| {
        if error.code == Code::ExtraInput {
            error.message = format!("this is more than one value for `{name}`");
            error.help = Some("remove what is left over".into());
        }
        error
    })
}

fn alone(mut scanner: Scanner, format: &Format<usize>) -> Result<Value, Diagnostic> {
    let value = scanner.named_value(format)?;
    scanner.skip_to_value();
    match scanner.rest_of_line() {
        "" => Ok(value),
        rest => Err(Diagnostic::new(Code::ExtraInput, "").label(scanner.span(rest), "left over")),
    }
}
