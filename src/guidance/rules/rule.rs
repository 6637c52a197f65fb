//! Splits a way until it is one-to-one: each fact that it takes away then turns into one fact that it brings.

use super::pairs::Pairs;
use crate::guidance::misfit::{Effort, Misfit};
use crate::guidance::slots::{Fact, Facts, Slots};
use crate::guidance::symbolic::{Way, Write};

const MOST_RULES: usize = 20_000;
/// Every rule has a row of all the facts.
const MOST_RULE_FACTS: usize = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// The facts that it allows, less those that the invariants rule out.
    pub guard: Facts,
    /// What becomes of each allowed fact of each slot that it writes, in order.
    pub changes: Vec<(Fact, Fact)>,
    pub cost: i64,
    /// Whether it is a step of the free walk, and no move.
    pub is_step: bool,
}

impl Rule {
    pub fn reversed(&self) -> Rule {
        let (mut guard, mut changes) = (self.guard.clone(), self.changes.clone());
        changes.iter().for_each(|&(from, _)| guard.remove(from.into()));
        for (from, to) in &mut changes {
            std::mem::swap(from, to);
            guard.insert(usize::from(*from));
        }
        changes.sort_unstable();
        Rule { guard, changes, ..*self }
    }
}

/// A rule in which it is still open which of the known old facts turns into which of the constants.
pub struct Draft {
    rule: Rule,
    old: Vec<Fact>,
    new: Vec<Fact>,
}

/// How to read a constant that is written where a known value was. Either is sound, but one makes better pieces.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// A value has come from another entry of the variable: `boxes ^= {a, b}` moves a box.
    ValuesMove,
    /// An entry has changed its value: `place[t] = gap` moves the tile `t`.
    SlotsChange,
}

impl Draft {
    /// Adds the drafts of one way.
    pub fn split(
        way: &Way,
        is_step: bool,
        (slots, pairs): (&Slots, &Pairs),
        effort: &mut Effort,
        drafts: &mut Vec<Draft>,
    ) -> Result<(), Misfit> {
        let mut waiting = vec![way.guard.clone()];
        while let Some(guard) = waiting.pop() {
            let Some(guard) = pairs.narrowed(&guard, slots, effort)? else { continue };
            effort.spend(500 + slots.fact_count())?;
            match Draft::of(Rule { guard: guard.clone(), changes: Vec::new(), cost: way.cost, is_step }, way, slots) {
                Ok(draft) => drafts.extend(Some(draft).filter(|draft| draft.old.len() + draft.rule.changes.len() > 0)),
                Err(slot) => waiting.extend(slots.among(slot, &guard).map(|fact| {
                    let mut guard = guard.clone();
                    slots.fix(fact, &mut guard);
                    guard
                })),
            }
            if drafts.len() > MOST_RULES.min(MOST_RULE_FACTS / slots.fact_count()) {
                return Err(Misfit::too_many_cases(None));
            }
        }
        Ok(())
    }

    /// Fails with a slot whose old value would be lost, or be in two places.
    fn of(mut rule: Rule, way: &Way, slots: &Slots) -> Result<Draft, usize> {
        let (mut written, mut carried, mut new) = (Vec::new(), Vec::new(), Vec::new());
        for write in &way.writes {
            let cases: Vec<(Fact, Fact)> = match write {
                Write::Constant(fact) => vec![(*fact, *fact)],
                Write::Copied(_, _, cases) => {
                    cases.iter().copied().filter(|case| rule.guard.contains(case.0.into())).collect()
                }
            };
            let mut results: Vec<Fact> = cases.iter().map(|case| case.1).collect();
            results.sort_unstable();
            results.dedup();
            match (write, &results[..]) {
                (_, &[fact]) if slots.only(write.slot(slots), &rule.guard) == Some(fact.into()) => continue,
                (Write::Copied(..), _) if cases.iter().all(|(from, to)| from == to) => continue,
                (Write::Copied(_, from, _), _) if results.len() == cases.len() && results.len() > 1 => {
                    if carried.contains(from) {
                        return Err(*from);
                    }
                    carried.push(*from);
                    rule.changes.extend(cases);
                }
                (Write::Copied(_, from, _), [_, _, ..]) => return Err(*from),
                _ => new.push(results[0]),
            }
            written.push(write.slot(slots));
        }
        if let Some(&kept) = carried.iter().find(|slot| !written.contains(slot)) {
            return Err(kept);
        }
        let overwritten = written.into_iter().filter(|slot| !carried.contains(slot));
        let old = overwritten.map(|slot| slots.only(slot, &rule.guard).map(|fact| fact as Fact).ok_or(slot));
        Ok(Draft { old: old.collect::<Result<_, _>>()?, new, rule })
    }

    pub fn read(&self, reading: Reading, slots: &Slots) -> Rule {
        let same_slot = |a: Fact, b: Fact| slots.owners[usize::from(a)] == slots.owners[usize::from(b)];
        let same_variable =
            |a: Fact, b: Fact| slots.owner(a).variable.is_some() && slots.owner(a).variable == slots.owner(b).variable;
        let same_value = |a: Fact, b: Fact| same_variable(a, b) && slots.value(a) == slots.value(b);
        let mut preferences: [&dyn Fn(Fact, Fact) -> bool; 3] = [&same_value, &same_slot, &|_, _| true];
        if reading == Reading::SlotsChange {
            preferences.swap(0, 1);
        }
        let (mut rule, mut old, mut new) = (self.rule.clone(), self.old.clone(), self.new.clone());
        for matches in preferences {
            old.retain(|&from| {
                let found = new.iter().position(|&to| matches(from, to));
                rule.changes.extend(found.map(|at| (from, new.remove(at))));
                found.is_none()
            });
        }
        rule.changes.sort_unstable();
        rule
    }
}
