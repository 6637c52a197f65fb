//! The first of the best solutions in move order, once their length is known.
//!
//! It is the one that BFS gives, so it does not matter which search found the length, or with what tables.

use super::astar::Length;
use super::store::Store;
use super::{Measure, Path, Search, Stop, Successors};

/// A depth-first walk over the paths that `may_lead_on` accepts, which must include every start of a best solution.
pub fn first_path(
    search: Search,
    best: Length,
    mut may_lead_on: impl FnMut(&[u64], Length) -> bool,
) -> Result<Option<Path>, Stop> {
    let Search { problem, budget, .. } = search;
    let mut account = budget.account();
    let mut store = Store::new(search.width(), budget)?;
    let mut shortest = Vec::<Length>::new();
    let mut successors = Successors::new(search.width());
    let (mut ids, mut scratch) = (Vec::new(), Vec::new());
    store.number(search.starts, &mut ids, budget)?;
    let starts = ids.iter().rev().filter(|&&id| may_lead_on(store.state(id as usize), (0, 0)));
    let mut waiting: Vec<(u32, Length)> = starts.map(|&id| (id, (0, 0))).collect();
    let mut trail: Vec<(u32, i64)> = Vec::new();
    for turn in 1.. {
        let Some((id, length @ (cost, steps))) = waiting.pop() else { break };
        budget.poll_seldom(turn)?;
        let more = store.len() - shortest.len();
        account.reserve(&mut shortest, more)?;
        shortest.resize(store.len(), (i64::MAX, 0));
        if shortest[id as usize] <= length {
            continue;
        }
        shortest[id as usize] = length;
        trail.truncate(steps as usize);
        account.push(&mut trail, (id, cost))?;
        let path = || Ok(Path::backwards(trail.iter().rev().map(|&(id, cost)| (store.state(id as usize), cost))));
        if search.measure_one(Measure::Goal, store.state(id as usize), &mut scratch).map_err(|halt| halt.at(path))? != 0
        {
            return path().map(Some);
        }
        problem.expand(store.state(id as usize), &mut successors).map_err(|halt| halt.at(path))?;
        for index in (0..successors.len).rev() {
            let next = (cost.saturating_add(successors.costs[index]), steps + 1);
            if next.0 <= best.0 && next.1 <= best.1 && may_lead_on(successors.state(index), next) {
                store.number(successors.state(index), &mut ids, budget)?;
                account.push(&mut waiting, (ids[0], next))?;
            }
        }
    }
    Ok(None)
}
