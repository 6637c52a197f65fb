//! What a path that has run to its end says: what it wrote to each slot, and where its walk can go.

use super::symbol::{Cases, Flood, Symbol, Test};
use super::{End, Outcome, Runner};
use crate::check::tree::Operator;
use crate::guidance::slots::{Fact, Shape, Slots};
use crate::operation::operator::binary;
use crate::value::Value;

#[derive(Clone, Debug)]
pub enum Write {
    Constant(Fact),
    /// The slot written, the slot read, and the fact that each of the latter's leads to.
    Copied(usize, usize, Vec<(Fact, Fact)>),
}

/// A move that may be made from any cell that one slot can walk to. The guard has the slot at that cell.
#[derive(Clone, Debug)]
pub struct Approach {
    pub slot: usize,
    pub steps: Value,
    /// For each of the slot's values, the facts that keep a walk out of it; `None` if nothing gets in.
    pub obstacles: Vec<Option<Vec<Fact>>>,
}

impl Runner<'_, '_> {
    /// Stores the assigned variables, which is the domain check.
    pub(super) fn writes(&mut self) -> Outcome<Vec<Write>> {
        let mut writes = Vec::new();
        for (index, shape) in self.slots.shapes.iter().enumerate() {
            if let Some(span) = self.run.assigned[index] {
                self.span = span;
                self.store(shape, &self.run.state[index].clone(), &mut writes)?;
            }
        }
        Ok(writes)
    }

    fn store(&mut self, shape: &Shape, value: &Symbol, writes: &mut Vec<Write>) -> Outcome<()> {
        let outside = End::Error(self.span);
        match shape {
            Shape::Constant(only) if self.known(value)? == *only => Ok(()),
            Shape::Constant(_) => Err(outside),
            Shape::Slot(slot) => self.store_slot(*slot, value, writes),
            Shape::Set(items, first) => {
                let members = self.members(value)?;
                let mut members = members.iter().peekable();
                for (item, slot) in items.iter().map(Some).chain([None]).zip(*first..) {
                    while let Some((_, test)) = members.next_if(|(stray, _)| item.is_none_or(|item| stray < item)) {
                        if self.decide(test)? {
                            return Err(outside);
                        }
                    }
                    if let Some(item) = item {
                        let test = members.next_if(|(member, _)| member == item).map(|(_, test)| test.clone());
                        self.store_slot(slot, &test.unwrap_or(Test::Always(false)).symbol(), writes)?;
                    }
                }
                Ok(())
            }
            Shape::Parts(kind, shapes) => match self.parts(value)? {
                (own, parts) if own == *kind && parts.len() == shapes.len() => {
                    shapes.iter().zip(parts.iter()).try_for_each(|(shape, part)| self.store(shape, part, writes))
                }
                _ => Err(outside),
            },
        }
    }

    fn store_slot(&mut self, to: usize, value: &Symbol, writes: &mut Vec<Write>) -> Outcome<()> {
        let slot = &self.slots.all[to];
        self.effort.spend(slot.values.len() * 5)?;
        if let Symbol::Of(from, cases) = value
            && *from == to
            && self.options(to).all(|option| cases[option].as_ref() == Some(&slot.values[option]))
        {
            return Ok(());
        }
        let fact = |values: &[Value]| {
            Some(Value::Int((slot.facts.start + slot.values.binary_search(&values[0]).ok()?) as i64))
        };
        let number = |fact: Option<&Value>| fact.and_then(Value::as_int).expect("an option has a case") as Fact;
        writes.push(match self.function_of(std::slice::from_ref(value), fact)? {
            Symbol::Of(from, cases) => {
                let first = self.slots.all[from].facts.start;
                let pair = |option: usize| ((first + option) as Fact, number(cases[option].as_ref()));
                Write::Copied(to, from, self.options(from).map(pair).collect())
            }
            constant => Write::Constant(number(constant.as_known())),
        });
        Ok(())
    }

    /// A `distances` from a slot's own value. It must have no way out of the slot's values, which are all its keys.
    pub(super) fn flood(&mut self, slot: usize, from: &Cases, within: &Symbol, steps: &Symbol) -> Outcome<Flood> {
        let flood = Flood { slot, within: self.members(within)?, steps: self.known(steps)? };
        let cells = &self.slots.all[slot].values;
        let is_way_out = |(cell, is_free): &(Value, Test)| {
            let step_back = |step| binary(Operator::Subtract, cell, &step).ok();
            cells.binary_search(cell).is_err()
                && !matches!(is_free, Test::Always(false))
                && flood.steps.walk().filter_map(step_back).any(|before| cells.binary_search(&before).is_ok())
        };
        let is_own_value = from.iter().map(Option::as_ref).eq(cells.iter().map(Some));
        if is_own_value && !flood.within.iter().any(is_way_out) { Ok(flood) } else { Err(self.odd_walk()) }
    }

    /// Reads the path's flood as free steps, which it is if the move forgets where the walk began.
    pub(super) fn approach(&mut self, flood: &Flood, writes: &[Write]) -> Outcome<Approach> {
        let slot = &self.slots.all[flood.slot];
        let is_overwritten =
            |write: &Write| matches!(write, Write::Constant(fact) if slot.facts.contains(&usize::from(*fact)));
        let is_forgotten = self.options(flood.slot).count() == slot.values.len()
            && writes.iter().any(is_overwritten)
            && !writes.iter().any(|write| matches!(write, Write::Copied(_, from, _) if *from == flood.slot));
        if !is_forgotten {
            return Err(self.odd_walk());
        }
        self.effort.spend(flood.within.len() * 60)?;
        let mut obstacles = vec![None; slot.values.len()];
        for (cell, test) in flood.within.iter().filter(|(_, test)| !matches!(test, Test::Always(false))) {
            let Ok(number) = slot.values.binary_search(cell) else { continue };
            if !self.obstacles(test, flood.slot, obstacles[number].insert(Vec::new())) {
                return Err(self.odd_walk());
            }
        }
        Ok(Approach { slot: flood.slot, steps: flood.steps.clone(), obstacles })
    }

    /// Adds the facts that each make a test fail, and says whether nothing else does.
    fn obstacles(&self, test: &Test, walker: usize, facts: &mut Vec<Fact>) -> bool {
        match test {
            Test::Always(truth) => *truth,
            Test::Slot(slot, cases, wanted) if *slot != walker => {
                let numbered = cases.iter().zip(self.slots.all[*slot].facts.clone());
                let failing =
                    numbered.filter(|(case, _)| case.as_ref().is_some_and(|truth| truth.is_true() != *wanted));
                facts.extend(failing.map(|(_, fact)| fact as Fact));
                true
            }
            Test::All(parts, true) => parts.iter().all(|part| self.obstacles(part, walker, facts)),
            _ => false,
        }
    }
}

impl Write {
    pub fn slot(&self, slots: &Slots) -> usize {
        match self {
            Write::Constant(fact) => slots.owners[usize::from(*fact)],
            Write::Copied(to, ..) => *to,
        }
    }
}
