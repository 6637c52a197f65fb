//! Tests a packed state against many sets of facts at once.

use std::ops::Range;

use crate::guidance::slots::{Slot, Slots};

/// Slots are read together if they lie within this many bits.
const CHUNK_BITS: u32 = 8;

/// For each stretch of a state's bits, a table from what they hold to a mask of the items that allow it.
pub struct Sieve {
    chunks: Vec<Chunk>,
    /// A mask of every item.
    full: Vec<u64>,
}

struct Chunk {
    word: usize,
    shift: u32,
    mask: u64,
    rows: Vec<u64>,
}

impl Sieve {
    /// `allows` is given an item and a fact. Masks have at least `words` words.
    pub fn new(slots: &Slots, items: usize, words: usize, allows: impl Fn(usize, usize) -> bool) -> Sieve {
        let words = words.max(items.div_ceil(64));
        let mask_of = |keeps: &dyn Fn(usize) -> bool| {
            let mut mask = vec![0u64; words];
            (0..items).filter(|&item| keeps(item)).for_each(|item| mask[item / 64] |= 1 << (item % 64));
            mask
        };
        let masks: Vec<Vec<u64>> = (0..slots.fact_count()).map(|fact| mask_of(&|item| allows(item, fact))).collect();
        let full = mask_of(&|_| true);
        let mut groups: Vec<(usize, Range<u32>, Vec<usize>)> = Vec::new();
        // In a state that the invariants allow, what an item asks of a derived slot follows from the rest.
        let matters = |slot: &Slot| slot.derivation.is_none() && slot.facts.clone().any(|fact| masks[fact] != full);
        for (index, slot) in slots.all.iter().enumerate().filter(|(_, slot)| matters(slot)) {
            let own = slot.shift..slot.shift + slot.mask.count_ones();
            let joined = |bits: &Range<u32>| bits.start.min(own.start)..bits.end.max(own.end);
            match groups.last_mut() {
                Some((word, bits, members)) if *word == slot.word && joined(bits).len() <= CHUNK_BITS as usize => {
                    *bits = joined(bits);
                    members.push(index);
                }
                _ => groups.push((slot.word, own, vec![index])),
            }
        }
        let chunk = |(word, bits, members): (usize, Range<u32>, Vec<usize>)| {
            let (mut rows, mut state) = (full.repeat(1 << bits.len()), vec![0; slots.width]);
            for (code, row) in rows.chunks_exact_mut(words.max(1)).enumerate() {
                state[word] = (code as u64) << bits.start;
                members.iter().for_each(|&slot| keep(row, &masks[usize::from(slots.all[slot].read(&state))]));
            }
            Chunk { word, shift: bits.start, mask: (1 << bits.len()) - 1, rows }
        };
        Sieve { chunks: groups.into_iter().map(chunk).collect(), full }
    }

    pub fn words(&self) -> usize {
        self.full.len()
    }

    /// Fills `passed`, of `words` words, with the items that allow the state.
    #[inline(always)]
    pub fn sift(&self, state: &[u64], passed: &mut [u64]) {
        passed.copy_from_slice(&self.full);
        for chunk in &self.chunks {
            let code = (state[chunk.word] >> chunk.shift & chunk.mask) as usize;
            keep(passed, &chunk.rows[code * passed.len()..][..passed.len()]);
        }
    }
}

#[inline(always)]
fn keep(mask: &mut [u64], other: &[u64]) {
    mask.iter_mut().zip(other).for_each(|(word, other)| *word &= other);
}
