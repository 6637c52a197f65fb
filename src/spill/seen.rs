//! Tells which states the earlier levels have. Moves need not be reversible, so all of those count.
//!
//! While there are few levels, they are just read again. That would take quadratic time in a deep space. So there the
//! latest levels are also kept in a table, as many as fit, and the others are merged into a few runs.

use std::ops::Range;

use super::journal::Journal;
use super::sorted::{Sieve, States, specialised};
use super::sorter::{FAN_IN, Slice, merged, thin_out};
use super::tape::{Reader, Tape};
use super::work::Work;
use crate::eval::Fallible;
use crate::search::{Picks, Visited};

/// With this many levels, a space counts as deep.
const DEEP: usize = 128;
/// In a deep space, how many levels may stay unmerged, and how many merged runs there may be.
const MOST_LOOSE: usize = 16;
const MOST_MERGED: usize = 8;
/// The most that a hash table takes for each word in it.
const TABLE_BYTES_A_WORD: u64 = 26;

pub struct Seen<'a> {
    work: &'a Work<'a>,
    /// The levels before the loose ones.
    merged: Vec<Tape<'a>>,
    /// The levels that are read from the journal.
    loose: Range<usize>,
    /// The levels after them, and how many states that is.
    table: Option<(Visited, u64)>,
    picks: Picks,
}

impl<'a> Seen<'a> {
    pub fn new(work: &'a Work<'a>) -> Seen<'a> {
        Seen { work, merged: Vec::new(), loose: 0..0, table: None, picks: Picks::default() }
    }

    /// Gets ready for the level after the journal's last, which will have at most this many states.
    pub fn prepare(&mut self, journal: &Journal, incoming: u64) -> Fallible<()> {
        if self.table.as_ref().is_some_and(|(_, held)| self.fits(held + incoming)) {
            return Ok(());
        }
        self.drop_table();
        let work = self.work;
        self.loose.end = journal.level_count();
        if self.loose.end < DEEP {
            return Ok(());
        }
        let loose: u64 = self.loose.clone().map(|depth| journal.tally(depth).states).sum();
        if self.fits(incoming) {
            self.table = Some((Visited::new(work.width, self.bitmap_bits(), 1, work.budget)?, 0));
        }
        if self.fits(loose * 2 + incoming) {
            let mut reader = Reader::default();
            for run in journal.runs(self.loose.clone()) {
                run.scan(&mut reader, &mut |block| {
                    self.keep_untabled(&mut block.words.to_vec()).and(Ok(work.poll()?))
                })?;
            }
            self.loose.end = self.loose.start;
        } else if self.loose.len() > MOST_LOOSE {
            while !self.loose.is_empty() {
                let runs: Vec<_> = self.loose.by_ref().take(FAN_IN).map(|depth| journal.level(depth)).collect();
                self.merged.push(merged(work, &runs)?);
                thin_out(work, &mut self.merged, FAN_IN)?;
            }
            thin_out(work, &mut self.merged, MOST_MERGED)?;
        }
        Ok(())
    }

    /// The bits of a state, if there is room for a bitmap of all states and for the hash table that precedes it.
    fn bitmap_bits(&self) -> Option<u32> {
        self.work
            .setting
            .search
            .problem
            .bits()
            .filter(|&bits| bits < 60 && (1u64 << bits) / 16 <= self.work.room.table as u64)
    }

    fn fits(&self, states: u64) -> bool {
        let Work { room, width, .. } = *self.work;
        self.bitmap_bits().is_some() || states * width as u64 * TABLE_BYTES_A_WORD <= room.table as u64 * 8
    }

    fn drop_table(&mut self) {
        self.table = None;
    }

    /// Drops the states of a slice that any level outside the table has.
    pub fn keep_unwritten(&self, journal: &Journal, slice: &mut Slice) -> Fallible<()> {
        if self.merged.is_empty() && self.loose.is_empty() {
            return Ok(());
        }
        let (states, width) = (&mut slice.states, self.work.width);
        let (sieve, mut is_old) = (Sieve::new(States { words: states, width }), vec![false; states.len() / width]);
        for run in self.merged.iter().map(Tape::whole).chain(journal.runs(self.loose.clone())) {
            sieve.flag(run, &mut slice.reader, &mut is_old)?;
        }
        specialised!(drop_flagged(width, states, &is_old));
        Ok(())
    }

    /// Drops the states that the table has, and adds the others to it.
    pub fn keep_untabled(&mut self, states: &mut Vec<u64>) -> Fallible<()> {
        let Some((table, held)) = &mut self.table else { return Ok(()) };
        table.adapt(*held, self.work.budget);
        table.insert(states, &mut self.picks, self.work.budget)?;
        *held += self.picks.as_slice().len() as u64;
        let mut is_old = vec![true; states.len() / self.work.width];
        self.picks.as_slice().iter().for_each(|&pick| is_old[pick as usize] = false);
        drop_flagged(self.work.width, states, &is_old);
        Ok(())
    }
}

impl Drop for Seen<'_> {
    fn drop(&mut self) {
        self.drop_table();
    }
}

/// Keeps the states whose flags are not set.
#[inline(always)]
fn drop_flagged(width: usize, states: &mut Vec<u64>, flags: &[bool]) {
    let mut kept = 0;
    for (place, &is_flagged) in flags.iter().enumerate() {
        (0..width).for_each(|word| states[kept + word] = states[place * width + word]);
        kept += width * usize::from(!is_flagged);
    }
    states.truncate(kept);
}
