//! The waiting states of a best-first search, in buckets of equal rank.
//!
//! A state is queued once for each way to it, and all but the first to come out are dropped, so nothing is ever looked
//! up or moved. A heap orders the buckets, and a small cache finds the open bucket of a rank. When the cache forgets
//! one, the rank just gets a second, which comes out after the first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::visited::{Picks, Visited};
use crate::budget::{Account, Budget, Limit};

/// The least total first. Ties go to the nearest to a goal, and then to the fewest steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// The cost so far and the estimate. Neither is negative, so their sum fits.
    pub total: u64,
    pub estimate: i64,
    pub steps: u32,
}

impl Rank {
    pub fn cost(self) -> i64 {
        (self.total - self.estimate as u64) as i64
    }

    #[inline]
    fn slot(self) -> usize {
        let mixed = self.total ^ u64::from(self.steps) << 24 ^ (self.estimate as u64) << 44;
        (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CACHE_BITS)) as usize
    }
}

/// States of one rank, each with its parent's number.
#[derive(Default)]
pub struct Bucket {
    pub states: Vec<u64>,
    pub parents: Vec<u32>,
}

const CACHE_BITS: u32 = 9;
/// A full bucket is one batch for the problem.
const BUCKET_STATES: usize = 128;
const NONE: u32 = u32::MAX;

pub struct Queue {
    /// Each bucket's rank, its age and its place in `buckets`.
    heap: BinaryHeap<Reverse<(Rank, u64, u32)>>,
    buckets: Vec<Bucket>,
    free: Vec<u32>,
    open: Vec<(Rank, u32)>,
    opened: u64,
    pub len: usize,
    account: Account,
}

impl Queue {
    pub fn new(budget: &Budget) -> Queue {
        let open = vec![(Rank::default(), NONE); 1 << CACHE_BITS];
        let account = budget.account();
        Queue { account, heap: BinaryHeap::new(), buckets: Vec::new(), free: Vec::new(), open, opened: 0, len: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, rank: Rank, state: &[u64], parent: u32) -> Result<(), Limit> {
        let (known, mut place) = self.open[rank.slot()];
        if known != rank || place == NONE || self.buckets[place as usize].parents.len() == BUCKET_STATES {
            place = self.open_bucket(rank)?;
        }
        let bucket = &mut self.buckets[place as usize];
        if bucket.parents.len() == bucket.parents.capacity() {
            bucket.grow(state.len(), &mut self.account)?;
        }
        bucket.states.extend_from_slice(state);
        bucket.parents.push(parent);
        self.len += 1;
        Ok(())
    }

    fn open_bucket(&mut self, rank: Rank) -> Result<u32, Limit> {
        let place = self.free.pop().unwrap_or(self.buckets.len() as u32);
        if place as usize == self.buckets.len() {
            self.account.charge(size_of::<(Rank, u64, u32)>())?;
            self.account.push(&mut self.buckets, Bucket::default())?;
        }
        self.opened += 1;
        self.heap.push(Reverse((rank, self.opened, place)));
        self.open[rank.slot()] = (rank, place);
        Ok(place)
    }

    pub fn least(&self) -> Option<Rank> {
        self.heap.peek().map(|Reverse((rank, ..))| *rank)
    }

    /// Exchanges `taken` for the first bucket.
    pub fn pop(&mut self, taken: &mut Bucket) -> Option<Rank> {
        let Reverse((rank, _, place)) = self.heap.pop()?;
        taken.states.clear();
        taken.parents.clear();
        std::mem::swap(taken, &mut self.buckets[place as usize]);
        self.free.push(place);
        if self.open[rank.slot()].1 == place {
            self.open[rank.slot()].1 = NONE;
        }
        self.len -= taken.parents.len();
        Some(rank)
    }

    /// Whether many of the waiting entries are for a state that an earlier one is for too. `seen` is empty.
    pub fn repeats_often(&self, mut seen: Visited, budget: &Budget) -> Result<bool, Limit> {
        let mut fresh = Picks::default();
        let mut distinct = 0;
        for (turn, Reverse((.., place))) in self.heap.iter().enumerate() {
            budget.poll_seldom(turn)?;
            seen.insert(&self.buckets[*place as usize].states, &mut fresh, budget)?;
            distinct += fresh.as_slice().len();
        }
        // Sharing a bucket is what makes an entry cheap. Entries that seldom do are worth dropping sooner.
        let most_for_a_state = if self.len < 8 * self.heap.len() { 1.1 } else { 3.0 };
        Ok(self.len as f64 > distinct as f64 * most_for_a_state)
    }
}

impl Bucket {
    #[cold]
    fn grow(&mut self, width: usize, account: &mut Account) -> Result<(), Limit> {
        let more = (self.parents.len() * 3).max(2);
        account.charge(more * (width * 8 + 4))?;
        self.states.reserve_exact(more * width);
        self.parents.reserve_exact(more);
        Ok(())
    }
}
