//! What the operators and the built-in functions do to values. An error here has no labels yet.

pub mod collection;
pub mod graph;
pub mod grid;
pub mod operator;
pub mod pattern;
pub mod text;

use crate::budget::afford;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::MAX_ITEMS;
use crate::value::Value;
use crate::words::grouped;

pub type Answer = Result<Value, Diagnostic>;

pub fn int(number: impl TryInto<i64>) -> Answer {
    number.try_into().map(Value::Int).map_err(|_| operator::overflow())
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Refuses a collection or text of this size before it is built.
#[inline]
pub fn room_for(items: impl TryInto<usize>) -> Result<usize, Diagnostic> {
    items.try_into().ok().filter(|&items| items <= MAX_ITEMS).ok_or_else(|| {
        Diagnostic::new(Code::TooLarge, format!("this would hold more than {} items", grouped(MAX_ITEMS)))
            .help("a range takes no memory while it is only walked, or tested with `in`")
    })
}

/// As `room_for`, for a list that is then built whole.
pub fn room_for_list(items: impl TryInto<usize>) -> Result<usize, Diagnostic> {
    room_for(items).inspect(|items| afford(items * size_of::<Value>()))
}

#[cold]
pub fn ill_typed() -> Diagnostic {
    Diagnostic::new(Code::Internal, "an operation met values of the wrong types")
        .help("this is a fault in pz: please report it")
}

fn bad_value(message: String, help: &str) -> Diagnostic {
    Diagnostic::new(Code::BadValue, message).help(help)
}
