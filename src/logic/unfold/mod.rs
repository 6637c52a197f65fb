//! Unfolds a rule into a proposition, by running it once on symbols.
//!
//! Functions are inlined, loops unrolled, and both sides of a branch taken and merged, under a guard: the condition for
//! control to be here. Where the evaluator would report an error, the guard is noted as a trap. An operation on
//! constants is done by the evaluator; one with a rule for its symbols uses that; and any other is done by the
//! evaluator for each combination of its operands' values. What has too many of those is `Unsupported`.
//!
//! `codegen/lower` does the like for a processor, with packed words and tables. A solver wants the opposite, a
//! proposition for each value, and the two share next to no rule.

mod builtin;
mod collection;
mod compare;
mod expression;
mod inputs;
mod operation;
mod statement;
mod symbol;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::connected::Network;
use super::terms::{FALSE, Linear, Prop, TRUE, Terms};
use crate::budget::{Budget, Limit};
use crate::check::tree::Expr;
use crate::diagnostic::Span;
use crate::model::Model;
use crate::value::Value;
pub use inputs::Unknowns;
pub use symbol::Sym;

/// The most work on one part of a rule.
const MOST_WORK: u64 = 100_000_000;

#[derive(Clone, Debug)]
pub enum Stop {
    /// Control never gets past this point.
    Dead,
    Unsupported(&'static str, Option<Span>),
    Limit(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Stop {
        Stop::Limit(limit)
    }
}

pub type Unfolded<T> = Result<T, Stop>;

fn unsupported<T>(reason: &'static str) -> Unfolded<T> {
    Err(Stop::Unsupported(reason, None))
}

pub struct Unfolder<'a> {
    model: &'a Model,
    budget: &'a Budget,
    pub terms: Terms,
    /// Each has a free truth value, which is checked on each candidate.
    pub networks: Vec<Network>,
    variables: Vec<Sym>,
    locals: Vec<Sym>,
    guard: Prop,
    traps: Vec<Prop>,
    exits: statement::Exits,
    /// The lengths of sets that were made of just these items.
    set_lengths: FxHashMap<Linear, Rc<[Sym]>>,
    most_work: u64,
    next_poll: u64,
}

impl<'a> Unfolder<'a> {
    pub fn new(model: &'a Model, budget: &'a Budget) -> Result<(Self, Unknowns), Limit> {
        let mut terms = Terms::new();
        let (unknowns, variables) = Unknowns::new(model, budget, &mut terms)?;
        let unfolder = Unfolder {
            model,
            budget,
            terms,
            networks: Vec::new(),
            variables,
            locals: Vec::new(),
            guard: TRUE,
            traps: Vec::new(),
            exits: Default::default(),
            set_lengths: FxHashMap::default(),
            most_work: 0,
            next_poll: 0,
        };
        Ok((unfolder, unknowns))
    }

    /// An expression's value, unless it always meets an error; and the condition for its meeting one.
    pub fn unfold(&mut self, expression: &Expr, locals: &[Value]) -> Unfolded<(Option<Sym>, Prop)> {
        self.locals = locals.iter().cloned().map(Sym::Const).collect();
        self.afresh(|this| this.value(expression))
    }

    /// Does one piece of work, with its own allowance and traps.
    pub fn afresh<T>(&mut self, work: impl FnOnce(&mut Self) -> Unfolded<T>) -> Unfolded<(Option<T>, Prop)> {
        self.most_work = self.terms.work + MOST_WORK;
        self.traps.clear();
        let result = self.under(TRUE, work)?;
        Ok((result, self.terms.any(self.traps.drain(..))))
    }

    fn spend(&mut self, work: usize) -> Unfolded<()> {
        self.terms.work += work as u64;
        if self.terms.work >= self.next_poll {
            self.next_poll = self.terms.work + (1 << 14);
            self.budget.poll()?;
        }
        if self.terms.work > self.most_work { unsupported("it is too large to write out") } else { Ok(()) }
    }

    /// Notes an error if control is here and `ok` is false.
    fn check(&mut self, ok: Prop) -> Unfolded<()> {
        if ok != TRUE {
            self.traps.push(self.terms.and(self.guard, !ok));
        }
        if ok == FALSE { Err(Stop::Dead) } else { Ok(()) }
    }

    fn fail<T>(&mut self) -> Unfolded<T> {
        self.check(FALSE).and(Err(Stop::Dead))
    }

    /// Unfolds code that runs only if `condition` holds. `None` if it never gets to its end.
    fn under<T>(&mut self, condition: Prop, inside: impl FnOnce(&mut Self) -> Unfolded<T>) -> Unfolded<Option<T>> {
        let outer = self.guard;
        self.guard = self.terms.and(outer, condition);
        let result = if self.guard == FALSE { Err(Stop::Dead) } else { inside(self) };
        self.guard = outer;
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Stop::Dead) => Ok(None),
            Err(stop) => Err(stop),
        }
    }
}
