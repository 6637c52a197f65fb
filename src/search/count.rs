//! Counts the cheapest solutions without listing them, and tells which moves lie on one.

use num_bigint::BigUint;

use super::best_first::{BestFirst, Settled};
use super::store::Store;
use super::{Flaw, Path, Search, Stop, Strategy, Successors, UNLIMITED};
use crate::budget::Account;

/// Every cheapest solution, as the least cost of each state and the number of ways on from it.
pub struct Cheapest {
    settled: Settled,
    store: Store,
    account: Account,
    is_goal: Vec<bool>,
    marks: Vec<Mark>,
    /// A count, or with `LARGE` set, an index into `large`.
    ways: Vec<u64>,
    large: Vec<BigUint>,
    /// Of pairs of a start and its moves.
    pub count: BigUint,
    pub path: Path,
}

const LARGE: u64 = 1 << 63;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    Open,
    /// Open, and a move has led back to it.
    OnCycle,
    Done,
}

impl Cheapest {
    /// By Dijkstra or A*. `None` if there is no solution.
    pub fn find(search: Search, strategy: Strategy) -> Result<Option<Self>, Stop> {
        let budget = search.budget;
        budget.begin_search();
        let mut best_first = BestFirst::new(search, strategy)?;
        best_first.settle(None, UNLIMITED)?;
        let Some(&first) = best_first.goals.first() else { return Ok(None) };
        best_first.pass_first_goal()?;
        best_first.settle(Some(best_first.settled.cost(first)), UNLIMITED)?;
        let BestFirst { settled, goals, .. } = best_first;
        let mut store = Store::new(search.width(), budget)?;
        let mut ids = Vec::new();
        for states in settled.states.chunks(search.width() << 12) {
            budget.poll()?;
            store.number(states, &mut ids, budget)?;
        }
        let mut account = budget.account();
        let mut this = Cheapest {
            is_goal: account.filled(false, settled.len())?,
            marks: account.filled(Mark::Unseen, settled.len())?,
            ways: account.filled(0, settled.len())?,
            large: Vec::new(),
            count: BigUint::ZERO,
            path: settled.path(first),
            settled,
            store,
            account,
        };
        goals.into_iter().for_each(|goal| this.is_goal[goal] = true);
        for start in search.starts.chunks_exact(search.width()) {
            if let Some(id) = this.settled_at(start, 0) {
                this.count_ways(id, search)?;
                this.count += this.number(this.ways[id]);
            }
        }
        Ok(Some(this))
    }

    /// Whether a path that reaches `state` at `cost` can go on to be a cheapest solution.
    pub fn leads_on(&self, state: &[u64], cost: i64) -> bool {
        self.settled_at(state, cost).is_some_and(|id| self.ways[id] != 0)
    }

    fn settled_at(&self, state: &[u64], cost: i64) -> Option<usize> {
        self.store.find(state).filter(|&id| self.settled.cost(id) == cost)
    }

    fn number(&self, ways: u64) -> BigUint {
        if ways & LARGE == 0 { ways.into() } else { self.large[(ways ^ LARGE) as usize].clone() }
    }

    /// A depth-first walk over the moves that waste nothing. A frame is a state, where its children begin in
    /// `children`, and the next of them to visit.
    fn count_ways(&mut self, start: usize, search: Search) -> Result<(), Stop> {
        let budget = search.budget;
        let (mut frames, mut children) = (Vec::new(), Vec::<usize>::new());
        let mut successors = Successors::new(search.width());
        if self.marks[start] == Mark::Unseen {
            frames.push((start, 0, 0));
        }
        while let Some((id, begin, next)) = frames.last_mut() {
            let (id, begin) = (*id, *begin);
            if self.marks[id] == Mark::Unseen {
                self.marks[id] = Mark::Open;
                if id % 256 == 0 {
                    budget.poll()?;
                }
                if !self.is_goal[id] {
                    let expanded = search.problem.expand(self.store.state(id), &mut successors);
                    expanded.map_err(|halt| halt.at(|| Ok(self.settled.path(id))))?;
                    self.account.reserve(&mut children, successors.len)?;
                    let paid = self.settled.cost(id);
                    let reached = |index: usize| paid.saturating_add(successors.costs[index]);
                    children
                        .extend((0..successors.len).filter_map(|i| self.settled_at(successors.state(i), reached(i))));
                }
            }
            if let Some(&child) = children.get(*next) {
                *next += 1;
                match self.marks[child] {
                    Mark::Unseen => self.account.push(&mut frames, (child, children.len(), children.len()))?,
                    Mark::Open => self.marks[child] = Mark::OnCycle,
                    Mark::OnCycle | Mark::Done => {}
                }
                continue;
            }
            self.ways[id] = if self.is_goal[id] { 1 } else { self.total(&children[begin..])? };
            if self.marks[id] == Mark::OnCycle && self.ways[id] != 0 {
                return Err(Stop::Flaw(Flaw::FreeCycle, self.round_cycle(id, search)));
            }
            self.marks[id] = Mark::Done;
            children.truncate(begin);
            frames.pop();
        }
        Ok(())
    }

    fn total(&mut self, children: &[usize]) -> Result<u64, Stop> {
        let small = children.iter().fold(0u64, |sum, &child| sum.saturating_add(self.ways[child]));
        if small < LARGE {
            return Ok(small);
        }
        let sum: BigUint = children.iter().map(|&child| self.number(self.ways[child])).sum();
        self.account.charge(sum.bits() as usize / 8 + 24)?;
        self.account.push(&mut self.large, sum)?;
        Ok(LARGE | (self.large.len() - 1) as u64)
    }

    /// The path to `id` and once round the shortest cycle of free moves through it.
    fn round_cycle(&self, id: usize, search: Search) -> Path {
        let (mut successors, cost) = (Successors::new(search.width()), self.settled.cost(id));
        let (mut queue, mut came_from) = (std::collections::VecDeque::from([id]), std::collections::HashMap::new());
        while let Some(from) = queue.pop_front().filter(|_| !came_from.contains_key(&id)) {
            if self.is_goal[from] || search.problem.expand(self.store.state(from), &mut successors).is_err() {
                continue;
            }
            let free = (0..successors.len).filter(|&index| successors.costs[index] == 0);
            for to in free.filter_map(|index| self.settled_at(successors.state(index), cost)) {
                came_from.entry(to).or_insert_with(|| {
                    queue.push_back(to);
                    from
                });
            }
        }
        let back = std::iter::successors(Some(id), |to| came_from.get(to).copied().filter(|&from| from != id));
        let cycle: Vec<usize> = back.collect();
        cycle.into_iter().rfold(self.settled.path(id), |path, id| path.then(self.store.state(id), 0))
    }
}
