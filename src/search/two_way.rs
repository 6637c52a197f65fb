//! Breadth-first search from both ends, for moves that all cost the same.
//!
//! The two sides number their states in one store, and take a whole level at a time, the smaller first. So the first
//! state of one side that the other comes to lies on a shortest solution, and a state's number tells its depth.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::astar::{Counts, DEAD_END, Estimate};
use super::store::Store;
use super::{Path, Search, Stop, Successors, first_path};
use crate::budget::Account;

const BATCH: usize = 64;
const FORWARDS: usize = 0;
const BACKWARDS: usize = 1;

pub struct TwoWay {
    pub store: Store,
    account: Account,
    is_backward: FixedBitSet,
    /// Where each level begins in the store, and its depth.
    levels: Vec<(usize, u32)>,
    /// For each side, what is left to expand of its last whole level, and that level's depth.
    frontiers: [(Range<usize>, u32); 2],
    /// The side that is being expanded.
    side: usize,
    /// The forward states from which one move leads to a backward one.
    meetings: Vec<u32>,
    pub counts: [Counts; 2],
    batch: Vec<u32>,
    states: Vec<u64>,
    successors: Successors,
    ids: Vec<u32>,
}

impl TwoWay {
    /// The second search runs the moves backwards, from every goal. `None` if a start is a goal.
    pub fn new(searches: [Search; 2]) -> Result<Option<TwoWay>, Stop> {
        let (Search { budget, .. }, width) = (searches[FORWARDS], searches[FORWARDS].width());
        let (mut store, mut ids) = (Store::new(width, budget)?, Vec::new());
        store.number(searches[FORWARDS].starts, &mut ids, budget)?;
        let starts = store.len();
        store.number(searches[BACKWARDS].starts, &mut ids, budget)?;
        let mut is_backward = FixedBitSet::with_capacity(store.len());
        is_backward.insert_range(starts..);
        Ok(ids.iter().all(|&id| id as usize >= starts).then(|| TwoWay {
            levels: vec![(0, 0), (store.len(), 1)],
            frontiers: [(0..starts, 0), (starts..store.len(), 0)],
            side: FORWARDS,
            successors: Successors::new(width),
            store,
            is_backward,
            account: budget.account(),
            meetings: Vec::new(),
            counts: Default::default(),
            batch: Vec::new(),
            states: Vec::new(),
            ids,
        }))
    }

    /// No solution has fewer steps. Once the sides have met, the shortest has this many.
    pub fn least_steps(&self) -> u32 {
        self.frontiers[FORWARDS].1 + self.frontiers[BACKWARDS].1 + 1
    }

    pub fn has_met(&self) -> bool {
        !self.meetings.is_empty()
    }

    /// Whether every shortest solution has been met, or one side has shown that there is none.
    pub fn is_done(&self) -> bool {
        self.frontiers[self.side].0.is_empty()
    }

    /// Expands a batch. The estimates, towards each side's end, serve only to drop dead ends.
    pub fn step(&mut self, searches: [Search; 2], mut estimates: Option<[&mut dyn Estimate; 2]>) -> Result<(), Stop> {
        let (side, search, known) = (self.side, searches[self.side], self.store.len());
        search.budget.poll()?;
        self.batch.clear();
        self.states.clear();
        for id in self.frontiers[side].0.by_ref().take(BATCH) {
            self.counts[side].estimated += u64::from(estimates.is_some());
            if estimates.as_mut().is_none_or(|both| both[side].estimate(self.store.state(id)) != DEAD_END) {
                self.batch.push(id as u32);
                self.states.extend_from_slice(self.store.state(id));
            }
        }
        let expanded = search.problem.expand(&self.states, &mut self.successors);
        expanded.map_err(|halt| search.halted(halt, self.store.state(self.batch[self.successors.parents] as usize)))?;
        self.store.number(self.successors.states(), &mut self.ids, search.budget)?;
        self.is_backward.grow(self.store.len().next_power_of_two());
        self.is_backward.set_range(known..self.store.len(), side == BACKWARDS);
        for (index, &id) in self.ids.iter().enumerate() {
            if self.is_backward.contains(id as usize) != (side == BACKWARDS) {
                let forward = if side == FORWARDS { self.batch[self.successors.parent_of(index)] } else { id };
                self.account.push(&mut self.meetings, forward)?;
            }
        }
        self.counts[side].batches += 1;
        self.counts[side].expanded += self.batch.len() as u64;
        self.counts[side].generated += self.ids.len() as u64;
        if self.is_done() && !self.has_met() {
            let (first, depth) = self.levels[self.levels.len() - 1];
            self.frontiers[side] = (first..self.store.len(), depth);
            self.side = usize::from(self.frontiers[BACKWARDS].0.len() < self.frontiers[FORWARDS].0.len());
            self.account.push(&mut self.levels, (self.store.len(), self.frontiers[self.side].1 + 1))?;
        }
        Ok(())
    }

    /// The side that has a state, and its depth there.
    fn place(&self, state: &[u64]) -> Option<(usize, u32)> {
        let id = self.store.find(state)?;
        Some((
            self.is_backward.contains(id).into(),
            self.levels[self.levels.partition_point(|level| level.0 <= id) - 1].1,
        ))
    }

    /// The first in move order of the shortest solutions that have been met. Each move costs `step_cost`.
    pub fn path(&self, [forwards, backwards]: [Search; 2], step_cost: i64) -> Result<Option<Path>, Stop> {
        // Their forward halves are found by going back from the meetings.
        let (mut halves, mut ids) = (Store::new(backwards.width(), backwards.budget)?, Vec::new());
        let (mut before, mut next, steps) = (Successors::new(backwards.width()), 0, self.least_steps());
        for &id in &self.meetings {
            halves.number(self.store.state(id as usize), &mut ids, backwards.budget)?;
        }
        while next < halves.len() {
            backwards.budget.poll_seldom(next)?;
            let (state, expected) = (halves.state(next), self.place(halves.state(next)));
            backwards.problem.expand(state, &mut before).map_err(|halt| backwards.halted(halt, state))?;
            for state in before.states().chunks_exact(backwards.width()) {
                if self.place(state).map(|(side, depth)| (side, depth + 1)) == expected {
                    halves.number(state, &mut ids, backwards.budget)?;
                }
            }
            next += 1;
        }
        first_path(forwards, (i64::from(steps) * step_cost, steps), |state, (_, taken)| match self.place(state) {
            Some((FORWARDS, depth)) => depth == taken && halves.find(state).is_some(),
            place => place == Some((BACKWARDS, steps - taken)),
        })
    }
}
