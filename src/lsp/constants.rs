//! Evaluates a file's constants for the editor, and gives up on those that take long.

use std::sync::Arc;
use std::time::Duration;

use super::document::Document;
use crate::budget::{Budget, Limits};
use crate::check::{check, tree::Program};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::model::Binding;
use crate::run::{Failure, check_defaults};
use crate::syntax::parse;

const LONGEST_VALUE: usize = 400;

fn limits() -> Limits {
    Limits { timeout: Some(Duration::from_millis(500)), max_memory: Some(1 << 30), ..Limits::default() }
}

/// What `pz check` would find in the constants and the start state.
pub fn first_error(program: &Arc<Program>) -> Option<Diagnostic> {
    match check_defaults(program, &limits()) {
        Err(Failure::Error(error)) => Some(error),
        Ok(()) | Err(Failure::Limit(_)) => None,
    }
}

/// The value of the global with this number, whose name is at `declared`.
pub fn value(document: &Document, index: usize, declared: Span) -> Option<String> {
    let program = document.checked().program.clone().or_else(|| program_up_to(document, declared))?;
    let mut binding = Binding::new(program.clone());
    binding.advance(Some(index + 1), &Budget::new(limits()), &mut |_, _| Ok(None)).ok()?;
    Some(program.enums.within(binding.constants.globals.get(index)?, LONGEST_VALUE))
}

/// A name depends only on what is above it, so a mistake further down need not hide its value.
fn program_up_to(document: &Document, declared: Span) -> Option<Arc<Program>> {
    let source = Some(&document.source).filter(|_| document.holds(declared))?;
    let declarations = parse(source).declarations;
    let end = declarations.iter().map(|declaration| declaration.span.end).find(|&end| end >= declared.end)?;
    check(&Source::new(&source.name, &source.text[..end])).program
}
