//! Shortens a solution, by finding the cheapest way to a goal among the states near it.

use super::astar::{AStar, DEAD_END, Order};
use super::store::Store;
use super::{Path, Search, Stop, Successors};

/// About how many states a neighbourhood has, and how many are tried while they help.
const NEIGHBOURHOOD: usize = 30_000;
const MOST_ROUNDS: usize = 8;

/// A limit or an error on the way only ends the shortening.
pub fn shorten(search: Search, mut path: Path, most_states: usize) -> Path {
    for _ in 0..MOST_ROUNDS {
        match nearby(search, &path, most_states.min(NEIGHBOURHOOD)) {
            Ok(Some(shorter)) if shorter.length() < path.length() => path = shorter,
            _ => break,
        }
    }
    path
}

fn nearby(search: Search, path: &Path, most_states: usize) -> Result<Option<Path>, Stop> {
    let (mut near, mut ids) = (Store::new(search.width(), search.budget)?, Vec::new());
    for state in [path.start()].into_iter().chain(path.steps().map(|(state, _)| state)) {
        near.number(state, &mut ids, search.budget)?;
    }
    let (most, mut successors, mut next) = (near.len() + most_states, Successors::new(search.width()), 0);
    while next < near.len() && near.len() < most {
        search.budget.poll_seldom(next)?;
        search.problem.expand(near.state(next), &mut successors).map_err(|halt| halt.at(|| Ok(path.clone())))?;
        near.number(successors.states(), &mut ids, search.budget)?;
        next += 1;
    }
    let mut within = |state: &[u64]| if near.find(state).is_some() { 0 } else { DEAD_END };
    let search = Search { starts: path.start(), ..search };
    let mut cheapest = AStar::new(search, Order { counts_steps: true, ..Order::CHEAPEST }, &mut within)?;
    while cheapest.goals.is_empty() && cheapest.least().is_some() {
        cheapest.step(search, &mut within)?;
    }
    cheapest.goals.first().map(|&goal| cheapest.path(goal, search)).transpose()
}
