//! The searches that settle for less than the best solution: weighted A* and greedy search.
//!
//! Tables grow as the search goes on, as they do for the best solution. They are not shared with other instances, and
//! are held to a fixed size, because they decide which solution is found.

use super::audit::Audit;
use super::distance::Distance;
use super::misfit::{Effort, Setback};
use super::prices::{HASTY_EFFORT, HASTY_TABLES, QUEUEING, TURN};
use super::shelf::Stock;
use super::watch::Samples;
use super::{Argument, Guidance, Log, Request};
use crate::search::{AStar, Estimate, Order, Path, Search, Stop, Written, shorten};

/// Greedy search begins by weighing the estimate this many times as much as the cost so far, which keeps solutions
/// short. The weight doubles whenever the states do, from this many on.
const FIRST_WEIGHT: u32 = 3;
const FIRST_STATES: usize = 200_000;
const MOST_WEIGHT: u32 = 1 << 20;

/// A factor of 1 or more, in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight(u32);

impl Weight {
    pub const ONE: Weight = Weight(1000);

    /// Rounds down, so that the promise holds.
    pub fn new(factor: f64) -> Option<Weight> {
        (factor >= 1.0 && factor.is_finite()).then_some(Weight((factor * 1000.0) as u32))
    }
}

pub fn solve(request: Request, log: &mut Log) -> Result<Option<Path>, Stop> {
    let Request { model, search, guidance, .. } = request;
    let is_greedy = guidance == Guidance::Greedy;
    search.budget.begin_search();
    let path = if is_greedy && model.program.estimate.is_some() {
        log.stats.push("greedy: by the `estimate`".into());
        Hasty::without_tables(request, FIRST_WEIGHT, &mut |_: &[u64]| 0)?
    } else {
        match with_tables(request, log) {
            Ok(path) => path,
            Err(Setback::Stop(stop)) => return Err(stop),
            Err(Setback::Misfit(misfit)) => {
                log.argument = None;
                log.note_misfit(&misfit, model, search.budget);
                if is_greedy {
                    log.stats.push("greedy: by the distance to the goal's parts, novel states first".into());
                    Hasty::without_tables(request, MOST_WEIGHT, &mut Distance::new(model, search.budget))?
                } else {
                    Hasty::without_tables(request, FIRST_WEIGHT, &mut |_: &[u64]| 0)?
                }
            }
        }
    };
    Ok(path.map(|path| if is_greedy { shorten(search, path, 20 * search.budget.states() as usize) } else { path }))
}

fn with_tables(request: Request, log: &mut Log) -> Result<Option<Path>, Setback> {
    let Search { budget, starts, threads, .. } = request.search;
    let samples = Samples::default();
    let mut audit = Audit::of_rules(request.model, starts, &samples, &mut Effort::new(budget, HASTY_EFFORT))?;
    log.argument = log.note_rules(&audit.space.rules, request);
    if log.argument.is_some() {
        return Ok(None);
    }
    log.argument = Some(Argument::Tables);
    let stock = Stock::new(&audit.space, starts, budget)?;
    log.stats.push(format!("tables: {}", stock.bound().describe()));
    let mut heading = request.real_heading(&audit, &stock, request.successor_price());
    let (search, lookup) = heading.parts();
    let mut hasty = Hasty::new(request, FIRST_WEIGHT, search, lookup)?;
    let (mut work, mut attended) = (0, 0);
    loop {
        let (search, lookup) = heading.parts();
        if let Some(path) = hasty.step(search, lookup)? {
            audit.attend(work)?;
            return Ok(path);
        }
        work += heading.work_of(std::mem::take(&mut hasty.astar.counts), QUEUEING + heading.lookup.price);
        if work < attended + TURN {
            continue;
        }
        audit.attend(work)?;
        stock.credit(work - std::mem::replace(&mut attended, work));
        if stock.due(budget).is_some_and(|work| work <= HASTY_TABLES) {
            stock.grow(budget, threads)?;
            log.stats[1] = format!("tables: {}", stock.bound().describe());
            heading.refresh();
            let (search, lookup) = heading.parts();
            hasty.astar.reorder(hasty.order, search, Some(lookup))?;
        }
    }
}

struct Hasty {
    astar: AStar,
    order: Order,
    /// The number of states past which the estimate's weight doubles.
    patience: usize,
}

impl Hasty {
    /// `weight` is the estimate's first, if the user has given none.
    fn new(request: Request, weight: u32, search: Search, estimate: &mut dyn Estimate) -> Result<Hasty, Stop> {
        let (mut order, patience) = match request.guidance {
            Guidance::Weighted(Weight(weight)) => (
                Order { cost: Weight::ONE.0, estimate: weight, written: Written::Bound, ..Order::CHEAPEST },
                usize::MAX,
            ),
            _ => (Order { estimate: weight, reopens: false, written: Written::Guess, ..Order::CHEAPEST }, FIRST_STATES),
        };
        if request.model.program.estimate.is_none() {
            order.written = Written::Ignored;
        }
        Ok(Hasty { astar: AStar::new(search, order, estimate)?, order, patience })
    }

    fn without_tables(request: Request, weight: u32, estimate: &mut dyn Estimate) -> Result<Option<Path>, Stop> {
        let mut hasty = Hasty::new(request, weight, request.search, estimate)?;
        loop {
            if let Some(path) = hasty.step(request.search, estimate)? {
                return Ok(path);
            }
        }
    }

    /// Takes a batch. At the end, it gives a solution or the proof that there is none.
    fn step(&mut self, search: Search, estimate: &mut dyn Estimate) -> Result<Option<Option<Path>>, Stop> {
        let Hasty { astar, order, patience } = self;
        astar.step(search, estimate)?;
        search.budget.visit(astar.store.len() as u64, astar.deepest.into())?;
        if !astar.goals.is_empty() || astar.least().is_none() {
            return astar.goals.first().map(|&goal| astar.path(goal, search)).transpose().map(Some);
        }
        if astar.store.len() > *patience && order.estimate < MOST_WEIGHT {
            order.estimate *= 2;
            *patience *= 2;
            astar.reorder(*order, search, None)?;
        }
        Ok(None)
    }
}
