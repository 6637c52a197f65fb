//! A* with tables, forwards or backwards.

use super::{Answer, Engine, Heading, Tally};
use crate::guidance::Wanted;
use crate::guidance::misfit::Misfit;
use crate::guidance::prices::QUEUEING;
use crate::search::{AStar, Length, Measure, Order, Path, Resumable, Stop, Turn, Work, first_path};

pub struct OneWay<'a> {
    heading: Heading<'a>,
    /// The way forwards, if this goes backwards.
    opposite: Option<Heading<'a>>,
    astar: AStar,
    order: Order,
    wanted: Wanted,
    work: Work,
}

impl<'a> OneWay<'a> {
    pub fn new(
        mut heading: Heading<'a>,
        opposite: Option<Heading<'a>>,
        order: Order,
        wanted: Wanted,
    ) -> Result<Self, Stop> {
        let (search, lookup) = heading.parts();
        Ok(OneWay { astar: AStar::new(search, order, lookup)?, heading, opposite, order, wanted, work: 0 })
    }

    /// The solution, now that the search has come to this end of it.
    fn solution(&mut self, end: u32) -> Result<Option<Path>, Stop> {
        let (search, lookup) = self.heading.parts();
        let astar = &mut self.astar;
        let best = astar.length(end);
        match (self.wanted, &mut self.opposite) {
            (Wanted::AnyBest, None) => astar.path(end, search).map(Some),
            (Wanted::AnyBest, Some(_)) => Ok(Some(astar.path(end, search)?.reversed())),
            (Wanted::First, None) => {
                let mut numbers = Vec::new();
                first_path(search, best, |state, length| {
                    let written = search.problem.measure(Measure::Estimate, state, &mut numbers);
                    let left = lookup.of(state).max(written.map_or(0, |()| numbers[0]));
                    astar.length_to(state).is_none_or(|known| length <= known) && left <= best.0 - length.0
                })
            }
            (Wanted::First, Some(forwards)) => {
                // With the last layer finished, every state of a best solution has its exact distance to the goal.
                while astar.least().is_some_and(|least| least <= best.0) {
                    astar.step(search, lookup)?;
                }
                first_path(forwards.parts().0, best, |state, length: Length| {
                    astar.length_to(state).is_some_and(|rest| (length.0 + rest.0, length.1 + rest.1) == best)
                })
            }
        }
    }
}

impl Resumable for OneWay<'_> {
    type Answer = Result<Answer, Misfit>;

    fn resume(&mut self, allowance: Work) -> Result<Turn<Self::Answer>, Stop> {
        if self.heading.refresh() {
            let (search, lookup) = self.heading.parts();
            self.astar.reorder(self.order, search, Some(lookup))?;
        }
        let before = self.work;
        while self.work <= allowance {
            let (search, lookup) = self.heading.parts();
            self.astar.step(search, lookup)?;
            if let Some(&end) = self.astar.goals.first() {
                let path = self.solution(end)?;
                return Ok(self.found_again(path));
            }
            if self.astar.least().is_none() {
                return Ok(self.answer(None));
            }
            let counts = std::mem::take(&mut self.astar.counts);
            self.work += self.heading.work_of(counts, QUEUEING + self.heading.lookup.price);
        }
        self.heading.stock.credit(self.work - before);
        Ok(Turn::Paused)
    }
}

impl Engine for OneWay<'_> {
    fn name(&self) -> &'static str {
        if self.opposite.is_some() { "A* backwards" } else { "A* forwards" }
    }

    fn tally(&self) -> Tally {
        // A goal that has been taken from the queue is the bound itself.
        let bound = if self.astar.goals.is_empty() { self.astar.least().unwrap_or(0) } else { 0 };
        Tally { work: self.work, visited: self.astar.store.len() as u64, bound }
    }
}
