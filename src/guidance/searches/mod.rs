//! The searches that use tables. Each can pause, and takes up better tables when it goes on.

mod both_ways;
mod deepening;
mod one_way;
mod plain_ida;
mod tree;
mod walker;

use std::sync::Arc;

use super::misfit::Misfit;
use super::prices::{BATCH, NUMBERING};
use super::shelf::Stock;
use super::tables::{Bound, Lookup};
use super::watch::Watched;
use crate::search::{Counts, Measure, Path, Resumable, Search, Turn, Work};
pub use both_ways::BothWays;
pub use deepening::Deepening;
pub use one_way::OneWay;
pub use plain_ida::PlainIda;

pub trait Engine: Resumable<Answer = Result<Answer, Misfit>> {
    fn name(&self) -> &'static str;

    fn tally(&self) -> Tally;

    /// About how many states there are at most, if it knows better than the rules do.
    fn size(&self) -> Option<f64> {
        None
    }

    /// Ends the search with a solution, or with `None` as proof that there is none.
    fn answer(&self, path: Option<Path>) -> Turn<Self::Answer> {
        Turn::Done(Ok(Answer { path, method: self.name() }))
    }

    /// A solution is known to exist, so failing to find it again must not pass for a proof that there is none.
    fn found_again(&self, path: Option<Path>) -> Turn<Self::Answer> {
        if path.is_some() {
            self.answer(path)
        } else {
            Turn::Done(Err(Misfit::Fault("a solution was not found again")))
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub work: Work,
    pub visited: u64,
    /// No solution costs less.
    pub bound: i64,
}

pub struct Answer {
    pub path: Option<Path>,
    pub method: &'static str,
}

/// One way of running the moves, with its starts and its tables.
#[derive(Clone)]
pub struct Heading<'a> {
    /// The search of the puzzle's own moves.
    pub real: Search<'a>,
    pub problem: Arc<Watched<'a>>,
    pub starts: Vec<u64>,
    pub stock: Arc<Stock>,
    pub lookup: Lookup,
    /// What a successor costs to make.
    pub price: Work,
}

impl Heading<'_> {
    pub fn parts(&mut self) -> (Search<'_>, &mut Lookup) {
        (Search { problem: &*self.problem, starts: &self.starts, ..self.real }, &mut self.lookup)
    }

    /// Takes up the stock's newest tables, and says whether they are new.
    pub fn refresh(&mut self) -> bool {
        let newest = self.stock.bound();
        let is_new = !Arc::ptr_eq(&newest, &self.lookup.bound);
        if is_new {
            self.lookup.take(newest);
        }
        is_new
    }

    /// The work that these counts stand for, where each estimate costs so much.
    pub fn work_of(&self, counts: Counts, an_estimate: Work) -> Work {
        let numbered = counts.expanded + counts.generated;
        counts.batches * BATCH + numbered * (NUMBERING + self.price) + counts.estimated * an_estimate
    }
}

/// Whether the file's `estimate` is more than the tables give, or fails, on any sampled state.
pub fn is_written_higher(bound: &Arc<Bound>, real: Search) -> bool {
    let mut lookup = Lookup::new(bound.clone());
    let mut written = Vec::new();
    real.problem.measure(Measure::Estimate, &bound.samples, &mut written).is_err()
        || bound.samples.chunks_exact(real.width()).zip(written).any(|(state, written)| written > lookup.of(state))
}
