//! Sets as bits over a universe: the values that they might hold.
//!
//! Over the universe `{2, 3, 5, 7}`, the set `{3, 7}` is the word `0b1010`. To unite it with a set over `{3, 4, 5}`, both
//! move to the universe `{2, 3, 4, 5, 7}`: the bits for 2 and 3 stay, those for 5 and 7 go up by one in a single shift,
//! and the union is an `or`. An item that would swell the universe is kept beside the bits instead (`patched.rs`).

use std::collections::BTreeMap;

use super::patched::{Patch, Patched, empty_set};
use super::symbol::{Class, MOST_ITEMS, Sym};
use super::tabulate::{FEW_VALUES, Options};
use super::{Lowered, Lowerer, Obstacle, Refusal, unsupported};
use crate::check::tree::{Op, Operator};
use crate::codegen::ir::graph::{Bin, FALSE, Flood, Id, Node, Scan, Shift, TRUE, ZERO};
use crate::eval::apply;
use crate::model::domain::{bits_for, mask, ranks};
use crate::value::{Set, Value};

fn word_count(universe: &Set) -> usize {
    universe.len().div_ceil(64) as usize
}

/// One word of the bits of those `items` that are in the universe.
fn word_of(items: impl Iterator<Item = Value>, universe: &Set, word: usize) -> i64 {
    items
        .filter_map(|item| universe.rank(&item))
        .filter(|rank| rank / 64 == word as u64)
        .fold(0, |bits, rank| bits | 1 << (rank % 64))
}

/// Whether one set is a word of bits, and the other a constant that would take many.
fn is_dwarfed(small: &Sym, large: &Sym) -> bool {
    matches!((small, large), (Sym::Bits(_, words), Sym::Const(set)) if words.len() == 1 && set.count() > FEW_VALUES)
}

/// Moves of single bits, from one rank to another, gathered into shifts.
fn shifts(moves: impl Iterator<Item = (u64, u64)>) -> Vec<Shift> {
    let mut groups = BTreeMap::<(usize, usize, i32), u64>::new();
    for (from, to) in moves {
        *groups
            .entry(((to / 64) as usize, (from / 64) as usize, (to % 64) as i32 - (from % 64) as i32))
            .or_default() |= 1 << (from % 64);
    }
    groups.into_iter().map(|((to, from, by), mask)| Shift { from, to, by, mask }).collect()
}

impl Lowerer<'_> {
    pub(super) fn bits_sym(&self, universe: Set, words: Vec<Id>) -> Sym {
        let Some(known) = words.iter().map(|&word| self.graph.constant(word)).collect::<Option<Vec<i64>>>() else {
            return Sym::Bits(universe, words.into());
        };
        let members = known
            .iter()
            .zip((0..).step_by(64))
            .flat_map(|(&word, first)| ranks(word as u64).map(move |rank| first + rank));
        Sym::Const(Value::Set(Set::sorted(
            members.filter(|&rank| rank < universe.len()).map(|rank| universe.nth(rank)).collect(),
        )))
    }

    /// The ends of a set that is a range.
    pub(super) fn ends(&mut self, set: &Sym) -> Option<(Id, Id)> {
        match set {
            Sym::Range(first, last) => Some((*first, *last)),
            Sym::Const(Value::Set(Set::Range(first, last))) => Some((self.graph.int(*first), self.graph.int(*last))),
            _ => None,
        }
    }

    pub(super) fn universe(&mut self, set: &Sym) -> Lowered<Set> {
        match set {
            Sym::Bits(universe, _) | Sym::Distances(universe, _) | Sym::Const(Value::Set(universe)) => {
                Ok(universe.clone())
            }
            Sym::Range(first, last) => Ok(Set::range(self.graph.range(*first).0, self.graph.range(*last).1)),
            Sym::Patched(set) => {
                let mut universes = vec![self.universe(&set.base)?];
                for patch in set.patches.iter().filter(|patch| patch.adds != FALSE) {
                    universes.push(Set::of(self.options(&patch.item)?.1.into_iter().flatten().collect()));
                }
                self.joined(universes)
            }
            _ => {
                let options = self.options(set)?.1;
                self.joined(options.iter().flatten().filter_map(Value::as_set).cloned().collect())
            }
        }
    }

    /// The union of these. It is the largest itself if that holds the rest, so that its bits need not move.
    fn joined(&mut self, sets: Vec<Set>) -> Lowered<Set> {
        let largest = sets.iter().rev().max_by_key(|set| set.len()).cloned().unwrap_or_else(Set::empty);
        if largest.len() > MOST_ITEMS {
            return unsupported(Obstacle::LargeSet);
        }
        self.spend(sets.iter().map(|set| set.len() as usize).sum())?;
        Ok(if sets.iter().all(|set| set.is_subset(&largest)) {
            largest
        } else {
            Set::of(sets.iter().flat_map(Set::iter).collect())
        })
    }

    /// A set's bits in this universe, and whether that is all of it.
    pub(super) fn words_in(&mut self, set: &Sym, universe: &Set) -> Lowered<(Vec<Id>, Id)> {
        if universe.len() > MOST_ITEMS {
            return unsupported(Obstacle::LargeSet);
        }
        let count = word_count(universe);
        match set {
            Sym::Bits(own, words) if own == universe => Ok((words.to_vec(), TRUE)),
            Sym::Bits(own, words) => {
                self.spend(own.len() as usize)?;
                let steps =
                    shifts((0..).zip(own.iter()).filter_map(|(from, item)| Some((from, universe.rank(&item)?))));
                let (mut moved, mut lost) = (vec![ZERO; count], Vec::new());
                for step in steps {
                    let kept = self.graph.with(Bin::And, words[step.from], step.mask as i64);
                    let piece = self.graph.shifted(kept, step.by);
                    moved[step.to] = self.graph.binary(Bin::Or, moved[step.to], piece);
                }
                self.spend(own.len() as usize * words.len() / 8)?;
                for (index, &word) in words.iter().enumerate() {
                    lost.push(self.graph.with(
                        Bin::And,
                        word,
                        word_of(own.iter().filter(|item| !universe.contains(item)), own, index),
                    ));
                }
                let lost = self.graph.fold(Bin::Or, lost);
                Ok((moved, self.graph.with(Bin::Equal, lost, 0)))
            }
            Sym::Patched(set) => self.patched_words_in(set, universe),
            Sym::Range(..) => {
                let members = self.entries(set)?;
                let own = self.set_of(members, Vec::new())?;
                self.words_in(&own, universe)
            }
            _ => {
                let options = self.options(set)?;
                self.spend(
                    count
                        * options
                            .1
                            .iter()
                            .flatten()
                            .map(|option| option.count().min(universe.len()) as usize)
                            .sum::<usize>(),
                )?;
                let members = |option: &Value| {
                    if option.count() > universe.len() {
                        universe.filter(|item| option.as_set().is_some_and(|set| set.contains(item))).iter()
                    } else {
                        option.as_set().cloned().unwrap_or_else(Set::empty).iter()
                    }
                };
                let words = (0..count)
                    .map(|word| self.mapped(&options, |option| Some(word_of(members(option), universe, word))))
                    .collect();
                Ok((words, self.mapped(&options, |option| Some(option.as_set()?.is_subset(universe).into()))))
            }
        }
    }

    /// Two sets in a universe that holds both.
    pub(super) fn aligned(&mut self, a: &Sym, b: &Sym) -> Lowered<(Set, Vec<Id>, Vec<Id>)> {
        let universes = vec![self.universe(a)?, self.universe(b)?];
        let universe = self.joined(universes)?;
        Ok((universe.clone(), self.words_in(a, &universe)?.0, self.words_in(b, &universe)?.0))
    }

    /// The set of these items, and of the items of these sets, each under its condition.
    pub(super) fn set_of(&mut self, items: Vec<(Id, Sym)>, sets: Vec<(Id, Sym)>) -> Lowered<Sym> {
        let (wide, narrow): (Vec<_>, Vec<_>) = items.into_iter().partition(|(_, item)| self.is_wide(item));
        let (patched, plain): (Vec<_>, Vec<_>) = sets.into_iter().partition(|(_, set)| set.is_patched());
        let base = self.bits_of(narrow, plain)?;
        let patches = wide.into_iter().map(|(adds, item)| Patch { item, adds, removes: FALSE }).collect();
        let mut whole = self.patched_sym(base, patches)?;
        for (present, set) in patched {
            let more = self.select(present, &set, &empty_set())?;
            whole = self.combine(Operator::Union, &whole, &more)?;
        }
        Ok(whole)
    }

    /// As `set_of`, with a bit for each value that an item can have.
    fn bits_of(&mut self, items: Vec<(Id, Sym)>, mut sets: Vec<(Id, Sym)>) -> Lowered<Sym> {
        let mut fixed = BTreeMap::<Value, Id>::new();
        for (present, item) in items {
            if let Sym::Const(value) = item {
                let known = fixed.entry(value).or_insert(FALSE);
                *known = self.graph.or(*known, present);
            } else if let Some(single) = self.under(present, |this| {
                let (index, options) = this.options(&item)?;
                this.choice(
                    index,
                    options
                        .into_iter()
                        .map(|option| option.map(|value| Value::Set(Set::sorted(vec![value]))))
                        .collect(),
                )
            })? {
                sets.push((present, single));
            }
        }
        let mut universes = sets.iter().map(|(_, set)| self.universe(set)).collect::<Lowered<Vec<_>>>()?;
        universes.push(Set::sorted(fixed.keys().cloned().collect()));
        let universe = self.joined(universes)?;
        let mut pieces = vec![Vec::new(); word_count(&universe)];
        for (rank, present) in fixed.iter().filter_map(|(value, present)| Some((universe.rank(value)?, *present))) {
            pieces[(rank / 64) as usize].push((present, (rank % 64) as u32, 1));
        }
        let mut words: Vec<Id> = pieces.into_iter().map(|pieces| self.graph.assemble(pieces)).collect();
        for (present, set) in sets {
            for (word, more) in words.iter_mut().zip(self.words_in(&set, &universe)?.0) {
                let more = self.graph.select(present, more, ZERO);
                *word = self.graph.binary(Bin::Or, *word, more);
            }
        }
        Ok(self.bits_sym(universe, words))
    }

    pub(super) fn combine(&mut self, operator: Operator, a: &Sym, b: &Sym) -> Lowered<Sym> {
        if (a.is_patched() || b.is_patched()) && !self.fits_among(a, b) && !self.fits_among(b, a) {
            return self.combine_patched(operator, &Patched::of(a), &Patched::of(b));
        }
        // A few bits are patches to a large constant, unless the result lies within them.
        if operator != Operator::Intersect && is_dwarfed(b, a) {
            return self.as_patches(b).and_then(|b| self.combine_patched(operator, &Patched::of(a), &b));
        }
        if matches!(operator, Operator::Union | Operator::Toggle) && is_dwarfed(a, b) {
            return self.combine(operator, b, a);
        }
        let (universe, xs, ys) = if matches!(operator, Operator::Union | Operator::Toggle) {
            self.aligned(a, b)?
        } else {
            let (left, right) = (self.universe(a)?, self.universe(b)?);
            let (is_bits, is_met) = (|sym: &Sym| matches!(sym, Sym::Bits(..)), operator == Operator::Intersect);
            let takes_right = !is_bits(a)
                && if is_bits(b) { is_met || left.is_subset(&right) } else { is_met && right.len() < left.len() };
            let universe = if takes_right { right } else { left };
            (universe.clone(), self.words_in(a, &universe)?.0, self.words_in(b, &universe)?.0)
        };
        let word = |(x, y): (Id, Id)| match operator {
            Operator::Union => self.graph.binary(Bin::Or, x, y),
            Operator::Toggle => self.graph.binary(Bin::Xor, x, y),
            Operator::Intersect => self.graph.binary(Bin::And, x, y),
            _ => self.without(x, y),
        };
        let words = xs.into_iter().zip(ys).map(word).collect();
        Ok(self.bits_sym(universe, words))
    }

    /// Whether a set's patches, as bits, would take about as many words as the other set does already.
    fn fits_among(&mut self, patched: &Sym, other: &Sym) -> bool {
        let (Sym::Patched(set), Sym::Bits(universe, _)) = (patched, other) else { return false };
        let most = (2 * universe.len()).min(FEW_VALUES);
        set.base.is(&empty_set()) && set.patches.iter().all(|patch| self.possibilities(&patch.item) <= most)
    }

    fn as_patches(&mut self, set: &Sym) -> Lowered<Patched> {
        let patches = self.entries(set)?.into_iter().map(|(adds, item)| Patch { item, adds, removes: FALSE });
        Ok(Patched { base: empty_set(), patches: patches.collect() })
    }

    /// Whether an item is in a combination of two sets, from whether it is in each.
    pub(super) fn combined_truth(&mut self, operator: Operator, left: Id, right: Id) -> Id {
        let not_right = self.graph.not(right);
        match operator {
            Operator::Union => self.graph.or(left, right),
            Operator::Intersect => self.graph.and(left, right),
            Operator::Subtract => self.graph.and(left, not_right),
            _ => self.graph.select(left, not_right, right),
        }
    }

    /// The words of the set of just this item, which are all zero if it is outside the universe.
    pub(super) fn bit_of(&mut self, item: &Sym, universe: &Set) -> Lowered<Vec<Id>> {
        let count = word_count(universe);
        let few = self.rows(std::slice::from_ref(item), FEW_VALUES, |values| values[0].clone())?;
        if let Some(options) = few.filter(|options| options.1.len() as u64 <= FEW_VALUES) {
            return self.tabulated_bit(&options, universe);
        }
        let (rank, is_inside) = self.rank_in(item, universe)?;
        let place = self.graph.with(Bin::And, rank, 63);
        let bit = self.graph.binary(Bin::ShiftLeft, is_inside, place);
        let holder = self.graph.with(Bin::ShiftRight, rank, 6);
        let word = |index: usize| {
            let is_here = self.graph.with(Bin::Equal, holder, index as i64);
            self.graph.select(is_here, bit, ZERO)
        };
        Ok((0..count).map(word).collect())
    }

    fn tabulated_bit(&mut self, options: &(Id, Options), universe: &Set) -> Lowered<Vec<Id>> {
        let count = word_count(universe);
        self.spend(count * options.1.len())?;
        let word = |index| self.mapped(options, |value| Some(word_of([value.clone()].into_iter(), universe, index)));
        Ok((0..count).map(word).collect())
    }

    /// Whether a set that is not a constant has an item, by the item's bit in the set's universe.
    fn has_bit_of(&mut self, set: &Sym, item: &Sym) -> Lowered<Id> {
        let universe = self.universe(set)?;
        let (words, _) = self.words_in(set, &universe)?;
        let bits = self.bit_of(item, &universe)?;
        let hits: Vec<Id> =
            words.into_iter().zip(bits).map(|(word, bit)| self.graph.binary(Bin::And, word, bit)).collect();
        let hit = self.graph.fold(Bin::Or, hits);
        Ok(self.graph.with(Bin::Unequal, hit, 0))
    }

    pub(super) fn without(&mut self, word: Id, removed: Id) -> Id {
        let kept = self.graph.with(Bin::Xor, removed, -1);
        self.graph.binary(Bin::And, word, kept)
    }

    pub(super) fn is_subset(&mut self, a: &Sym, b: &Sym) -> Lowered<Id> {
        if a.is_patched() || b.is_patched() {
            return self.is_patched_subset(a, b);
        }
        let universe = self.universe(if matches!(b, Sym::Bits(..)) { b } else { a })?;
        let ((xs, is_inside), (ys, _)) = (self.words_in(a, &universe)?, self.words_in(b, &universe)?);
        let extra: Vec<Id> = xs.into_iter().zip(ys).map(|(x, y)| self.without(x, y)).collect();
        let extra = self.graph.fold(Bin::Or, extra);
        let has_none = self.graph.with(Bin::Equal, extra, 0);
        Ok(self.graph.and(is_inside, has_none))
    }

    /// `item in collection`, for a set or a list.
    pub(super) fn contains(&mut self, collection: &Sym, item: &Sym) -> Lowered<Id> {
        if collection.is(&empty_set()) {
            return Ok(FALSE);
        }
        if let Some((first, last)) = self.ends(collection) {
            let value = self.scalar(item)?;
            let (above, below) =
                (self.graph.binary(Bin::AtMost, first, value), self.graph.binary(Bin::AtMost, value, last));
            return Ok(self.graph.and(above, below));
        }
        if let (Sym::Bits(universe, words), Sym::Const(value)) = (collection, item) {
            return Ok(universe
                .rank(value)
                .map_or(FALSE, |rank| self.graph.bit(words[(rank / 64) as usize], (rank % 64) as u32)));
        }
        if let Sym::Patched(set) = collection {
            return self.patched_contains(set, item);
        }
        if let Sym::Const(Value::List(items)) = collection
            && items.len() > 16
        {
            self.spend(items.len())?;
            return self.contains(&Sym::Const(Value::Set(Set::of(items.to_vec()))), item);
        }
        if collection.class() == Class::Set {
            let holds = |values: &[Value]| values[0].as_set().is_some_and(|set| set.contains(&values[1])).into();
            if let Sym::Const(Value::Set(set)) = collection {
                match self.rank_in(item, set) {
                    Err(Refusal::Unsupported(..)) => {}
                    found => return found.map(|(_, is_in)| is_in),
                }
            }
            if let Some((index, rows)) = self.rows(&[collection.clone(), item.clone()], 0, holds)? {
                return Ok(self.graph.lookup(index, &rows));
            }
            match self.has_bit_of(collection, item) {
                Err(Refusal::Unsupported(obstacle, _))
                    if obstacle != Obstacle::LargeSet && item.constant().is_none() => {}
                found => return found,
            }
        }
        self.entries(collection)?.into_iter().try_fold(FALSE, |found, (present, other)| {
            let is_same = self.equal(&other, item)?;
            let is_here = self.graph.and(present, is_same);
            Ok(self.graph.or(found, is_here))
        })
    }

    pub(super) fn count_bits(&mut self, words: &[Id]) -> Id {
        let counts: Vec<Id> = words.iter().map(|&word| self.graph.scan(Scan::Count, word)).collect();
        self.graph.fold(Bin::Add, counts)
    }

    /// The first or last item of a set that must have one.
    pub(super) fn end_of_bits(&mut self, universe: &Set, words: &[Id], is_first: bool) -> Lowered<Sym> {
        let any = self.graph.fold(Bin::Or, words.iter().copied());
        let has_one = self.graph.with(Bin::Unequal, any, 0);
        self.check(has_one)?;
        let mut order: Vec<(usize, Id)> = words.iter().copied().enumerate().collect();
        if is_first {
            order.reverse();
        }
        let rank = order.into_iter().fold(None, |rest, (index, word)| {
            let place = self.graph.scan(if is_first { Scan::Lowest } else { Scan::Highest }, word);
            let (rank, is_here) =
                (self.graph.with(Bin::Add, place, index as i64 * 64), self.graph.with(Bin::Unequal, word, 0));
            Some(rest.map_or(rank, |rest| self.graph.select(is_here, rank, rest)))
        });
        self.item_at(universe, rank.unwrap_or(ZERO))
    }

    pub(super) fn distances(&mut self, from: &Sym, within: &Sym, steps: &Value) -> Lowered<Sym> {
        let start = if from.class() == Class::Set { from.clone() } else { self.operate(Op::Set, vec![from.clone()])? };
        let (universe, start, within) = self.aligned(&start, within)?;
        self.spend(universe.len().saturating_mul(steps.count()) as usize)?;
        let enums = &self.lowering.model.program.enums;
        let step = |rank: u64, step: Value| {
            Some((rank, universe.rank(&apply(Op::Binary(Operator::Add), &[universe.nth(rank), step], enums).ok()?)?))
        };
        let steps = shifts((0..universe.len()).flat_map(|rank| steps.walk().filter_map(move |by| step(rank, by))));
        let flood = Flood { start, within, steps, distance_bits: bits_for(universe.len()) as usize };
        Ok(Sym::Distances(universe.clone(), self.graph.flood(flood)))
    }

    /// Of a flood: layer 0 is the set that it reaches, and layer n holds those whose distance has bit n - 1 set.
    pub(super) fn layer(&mut self, universe: &Set, flood: Id, layer: usize) -> Sym {
        let count = word_count(universe);
        let word = |index: usize| {
            let output = self.graph.add(Node::Output(flood, layer * count + index));
            self.graph.with(Bin::And, output, mask((universe.len() - index as u64 * 64).min(64) as u32) as i64)
        };
        Sym::Bits(universe.clone(), (0..count).map(word).collect())
    }

    pub(super) fn distance(&mut self, universe: &Set, flood: Id, place: &Sym) -> Lowered<Sym> {
        let mut bits = Vec::new();
        for layer in 0..=bits_for(universe.len()) {
            let members = self.layer(universe, flood, layer as usize);
            bits.push(self.contains(&members, place)?);
        }
        self.check(bits[0])?;
        let distance = self.graph.assemble((0..).zip(&bits[1..]).map(|(shift, &bit)| (bit, shift, 1)));
        Ok(self.int_sym(distance))
    }
}
