//! The parity argument, which shows that half of all sliding-tile boards cannot be solved.
//!
//! When no two pieces are alike, a state is a permutation of them, which each rule makes odder or leaves as it is. If
//! the anchor's spots can be coloured so that it changes colour in just the rules that are odd, then the permutation's
//! parity and the anchor's colour add up to the same in every state that can be reached.

use super::{Rule, Rules};

/// How hard to try to list the goal's states.
const TRIES_FOR_PARITY_GOALS: usize = 2_000;

impl Rules {
    /// Whether parity, or the invariants, keep every goal out of reach of every start.
    pub fn are_hopeless(&self, starts: &[u64]) -> bool {
        let is_ruled_out = || {
            let (colours, goals) = (self.colours()?, self.goal_states(TRIES_FOR_PARITY_GOALS)?);
            let parity = |state: &[u64]| {
                let facts = self.slots.all.iter().map(|slot| usize::from(slot.read(state)));
                let colour = facts.clone().fold(false, |colour, fact| colour ^ colours[fact].unwrap_or(false));
                is_odd(facts.map(|fact| self.pieces.kind_of[fact].into()).collect()) ^ colour
            };
            let first = parity(&starts[..self.slots.width]);
            let all_have =
                |states: &[u64], wanted| states.chunks_exact(self.slots.width).all(|state| parity(state) == wanted);
            Some(all_have(starts, first) && all_have(&goals, !first))
        };
        self.goals.is_empty() || is_ruled_out() == Some(true)
    }

    /// A colour for each fact of the anchor, if there is a colouring.
    fn colours(&self) -> Option<Vec<Option<bool>>> {
        if self.pieces.kinds.iter().any(|kind| kind.pieces.len() != 1) {
            return None;
        }
        let mut colours = vec![None; self.slots.fact_count()];
        let Some(&anchor) = self.pieces.anchors.first() else {
            return self.all.iter().all(|rule| !self.is_odd(rule)).then_some(colours);
        };
        let mut links = vec![Vec::new(); self.slots.fact_count()];
        for rule in &self.all {
            let from = self.pieces.facts_of(anchor).find(|&fact| rule.guard.contains(fact))?;
            let to =
                rule.changes.iter().find(|change| usize::from(change.0) == from).map_or(from, |change| change.1.into());
            let is_odd = self.is_odd(rule);
            links[from].push((to, is_odd));
            links[to].push((from, is_odd));
        }
        for seed in self.pieces.facts_of(anchor) {
            let mut waiting: Vec<_> = colours[seed].is_none().then_some((seed, false)).into_iter().collect();
            while let Some((fact, colour)) = waiting.pop() {
                match colours[fact].replace(colour) {
                    None => waiting.extend(links[fact].iter().map(|&(other, is_odd)| (other, colour ^ is_odd))),
                    Some(known) if known != colour => return None,
                    Some(_) => {}
                }
            }
        }
        Some(colours)
    }

    fn is_odd(&self, rule: &Rule) -> bool {
        let mut slots: Vec<usize> = (0..self.slots.all.len()).collect();
        for &(from, to) in &rule.changes {
            slots[self.slots.owners[usize::from(from)]] = self.slots.owners[usize::from(to)];
        }
        is_odd(slots)
    }
}

/// Whether it takes an odd number of swaps to sort a permutation.
fn is_odd(mut permutation: Vec<usize>) -> bool {
    let mut is_odd = false;
    for place in 0..permutation.len() {
        while permutation[place] != place {
            let home = permutation[place];
            permutation.swap(place, home);
            is_odd = !is_odd;
        }
    }
    is_odd
}
