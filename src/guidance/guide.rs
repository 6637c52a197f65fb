//! The guided search of one instance: its tables, and whichever searches suit them, which take turns.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::audit::Audit;
use super::misfit::{Misfit, Setback};
use super::prices::TURN;
use super::rules::RuleSpace;
use super::searches::{Answer, BothWays, Deepening, Engine, Heading, OneWay, PlainIda, Tally, is_written_higher};
use super::shelf::Stock;
use super::tables::Lookup;
use super::watch::{Moves, Samples, Watched};
use super::{Guidance, Request, Wanted};
use crate::budget::Limit;
use crate::eval::Fault;
use crate::search::{Flaw, Order, Path, Stop, Strategy, Turns, Work, Written};
use crate::words::counted;

/// How hard to try to list the goal's states, for searching backwards.
const TRIES_FOR_BACKWARD_STARTS: usize = 20_000;

pub struct Guide<'a> {
    request: Request<'a>,
    pub audit: Audit<'a>,
    /// The tables for the way forwards, and for the way back if it is taken.
    stocks: Vec<Arc<Stock>>,
    pub engines: Turns<dyn Engine + 'a>,
    /// Whether an earlier instance built the tables.
    pub is_stocked: bool,
    /// Whether the engines remember their states, and so end on every puzzle if they have the memory.
    pub is_complete: bool,
    /// Whether they make the puzzle's own moves, and not the rules'.
    is_real: bool,
    /// Whether the file has an `estimate`, and the tables were never less on the sampled states.
    pub beats_written: bool,
    size: Option<f64>,
    /// Of the engines together, those that have been given up too.
    pub tally: Tally,
    table_work: Work,
}

impl<'a> Guide<'a> {
    /// `price` is what a successor costs the puzzle's own moves.
    pub fn new(request: Request<'a>, audit: Audit<'a>, price: Work) -> Result<Guide<'a>, Setback> {
        let Request { model, search, guidance, .. } = request;
        let space = audit.space.clone();
        let (stock, is_stocked) = match request.may_share() {
            true => request.shelf.stock(&space, search.starts, search.budget)?,
            false => (Stock::new(&space, search.starts, search.budget)?, false),
        };
        let has_written = model.program.estimate.is_some();
        let has_canonical = model.program.canonical.is_some();
        let must_deepen = guidance == Guidance::Named(Strategy::IdaStar);
        // An `estimate` may count on `canonical`, which the rules leave out.
        let may_deepen = guidance != Guidance::Named(Strategy::AStar) && !(has_written && has_canonical);
        let deepening = may_deepen.then(|| Deepening::new(&stock, search, audit.samples, has_written)).flatten();
        let deepening = deepening.filter(|deepening| must_deepen || !deepening.repeats_often());
        let is_complete = deepening.is_none() && !must_deepen;
        let is_real = deepening.is_none() && (must_deepen || has_written || space.rules.loose.is_some());
        let mut stocks = vec![stock.clone()];
        let engines: Vec<Box<dyn Engine>> = match deepening {
            Some(deepening) => vec![Box::new(deepening)],
            None if must_deepen => vec![Box::new(PlainIda::new(request.real_heading(&audit, &stock, price))?)],
            None if is_real => request.remembering(request.real_heading(&audit, &stock, price), None)?,
            None => {
                let forwards = request.heading(Moves::Rules, space.clone(), search.starts, &stock, audit.samples);
                let backwards = request.way_back(&forwards, audit.samples)?;
                stocks.extend(backwards.iter().map(|heading| heading.stock.clone()));
                request.remembering(forwards, backwards)?
            }
        };
        Ok(Guide {
            beats_written: has_written && !is_written_higher(&stock.bound(), search),
            engines: Turns::new(engines, TURN),
            size: None,
            tally: Tally::default(),
            table_work: 0,
            request,
            audit,
            stocks,
            is_stocked,
            is_complete,
            is_real,
        })
    }

    /// No solution has fewer steps.
    pub fn least_steps(&self) -> i64 {
        self.tally.bound / self.audit.space.rules.moves().map(|rule| rule.cost).fold(1, i64::max)
    }

    /// About how many states there are at most.
    pub fn size(&mut self) -> f64 {
        let measured = || self.engines.searches.first()?.size();
        *self.size.get_or_insert_with(|| measured().unwrap_or_else(|| self.audit.space.rules.arrangements()))
    }

    /// The tables that should grow next, and the work of that. Those that earlier instances have earned wait for one
    /// that needs them: an easy one could never afford them.
    fn due(&self) -> Option<(&Stock, Work)> {
        let due = self.stocks.iter().find_map(|stock| Some((&**stock, stock.due(self.request.search.budget)?)));
        due.filter(|&(_, work)| work / 8 <= self.tally.work)
    }

    /// What its work will be once the tables that are due are built.
    pub fn work(&self) -> Work {
        (self.tally.work + self.table_work).saturating_add(self.due().map_or(1, |(_, work)| work))
    }

    /// Builds the tables that are due, and gives one engine a turn.
    pub fn step(&mut self) -> Result<Option<Answer>, Setback> {
        let Request { model, search, .. } = self.request;
        if self.tally.visited > search.budget.max_states() {
            return Err(Limit::States(search.budget.max_states()).into());
        }
        if let Some((stock, _)) = self.due() {
            self.table_work += match stock.grow(search.budget, search.threads) {
                Err(Limit::Memory(_)) => 0,
                work => work?,
            };
            self.beats_written =
                model.program.estimate.is_some() && !is_written_higher(&self.stocks[0].bound(), search);
        }
        let before = self.running_tally();
        let outcome = self.engines.step();
        let after = self.running_tally();
        self.tally.work += after.work.saturating_sub(before.work);
        self.tally.visited += after.visited.saturating_sub(before.visited);
        self.audit.attend(self.tally.work)?;
        match outcome {
            Ok(None) => {
                self.tally.bound = self.tally.bound.max(after.bound);
                Ok(None)
            }
            Ok(Some(answer)) => {
                let Answer { path, method } = answer?;
                path.iter().try_for_each(|path| self.check(path))?;
                Ok(Some(Answer { path: path.map(|path| self.real(path)).transpose()?, method }))
            }
            Err(Stop::Flaw(flaw, path)) => Err(Stop::Flaw(flaw, self.real(path)?).into()),
            Err(stop) => Err(stop.into()),
        }
    }

    fn running_tally(&self) -> Tally {
        self.engines.searches.iter().map(|engine| engine.tally()).fold(Tally::default(), |all, own| Tally {
            work: all.work + own.work,
            visited: all.visited + own.visited,
            bound: all.bound.max(own.bound),
        })
    }

    /// Checks that along a solution, no bound is more than what is left to pay.
    fn check(&self, path: &Path) -> Result<(), Misfit> {
        let is_sound = |(path, stock): (Path, &Arc<Stock>)| {
            let mut lookup = Lookup::new(stock.bound()).wary_if(true);
            let mut left = path.length().0;
            [(path.start(), 0)].into_iter().chain(path.steps()).all(|(state, cost)| {
                left -= cost;
                lookup.of(state) <= left
            })
        };
        let both_ways = [path.clone(), path.reversed()];
        match self.tally.bound <= path.length().0 && both_ways.into_iter().zip(&self.stocks).all(is_sound) {
            true => Ok(()),
            false => Err(Misfit::Fault("a table gave a bound that is too high")),
        }
    }

    /// Turns a path that the rules made into one over the search's own states, by making its moves on the evaluator.
    fn real(&self, path: Path) -> Result<Path, Setback> {
        let Request { model, search, .. } = self.request;
        let space = &self.audit.space;
        if self.is_real {
            return Ok(path);
        }
        let lost = || Misfit::Fault("the rules made a move that the puzzle does not have");
        let start = search.starts.chunks_exact(search.width()).find(|start| space.settled(start) == path.start());
        let mut state = start.ok_or_else(lost)?.to_vec();
        let mut real = Path::at(&state);
        for (next, cost) in path.steps() {
            let mut found = None;
            let tried = model.each_move(&state, search.budget, |played, representative| {
                if played.cost != cost || space.settled(&played.state) != next {
                    return ControlFlow::Continue(());
                }
                found = Some((played.state, representative));
                ControlFlow::Break(())
            });
            let representative;
            (state, representative) = match tried {
                Err(Fault::Limit(limit)) => return Err(limit.into()),
                Err(_) => return Err(Stop::Flaw(Flaw::Fault, real).into()),
                Ok(()) => found.ok_or_else(lost)?,
            };
            real.push(&representative, cost);
        }
        Ok(real)
    }

    /// Lines for `--stats`.
    pub fn stats(&self) -> Vec<String> {
        let rules = &self.audit.space.rules;
        let mut lines = vec![rules.describe(&self.request.model.program.source)];
        let labels = ["tables", "tables backwards"].into_iter().take(if rules.are_reversible() { 1 } else { 2 });
        lines.extend(labels.zip(&self.stocks).map(|(label, stock)| format!("{label}: {}", stock.bound().describe())));
        let engines = self.engines.searches.iter();
        let counts = engines.map(|engine| format!("{} by {}", counted(engine.tally().visited, "state"), engine.name()));
        let seconds = (self.tally.work + self.table_work) as f64 / 1e9;
        lines.push(format!("guided: {}; {seconds:.3} s of counted work", counts.collect::<Vec<_>>().join("; ")));
        lines
    }
}

impl<'a> Request<'a> {
    fn heading(
        self,
        moves: Moves<'a>,
        space: Arc<RuleSpace>,
        starts: &[u64],
        stock: &Arc<Stock>,
        samples: &'a Samples,
    ) -> Heading<'a> {
        Heading {
            real: self.search,
            starts: space.settled(starts),
            stock: stock.clone(),
            lookup: Lookup::new(stock.bound()),
            price: space.price(),
            problem: Arc::new(Watched::new(moves, space, samples)),
        }
    }

    /// The puzzle's own moves, at this price, with the rules' tables.
    pub(super) fn real_heading(self, audit: &Audit<'a>, stock: &Arc<Stock>, price: Work) -> Heading<'a> {
        let heading = self.heading(Moves::Real(self.search.problem), audit.space.clone(), &[], stock, audit.samples);
        let lookup = heading.lookup.wary_if(self.model.program.canonical.is_some());
        Heading { starts: self.search.starts.to_vec(), lookup, price, ..heading }
    }

    /// The rules backwards, if the goal's states can be listed and get tables.
    fn way_back(self, forwards: &Heading, samples: &'a Samples) -> Result<Option<Heading<'a>>, Limit> {
        let rules = &forwards.problem.space.rules;
        let goals = rules.goal_states(TRIES_FOR_BACKWARD_STARTS).unwrap_or_default();
        if goals.is_empty() {
            return Ok(None);
        }
        let back = Arc::new(RuleSpace::new(Arc::new(rules.reversed(&forwards.starts))));
        match Stock::new(&back, &goals, self.search.budget) {
            Ok(stock) => Ok(Some(self.heading(Moves::RulesBackwards, back, &goals, &stock, samples))),
            Err(Misfit::Limit(limit)) => Err(limit),
            Err(_) => Ok(None),
        }
    }

    /// The searches that remember their states.
    fn remembering(
        self,
        forwards: Heading<'a>,
        backwards: Option<Heading<'a>>,
    ) -> Result<Vec<Box<dyn Engine + 'a>>, Stop> {
        let program = &self.model.program;
        let rules = forwards.problem.space.rules.clone();
        let order = Order {
            counts_steps: self.wanted == Wanted::First && rules.uniform_cost().is_none(),
            written: if program.estimate.is_some() { Written::Bound } else { Written::Ignored },
            ..Order::CHEAPEST
        };
        // Representatives have no order among them to keep to.
        let wanted = if program.canonical.is_some() { Wanted::AnyBest } else { self.wanted };
        let mut engines: Vec<Box<dyn Engine>> = vec![Box::new(OneWay::new(forwards.clone(), None, order, wanted)?)];
        let Some(backwards) = backwards else { return Ok(engines) };
        // If every move can be taken back, the way back is the same kind of search over again.
        if !rules.are_reversible() {
            engines.push(Box::new(OneWay::new(backwards.clone(), Some(forwards.clone()), order, wanted)?));
        }
        if let Some(both_ways) = BothWays::new([forwards, backwards], wanted)? {
            engines.push(Box::new(both_ways));
        }
        Ok(engines)
    }
}
