//! The questions that a breadth-first walk answers: the shortest path, and the shape of the whole space.

use std::collections::BinaryHeap;

use super::levels::{Event, Levels, Wants};
use super::{Halt, Path, Resumable, Search, Stop, Turn, Turns, UNLIMITED, Work};
use crate::budget::Limit;

/// The search for the nearest wanted state.
pub struct Bfs<'a> {
    search: Search<'a>,
    wants: Wants<'a>,
    levels: Levels<'a>,
    /// Threads take many states at a time, and may come to the end when one thread would have paused. So the end is
    /// kept back until the allowance covers it.
    ending: Option<Result<Option<Path>, Stop>>,
}

impl<'a> Bfs<'a> {
    pub fn new(search: Search<'a>, wants: Wants<'a>) -> Result<Self, Limit> {
        Ok(Bfs { search, wants, levels: Levels::new(search, wants)?.with_paths(), ending: None })
    }
}

impl Resumable for Bfs<'_> {
    type Answer = Option<Path>;

    fn resume(&mut self, allowance: Work) -> Result<Turn<Option<Path>>, Stop> {
        let levels = &mut self.levels;
        while self.ending.is_none() && levels.states <= allowance {
            match levels.advance_within(allowance) {
                Ok(Some(true)) if self.wants == Wants::Goals => self.search.budget.prove_bound(levels.depth as i64 + 1),
                Ok(Some(true) | None) => {}
                Ok(Some(false)) => self.ending = Some(Ok(None)),
                Err(Event::Wanted(position)) => self.ending = Some(levels.path(position).map(Some)),
                Err(Event::Halted(halt, position)) => self.ending = Some(Err(halt.at(|| levels.path(position)))),
            }
        }
        self.ending.take_if(|_| levels.states <= allowance).map_or(Ok(Turn::Paused), |ending| ending.map(Turn::Done))
    }
}

/// The shortest path to one state.
pub fn path_to(search: Search, target: &[u64]) -> Result<Option<Path>, Stop> {
    search.budget.begin_search();
    Turns::new(vec![Box::new(Bfs::new(search, Wants::State(target))?)], UNLIMITED).finish()
}

#[derive(Clone, Debug, Default)]
pub struct Exploration {
    pub by_depth: Vec<u64>,
    pub goals: u64,
    /// The few states of the last level that have the least codes.
    pub farthest: Vec<Vec<u64>>,
    /// Whether it stopped at the depth that it was given, so that there may be more.
    pub is_cut: bool,
}

impl Exploration {
    pub const FARTHEST_KEPT: usize = 12;

    /// The few of these that have the least codes.
    pub fn least<'s>(states: impl Iterator<Item = &'s [u64]>) -> Vec<Vec<u64>> {
        let mut least = BinaryHeap::new();
        for state in states {
            if least.len() < Self::FARTHEST_KEPT || least.peek() > Some(&state) {
                least.push(state);
            }
            if least.len() > Self::FARTHEST_KEPT {
                least.pop();
            }
        }
        least.into_sorted_vec().into_iter().map(<[u64]>::to_vec).collect()
    }

    pub fn states(&self) -> u64 {
        self.by_depth.iter().sum()
    }

    pub fn depth(&self) -> usize {
        self.by_depth.len().saturating_sub(1)
    }
}

/// Visits every reachable state up to `max_depth`, going on through goals.
pub fn explore(search: Search, counts: Wants, max_depth: Option<usize>) -> Result<Exploration, Stop> {
    let (width, budget) = (search.width(), search.budget);
    let explore = |is_unordered: bool| {
        let mut depths = 0..max_depth.unwrap_or(usize::MAX);
        let levels = walk(search, counts, is_unordered, |level| {
            budget.finish_depth((level.len() / width) as u64);
            Ok(depths.next().is_some())
        })?;
        let (farthest, is_cut) = (Exploration::least(levels.current.chunks(width)), Some(levels.depth) == max_depth);
        Ok(Exploration { by_depth: budget.take_finished_depths(), goals: levels.wanted, farthest, is_cut })
    };
    match explore(true) {
        // Which fault is met first depends on the order, which must not depend on the threads.
        Err(Stop::Flaw(..)) if search.threads > 1 => explore(false),
        outcome => outcome,
    }
}

/// Every reachable state in order, and where each depth ends.
pub fn list_states(search: Search) -> Result<(Vec<u64>, Vec<usize>), Stop> {
    let (mut states, mut level_ends) = (Vec::new(), Vec::new());
    let mut account = search.budget.account();
    walk(search, Wants::Nothing, false, |level| {
        account.extend(&mut states, level)?;
        account.push(&mut level_ends, states.len() / search.width()).map(|()| true)
    })?;
    Ok((states, level_ends))
}

/// Gives `visit` each level, for as long as it wants more.
fn walk<'a>(
    search: Search<'a>,
    wants: Wants<'a>,
    is_unordered: bool,
    mut visit: impl FnMut(&[u64]) -> Result<bool, Limit>,
) -> Result<Levels<'a>, Stop> {
    search.budget.begin_search();
    let mut levels = Levels::new(search, wants)?;
    levels.is_unordered = is_unordered;
    loop {
        match levels.advance() {
            Ok(true) if visit(&levels.current)? => {}
            Ok(_) => return Ok(levels),
            Err(Event::Halted(Halt::Limit(limit), _)) => return Err(limit.into()),
            Err(Event::Wanted(position) | Event::Halted(Halt::Fault, position)) => {
                let state = levels.state(position).to_vec();
                drop(levels);
                return Err(search.halted(Halt::Fault, &state));
            }
        }
    }
}

/// Shows `pick` every reachable state, some at a time, and gives the shortest path to the last one that it picks.
/// A halt comes with the place of its state.
pub fn best_path(
    search: Search,
    mut pick: impl FnMut(&[u64]) -> Result<Option<usize>, (usize, Halt)>,
) -> Result<Option<Path>, Stop> {
    const BLOCK: usize = 1024;
    search.budget.begin_search();
    let mut levels = Levels::new(search, Wants::Nothing)?.with_paths();
    let mut best = None;
    loop {
        match levels.advance() {
            Ok(true) => {}
            Ok(false) | Err(Event::Wanted(_)) => return best.map(|position| levels.path(position)).transpose(),
            Err(Event::Halted(halt, position)) => return Err(halt.at(|| levels.path(position))),
        }
        for (first, states) in (0..).step_by(BLOCK).zip(levels.current.chunks(BLOCK * search.width())) {
            search.budget.poll()?;
            let picked =
                pick(states).map_err(|(place, halt)| halt.at(|| levels.path((levels.depth, first + place))))?;
            best = picked.map(|place| (levels.depth, first + place)).or(best);
        }
    }
}
