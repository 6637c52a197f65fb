//! Uses an upper bound on what is still to gain, to find the states that a best solution can pass through.
//!
//! States are expanded in the order of what they promise, until none promises as much as a goal that has been met.
//! The bound need not fall steadily, so a state is expanded again when a better way to it turns up.

use std::collections::BinaryHeap;

use super::Worth;
use crate::search::store::Store;
use crate::search::{Flaw, Measure, Search, Stop, Successors};

const BATCH: usize = 32;

pub struct Promising {
    store: Store,
    is_expanded: Vec<bool>,
}

impl Promising {
    pub fn has(&self, state: &[u64]) -> bool {
        self.store.find(state).is_some_and(|id| self.is_expanded[id])
    }
}

/// `None` if a cycle gains, which no order can settle.
pub fn promising(search: Search) -> Result<Option<Promising>, Stop> {
    let (Search { problem, budget, .. }, width) = (search, search.width());
    budget.begin_search();
    let mut account = budget.account();
    let (mut store, mut is_expanded) = (Store::for_problem(problem, budget)?, Vec::new());
    // For each state, the best way so far; and its estimate, or `None` at a goal.
    let (mut known, mut queue) = (Vec::<(Worth, Option<i64>)>::new(), BinaryHeap::new());
    let (mut successors, mut ids, mut numbers, mut batch) =
        (Successors::new(width), Vec::new(), Vec::new(), Vec::new());
    let (mut best, mut offers) = (Worth::UNREACHED, vec![Worth::new(0, 0); search.starts.len() / width]);
    store.number(search.starts, &mut ids, budget)?;
    loop {
        let (first, fresh) = (known.len(), &store.states[known.len() * width..]);
        account.reserve(&mut known, fresh.len() / width)?;
        problem
            .measure(Measure::Goal, fresh, &mut numbers)
            .map_err(|halt| search.halted(halt, store.state(first + numbers.len())))?;
        known.extend(numbers.iter().map(|&is_goal| (Worth::UNREACHED, (is_goal == 0).then_some(0))));
        batch.clear();
        batch.extend((first..known.len()).filter(|&id| known[id].1.is_some()).flat_map(|id| store.state(id)));
        let measured = problem.measure(Measure::Estimate, &batch, &mut numbers);
        measured.map_err(|halt| search.halted(halt, &batch[numbers.len() * width..][..width]))?;
        known[first..]
            .iter_mut()
            .filter_map(|(_, estimate)| estimate.as_mut())
            .zip(&numbers)
            .for_each(|(own, bound)| *own = *bound);
        is_expanded.resize(known.len(), false);
        budget.visit(known.len() as u64, 0)?;
        budget.poll()?;

        for (&id, &offered) in ids.iter().zip(&offers) {
            let (worth, estimate) = &mut known[id as usize];
            if offered <= *worth {
                continue;
            }
            *worth = offered;
            match estimate {
                _ if offered.steps.0 as usize > store.len() => return Ok(None),
                Some(estimate) => {
                    queue.push((i128::from(offered.gain) + i128::from(*estimate), offered.gain, offered.steps.0, id))
                }
                None => best = best.max(offered),
            }
        }

        let mut parents = Vec::new();
        while parents.len() < BATCH
            && let Some((promise, gain, steps, id)) = queue.pop()
            && (promise >= best.gain.into() || best == Worth::UNREACHED)
        {
            let worth = Worth::new(gain, steps as usize);
            if worth == known[id as usize].0 && (promise > best.gain.into() || steps < best.steps.0) {
                is_expanded[id as usize] = true;
                parents.push((id as usize, worth));
            }
        }
        if parents.is_empty() {
            return Ok(Some(Promising { store, is_expanded }));
        }
        batch.clear();
        batch.extend(parents.iter().flat_map(|&(id, _)| store.state(id)));
        problem
            .expand(&batch, &mut successors)
            .map_err(|halt| search.halted(halt, store.state(parents[successors.parents].0)))?;
        offers.clear();
        for (&(id, worth), &end) in parents.iter().zip(&successors.ends) {
            for &gain in &successors.costs[offers.len()..end as usize] {
                offers.push(worth.after(gain).ok_or_else(|| search.flawed(Flaw::CostOverflow, store.state(id)))?);
            }
        }
        store.number(successors.states(), &mut ids, budget)?;
    }
}
