//! The best way so far to each state, for a best-first search that meets most states in many ways.
//!
//! An offer that is no better than the one before is dropped at once. The rest wait in a radix heap, which suits many
//! different totals: an entry lies in the bin of the highest bit in which its total differs from the least. With a
//! least total of 0b1000, 0b1001 is in bin 0, and 0b1100 and 0b1111 are in bin 2. When bin 2 is the lowest that is
//! left, 0b1100 becomes the least, and 0b1111 moves down to bin 1. Equal totals keep their order.

use super::Search;
use super::queue::{Queue, Rank};
use super::store::Store;
use super::words::prefetch;
use crate::budget::{Account, Budget, Limit};

#[derive(Clone, Copy)]
struct Offer {
    rank: Rank,
    parent: u32,
}

/// It is out of date if its state has had a better offer since.
#[derive(Clone, Copy)]
struct Entry {
    total: u64,
    steps: u32,
    id: u32,
}

pub struct Offers {
    store: Store,
    best: Vec<Offer>,
    /// The numbers of the states that were last given to `number`.
    ids: Vec<u32>,
    /// Offers of this total go straight to the queue.
    least: u64,
    bins: [Vec<Entry>; 64],
    /// A bit for each bin that has entries.
    filled: u64,
    account: Account,
}

impl Offers {
    /// No offer will have a total under `least`.
    pub fn new(search: Search, least: u64) -> Result<Offers, Limit> {
        Ok(Offers {
            store: Store::for_problem(search.problem, search.budget)?,
            best: Vec::new(),
            ids: Vec::new(),
            least,
            bins: std::array::from_fn(|_| Vec::new()),
            filled: 0,
            account: search.budget.account(),
        })
    }

    /// Gets ready for offers to these states.
    pub fn number(&mut self, states: &[u64], budget: &Budget) -> Result<(), Limit> {
        self.store.number(states, &mut self.ids, budget)?;
        let more = self.store.len() - self.best.len();
        self.account.reserve(&mut self.best, more)?;
        self.best.resize(self.store.len(), Offer { rank: Rank { total: u64::MAX, ..Rank::default() }, parent: 0 });
        self.ids.iter().for_each(|&id| prefetch(&self.best, id as usize));
        Ok(())
    }

    /// Offers a way to the state with this index among those that were numbered.
    #[inline(always)]
    pub fn make(&mut self, index: usize, rank: Rank, parent: u32, queue: &mut Queue) -> Result<(), Limit> {
        let id = self.ids[index];
        if rank >= self.best[id as usize].rank {
            return Ok(());
        }
        self.best[id as usize] = Offer { rank, parent };
        self.place(Entry { total: rank.total, steps: rank.steps, id }, queue)
    }

    #[inline]
    fn place(&mut self, entry: Entry, queue: &mut Queue) -> Result<(), Limit> {
        if let Some(bin) = (entry.total ^ self.least).checked_ilog2() {
            if bin < SOON_DUE {
                prefetch(&self.best, entry.id as usize);
                prefetch(&self.store.states, entry.id as usize * self.store.width());
            }
            self.filled |= 1 << bin;
            return self.account.push(&mut self.bins[bin as usize], entry);
        }
        let Offer { rank, parent } = self.best[entry.id as usize];
        if (rank.total, rank.steps) == (entry.total, entry.steps) {
            queue.push(rank, self.store.state(entry.id as usize), parent)?;
        }
        Ok(())
    }

    /// If the queue is empty, gives it the offers of the least total.
    pub fn refill(&mut self, queue: &mut Queue) -> Result<(), Limit> {
        while queue.len == 0 && self.filled != 0 {
            let lowest = self.filled.trailing_zeros() as usize;
            self.filled &= self.filled - 1;
            let mut entries = std::mem::take(&mut self.bins[lowest]);
            self.least = entries.iter().map(|entry| entry.total).min().unwrap_or(self.least);
            entries.drain(..).try_for_each(|entry| self.place(entry, queue))?;
            self.bins[lowest] = entries;
        }
        Ok(())
    }
}

/// An entry in a lower bin than this is about to be taken.
const SOON_DUE: u32 = 8;
