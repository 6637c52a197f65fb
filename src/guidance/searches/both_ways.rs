//! Breadth-first search from both ends. Its tables only drop dead ends.

use super::{Answer, Engine, Heading, Tally};
use crate::guidance::Wanted;
use crate::guidance::misfit::Misfit;
use crate::search::{Estimate, Resumable, Stop, Turn, TwoWay, Work};

pub struct BothWays<'a> {
    /// Forwards and backwards.
    headings: [Heading<'a>; 2],
    two_way: TwoWay,
    step_cost: i64,
    /// If every move can be taken back, there are no dead ends to look up.
    has_dead_ends: bool,
    wanted: Wanted,
    work: Work,
}

impl<'a> BothWays<'a> {
    /// `None` if the moves differ in cost, or a start is a goal.
    pub fn new(mut headings: [Heading<'a>; 2], wanted: Wanted) -> Result<Option<Self>, Stop> {
        let rules = headings[0].problem.space.rules.clone();
        let Some(step_cost) = rules.uniform_cost() else { return Ok(None) };
        let two_way = TwoWay::new(headings.each_mut().map(|heading| heading.parts().0))?;
        let has_dead_ends = !rules.are_reversible();
        Ok(two_way.map(|two_way| BothWays { headings, two_way, step_cost, has_dead_ends, wanted, work: 0 }))
    }
}

impl Resumable for BothWays<'_> {
    type Answer = Result<Answer, Misfit>;

    fn resume(&mut self, allowance: Work) -> Result<Turn<Self::Answer>, Stop> {
        for heading in &mut self.headings {
            heading.refresh();
        }
        // A* has its tables' work on top of its own, so this gets twice as much.
        while self.work / 2 <= allowance {
            let [(ahead, to_goal), (behind, from_start)] = self.headings.each_mut().map(Heading::parts);
            if self.two_way.has_met() && (self.two_way.is_done() || self.wanted == Wanted::AnyBest) {
                let path = self.two_way.path([ahead, behind], self.step_cost)?;
                return Ok(self.found_again(path));
            }
            if self.two_way.is_done() {
                return Ok(self.answer(None));
            }
            let estimates: Option<[&mut dyn Estimate; 2]> = self.has_dead_ends.then_some([to_goal, from_start]);
            self.two_way.step([ahead, behind], estimates)?;
            for (heading, counts) in self.headings.iter().zip(std::mem::take(&mut self.two_way.counts)) {
                self.work += heading.work_of(counts, heading.lookup.price);
            }
        }
        Ok(Turn::Paused)
    }
}

impl Engine for BothWays<'_> {
    fn name(&self) -> &'static str {
        "BFS from both ends"
    }

    fn tally(&self) -> Tally {
        let bound = i64::from(self.two_way.least_steps()) * self.step_cost;
        Tally { work: self.work, visited: self.two_way.store.len() as u64, bound }
    }
}
