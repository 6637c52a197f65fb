//! Finds out what a path needs to know, by narrowing its slots and leaving the other cases for later.

use std::collections::BTreeMap;

use super::symbol::{Cases, Symbol, Test};
use super::text::spelling;
use super::{Branch, End, Outcome, Runner};
use crate::check::tree::Op;
use crate::eval::apply;
use crate::value::{Set, Value};

/// The work of one operation on values.
pub const OPERATION: usize = 40;

impl Runner<'_, '_> {
    /// The numbers of the values that a slot may have on this path.
    pub(super) fn options(&self, slot: usize) -> impl Iterator<Item = usize> {
        let first = self.slots.all[slot].facts.start;
        self.slots.among(slot, &self.path.allowed).map(move |fact| fact - first)
    }

    /// Narrows a slot to values that `class` puts together, and gives their class. The other classes become paths.
    pub(super) fn split<C: Ord>(&mut self, slot: usize, class: impl Fn(usize) -> C) -> Outcome<C> {
        let (facts, mut classes) = (self.slots.all[slot].facts.clone(), BTreeMap::<C, Vec<usize>>::new());
        self.options(slot).for_each(|option| classes.entry(class(option)).or_default().push(facts.start + option));
        self.effort.spend(facts.len() * 4 + classes.len() * 100)?;
        if classes.len() > 1 {
            self.count_forks(classes.len() - 1)?;
        }
        loop {
            let (class, members) = classes.pop_last().expect("a path leaves each slot a value");
            self.path.allowed.remove_range(facts.clone());
            self.path.allowed.extend(members);
            if classes.is_empty() {
                return Ok(class);
            }
            self.waiting.push(self.path.clone());
        }
    }

    /// Runs `work` if that neither forks nor meets an error.
    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<Option<T>> {
        let was_attempting = std::mem::replace(&mut self.run.is_attempting, true);
        let outcome = work(self);
        self.run.is_attempting = was_attempting;
        match outcome {
            Err(End::WouldFork | End::Error(_)) => Ok(None),
            other => other.map(Some),
        }
    }

    /// Whether a test holds, if the path has settled that.
    pub(super) fn settled(&self, test: &Test) -> Option<bool> {
        match test {
            Test::Always(truth) => Some(*truth),
            Test::Slot(slot, cases, wanted) => self.constant(*slot, cases).map(|truth| truth.is_true() == *wanted),
            Test::All(parts, wanted) => {
                let mut outcome = Some(*wanted);
                for part in parts.iter() {
                    match self.settled(part) {
                        Some(false) => return Some(!wanted),
                        Some(true) => {}
                        None => outcome = None,
                    }
                }
                outcome
            }
            Test::Compares(..) | Test::Reaches(..) => None,
        }
    }

    pub(super) fn decide(&mut self, test: &Test) -> Outcome<bool> {
        self.effort.spend(OPERATION)?;
        if let Some(truth) = self.settled(test) {
            return Ok(truth);
        }
        match test {
            Test::Always(truth) => Ok(*truth),
            Test::Slot(slot, cases, wanted) => {
                self.split(*slot, |option| cases[option].as_ref().is_some_and(Value::is_true) == *wanted)
            }
            Test::All(parts, wanted) => {
                for part in parts.iter() {
                    if !self.decide(part)? {
                        return Ok(!wanted);
                    }
                }
                Ok(*wanted)
            }
            Test::Compares(comparison, wanted) => {
                let sides = comparison.sides.clone().map(|(slot, cases)| Symbol::Of(slot, cases));
                let holds = self.tabulate(Op::Binary(comparison.operator), &sides)?.test();
                Ok(self.decide(&holds)? == *wanted)
            }
            Test::Reaches(flood, cell, wanted) => {
                self.count_forks(usize::from(self.path.reach.is_none()))?;
                if self.path.reach.is_none() {
                    self.waiting.push(Branch { reach: Some((*cell, false)), ..self.path.clone() });
                }
                let (asked, is_reached) = *self.path.reach.get_or_insert((*cell, true));
                match self.run.walk.replace(flood.clone()) {
                    None if asked == *cell => Ok(is_reached == *wanted),
                    _ => Err(self.odd_walk()),
                }
            }
        }
    }

    /// The value of a function of a slot, if it has only one on this path.
    pub(super) fn constant<'c>(&self, slot: usize, cases: &'c Cases) -> Option<&'c Value> {
        let mut values = self.options(slot).map(|option| cases[option].as_ref());
        let first = values.next()?;
        first.filter(|_| values.all(|value| value == first))
    }

    /// Forks until the symbol has one value.
    pub(super) fn known(&mut self, symbol: &Symbol) -> Outcome<Value> {
        Ok(match symbol {
            Symbol::Known(value) => value.clone(),
            Symbol::Of(slot, cases) => match self.constant(*slot, cases) {
                Some(value) => value.clone(),
                None => self.split(*slot, |option| &cases[option])?.clone().expect("an option has a case"),
            },
            Symbol::Parts(kind, parts) => {
                kind.build(parts.iter().map(|part| self.known(part)).collect::<Outcome<_>>()?)
            }
            Symbol::Truth(test) => Value::Bool(self.decide(test)?),
            Symbol::Set(_) | Symbol::Sieved(_) => {
                let items = self.items(symbol)?.iter().map(|item| self.known(item)).collect::<Outcome<_>>()?;
                if symbol.is_set() { Value::Set(Set::of(items)) } else { Value::list(items) }
            }
            Symbol::Sum(terms) => {
                let amounts = terms.iter().map(|term| Ok(i128::from(amount(&self.known(term)?))));
                let total = amounts.sum::<Outcome<i128>>()?;
                Value::Int(total.try_into().map_err(|_| End::Error(self.span))?)
            }
            Symbol::Sorted(items) => {
                let mut items = items.iter().map(|item| self.known(item)).collect::<Outcome<Vec<_>>>()?;
                items.sort_unstable();
                Value::list(items)
            }
            Symbol::Text(stretches) => {
                let stretches = stretches.iter().map(|stretch| self.known(stretch)).collect::<Outcome<Vec<_>>>()?;
                Value::text(&stretches.iter().map(spelling).collect::<String>())
            }
            Symbol::Distances(_) => return Err(self.odd_walk()),
        })
    }

    /// Does any operation, by forking until its operands depend on one slot at most.
    pub(super) fn tabulate(&mut self, op: Op, operands: &[Symbol]) -> Outcome<Symbol> {
        let enums = &self.model.program.enums;
        self.function_of(operands, |values| apply(op, values, enums).ok())
    }

    /// As `tabulate`, for any function. It gives `None` for an error.
    pub(super) fn function_of(
        &mut self,
        operands: &[Symbol],
        function: impl Fn(&[Value]) -> Option<Value>,
    ) -> Outcome<Symbol> {
        let operands = operands.iter().map(|operand| self.plain(operand)).collect::<Outcome<Vec<_>>>()?;
        let slot = self.sole_slot(&operands)?;
        let result = |this: &Self, option: usize| {
            function(&operands.iter().map(|operand| this.value_at(operand, slot, option)).collect::<Vec<_>>())
        };
        let Some(slot) = slot else {
            let value = result(self, 0).ok_or(End::Error(self.span))?;
            self.effort.spend(OPERATION + value.stored().saturating_mul(8))?;
            return Ok(Symbol::Known(value));
        };
        let mut cases = vec![None; self.slots.all[slot].values.len()];
        for option in self.options(slot).collect::<Vec<_>>() {
            cases[option] = result(self, option);
            self.effort.spend(OPERATION + cases[option].as_ref().map_or(0, Value::stored).saturating_mul(8))?;
        }
        if self.options(slot).any(|option| cases[option].is_none())
            && self.split(slot, |option| cases[option].is_none())?
        {
            return Err(End::Error(self.span));
        }
        let cases = Cases::from(cases);
        Ok(self.constant(slot, &cases).cloned().map_or_else(|| Symbol::Of(slot, cases.clone()), Symbol::Known))
    }

    /// The same value, made only of `Known`, `Of` and `Parts`.
    fn plain(&mut self, symbol: &Symbol) -> Outcome<Symbol> {
        Ok(match symbol {
            Symbol::Known(_) | Symbol::Of(..) => symbol.clone(),
            Symbol::Parts(kind, parts) => {
                Symbol::built(kind.clone(), parts.iter().map(|part| self.plain(part)).collect::<Outcome<_>>()?)
            }
            _ => Symbol::Known(self.known(symbol)?),
        })
    }

    /// Forks until at most one slot matters to these plain symbols.
    ///
    /// When one slot is compared with many, forking on it is linear, and forking on each of the others exponential.
    /// So the slot to go is the one that has met others most often; then one that was narrowed, then the last.
    fn sole_slot(&mut self, symbols: &[Symbol]) -> Outcome<Option<usize>> {
        loop {
            let mut open = Vec::new();
            symbols.iter().for_each(|symbol| self.open_leaves(symbol, &mut open));
            self.effort.spend(open.len() * OPERATION)?;
            if open.iter().all(|(slot, _)| *slot == open[0].0) {
                return Ok(open.first().map(|(slot, _)| *slot));
            }
            open.iter().for_each(|(slot, _)| self.run.meetings[*slot] += 1);
            let is_narrowed = |slot: usize| self.options(slot).count() < self.slots.all[slot].values.len();
            let chosen = open.into_iter().max_by_key(|(slot, _)| (self.run.meetings[*slot], is_narrowed(*slot)));
            self.known(chosen.expect("two slots are open").1)?;
        }
    }

    pub(super) fn open_leaves<'s>(&self, symbol: &'s Symbol, open: &mut Vec<(usize, &'s Symbol)>) {
        match symbol {
            Symbol::Of(slot, cases) if self.constant(*slot, cases).is_none() => open.push((*slot, symbol)),
            Symbol::Parts(_, parts) => parts.iter().for_each(|part| self.open_leaves(part, open)),
            _ => {}
        }
    }

    /// The value of a plain symbol when the one slot that matters has this value.
    fn value_at(&self, symbol: &Symbol, open: Option<usize>, option: usize) -> Value {
        match symbol {
            Symbol::Known(value) => value.clone(),
            Symbol::Of(slot, cases) => {
                let option = if open == Some(*slot) { Some(option) } else { self.options(*slot).next() };
                option.and_then(|option| cases[option].clone()).expect("an option has a case")
            }
            Symbol::Parts(kind, parts) => {
                kind.build(parts.iter().map(|part| self.value_at(part, open, option)).collect())
            }
            _ => unreachable!("the symbol is plain"),
        }
    }
}

/// What a term adds to a `Sum`.
pub fn amount(term: &Value) -> i64 {
    term.as_int().unwrap_or(term.is_true().into())
}
