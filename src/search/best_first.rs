//! Dijkstra's algorithm and A*, which is the same with an estimate. They settle states a bucket at a time, in the same
//! visited set as BFS.

use super::offers::Offers;
use super::queue::{Bucket, Queue, Rank};
use super::visited::{Picks, Visited};
use super::words::{by_width, gather, known};
use super::{Flaw, Measure, Path, Resumable, Search, Stop, Strategy, Successors, Turn, Work, estimate_flaw};
use crate::budget::{Account, Limit};

const NO_PARENT: u32 = u32::MAX;
/// A shorter queue is never looked through for repeats.
const SURVEYED_FROM: usize = 1 << 12;

/// The states whose cheapest paths are known, numbered in the order in which they became so.
pub struct Settled {
    account: Account,
    width: usize,
    pub states: Vec<u64>,
    parents: Vec<u32>,
    /// Where each run of states with one cost begins, and that cost.
    runs: Vec<(u32, i64)>,
}

impl Settled {
    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn state(&self, id: usize) -> &[u64] {
        &self.states[id * self.width..][..self.width]
    }

    pub fn cost(&self, id: usize) -> i64 {
        self.runs[self.runs.partition_point(|&(first, _)| first as usize <= id) - 1].1
    }

    pub fn path(&self, id: usize) -> Path {
        let parent = |&id: &usize| (self.parents[id] != NO_PARENT).then_some(self.parents[id] as usize);
        Path::backwards(std::iter::successors(Some(id), parent).map(|id| (self.state(id), self.cost(id))))
    }
}

pub struct BestFirst<'a> {
    search: Search<'a>,
    is_informed: bool,
    queue: Queue,
    /// From when the queue is found to be full of repeats, it gets only the offers that are due.
    offers: Option<Offers>,
    surveyed_at: usize,
    /// For how many more batches the successors are queued without asking whether they are settled.
    unsifted: u32,
    visited: Visited,
    pub settled: Settled,
    /// The settled states that are goals. The search does not go on from them.
    pub goals: Vec<usize>,
    /// The states being expanded, and their numbers.
    batch: Vec<u64>,
    ids: Vec<u32>,
    last_rank: Rank,
    deferred: Option<Stop>,
    taken: Bucket,
    picks: Picks,
    successors: Successors,
    numbers: Vec<i64>,
}

impl Resumable for BestFirst<'_> {
    type Answer = Option<Path>;

    fn resume(&mut self, allowance: Work) -> Result<Turn<Option<Path>>, Stop> {
        Ok(match self.settle(None, allowance)? {
            Turn::Done(()) => Turn::Done(self.goals.first().map(|&goal| self.settled.path(goal))),
            _ => Turn::Paused,
        })
    }
}

impl<'a> BestFirst<'a> {
    pub fn new(search: Search<'a>, strategy: Strategy) -> Result<Self, Stop> {
        let width = search.width();
        let mut queue = Queue::new(search.budget);
        let estimates = search.start_estimates(strategy)?;
        for (start, &estimate) in search.starts.chunks_exact(width).zip(&estimates) {
            queue.push(Rank { total: estimate as u64, estimate, steps: 0 }, start, NO_PARENT)?;
        }
        Ok(BestFirst {
            search,
            is_informed: strategy.is_informed(),
            queue,
            offers: None,
            surveyed_at: SURVEYED_FROM,
            unsifted: 0,
            visited: search.visited()?,
            settled: Settled {
                account: search.budget.account(),
                width,
                states: Vec::new(),
                parents: Vec::new(),
                runs: Vec::new(),
            },
            goals: Vec::new(),
            batch: Vec::new(),
            ids: Vec::new(),
            last_rank: Rank::default(),
            deferred: None,
            taken: Bucket::default(),
            picks: Picks::default(),
            successors: Successors::new(width),
            numbers: Vec::new(),
        })
    }

    /// Settles every state that could lead to a goal within `bound`; or without one, up to the first goal.
    /// It pauses once it has more than `allowance` states.
    pub fn settle(&mut self, bound: Option<i64>, allowance: Work) -> Result<Turn<()>, Stop> {
        let (budget, mut work) = (self.search.budget, 0);
        while let Some(rank) = self.least()?.filter(|rank| bound.is_none_or(|bound| rank.total <= bound as u64)) {
            if self.settled.len() as Work > allowance {
                return Ok(Turn::Paused);
            }
            self.queue.pop(&mut self.taken);
            let first = self.settled.len();
            self.take_fresh(rank)?;
            if self.settled.len() == first {
                continue;
            }
            self.judge(first, rank)?;
            let is_done = bound.is_none() && !self.goals.is_empty();
            let count = if is_done { self.goals[0] + 1 } else { self.settled.len() };
            budget.visit(count as u64, budget.depth().max(rank.steps.into()))?;
            if is_done {
                break;
            }
            self.expand(rank)?;
            work += self.successors.len + 8;
            if work > 4096 {
                work = 0;
                budget.prove_bound(rank.total.min(i64::MAX as u64) as i64);
                budget.poll()?;
                self.tidy()?;
            }
        }
        Ok(Turn::Done(()))
    }

    fn least(&mut self) -> Result<Option<Rank>, Limit> {
        if let Some(offers) = &mut self.offers {
            offers.refill(&mut self.queue)?;
        }
        Ok(self.queue.least())
    }

    /// Goes on from the states that were settled together with the first goal.
    pub fn pass_first_goal(&mut self) -> Result<(), Stop> {
        self.deferred.take().map_or_else(|| self.expand(self.last_rank), Err)
    }

    fn take_fresh(&mut self, rank: Rank) -> Result<(), Limit> {
        let (budget, settled) = (self.search.budget, &mut self.settled);
        self.visited.insert(&self.taken.states, &mut self.picks, budget)?;
        let fresh = self.picks.as_slice();
        if settled.len() + fresh.len() >= NO_PARENT as usize {
            return Err(Limit::States(NO_PARENT.into()));
        }
        if !fresh.is_empty() && settled.runs.last().is_none_or(|run| run.1 != rank.cost()) {
            settled.account.push(&mut settled.runs, (settled.parents.len() as u32, rank.cost()))?;
        }
        settled.account.reserve(&mut settled.states, fresh.len() * settled.width)?;
        settled.account.reserve(&mut settled.parents, fresh.len())?;
        gather(&self.taken.states, settled.width, fresh, &mut settled.states);
        settled.parents.extend(fresh.iter().map(|&pick| self.taken.parents[pick as usize]));
        self.last_rank = rank;
        Ok(())
    }

    /// Sorts the settled states from `first` on into goals, and the batch to expand.
    fn judge(&mut self, first: usize, rank: Rank) -> Result<(), Stop> {
        let (settled, goals) = (&self.settled, self.goals.len());
        let states = &settled.states[first * settled.width..];
        let judged = self.search.problem.measure(Measure::Goal, states, &mut self.numbers);
        self.picks.fill(self.numbers.len(), |index| self.numbers[index] == 0);
        self.batch.clear();
        gather(states, settled.width, self.picks.as_slice(), &mut self.batch);
        self.ids.clear();
        self.ids.extend(self.picks.as_slice().iter().map(|&pick| first as u32 + pick));
        if self.ids.len() < self.numbers.len() {
            self.settled.account.reserve(&mut self.goals, self.numbers.len())?;
            self.goals.extend((first..).zip(&self.numbers).filter(|(_, is_goal)| **is_goal != 0).map(|(id, _)| id));
        }
        let settled = &self.settled;
        match self.goals.get(goals) {
            Some(&goal) if rank.estimate != 0 => {
                Err(Stop::Flaw(Flaw::EstimateAtGoal(rank.estimate), settled.path(goal)))
            }
            // A fault that lies behind the first goal matters only to a search that goes on.
            Some(_) if goals == 0 => {
                self.deferred = judged.err().map(|halt| halt.at(|| Ok(settled.path(first + self.numbers.len()))));
                Ok(())
            }
            _ => judged.map_err(|halt| halt.at(|| Ok(settled.path(first + self.numbers.len())))),
        }
    }

    fn expand(&mut self, rank: Rank) -> Result<(), Stop> {
        let problem = self.search.problem;
        let expanded = problem.expand(&self.batch, &mut self.successors);
        expanded.map_err(|halt| halt.at(|| Ok(self.settled.path(self.ids[self.successors.parents] as usize))))?;
        if self.is_informed {
            let measured = problem.measure(Measure::Estimate, self.successors.states(), &mut self.numbers);
            measured.map_err(|halt| halt.at(|| Ok(self.path_through(self.numbers.len()))))?;
            for (index, (&estimate, &price)) in self.numbers.iter().zip(&self.successors.costs).enumerate() {
                if let Some(flaw) = estimate_flaw(rank.estimate, price, estimate) {
                    return Err(Stop::Flaw(flaw, self.path_through(index)));
                }
            }
        }
        if let Some(offers) = &mut self.offers {
            offers.number(self.successors.states(), self.search.budget)?;
            self.picks.fill(self.successors.len, |_| true);
        } else if self.unsifted > 0 {
            // Where moves seldom lead back, as when they count time, it is not worth looking.
            self.unsifted -= 1;
            self.picks.fill(self.successors.len, |_| true);
        } else {
            self.visited.unseen(self.successors.states(), &mut self.picks);
            let dropped = self.successors.len - self.picks.as_slice().len();
            self.unsifted = if self.successors.len >= 64 && dropped * 8 < self.successors.len { 16 } else { 0 };
        }
        by_width!(self.settled.width, enqueue(self, rank))
    }

    fn tidy(&mut self) -> Result<(), Limit> {
        let budget = self.search.budget;
        self.visited.adapt((self.settled.len() + self.queue.len) as u64, budget);
        if self.offers.is_some() || self.queue.len < self.surveyed_at.max(self.settled.len() * 2) {
            return Ok(());
        }
        self.surveyed_at = self.queue.len * 3;
        if !self.queue.repeats_often(self.search.visited()?, budget)? {
            return Ok(());
        }
        let offers = self.offers.insert(Offers::new(self.search, self.last_rank.total)?);
        let mut old = std::mem::replace(&mut self.queue, Queue::new(budget));
        while let Some(rank) = old.pop(&mut self.taken) {
            budget.poll()?;
            offers.number(&self.taken.states, budget)?;
            for (index, &parent) in self.taken.parents.iter().enumerate() {
                offers.make(index, rank, parent, &mut self.queue)?;
            }
        }
        Ok(())
    }

    fn path_through(&self, successor: usize) -> Path {
        let parent = self.ids[self.successors.parent_of(successor)] as usize;
        self.settled.path(parent).then(self.successors.state(successor), self.successors.costs[successor])
    }
}

/// Queues the picked successors of a batch of this rank.
fn enqueue<const W: usize>(this: &mut BestFirst, rank: Rank) -> Result<(), Stop> {
    let width = known::<W>(this.settled.width);
    let mut parent = 0;
    for &pick in this.picks.as_slice() {
        while this.successors.ends[parent] <= pick {
            parent += 1;
        }
        let index = pick as usize;
        let Some(cost) = rank.cost().checked_add(this.successors.costs[index]) else {
            return Err(Stop::Flaw(Flaw::CostOverflow, this.path_through(index)));
        };
        let estimate = if this.is_informed { this.numbers[index] } else { 0 };
        let rank = Rank { total: cost as u64 + estimate as u64, estimate, steps: rank.steps + 1 };
        match &mut this.offers {
            Some(offers) => offers.make(index, rank, this.ids[parent], &mut this.queue)?,
            None => this.queue.push(rank, &this.successors.words[index * width..][..width], this.ids[parent])?,
        }
    }
    Ok(())
}
