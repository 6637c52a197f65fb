//! What every part of a walk works with: the search, its threads, and how the memory is shared out.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::folder::Folder;
use super::sorted::{mix, owner};
use super::tape::Tape;
use super::{Setting, block};
use crate::budget::{Account, Budget, Limit};
use crate::cluster::{BYTES_A_PEER, Cluster, News};
use crate::eval::Fallible;
use crate::host::{STACK_BYTES, memory_in_use};
use crate::model::Validity;

pub struct Work<'a> {
    pub setting: Setting<'a>,
    pub budget: &'a Budget,
    pub folder: Option<&'a Folder>,
    pub width: usize,
    pub rank: usize,
    pub ranks: usize,
    pub threads: usize,
    pub room: Room,
    pub validity: Validity,
    news: Arc<News>,
    /// Has the room of the buffers.
    _account: Account,
    /// Started when first needed. It is `None` if the system will not give the threads.
    pool: OnceLock<Option<rayon::ThreadPool>>,
}

/// The sizes of the buffers, in words.
#[derive(Clone, Copy)]
pub struct Room {
    /// The successors that one thread finds in a round.
    pub round: usize,
    /// One thread's memory of the successors that it found last.
    pub recent: usize,
    /// What one thread sorts at a time.
    pub sort: usize,
    /// What one thread merges at a time.
    pub slice: usize,
    /// A table of states, for all threads.
    pub table: usize,
}

/// Less than this is not worth a thread.
const WORDS_A_THREAD: usize = 128 << 10;

impl<'a> Work<'a> {
    pub fn new(setting: Setting<'a>, folder: Option<&'a Folder>, cluster: &mut Cluster) -> Fallible<Work<'a>> {
        let (budget, width) = (setting.search.budget, setting.search.width());
        let words = (free_memory(budget, cluster.ranks) / 8) as usize;
        let threads = setting.search.threads.min(words / WORDS_A_THREAD).max(1);
        let share = |fraction: usize, most: usize| (words / threads / fraction).min(most).max(width);
        let mut room = Room {
            round: share(64, 128 << 10),
            recent: share(16, 64 << 10),
            sort: share(if width > 2 { 10 } else { 5 }, 2 << 20),
            slice: share(64, 64 << 10).max(block::capacity(width) * width),
            table: words / 2,
        };
        // No process is sent more than it has room for.
        for [round, table] in cluster.compare([(room.round * threads) as u64, room.table as u64], budget)? {
            (room.round, room.table) =
                (room.round.min(round as usize / threads).max(1), room.table.min(table as usize));
        }
        // A round's states are in up to six places between the thread that finds them and the one that sorts them.
        let mut _account = budget.account();
        _account.charge((room.round * 6 + room.recent + room.sort + room.slice * 4) * threads * 8)?;
        let (rank, ranks, news) = (cluster.rank, cluster.ranks, cluster.news.clone());
        let validity = Validity::new(setting.layout);
        Ok(Work {
            validity,
            setting,
            budget,
            folder,
            width,
            rank,
            ranks,
            threads,
            room,
            news,
            pool: OnceLock::new(),
            _account,
        })
    }

    /// Fails at any limit, and once a peer is lost.
    pub fn poll(&self) -> Result<(), Limit> {
        self.budget.poll().and_then(|()| self.news.loss.get().map_or(Ok(()), |&loss| Err(loss)))
    }

    pub fn owns(&self, state: &[u64]) -> bool {
        self.ranks == 1 || owner(mix(state), self.ranks) == self.rank
    }

    /// Whether these are all states of the puzzle, and in this process's share.
    pub fn are_sound(&self, states: &[u64]) -> bool {
        states.chunks_exact(self.width).all(|state| self.validity.holds_for(state) && self.owns(state))
    }

    /// A tape for about this many words. A short one is not worth a file.
    pub fn scratch(&self, words: u64) -> Fallible<Tape<'a>> {
        Tape::new(self.folder.filter(|_| words > self.room.slice as u64 / 8), self.width, self.budget)
    }

    /// Does a job for each item, on all the threads.
    pub fn each<T: Send>(&self, items: &mut [T], job: &(dyn Fn(&mut T) -> Fallible<()> + Sync)) -> Fallible<()> {
        let start = || rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(STACK_BYTES).build().ok();
        match (items.len() > 1 && self.threads > 1).then(|| self.pool.get_or_init(start)) {
            Some(Some(pool)) => pool.install(|| items.par_iter_mut().with_max_len(1).try_for_each(job)),
            _ => items.iter_mut().try_for_each(job),
        }
    }
}

/// How many bytes the buffers may take. The rest is for the indexes, and for runs if they are kept in memory.
fn free_memory(budget: &Budget, ranks: usize) -> u64 {
    /// For native code and its compiler, which may be yet to come.
    const RESERVE: u64 = 8 << 20;
    const LEAST: u64 = 1 << 20;
    let taken = memory_in_use().unwrap_or(0) + RESERVE + BYTES_A_PEER * (ranks as u64 - 1);
    let limit = budget.limits().memory();
    (limit.saturating_sub(taken) / 4 * 3).max(LEAST.min(limit / 2))
}
