//! Texts that are built from several slots, and compared with a known one a stretch at a time.
//!
//! `join([a, b], ",") == "1,12"` asks that `a` spells `1` and that `b` spells `12`. That forks only where values of
//! different lengths could stand, such as `1` and `12` for `b`.

use std::rc::Rc;

use super::symbol::{Symbol, Test};
use super::{Outcome, Runner};
use crate::check::builtin::Builtin;
use crate::check::tree::Op;
use crate::value::Value;

/// A text that may be longer is left to the evaluator, whose limit of size it might meet.
const MOST_BYTES: usize = 4096;

impl Runner<'_, '_> {
    /// These values, spelt end to end. `None` unless the text is short, and several slots matter to it.
    pub(super) fn text(&mut self, items: &[Symbol]) -> Outcome<Option<Symbol>> {
        let mut stretches = Vec::new();
        for item in items {
            match item {
                Symbol::Text(inner) => stretches.extend(inner.iter().cloned()),
                _ => stretches.push(self.tabulate(Op::Builtin(Builtin::Text), std::slice::from_ref(item))?),
            }
        }
        let longest = |stretch: &Symbol| match stretch {
            Symbol::Of(_, cases) => cases.iter().flatten().map(|case| spelling(case).len()).max().unwrap_or(0),
            known => known.as_known().map_or(0, |value| spelling(value).len()),
        };
        let is_short = stretches.iter().map(longest).sum::<usize>() <= MOST_BYTES;
        let mut open = Vec::new();
        stretches.iter().for_each(|stretch| self.open_leaves(stretch, &mut open));
        let has_several_slots = open.iter().any(|(slot, _)| *slot != open[0].0);
        Ok((is_short && has_several_slots).then(|| Symbol::Text(Rc::new(stretches))))
    }

    pub(super) fn joined(&mut self, items: &[Symbol], separator: Option<&Symbol>) -> Outcome<Option<Symbol>> {
        let with_separators = items.iter().flat_map(|item| separator.into_iter().chain([item]));
        self.text(&with_separators.skip(separator.iter().len()).cloned().collect::<Vec<_>>())
    }

    /// Whether the stretches of a `Symbol::Text` make this text.
    pub(super) fn spells(&mut self, stretches: &[Symbol], whole: &Value) -> Outcome<Test> {
        let mut rest = spelling(whole);
        let mut tests = Vec::new();
        for stretch in stretches {
            let fitting_length = |value: &Value| rest.starts_with(spelling(value)).then(|| spelling(value).len());
            let length = match stretch {
                Symbol::Of(slot, cases) => {
                    self.effort.spend(cases.len() * 20)?;
                    let length_of = |option: usize| cases[option].as_ref().and_then(fitting_length);
                    let first = self.options(*slot).find_map(length_of);
                    let fits = cases.iter().map(|case| Some(Value::Bool(fitting_length(case.as_ref()?).is_some())));
                    tests.push(Test::Slot(*slot, fits.collect(), true));
                    let is_ambiguous = self.options(*slot).filter_map(length_of).any(|length| Some(length) != first);
                    if is_ambiguous { self.split(*slot, length_of)? } else { first }
                }
                known => known.as_known().and_then(fitting_length),
            };
            let Some(length) = length else { return Ok(Test::Always(false)) };
            rest = &rest[length..];
        }
        Ok(if rest.is_empty() { Test::all(tests) } else { Test::Always(false) })
    }
}

pub fn spelling(text: &Value) -> &str {
    text.as_text().expect("the checker has seen that this is a text")
}
