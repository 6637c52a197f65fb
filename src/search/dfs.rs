//! Depth-first search, on a stack of its own.

use super::visited::{Picks, Visited};
use super::{Measure, Path, Resumable, Search, Stop, Successors, Turn, Work};
use crate::budget::{Account, Limit};

pub struct Dfs<'a> {
    search: Search<'a>,
    visited: Visited,
    /// The unexplored successors of the states on the current path, with each state's first on top.
    /// An entry is its state, its cost, and whether it is on the path.
    stack: Vec<u64>,
    account: Account,
    successors: Successors,
    fresh: Picks,
    states: u64,
    depth: u64,
    deepest: u64,
}

impl<'a> Dfs<'a> {
    pub fn new(search: Search<'a>) -> Result<Self, Limit> {
        let mut this = Dfs {
            search,
            visited: search.visited()?,
            stack: Vec::new(),
            account: search.budget.account(),
            successors: Successors::new(search.width()),
            fresh: Picks::default(),
            states: 0,
            depth: 0,
            deepest: 0,
        };
        for start in search.starts.chunks_exact(search.width()) {
            // Compiled moves that all cost 1 leave the buffer's costs as they find them.
            this.successors.push(start, 1);
        }
        this.stack_successors()?;
        Ok(this)
    }

    #[inline]
    fn stack_successors(&mut self) -> Result<(), Limit> {
        let successors = &self.successors;
        self.visited.insert(successors.states(), &mut self.fresh, self.search.budget)?;
        self.account.reserve(&mut self.stack, self.fresh.as_slice().len() * (successors.width + 2))?;
        for pick in self.fresh.as_slice().iter().rev().map(|&pick| pick as usize) {
            self.stack.extend(successors.state(pick).iter().chain(&[successors.costs[pick] as u64, 0]));
        }
        Ok(())
    }

    fn path(&self) -> Path {
        let width = self.search.width();
        let mut entered = self.stack.chunks(width + 2).filter(|entry| entry[width + 1] == 1);
        let start = Path::at(&entered.next().expect("a start has been entered")[..width]);
        entered.fold(start, |path, entry| path.then(&entry[..width], entry[width] as i64))
    }
}

impl Resumable for Dfs<'_> {
    type Answer = Option<Path>;

    fn resume(&mut self, allowance: Work) -> Result<Turn<Option<Path>>, Stop> {
        let search = self.search;
        let width = search.width();
        let mut scratch = Vec::new();
        while self.states <= allowance {
            let Some(top) = self.stack.len().checked_sub(width + 2) else { return Ok(Turn::Done(None)) };
            if std::mem::replace(&mut self.stack[top + width + 1], 1) == 1 {
                self.stack.truncate(top);
                self.depth -= 1;
                continue;
            }
            self.deepest = self.deepest.max(self.depth);
            self.depth += 1;
            self.states += 1;
            search.budget.visit(self.states, self.deepest)?;
            if self.states.is_multiple_of(256) {
                search.budget.poll()?;
                self.visited.adapt(self.states, search.budget);
            }
            let state = &self.stack[top..top + width];
            let is_goal = search.measure_one(Measure::Goal, state, &mut scratch);
            if is_goal.map_err(|halt| halt.at(|| Ok(self.path())))? != 0 {
                return Ok(Turn::Done(Some(self.path())));
            }
            search.problem.expand(state, &mut self.successors).map_err(|halt| halt.at(|| Ok(self.path())))?;
            self.stack_successors()?;
        }
        Ok(Turn::Paused)
    }
}
