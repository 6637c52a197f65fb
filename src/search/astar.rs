//! A best-first search that is taken a batch at a time, so that several can take turns.
//!
//! It opens a state again when it finds a cheaper way there, so its estimate need only be a bound, and not a
//! consistent one. With other weights, it is weighted A* or greedy search.

use std::collections::BTreeMap;

use super::store::Store;
use super::{Flaw, Measure, Path, Search, Stop, Successors, estimate_flaw};
use crate::budget::{Account, Limit};

/// The estimate of a state from which no goal can be reached.
pub const DEAD_END: i64 = i64::MAX;
const BATCH: usize = 32;
const POLL_EVERY: usize = 512;
const NO_PARENT: u32 = u32::MAX;

/// What is left to pay from a state, apart from what the file's own `estimate` says.
pub trait Estimate {
    fn estimate(&mut self, state: &[u64]) -> i64;
}

impl<F: FnMut(&[u64]) -> i64> Estimate for F {
    fn estimate(&mut self, state: &[u64]) -> i64 {
        self(state)
    }
}

/// The cost of a path and then its steps, which is the order in which paths are preferred.
pub type Length = (i64, u32);

/// Which state comes next: the one whose cost and estimate, times these weights, have the least sum.
#[derive(Clone, Copy)]
pub struct Order {
    pub cost: u32,
    pub estimate: u32,
    /// Whether ties go to the fewest steps, so that the first goal has the fewest among the cheapest.
    pub counts_steps: bool,
    pub reopens: bool,
    pub written: Written,
}

/// What is made of the file's `estimate`.
#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    Ignored,
    /// It is checked, and the greater of the two estimates counts.
    Bound,
    Guess,
}

impl Order {
    pub const CHEAPEST: Order =
        Order { cost: 1, estimate: 1, counts_steps: false, reopens: true, written: Written::Ignored };

    fn key(&self, (cost, steps): Length, estimate: i64) -> Key {
        let total = cost as u128 * u128::from(self.cost) + estimate as u128 * u128::from(self.estimate);
        Key { total, steps: if self.counts_steps { steps } else { 0 }, estimate }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    total: u128,
    steps: u32,
    estimate: i64,
}

#[derive(Clone, Copy)]
struct Node {
    /// Negative at a dead end, so that no path improves on it.
    cost: i64,
    steps: u32,
    parent: u32,
}

/// What a search has done since these were last taken.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub batches: u64,
    pub expanded: u64,
    pub generated: u64,
    pub estimated: u64,
}

pub struct AStar {
    order: Order,
    pub store: Store,
    nodes: Vec<Node>,
    /// An entry is stale if its state has since been given another key.
    open: BTreeMap<Key, Vec<u32>>,
    account: Account,
    pub counts: Counts,
    pub deepest: u32,
    /// The work since the budget was polled.
    unpolled: usize,
    /// The goals among the last batch. They are not expanded.
    pub goals: Vec<u32>,
    batch: Vec<u32>,
    states: Vec<u64>,
    successors: Successors,
    ids: Vec<u32>,
    numbers: Vec<i64>,
}

impl AStar {
    pub fn new(search: Search, order: Order, estimate: &mut dyn Estimate) -> Result<AStar, Stop> {
        let mut this = AStar {
            order,
            store: Store::new(search.width(), search.budget)?,
            nodes: Vec::new(),
            open: BTreeMap::new(),
            account: search.budget.account(),
            counts: Counts::default(),
            deepest: 0,
            unpolled: 0,
            goals: Vec::new(),
            batch: Vec::new(),
            states: Vec::new(),
            successors: Successors::new(search.width()),
            ids: Vec::new(),
            numbers: Vec::new(),
        };
        this.store.number(search.starts, &mut this.ids, search.budget)?;
        for _ in 0..this.store.len() {
            this.account.push(&mut this.nodes, Node { cost: 0, steps: 0, parent: NO_PARENT })?;
        }
        (0..this.store.len() as u32).rev().try_for_each(|id| this.enqueue(id, search, estimate))?;
        Ok(this)
    }

    /// The least total of a waiting state, which in plain A* no further goal can be cheaper than.
    pub fn least(&self) -> Option<i64> {
        self.open.first_key_value().map(|(key, _)| key.total.try_into().unwrap_or(i64::MAX))
    }

    pub fn length(&self, id: u32) -> Length {
        (self.nodes[id as usize].cost, self.nodes[id as usize].steps)
    }

    /// Of the best path that has been found to a state, unless that is a dead end.
    pub fn length_to(&self, state: &[u64]) -> Option<Length> {
        self.store.find(state).map(|id| self.length(id as u32)).filter(|&(cost, _)| cost >= 0)
    }

    /// Takes a few of the best states, and expands those that are not goals.
    pub fn step(&mut self, search: Search, estimate: &mut dyn Estimate) -> Result<(), Stop> {
        self.take_batch(search)?;
        let expanded = search.problem.expand(&self.states, &mut self.successors);
        expanded.map_err(|halt| halt.at(|| self.path(self.batch[self.successors.parents], search)))?;
        self.store.number(self.successors.states(), &mut self.ids, search.budget)?;
        self.account.reserve(&mut self.nodes, self.ids.len())?;
        self.unpolled += 8 + self.ids.len();
        if self.unpolled > POLL_EVERY {
            self.unpolled = 0;
            search.budget.poll()?;
        }
        self.counts.batches += 1;
        self.counts.expanded += self.batch.len() as u64;
        self.counts.generated += self.ids.len() as u64;
        // Last first, since a bucket is a stack and earlier moves should come out of it first.
        self.nodes.resize(self.store.len(), Node { cost: i64::MAX, steps: u32::MAX, parent: NO_PARENT });
        let mut at = self.batch.len();
        for index in (0..self.ids.len()).rev() {
            while at > 0 && self.successors.ends[at - 1] as usize > index {
                at -= 1;
            }
            let (parent, id, price) = (self.batch[at], self.ids[index], self.successors.costs[index]);
            let ((paid, steps), old) = (self.length(parent), self.length(id));
            let Some(cost) = paid.checked_add(price) else {
                return Err(Stop::Flaw(
                    Flaw::CostOverflow,
                    self.path(parent, search)?.then(self.successors.state(index), price),
                ));
            };
            let is_better = if self.order.counts_steps { (cost, steps + 1) < old } else { cost < old.0 };
            if old.1 == u32::MAX || is_better && self.order.reopens {
                self.nodes[id as usize] = Node { cost, steps: steps + 1, parent };
                self.deepest = self.deepest.max(steps + 1);
                self.check_written(parent, index, search)?;
                self.enqueue(id, search, estimate)?;
            }
        }
        Ok(())
    }

    fn take_batch(&mut self, search: Search) -> Result<(), Stop> {
        self.batch.clear();
        self.states.clear();
        self.goals.clear();
        let Some(mut first) = self.open.first_entry() else { return Ok(()) };
        let (key, rest) = (*first.key(), first.get().len().saturating_sub(BATCH));
        self.batch.extend(first.get_mut().drain(rest..).rev());
        if rest == 0 {
            self.account.free(first.remove());
        }
        let mut batch = std::mem::take(&mut self.batch);
        batch.retain(|&id| self.is_current(id, key));
        batch.iter().for_each(|&id| self.states.extend_from_slice(self.store.state(id as usize)));
        let judged = search.problem.measure(Measure::Goal, &self.states, &mut self.numbers);
        judged.map_err(|halt| halt.at(|| self.path(batch[self.numbers.len()], search)))?;
        if self.numbers.iter().any(|&is_goal| is_goal != 0) {
            let mut verdicts = self.numbers.iter();
            self.goals.extend(batch.extract_if(.., |_| verdicts.next() != Some(&0)));
            self.states.clear();
            batch.iter().for_each(|&id| self.states.extend_from_slice(self.store.state(id as usize)));
            if self.order.written == Written::Bound && key.estimate != 0 {
                return Err(Stop::Flaw(Flaw::EstimateAtGoal(key.estimate), self.path(self.goals[0], search)?));
            }
        }
        self.batch = batch;
        Ok(())
    }

    fn is_current(&self, id: u32, key: Key) -> bool {
        self.length(id).0 >= 0 && self.order.key(self.length(id), key.estimate) == key
    }

    fn written(&mut self, id: u32, search: Search) -> Result<i64, Stop> {
        let measured = search.measure_one(Measure::Estimate, self.store.state(id as usize), &mut self.numbers);
        measured.map_err(|halt| halt.at(|| self.path(id, search)))
    }

    fn check_written(&mut self, parent: u32, index: usize, search: Search) -> Result<(), Stop> {
        if self.order.written != Written::Bound {
            return Ok(());
        }
        let (id, price) = (self.ids[index], self.successors.costs[index]);
        match estimate_flaw(self.written(parent, search)?, price, self.written(id, search)?) {
            Some(flaw) => Err(Stop::Flaw(flaw, self.path(parent, search)?.then(self.successors.state(index), price))),
            None => Ok(()),
        }
    }

    #[inline]
    fn enqueue(&mut self, id: u32, search: Search, estimate: &mut dyn Estimate) -> Result<(), Stop> {
        self.counts.estimated += 1;
        let mut left = estimate.estimate(self.store.state(id as usize));
        if left == DEAD_END {
            self.nodes[id as usize].cost = -1;
            return Ok(());
        }
        match (self.order.written != Written::Ignored).then(|| self.written(id, search)).transpose()? {
            Some(written @ ..0) if self.order.written == Written::Bound => {
                return Err(Stop::Flaw(Flaw::NegativeEstimate(written), self.path(id, search)?));
            }
            written => left = left.max(written.unwrap_or(0)),
        }
        Ok(self.push(id, left)?)
    }

    #[inline]
    fn push(&mut self, id: u32, estimate: i64) -> Result<(), Limit> {
        let key = self.order.key(self.length(id), estimate);
        self.account.push(self.open.entry(key).or_default(), id)
    }

    /// Sorts the waiting states anew, by another order, and by a better estimate if there is one.
    pub fn reorder(
        &mut self,
        order: Order,
        search: Search,
        mut estimate: Option<&mut dyn Estimate>,
    ) -> Result<(), Stop> {
        let mut open = std::mem::take(&mut self.open);
        open.iter_mut().for_each(|(&key, ids)| ids.retain(|&id| self.is_current(id, key)));
        self.order = order;
        for (key, ids) in open {
            for chunk in ids.chunks(1024) {
                search.budget.poll()?;
                for &id in chunk {
                    match &mut estimate {
                        Some(estimate) => self.enqueue(id, search, *estimate)?,
                        None => self.push(id, key.estimate)?,
                    }
                }
            }
            self.account.free(ids);
        }
        Ok(())
    }

    /// The moves are made again to learn their costs, since a state's own may have fallen after it was expanded.
    pub fn path(&self, id: u32, search: Search) -> Result<Path, Stop> {
        let parent = |&id: &u32| Some(self.nodes[id as usize].parent).filter(|&parent| parent != NO_PARENT);
        let mut ids: Vec<u32> = std::iter::successors(Some(id), parent).collect();
        let mut path = Path::at(self.store.state(ids.pop().unwrap_or(id) as usize));
        let mut successors = Successors::new(search.width());
        for state in ids.into_iter().rev().map(|id| self.store.state(id as usize)) {
            search.problem.expand(path.end(), &mut successors).map_err(|halt| halt.at(|| Ok(path.clone())))?;
            let costs = (0..successors.len)
                .filter(|&index| successors.state(index) == state)
                .map(|index| successors.costs[index]);
            path.push(state, costs.min().expect("a state is a successor of its parent"));
        }
        Ok(path)
    }
}
