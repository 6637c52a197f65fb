//! Lists the cases in which the goal holds.
//!
//! A goal such as "each pancake is smaller than the next" would fork into every rising run. So here a comparison of
//! two slots is kept undecided, and the values that it or the invariants rule out are dropped before any fork.
//! A `require` is pruned too, which saves the forks whose paths it would only refuse.

use super::symbol::{Comparison, Test};
use super::{End, Outcome, Runner};
use crate::check::tree::Expr;
use crate::guidance::slots::Facts;
use crate::operation::operator::compare;

impl Runner<'_, '_> {
    pub(super) fn meet(&mut self, goal: &Expr) -> Outcome<Facts> {
        self.require(goal, true)?;
        if self.run.walk.is_some() { Err(self.odd_walk()) } else { Ok(self.path.allowed.clone()) }
    }

    /// Drops from the path the values with which a test that must hold cannot.
    pub(super) fn prune(&mut self, test: &Test) -> Outcome<()> {
        loop {
            let before = self.path.allowed.count_ones(..);
            self.prune_once(test)?;
            if self.path.allowed.count_ones(..) == before {
                return Ok(());
            }
        }
    }

    fn prune_once(&mut self, test: &Test) -> Outcome<()> {
        match test {
            Test::All(parts, true) => parts.iter().try_for_each(|part| self.prune_once(part)),
            Test::Compares(comparison, wanted) => self.prune_pair(comparison, *wanted),
            Test::Slot(slot, cases, wanted) => {
                let first = self.slots.all[*slot].facts.start;
                self.effort.spend(cases.len() * 3)?;
                for (fact, case) in (first..).zip(cases.iter()) {
                    if case.as_ref().is_some_and(|truth| truth.is_true() != *wanted) {
                        self.path.allowed.remove(fact);
                    }
                }
                if self.options(*slot).next().is_some() { Ok(()) } else { Err(End::Refused) }
            }
            _ => Ok(()),
        }
    }

    fn prune_pair(&mut self, Comparison { operator, sides: [left, right] }: &Comparison, wanted: bool) -> Outcome<()> {
        let Some(pairs) = self.pairs else { return Ok(()) };
        let [first, second] = [left.0, right.0].map(|slot| self.slots.all[slot].facts.clone());
        self.effort.spend(self.options(left.0).count() * self.options(right.0).count() * 20)?;
        let mut supported = self.slots.no_facts();
        for (a, b) in self.options(left.0).flat_map(|a| self.options(right.0).map(move |b| (a, b))) {
            let [own, other] = [&left.1[a], &right.1[b]].map(|case| case.as_ref().expect("an option has a case"));
            if compare(*operator, own, other) == wanted && pairs(first.start + a, second.start + b) {
                supported.extend([first.start + a, second.start + b]);
            }
        }
        if supported.is_clear() {
            return Err(End::Refused);
        }
        [first, second].into_iter().for_each(|facts| self.path.allowed.remove_range(facts));
        self.path.allowed.union_with(&supported);
        Ok(())
    }
}
