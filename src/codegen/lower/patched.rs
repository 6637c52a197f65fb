//! Sets that gain or lose a few items, each of which has too many possible values to get a bit for each.
//!
//! Let `seen` be a set of 8 marks, and `at` any of 8,000 cells. As bits, `seen | {at}` would take 125 words. Instead it is
//! the *base* `seen`, with one *patch*, "add `at`". Each operation works on the base, and then allows for the patches:
//!
//! | Code | Becomes |
//! | --- | --- |
//! | `c in seen \| {at}` | `c in seen or c == at` |
//! | `len(seen \| {at})` | `len(seen) + int(at not in seen)` |
//! | `(seen \| {at}) - walls` | `seen - walls`, with "add `at` if `at not in walls`, and else remove it" |
//! | `seen = seen \| {at}` | `seen` with the bit for the rank of `at` among the marks, and a trap if it has none |

use std::rc::Rc;

use super::symbol::{Class, Sym};
use super::{Lowered, Lowerer};
use crate::check::tree::{Op, Operator};
use crate::codegen::ir::graph::{Bin, FALSE, Id, TRUE, ZERO};
use crate::value::{Set, Value};

/// Patches never contradict each other: where two have equal items, one does not add while the other removes.
#[derive(Clone, Debug)]
pub struct Patched {
    /// Any other kind of set.
    pub base: Sym,
    pub patches: Vec<Patch>,
}

/// Where it neither adds nor removes, its item means nothing.
#[derive(Clone, Debug)]
pub struct Patch {
    pub item: Sym,
    pub adds: Id,
    pub removes: Id,
}

pub fn empty_set() -> Sym {
    Sym::Const(Value::Set(Set::empty()))
}

impl Patched {
    pub fn of(set: &Sym) -> Rc<Patched> {
        match set {
            Sym::Patched(patched) => patched.clone(),
            _ => Rc::new(Patched { base: set.clone(), patches: Vec::new() }),
        }
    }
}

impl Sym {
    pub fn is_patched(&self) -> bool {
        matches!(self, Sym::Patched(_))
    }

    /// Whether this is a set that is best walked by a loop over its bits. A few patches to a few bits are not.
    pub fn suits_a_loop(&self) -> bool {
        match self {
            Sym::Patched(set) => match &set.base {
                Sym::Const(base) => base.count() > 64,
                Sym::Bits(universe, _) => universe.len() > 64,
                _ => true,
            },
            _ => self.class() == Class::Set,
        }
    }
}

impl Lowerer<'_> {
    /// The simplest symbol for a base with patches. Bits take in each patch that cannot add an item outside their universe.
    pub(super) fn patched_sym(&mut self, mut base: Sym, patches: Vec<Patch>) -> Lowered<Sym> {
        let mut kept = Vec::<Patch>::new();
        for patch in patches.into_iter().filter(|patch| (patch.adds, patch.removes) != (FALSE, FALSE)) {
            self.spend(1 + kept.len() / 8)?;
            if let Sym::Bits(universe, words) = &base
                && self.strays(&patch, universe)? == FALSE
            {
                let words = self.patched_words(words, universe, &patch)?;
                base = self.bits_sym(universe.clone(), words);
            } else if let Some(same) = kept.iter_mut().find(|known| known.item.is(&patch.item)) {
                same.adds = self.graph.or(same.adds, patch.adds);
                same.removes = self.graph.or(same.removes, patch.removes);
            } else {
                kept.push(patch);
            }
        }
        Ok(if kept.is_empty() { base } else { Sym::Patched(Rc::new(Patched { base, patches: kept })) })
    }

    /// Whether a patch adds an item from outside this universe.
    fn strays(&mut self, patch: &Patch, universe: &Set) -> Lowered<Id> {
        if patch.adds == FALSE {
            return Ok(FALSE);
        }
        let (_, is_inside) = self.rank_in(&patch.item, universe)?;
        let is_outside = self.graph.not(is_inside);
        let strays = self.graph.and(patch.adds, is_outside);
        Ok(self.settled(strays))
    }

    fn patched_words(&mut self, words: &[Id], universe: &Set, patch: &Patch) -> Lowered<Vec<Id>> {
        let bits = self.bit_of(&patch.item, universe)?;
        let patched_word = |(&word, bit): (&Id, Id)| {
            let [added, removed] = [patch.adds, patch.removes].map(|applies| self.graph.select(applies, bit, ZERO));
            let rest = self.without(word, removed);
            self.graph.binary(Bin::Or, rest, added)
        };
        Ok(words.iter().zip(bits).map(patched_word).collect())
    }

    /// As `words_in`.
    pub(super) fn patched_words_in(&mut self, set: &Patched, universe: &Set) -> Lowered<(Vec<Id>, Id)> {
        let (mut words, is_base_inside) = self.words_in(&set.base, universe)?;
        let mut is_inside = is_base_inside;
        for patch in &set.patches {
            words = self.patched_words(&words, universe, patch)?;
            let stays = self.strays(patch, universe).map(|strays| self.graph.not(strays))?;
            is_inside = self.graph.and(is_inside, stays);
        }
        // What the base has outside the universe may have been removed.
        if is_base_inside != TRUE && set.patches.iter().any(|patch| patch.removes != FALSE) {
            let whole = self.patched_length(set)?;
            let inside = self.count_bits(&words);
            is_inside = self.graph.binary(Bin::Equal, whole, inside);
        }
        Ok((words, is_inside))
    }

    pub(super) fn patched_contains(&mut self, set: &Patched, item: &Sym) -> Lowered<Id> {
        let mut is_in = self.contains(&set.base, item)?;
        for patch in &set.patches {
            let is_same = self.is_same_item(&patch.item, item)?;
            let is_removed = self.graph.and(patch.removes, is_same);
            let is_added = self.graph.and(patch.adds, is_same);
            let is_left = self.graph.not(is_removed);
            is_in = self.graph.and(is_in, is_left);
            is_in = self.graph.or(is_added, is_in);
        }
        Ok(is_in)
    }

    fn is_same_item(&mut self, a: &Sym, b: &Sym) -> Lowered<Id> {
        if a.is(b) { Ok(TRUE) } else { self.equal(a, b) }
    }

    /// The patches, with each one switched off where an earlier one has dealt with its item.
    fn distinct_patches(&mut self, set: &Patched) -> Lowered<Vec<Patch>> {
        let mut distinct = set.patches.clone();
        for (at, patch) in distinct.iter_mut().enumerate() {
            for earlier in &set.patches[..at] {
                let applies = self.graph.or(earlier.adds, earlier.removes);
                let is_same = self.equal(&earlier.item, &patch.item)?;
                let is_repeat = self.graph.and(applies, is_same);
                let is_new = self.graph.not(is_repeat);
                *patch = self.patch_if(is_new, patch);
            }
        }
        Ok(distinct)
    }

    fn patch_if(&mut self, condition: Id, patch: &Patch) -> Patch {
        Patch {
            item: patch.item.clone(),
            adds: self.graph.and(condition, patch.adds),
            removes: self.graph.and(condition, patch.removes),
        }
    }

    pub(super) fn patched_length(&mut self, set: &Patched) -> Lowered<Id> {
        let mut length = self.length(&set.base)?;
        for patch in self.distinct_patches(set)? {
            let was_in = self.contains(&set.base, &patch.item)?;
            let was_out = self.graph.not(was_in);
            let gained = self.graph.and(patch.adds, was_out);
            let lost = self.graph.and(patch.removes, was_in);
            length = self.checked(Bin::Add, length, gained)?;
            length = self.graph.binary(Bin::Subtract, length, lost);
        }
        Ok(self.graph.with(Bin::Max, length, 0))
    }

    /// As `entries`, in order: each item of the base's universe, and in every gap between those, each that strays.
    pub(super) fn patched_entries(&mut self, set: &Patched) -> Lowered<Vec<(Id, Sym)>> {
        let universe = self.universe(&set.base)?;
        let (words, _) = self.patched_words_in(set, &universe)?;
        let mut strays = Vec::new();
        for patch in self.distinct_patches(set)? {
            strays.push((self.strays(&patch, &universe)?, patch.item));
        }
        let strays = self.sparse_list(strays);
        let mut waiting = self.sorted(&strays).and_then(|sorted| self.entries(&sorted))?;
        let mut entries = Vec::new();
        for (rank, member) in universe.iter().map(Sym::Const).enumerate() {
            self.spend(1 + waiting.len())?;
            for (is_waiting, stray) in &mut waiting {
                let is_before = self.precedes(stray, &member)?;
                entries.push((self.graph.and(*is_waiting, is_before), stray.clone()));
                let is_after = self.graph.not(is_before);
                *is_waiting = self.graph.and(*is_waiting, is_after);
            }
            entries.push((self.graph.bit(words[rank / 64], rank as u32 % 64), member));
        }
        entries.extend(waiting);
        Ok(entries)
    }

    pub(super) fn select_patched(&mut self, condition: Id, a: &Patched, b: &Patched) -> Lowered<Sym> {
        let base = self.select(condition, &a.base, &b.base)?;
        let otherwise = self.graph.not(condition);
        let mut patches: Vec<Patch> = a.patches.iter().map(|patch| self.patch_if(condition, patch)).collect();
        patches.extend(b.patches.iter().map(|patch| self.patch_if(otherwise, patch)));
        self.patched_sym(base, patches)
    }

    /// Combines the bases, and works out afresh whether each patch's item is in the result.
    pub(super) fn combine_patched(&mut self, operator: Operator, a: &Patched, b: &Patched) -> Lowered<Sym> {
        let base = self.combine_bases(operator, &a.base, &b.base)?;
        let mut patches = Vec::new();
        for patch in &a.patches {
            let is_in_b = self.patched_contains(b, &patch.item)?;
            patches.push(self.combined_patch(patch, |this, is_in_a| this.combined_truth(operator, is_in_a, is_in_b)));
        }
        for patch in &b.patches {
            let is_in_a = self.patched_contains(a, &patch.item)?;
            patches.push(self.combined_patch(patch, |this, is_in_b| this.combined_truth(operator, is_in_a, is_in_b)));
        }
        self.patched_sym(base, patches)
    }

    /// `is_in_result` is told whether the item is in the patch's own set.
    fn combined_patch(&mut self, patch: &Patch, is_in_result: impl Fn(&mut Self, Id) -> Id) -> Patch {
        let mut combined = Patch { item: patch.item.clone(), adds: FALSE, removes: FALSE };
        for (applies, is_in_own) in [(patch.adds, TRUE), (patch.removes, FALSE)] {
            let is_in = is_in_result(self, is_in_own);
            let is_out = self.graph.not(is_in);
            let adds = self.graph.and(applies, is_in);
            let removes = self.graph.and(applies, is_out);
            combined.adds = self.graph.or(combined.adds, adds);
            combined.removes = self.graph.or(combined.removes, removes);
        }
        combined
    }

    fn combine_bases(&mut self, operator: Operator, a: &Sym, b: &Sym) -> Lowered<Sym> {
        let empty = empty_set();
        match operator {
            Operator::Intersect if a.is(&empty) || b.is(&empty) => Ok(empty),
            Operator::Subtract if a.is(&empty) => Ok(empty),
            _ if b.is(&empty) => Ok(a.clone()),
            _ if a.is(&empty) => Ok(b.clone()),
            _ => self.operate(Op::Binary(operator), vec![a.clone(), b.clone()]),
        }
    }

    /// Whether `a` has no item that `b` lacks. Their intersection is small if either is.
    pub(super) fn is_patched_subset(&mut self, a: &Sym, b: &Sym) -> Lowered<Id> {
        let shared = self.combine(Operator::Intersect, a, b)?;
        let shared = self.length(&shared)?;
        let whole = self.length(a)?;
        Ok(self.graph.binary(Bin::Equal, shared, whole))
    }
}
