//! Notices that a count of solutions took two equal items of a list for one choice.
//!
//! With `flights = [(0, 1), (0, 1)]`, the move `fly(f in flights)` has one choice, so there is one route from 0 to 1.
//! That is often a surprise. It changes the count only if a best solution makes that choice, so only those are looked at.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::best::Optima;
use super::{Solution, Solver};
use crate::check::tree::{Binder, Type};
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::{Evaluator, Fallible};
use crate::model::Played;
use crate::value::{Set, Value};

/// The evaluator is slow, and a warning is not worth a long wait. The look ends after about so many moves.
const MOST_MOVES: usize = 20_000;

/// A move's parameter whose range may have an item twice.
struct Suspect<'a> {
    movement: usize,
    parameter: usize,
    binder: &'a Binder,
    /// The items that it has twice, if it is the same in every state.
    repeats: Option<Set>,
}

/// The end of the first part of a best solution.
struct Waypoint {
    state: Vec<u64>,
    weight: i64,
    steps: usize,
}

impl Solver<'_> {
    /// The warning, if a best solution chooses a repeated item. A limit ends the look, and leaves the count standing.
    pub(super) fn repeated_choice(&self, optima: &Optima, best: &Solution) -> Option<Diagnostic> {
        let suspects = self.suspects();
        if suspects.is_empty() {
            return None;
        }
        self.walk_best_solutions(&suspects, optima, best).ok()?
    }

    fn suspects(&self) -> Vec<Suspect<'_>> {
        let mut evaluator = self.model.evaluator(self.budget);
        let mut suspects = Vec::new();
        for (movement, declared) in self.model.program.moves.iter().enumerate() {
            for (parameter, binder) in declared.parameters.iter().enumerate() {
                if !matches!(*binder.range.ty, Type::List(_) | Type::Text) {
                    continue;
                }
                let range = if binder.range.is_constant() { evaluator.evaluate(&binder.range).ok() } else { None };
                let repeats = range.as_ref().map(repeats_in);
                if repeats.as_ref().is_none_or(|repeats| !repeats.is_empty()) {
                    suspects.push(Suspect { movement, parameter, binder, repeats });
                }
            }
        }
        suspects
    }

    /// Depth first, so that even a look that is cut short sees a whole solution.
    fn walk_best_solutions(
        &self,
        suspects: &[Suspect],
        optima: &Optima,
        best: &Solution,
    ) -> Fallible<Option<Diagnostic>> {
        let program = &self.model.program;
        let starts = self.each_start().filter(|(_, known)| optima.leads_on(known, 0, 0)).take(MOST_MOVES);
        let mut waiting: Vec<_> =
            starts.map(|(start, _)| Waypoint { state: start.to_vec(), weight: 0, steps: 0 }).collect();
        let mut seen = FxHashSet::default();
        let mut moves_made = 0;
        while let Some(here) = waiting.pop().filter(|_| moves_made < MOST_MOVES) {
            let mut evaluator = self.model.evaluator_in(&here.state, self.budget);
            let is_end = match program.objective {
                Some(_) => here.weight == best.cost && evaluator.objective()? == best.value,
                None => evaluator.is_goal()?,
            };
            if is_end {
                continue;
            }
            let mut onward = Vec::new();
            self.model.each_move(&here.state, self.budget, |played, settled| {
                moves_made += 1;
                let weight = here.weight.saturating_add(played.weight(program));
                if optima.leads_on(&settled, weight, here.steps + 1) {
                    onward.push((played, settled, weight));
                }
                ControlFlow::Continue(())
            })?;
            for (played, settled, weight) in onward {
                for suspect in suspects {
                    if suspect.is_repeated_in(&played, &mut evaluator)? {
                        return Ok(Some(self.warning_of(suspect, &played)));
                    }
                }
                if seen.insert(settled) {
                    waiting.push(Waypoint { state: played.state, weight, steps: here.steps + 1 });
                }
            }
        }
        Ok(None)
    }

    fn warning_of(&self, suspect: &Suspect, played: &Played) -> Diagnostic {
        let program = &self.model.program;
        let span = suspect.binder.range.span;
        let written = program.source.quote(span);
        let list = if *suspect.binder.range.ty == Type::Text { format!("list({written})") } else { written };
        let item = program.enums.brief(&played.arguments[suspect.parameter]);
        let help =
            format!("to count each copy, choose its index: `i in keys({list})`; to count it once, write `set({list})`");
        Diagnostic::new(Code::RepeatedChoice, "equal items of a list are one choice, so their solutions count as one")
            .label(span, format!("has {item} more than once"))
            .help(help)
            .within(&program.source)
    }
}

impl Suspect<'_> {
    /// `evaluator` is in the state that the move is made from.
    fn is_repeated_in(&self, played: &Played, evaluator: &mut Evaluator) -> Fallible<bool> {
        if played.movement != self.movement {
            return Ok(false);
        }
        let item = &played.arguments[self.parameter];
        if let Some(repeats) = &self.repeats {
            return Ok(repeats.contains(item));
        }
        let movement = &evaluator.program.moves[self.movement];
        let range = evaluator.range_after(movement, &played.arguments[..self.parameter])?;
        Ok(range.walk().filter(|other| other == item).count() > 1)
    }
}

fn repeats_in(range: &Value) -> Set {
    let mut items: Vec<Value> = range.walk().collect();
    items.sort_unstable();
    Set::of(items.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0].clone()).collect())
}
