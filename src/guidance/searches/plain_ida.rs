//! The plain IDA* with tables beside the file's `estimate`, for rules that `Deepening` cannot run.

use super::{Answer, Engine, Heading, Tally};
use crate::guidance::misfit::Misfit;
use crate::search::{Ida, Resumable, Stop, Turn, Work};

/// About how many states go by between two looks at the work.
const STRIDE: u64 = 256;

pub struct PlainIda<'a> {
    heading: Heading<'a>,
    ida: Ida,
    work: Work,
}

impl<'a> PlainIda<'a> {
    pub fn new(heading: Heading<'a>) -> Result<Self, Stop> {
        Ok(PlainIda { ida: Ida::new(heading.real)?, heading, work: 0 })
    }
}

impl Resumable for PlainIda<'_> {
    type Answer = Result<Answer, Misfit>;

    fn resume(&mut self, allowance: Work) -> Result<Turn<Self::Answer>, Stop> {
        self.heading.refresh();
        let price = self.heading.price + self.heading.lookup.price;
        while self.work <= allowance {
            let (search, lookup) = self.heading.parts();
            let before = self.ida.visited();
            let mut lookups = 0;
            let mut tables = |state: &[u64]| {
                lookups += 1;
                lookup.of(state)
            };
            if let Turn::Done(path) = self.ida.go_on(search, Some(&mut tables), before + STRIDE)? {
                return Ok(self.answer(path));
            }
            let done = price * (lookups + self.ida.visited() - before);
            self.heading.stock.credit(done);
            self.work += done;
        }
        Ok(Turn::Paused)
    }
}

impl Engine for PlainIda<'_> {
    fn name(&self) -> &'static str {
        "IDA*"
    }

    fn tally(&self) -> Tally {
        Tally { work: self.work, visited: self.ida.visited(), bound: self.ida.bound() }
    }
}
