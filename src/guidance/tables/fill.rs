//! Fills one table: the least cost from each placing of a few pieces to a placing that a goal allows.
//!
//! The search goes backwards from the goals, a cost at a time. The table is its own queue: each round scans it for the
//! entries of one cost. Threads take blocks of it, and whatever their order, every entry ends with its least cost.
//! Each entry that is not dead is followed exactly once, so the work that is counted depends on the finished table alone.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use rustc_hash::FxHashSet;

use super::costs::{Charge, Costs};
use crate::budget::{Budget, Limit};
use crate::guidance::in_parallel;
use crate::guidance::misfit::Work;
use crate::guidance::rules::{BLOCKED, Rules, Spot};
use crate::guidance::slots::Facts;
use crate::model::domain::ranks;
use crate::search::{Words, prefetch};

/// What a table gives where no goal can be reached. Any greater cost is stored as one less than this.
pub const DEAD: u8 = u8::MAX;
pub const MOST_PIECES: usize = 32;
/// A larger table takes about twice as long for each entry.
const CACHED_ENTRIES: usize = 4 << 20;
const BLOCK_WORDS: usize = 1 << 11;
/// How many entries have their neighbours asked for from memory together.
const BATCH: usize = 32;
const STEPS_A_POLL: u64 = 1 << 16;
/// Marks a move of the piece that pays for the rule.
const PAYS: Spot = 1 << 15;

/// Gives each placing of a table's pieces its entry.
pub trait Numbering: Sync {
    fn size(&self) -> usize;

    /// May put alike pieces in order.
    fn index(&self, spots: &mut [Spot]) -> usize;

    fn placing(&self, index: usize, spots: &mut [Spot]);
}

/// An entry is its cost and one, so that zeroed memory is dead.
pub struct Entries(Words);

impl Entries {
    #[inline(always)]
    pub fn get(&self, index: usize) -> u8 {
        self.bytes()[index].wrapping_sub(1)
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

/// The placings that cost nothing.
#[derive(Clone, Copy)]
pub enum Goals<'a> {
    /// Each that one of these sets of facts allows.
    Allowed(&'a [Facts]),
    Listed(&'a [Vec<Spot>]),
}

/// What the tables of one size are built with.
pub struct Workshop<'a> {
    pub rules: &'a Rules,
    pub costs: &'a Costs,
    pub budget: &'a Budget,
    pub threads: usize,
    pub work: Work,
}

/// The rules, run backwards, as a table's pieces see them.
struct Projection {
    /// Added to a piece's spot, each gives a column.
    offsets: Vec<usize>,
    columns: usize,
    /// For each rule and column, the spot before.
    before: Vec<Spot>,
    /// For each rule, its cost if no piece here pays and if one does.
    prices: Vec<[u8; 2]>,
    /// For each column, a mask of the rules that can leave the piece there.
    masks: Vec<Vec<u64>>,
}

impl Workshop<'_> {
    /// `kinds` has the kind of each piece.
    pub fn fill(
        &mut self,
        kinds: &[usize],
        numbering: &impl Numbering,
        charge: Charge,
        goals: Goals,
    ) -> Result<Entries, Limit> {
        let (projection, size) = (self.project(kinds, charge), numbering.size());
        self.budget.afford(size as u64)?;
        let mut table = Words::zeroed(size.div_ceil(8), self.budget)?;
        let mut seed =
            |spots: &[Spot]| bytemuck::cast_slice_mut::<u64, u8>(&mut table)[numbering.index(&mut spots.to_vec())] = 1;
        match goals {
            Goals::Allowed(goals) => {
                goals.iter().try_for_each(|goal| self.each_placing(kinds, goal, &mut Vec::new(), &mut seed))?
            }
            Goals::Listed(placings) => placings.iter().for_each(|spots| seed(spots)),
        }
        let spread = (0..size.div_ceil(64)).map(|_| 0.into()).collect();
        let is_alone = self.threads == 1;
        let filling = Filling { table: table.shared(), spread, projection, numbering, is_alone };
        let threads = self.threads.min(size / (BLOCK_WORDS * 64) + 1);
        let mut total = Followed { highest: 1, ..Followed::default() };
        // `highest` may be a value that an entry had only for a while, so the last rounds may be empty, and do not count.
        let mut counted_rounds = 0;
        for level in 1..=u8::MAX {
            let next = AtomicUsize::new(0);
            for share in in_parallel(threads, || filling.round(level, &next, self.budget)) {
                let Followed { entries, edges, highest } = share?;
                total.entries += entries;
                total.edges += edges;
                total.highest = total.highest.max(highest);
                if entries > 0 {
                    counted_rounds = Work::from(level);
                }
            }
            if level == total.highest {
                break;
            }
        }
        let words = filling.projection.masks[0].len() as Work;
        let following = kinds.len() as Work * (total.entries * (6 + words / 2) + total.edges / 2) + 6 * total.edges;
        let slowdown = if size > CACHED_ENTRIES { 2 } else { 1 };
        self.work += counted_rounds * (size as Work / 8) + following * slowdown;
        Ok(Entries(table))
    }

    /// Visits each way to put the remaining pieces on facts that are allowed, and can hold together.
    fn each_placing(
        &mut self,
        kinds: &[usize],
        allowed: &Facts,
        spots: &mut Vec<Spot>,
        visit: &mut impl FnMut(&[Spot]),
    ) -> Result<(), Limit> {
        let Some(&kind) = kinds.get(spots.len()) else {
            visit(spots);
            return Ok(());
        };
        if spots.len() + 2 < kinds.len() {
            self.budget.poll()?;
        }
        for fact in self.rules.pieces.facts_of(kind).filter(|&fact| allowed.contains(fact)) {
            let mut rest = allowed.clone();
            rest.intersect_with(self.rules.pairs.with(fact));
            rest.remove(fact);
            spots.push(self.rules.pieces.spots[fact]);
            self.each_placing(kinds, &rest, spots, visit)?;
            spots.pop();
            self.work += 80;
        }
        Ok(())
    }

    fn project(&mut self, kinds: &[usize], charge: Charge) -> Projection {
        let (pieces, mut offsets, mut spots) = (&self.rules.pieces, Vec::new(), Vec::new());
        for (at, &kind) in kinds.iter().enumerate() {
            let own = pieces.kinds[kind].spots.clone();
            offsets.push(if at > 0 && kinds[at - 1] == kind {
                offsets[at - 1]
            } else {
                spots.len().wrapping_sub(own.start)
            });
            spots.extend(own.filter(|_| at == 0 || kinds[at - 1] != kind));
        }
        let (mut seen, mut before, mut prices) = (FxHashSet::default(), Vec::new(), Vec::new());
        for (rule, backwards) in self.costs.backwards.iter().enumerate() {
            let price = self.costs.price(rule, charge);
            let pays = |spot: Spot| price[0] != price[1] && self.costs.is_paid_from(rule, spot, self.rules);
            let row = spots.iter().map(|&spot| backwards[spot]);
            let row: Vec<Spot> =
                row.map(|spot| if spot != BLOCKED && pays(spot) { spot | PAYS } else { spot }).collect();
            let moves = row.iter().zip(&spots).any(|(&old, &new)| old != BLOCKED && usize::from(old & !PAYS) != new);
            if moves && seen.insert((row.clone(), price)) {
                before.extend(row);
                prices.push(price);
            }
        }
        let mut masks = vec![vec![0; prices.len().div_ceil(64)]; spots.len()];
        for (rule, row) in before.chunks_exact(spots.len()).enumerate() {
            let open = masks.iter_mut().zip(row).filter(|(_, spot)| **spot != BLOCKED);
            open.for_each(|(mask, _)| mask[rule / 64] |= 1 << (rule % 64));
        }
        self.work += (self.costs.backwards.len() * (100 + spots.len() * 6)) as Work;
        Projection { offsets, columns: spots.len(), before, prices, masks }
    }
}

struct Filling<'a, N> {
    table: &'a [AtomicU64],
    /// A bit for each entry that was reached at no cost and followed at once, so that the scan passes it by.
    spread: Vec<AtomicU64>,
    projection: Projection,
    numbering: &'a N,
    is_alone: bool,
}

/// How many entries and edges were followed, and the highest level that was written.
#[derive(Default)]
struct Followed {
    entries: u64,
    edges: u64,
    highest: u8,
}

impl<N: Numbering> Filling<'_, N> {
    /// Takes blocks until none is left, and follows their entries of this level.
    fn round(&self, level: u8, next_block: &AtomicUsize, budget: &Budget) -> Result<Followed, Limit> {
        const ONES: u64 = u64::from_ne_bytes([1; 8]);
        let mut waiting = Vec::new();
        let mut edges = Vec::new();
        let mut followed = Followed::default();
        loop {
            let first = next_block.fetch_add(BLOCK_WORDS, Relaxed);
            let Some(rest) = self.table.get(first..).filter(|rest| !rest.is_empty()) else { break };
            for (word, at) in rest.iter().take(BLOCK_WORDS).zip(first..) {
                // The top bit of each byte that equals the level.
                let apart = word.load(Acquire).to_le() ^ (ONES * u64::from(level));
                let equal = !(((apart & (ONES * 0x7f)) + ONES * 0x7f) | apart) & (ONES * 0x80);
                let found = ranks(equal).map(|bit| at * 8 + bit as usize / 8);
                waiting.extend(found.filter(|index| self.spread[index / 64].load(Relaxed) >> (index % 64) & 1 == 0));
            }
            while !waiting.is_empty() {
                let rest = waiting.len().saturating_sub(BATCH);
                let polls_before = (followed.entries + followed.edges) / STEPS_A_POLL;
                followed.entries += (waiting.len() - rest) as u64;
                waiting.drain(rest..).for_each(|index| match self.projection.offsets.len() {
                    2 => self.neighbours::<2>(index, level, &mut edges),
                    3 => self.neighbours::<3>(index, level, &mut edges),
                    4 => self.neighbours::<4>(index, level, &mut edges),
                    5 => self.neighbours::<5>(index, level, &mut edges),
                    6 => self.neighbours::<6>(index, level, &mut edges),
                    _ => self.neighbours::<MOST_PIECES>(index, level, &mut edges),
                });
                followed.edges += edges.len() as u64;
                for (index, value) in edges.drain(..) {
                    if self.lower(index, value, value == level) {
                        followed.highest = followed.highest.max(value);
                        waiting.extend((value == level).then_some(index));
                    }
                }
                if (followed.entries + followed.edges) / STEPS_A_POLL > polls_before {
                    budget.poll()?;
                }
            }
        }
        budget.poll()?;
        Ok(followed)
    }

    /// Adds each entry that a rule leads here from, with what it would cost by that rule.
    /// Its loops are unrolled for the commonest numbers of pieces.
    #[inline(always)]
    fn neighbours<const PIECES: usize>(&self, index: usize, level: u8, edges: &mut Vec<(usize, u8)>) {
        let Projection { offsets, columns, before, prices, masks } = &self.projection;
        let (mut spots, mut own) = ([0; PIECES], [0; PIECES]);
        let count = if PIECES == MOST_PIECES { offsets.len() } else { PIECES };
        let (spots, own, offsets) = (&mut spots[..count], &mut own[..count], &offsets[..count]);
        self.numbering.placing(index, spots);
        own.iter_mut()
            .zip(spots.iter().zip(offsets))
            .for_each(|(own, (&spot, offset))| *own = offset.wrapping_add(spot.into()));
        for (word, &first) in masks[own[0]].iter().enumerate().filter(|(_, first)| **first != 0) {
            for bit in ranks(own[1..].iter().fold(first, |rules, &column| rules & masks[column][word])) {
                let (rule, mut flags) = (word * 64 + bit as usize, 0);
                let row = &before[rule * columns..][..*columns];
                for (spot, &column) in spots.iter_mut().zip(own.iter()) {
                    (*spot, flags) = (row[column] & !PAYS, flags | row[column]);
                }
                let index = self.numbering.index(spots);
                prefetch(self.table, index / 8);
                edges.push((index, level.saturating_add(prices[rule][usize::from(flags & PAYS != 0)])));
            }
        }
    }

    /// Says whether this thread made the entry lower.
    #[inline(always)]
    fn lower(&self, index: usize, value: u8, is_spread: bool) -> bool {
        let lowered = |word: u64| {
            let (word, shift) = (word.to_le(), index % 8 * 8);
            let old = (word >> shift) as u8;
            (old.wrapping_sub(1) > value - 1).then(|| u64::from_le(word ^ u64::from(old ^ value) << shift))
        };
        let (word, mark, bit) = (&self.table[index / 8], &self.spread[index / 64], 1 << (index % 64));
        let Some(new) = lowered(word.load(Relaxed)) else { return false };
        if self.is_alone {
            if is_spread {
                mark.store(mark.load(Relaxed) | bit, Relaxed);
            }
            word.store(new, Relaxed);
            return true;
        }
        if is_spread {
            mark.fetch_or(bit, Release);
        }
        word.fetch_update(AcqRel, Relaxed, lowered).is_ok()
    }
}
