//! Guidance: lower bounds that pz works out from a puzzle's plain rules, and the searches that use them.
//!
//! | Step | Module | Gives |
//! | --- | --- | --- |
//! | 1 | `slots` | The state as slots, each with a few values |
//! | 2 | `symbolic` | Every way through the moves and the goal |
//! | 3 | `rules` | Invariants, one-to-one rules, and the pieces that they carry |
//! | 4 | `tables` | Exact costs for a few pieces, and bounds from those |
//! | 5 | `searches`, `guide` | IDA*, A* in either direction, and search from both ends |
//! | 6 | `follower`, `prices` | Turns between those and the plain search |
//!
//! `hasty` has the searches that need not find the best solution. All the while, `watch` puts states aside in which
//! `audit` holds the rules to the evaluator. Whatever cannot be shown to fit is a `Misfit`, and is searched as if this
//! module were not there. `docs/lemmas.md` says why a bound holds.

mod audit;
mod distance;
mod follower;
mod guide;
mod hasty;
mod misfit;
mod prices;
mod rules;
mod searches;
mod shelf;
mod slots;
mod symbolic;
mod tables;
#[cfg(test)]
mod tests;
mod watch;

use crate::budget::Budget;
use crate::diagnostic::Advice;
use crate::host::STACK_BYTES;
use crate::model::Model;
use crate::search::{Path, Search, Stop, Strategy, Work};
pub use hasty::Weight;
use misfit::Misfit;
pub use prices::Pace;
use rules::Rules;
pub use shelf::Shelf;

/// How a search is to be guided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guidance {
    /// In turns with this plain search, once that has proved long.
    Auto(Strategy),
    /// A* or IDA*, as the user asked.
    Named(Strategy),
    /// A* that may give a solution of up to so many times the least cost.
    Weighted(Weight),
    Greedy,
}

/// Which of the best solutions is wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    /// The one that the plain search promises.
    First,
    /// Only the cost will be shown.
    AnyBest,
}

/// How states were ruled out unseen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Invariants,
    Parity,
    Tables,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub model: &'a Model,
    pub search: Search<'a>,
    pub guidance: Guidance,
    pub wanted: Wanted,
    pub shelf: &'a Shelf,
    pub pace: Pace,
}

/// What guidance has to say of a search, however that ended.
#[derive(Default)]
pub struct Log {
    /// Lines for `--stats`.
    pub stats: Vec<String>,
    /// What the user should hear of even without that.
    pub warning: Option<String>,
    /// Why the search was blind.
    pub advice: Option<Advice>,
    /// `None` if the answer is the plain search's.
    pub argument: Option<Argument>,
    /// The states of the guided search, if it took turns with a plain one.
    visited: u64,
}

impl Log {
    fn note_misfit(&mut self, misfit: &Misfit, model: &Model, budget: &Budget) {
        self.stats.push(misfit.remark(&model.program.source));
        self.advice = misfit.advice(&model.program);
        if let Misfit::Fault(what) = misfit {
            budget.forget_bound();
            let warning = "so the search went on without guidance; this is a fault in pz, please report it";
            self.warning = Some(format!("warning: {what}, {warning}"));
        }
    }

    /// Gives the argument, if the rules alone show that there is no solution.
    fn note_rules(&mut self, rules: &Rules, request: Request) -> Option<Argument> {
        self.stats.push(rules.describe(&request.model.program.source));
        let argument = if rules.goals.is_empty() { Argument::Invariants } else { Argument::Parity };
        rules.are_hopeless(request.search.starts).then_some(argument)
    }
}

impl Guidance {
    pub fn strategy(self) -> Strategy {
        match self {
            Guidance::Auto(strategy) | Guidance::Named(strategy) => strategy,
            Guidance::Weighted(_) => Strategy::AStar,
            Guidance::Greedy => Strategy::Greedy,
        }
    }
}

impl Request<'_> {
    /// A path to a goal, or `None` as proof that there is none. The budget then holds the number of states visited.
    pub fn solve(self, log: &mut Log) -> Result<Option<Path>, Stop> {
        let outcome = match self.guidance {
            Guidance::Auto(strategy) | Guidance::Named(strategy) => follower::solve(self, strategy, log),
            Guidance::Weighted(_) | Guidance::Greedy => hasty::solve(self, log),
        };
        let budget = self.search.budget;
        budget.note(budget.states() + log.visited, budget.depth());
        outcome
    }

    /// Whether tables may come from an earlier instance. They may if that cannot change the solution, because each
    /// search that could find it gives the first in move order.
    fn may_share(&self) -> bool {
        let program = &self.model.program;
        let is_in_order = match self.guidance {
            Guidance::Auto(Strategy::Bfs) | Guidance::Named(Strategy::IdaStar) => program.cost.is_none(),
            guidance => guidance == Guidance::Named(Strategy::AStar),
        };
        is_in_order && program.canonical.is_none() || self.wanted == Wanted::AnyBest
    }

    /// What a successor costs the puzzle's own moves.
    fn successor_price(&self) -> Work {
        let rewriting = if self.model.program.canonical.is_some() { prices::REWRITING } else { 1 };
        prices::WORD * self.search.width() as Work * rewriting
    }
}

/// Runs `work` on this thread and on others, up to so many in all. These are not a pool's, because the caller may be
/// a pool's worker that holds a lock, and must not take up other jobs while it waits.
fn in_parallel<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    if threads <= 1 {
        return vec![work()];
    }
    std::thread::scope(|scope| {
        let spawn = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work).ok();
        let (others, own): (Vec<_>, T) = ((1..threads).filter_map(spawn).collect(), work());
        let joined =
            others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain([own]).collect()
    })
}
