//! Blocks: slots whose pieces always travel together, like the stickers of one corner of a cube.
//!
//! Pieces that look alike can then be told apart by the company that they keep, and one piece can stand for its whole
//! block. So a cube gets the same tables whether it is written as stickers, as places and twists, or as pairs of both.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pieces::Pieces;
use super::rule::Rule;
use crate::guidance::slots::Slots;
use crate::search::hash;

#[derive(Clone, Debug, PartialEq)]
pub struct Blocks {
    /// The slots of each block, and the block of each slot.
    pub members: Vec<Vec<usize>>,
    owners: Vec<usize>,
}

impl Blocks {
    /// `None` unless there are blocks of several slots, which tell all the pieces of each start apart.
    pub fn of(rules: &[Rule], slots: &Slots, pieces: &Pieces, starts: &[u64]) -> Option<Blocks> {
        let slot_of = |fact: u16| slots.owners[usize::from(fact)];
        let mut changed_by = vec![Vec::new(); slots.all.len()];
        for (index, rule) in rules.iter().enumerate() {
            rule.changes
                .chunk_by(|a, b| slot_of(a.0) == slot_of(b.0))
                .for_each(|own| changed_by[slot_of(own[0].0)].push(index));
        }
        let (mut blocks, mut numbers) = (Blocks { members: Vec::new(), owners: Vec::new() }, FxHashMap::default());
        for (slot, rules) in changed_by.iter().enumerate() {
            let block = *numbers.entry((rules, rules.is_empty().then_some(slot))).or_insert(blocks.members.len());
            blocks.members.resize(blocks.members.len().max(block + 1), Vec::new());
            blocks.members[block].push(slot);
            blocks.owners.push(block);
        }
        let keeps_blocks = |rule: &Rule| {
            let mut targets = FxHashMap::default();
            rule.changes.iter().all(|&(from, to)| {
                let (from, to) = (blocks.owners[slot_of(from)], blocks.owners[slot_of(to)]);
                *targets.entry(from).or_insert(to) == to && blocks.members[from].len() == blocks.members[to].len()
            })
        };
        let tells_apart = |start| blocks.tell_apart(start, slots, pieces);
        let are_useful = blocks.members.len() < slots.all.len() && starts.chunks_exact(slots.width).all(tells_apart);
        (are_useful && rules.iter().all(keeps_blocks)).then_some(blocks)
    }

    /// Whether no two pieces of a kind keep the same company. Only then is a piece the same one after a move.
    pub fn tell_apart(&self, state: &[u64], slots: &Slots, pieces: &Pieces) -> bool {
        let kind = |slot: usize| pieces.kind_of[usize::from(slots.all[slot].read(state))];
        let mut labels = FxHashSet::default();
        (0..slots.all.len()).all(|slot| labels.insert((kind(slot), self.company(slot, state, slots, pieces))))
    }

    /// Stands for the kinds in a slot's block. A piece takes it along wherever it goes.
    pub fn company(&self, slot: usize, state: &[u64], slots: &Slots, pieces: &Pieces) -> u64 {
        let kinds = self.members[self.owners[slot]]
            .iter()
            .map(|&mate| pieces.kind_of[usize::from(slots.all[mate].read(state))]);
        kinds.fold(0, |sum, kind| sum.wrapping_add(hash(&[u64::from(kind) + 1])))
    }
}
