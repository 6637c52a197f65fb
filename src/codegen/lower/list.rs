//! Lists and tables: their parts read and written, and lists joined, sliced and sorted.

use std::sync::Arc;

use super::code::slots;
use super::pace::Pace;
use super::symbol::{self, Class, MOST_ITEMS, Sym};
use super::tabulate::FEW_VALUES;
use super::{Lowered, Lowerer, Obstacle, Refusal, unsupported};
use crate::codegen::ir::graph::{Bin, Id, Scan, TRUE, ZERO};
use crate::model::domain::{Domain, Form, mask};
use crate::value::{Set, Value};

/// A constant with more items is read from a column, and not by a choice for each.
const FEW_ITEMS: u64 = 8;

/// The one domain of all the parts of a coded list or table, if they have one that takes some bits.
fn uniform(domain: &Domain) -> Option<&Arc<Domain>> {
    let parts = slots(domain);
    parts.first().map(|first| first.0).filter(|&first| first.bits > 0 && parts.iter().all(|part| part.0 == first))
}

impl Lowerer<'_> {
    pub(super) fn length(&mut self, sym: &Sym) -> Lowered<Id> {
        match sym {
            Sym::Coded(domain, code) => Ok(self.decode_length(domain, *code)),
            Sym::Const(value) if let Ok(count) = value.count().try_into() => Ok(self.graph.int(count)),
            Sym::Table(_, values) => Ok(self.graph.int(values.len() as i64)),
            Sym::Bits(_, words) => Ok(self.count_bits(words)),
            Sym::Patched(set) => self.patched_length(set),
            Sym::Sparse(entries) => Ok(self.graph.fold(Bin::Add, entries.iter().map(|entry| entry.0))),
            Sym::Distances(universe, flood) => {
                let reached = self.layer(universe, *flood, 0);
                self.length(&reached)
            }
            Sym::Range(first, last) => {
                let gap = self.checked(Bin::Subtract, *last, *first)?;
                let count = self.checked(Bin::Add, gap, TRUE)?;
                Ok(self.graph.with(Bin::Max, count, 0))
            }
            _ => Ok(self.items(sym)?.1),
        }
    }

    /// Checks a key, and gives its position among the parts, which is a valid one whatever the guard.
    fn position(&mut self, base: &Sym, key: &Sym, count: usize) -> Lowered<Id> {
        let (position, ok) = match base.class() {
            Class::Table => match (self.fixed_keys(base)?, key) {
                (Set::Range(first, last), Sym::Int(key)) => {
                    (self.graph.with(Bin::Subtract, *key, first), self.graph.within(*key, first, last))
                }
                (keys, _) => self.rank_in(key, &keys)?,
            },
            class => {
                let (index, length) = (
                    self.scalar(key)?,
                    if class == Class::Tuple { self.graph.int(count as i64) } else { self.length(base)? },
                );
                let (above, below) =
                    (self.graph.binary(Bin::AtMost, ZERO, index), self.graph.binary(Bin::Less, index, length));
                (index, self.graph.and(above, below))
            }
        };
        self.check(ok)?;
        if count == 0 { self.fail() } else { Ok(self.graph.clamp(position, 0, count as i64 - 1)) }
    }

    fn open_parts(&mut self, base: &Sym) -> Lowered<(Vec<Sym>, Id)> {
        if matches!(base.class(), Class::Table | Class::Tuple) {
            Ok((self.parts(base)?, ZERO))
        } else {
            self.items(base)
        }
    }

    /// The shift of the part at `position` in a code whose parts are alike.
    fn shift_of(&mut self, domain: &Domain, position: Id) -> Lowered<Id> {
        let (parts, options) = (slots(domain), self.options(&Sym::Int(position))?);
        let shift = self.mapped(&options, |at| Some(parts[at.as_int()? as usize].1.into()));
        Ok(if options.1.iter().all(Option::is_none) { self.graph.int(parts[0].1.into()) } else { shift })
    }

    pub(super) fn index(&mut self, base: &Sym, key: &Sym) -> Lowered<Sym> {
        match base {
            Sym::Distances(universe, flood) => return self.distance(universe, *flood, key),
            Sym::Coded(domain, code) if key.constant().is_some() || uniform(domain).is_some() => {
                let parts = slots(domain);
                let position = self.position(base, key, parts.len())?;
                if let Some(at) = self.graph.constant(position) {
                    return self.decode_at(parts[at as usize].0, *code, parts[at as usize].1);
                }
                let shift = self.shift_of(domain, position)?;
                let moved = self.graph.binary(Bin::ShiftRight, *code, shift);
                return self.decode_at(parts[0].0, moved, 0);
            }
            Sym::Table(_, parts) | Sym::List(parts, _) | Sym::Tuple(parts) => {
                let position = self.position(base, key, parts.len())?;
                return self.pick(parts, position);
            }
            Sym::Const(whole) if whole.count() > FEW_ITEMS => {
                let position = self.position(base, key, whole.count() as usize)?;
                let column = match whole {
                    Value::Table(table) => self.column(&table.values)?,
                    Value::List(items) => self.column(items)?,
                    _ => self.column(&Arc::new(whole.walk().collect()))?,
                };
                return self.entry(&column, position);
            }
            Sym::Choice(index, rows)
                if matches!(base.class(), Class::List | Class::Atom)
                    && rows.iter().flatten().map(Value::count).sum::<u64>() > FEW_VALUES =>
            {
                let Some(run) = self.row(*index, rows, std::convert::identity)? else { return self.fail() };
                let place = self.scalar(key)?;
                let tests =
                    [self.graph.binary(Bin::AtMost, ZERO, place), self.graph.binary(Bin::Less, place, run.length)];
                tests.into_iter().try_for_each(|ok| self.check(ok))?;
                return self.run_entry(&run, place);
            }
            _ => {}
        }
        let parts = self.open_parts(base)?.0;
        let position = self.position(base, key, parts.len())?;
        self.pick(&parts, position)
    }

    /// The places below `count` that `position` may be, each with the test for it.
    fn candidates(&mut self, position: Id, count: usize) -> Vec<(Id, usize)> {
        let (least, most) = self.graph.range(position);
        let places = least.max(0)..=most.min(count as i64 - 1);
        let tests = places.map(|at| (self.graph.with(Bin::Equal, position, at), at as usize)).collect::<Vec<_>>();
        tests.into_iter().filter(|&(test, _)| self.graph.decide(self.guard, test) != Some(false)).collect()
    }

    /// The part at `position`, or any if there is none.
    fn pick(&mut self, parts: &[Sym], position: Id) -> Lowered<Sym> {
        let entries: Vec<(Id, Sym)> =
            self.candidates(position, parts.len()).into_iter().map(|(test, at)| (test, parts[at].clone())).collect();
        if entries.is_empty() { parts.first().cloned().ok_or(Refusal::Dead) } else { self.first_of(entries) }
    }

    /// `base` with the part at `key` replaced.
    pub(super) fn replaced(&mut self, base: &Sym, key: &Sym, value: &Sym) -> Lowered<Sym> {
        if let Sym::Coded(domain, code) = base
            && let Some(part) = uniform(domain)
            && let Some(new) = self.sure_code(value, part)?
        {
            let position = self.position(base, key, slots(domain).len())?;
            let (shift, ones) = (self.shift_of(domain, position)?, self.graph.int(mask(part.bits as u32) as i64));
            let [hole, new] = [ones, new].map(|bits| self.graph.binary(Bin::ShiftLeft, bits, shift));
            let kept = self.graph.with(Bin::Xor, hole, -1);
            let kept = self.graph.binary(Bin::And, *code, kept);
            return Ok(Sym::Coded(domain.clone(), self.graph.binary(Bin::Or, kept, new)));
        }
        let (mut parts, length) = self.open_parts(base)?;
        self.spend(parts.len())?;
        let position = self.position(base, key, parts.len())?;
        // Among coded parts, a coded value takes one choice for each, rather than one for each of their items.
        let coded = match parts.first() {
            Some(Sym::Coded(domain, _)) if self.graph.constant(position).is_none() => {
                self.sure_code(value, domain)?.map(|code| Sym::Coded(domain.clone(), code))
            }
            _ => None,
        };
        for (test, at) in self.candidates(position, parts.len()) {
            parts[at] = self.select(test, coded.as_ref().unwrap_or(value), &parts[at])?;
        }
        Ok(match base.class() {
            Class::Table => symbol::table(self.fixed_keys(base)?, parts),
            Class::Tuple => symbol::tuple(parts),
            _ => self.list_sym(parts, length),
        })
    }

    pub(super) fn concatenated(&mut self, a: &Sym, b: &Sym) -> Lowered<Sym> {
        if matches!((a, b), (Sym::Sparse(_), _) | (_, Sym::Sparse(_))) {
            let entries = [self.entries(a)?, self.entries(b)?].concat();
            return Ok(self.sparse_list(entries));
        }
        let ((xs, m), (ys, n)) = (self.items(a)?, self.items(b)?);
        let mut items = Vec::new();
        let mut pace = Pace::default();
        for at in 0..xs.len() + ys.len() {
            self.keep_pace(&mut pace, xs.len() + ys.len())?;
            let (is_left, here) = (self.is_below(at as i64, m), self.graph.int(at as i64));
            let offset = self.graph.binary(Bin::Subtract, here, m);
            items.push(match xs.get(at) {
                Some(left) if ys.is_empty() || is_left == TRUE => left.clone(),
                Some(left) => self.pick(&ys, offset).and_then(|right| self.select(is_left, left, &right))?,
                None => self.pick(&ys, offset)?,
            });
        }
        let length = self.graph.binary(Bin::Add, m, n);
        Ok(self.list_sym(items, length))
    }

    pub(super) fn repeated(&mut self, list: &Sym, times: &Sym) -> Lowered<Sym> {
        let ((items, length), times) = (self.items(list)?, self.scalar(times)?);
        let times = self.graph.with(Bin::Max, times, 0);
        let most = (self.graph.range(times).1 as u64).saturating_mul(items.len() as u64);
        if self.graph.constant(length).is_none() || most > MOST_ITEMS {
            return unsupported(Obstacle::Repeat);
        }
        let length = self.graph.binary(Bin::Multiply, length, times);
        Ok(self.list_sym(items.iter().cycle().take(most as usize).cloned().collect(), length))
    }

    /// From `from` up to `end`, which is left out.
    pub(super) fn sliced(&mut self, list: &Sym, from: Id, end: Id) -> Lowered<Sym> {
        let (items, length) = self.items(list)?;
        let tests = [(ZERO, from), (from, end), (end, length)].map(|(a, b)| self.graph.binary(Bin::AtMost, a, b));
        let ok = self.graph.all(tests);
        self.check(ok)?;
        let [from, end] = [from, end].map(|id| self.graph.clamp(id, 0, items.len() as i64));
        let length = self.graph.binary(Bin::Subtract, end, from);
        let positions: Vec<Id> =
            (0..self.graph.range(length).1).map(|at| self.graph.with(Bin::Add, from, at)).collect();
        let mut picked = Vec::new();
        let mut pace = Pace::default();
        for &position in &positions {
            self.keep_pace(&mut pace, positions.len())?;
            picked.push(self.pick(&items, position)?);
        }
        Ok(self.list_sym(picked, length))
    }

    pub(super) fn reversed(&mut self, collection: &Sym) -> Lowered<Sym> {
        let entries = self.entries(collection)?;
        Ok(self.sparse_list(entries.into_iter().rev().collect()))
    }

    /// By Batcher's merge exchange, a network of comparisons that does not depend on the items.
    pub(super) fn sorted(&mut self, collection: &Sym) -> Lowered<Sym> {
        let mut entries = self.entries(collection)?;
        let (count, length) = (entries.len(), self.graph.fold(Bin::Add, entries.iter().map(|entry| entry.0)));
        let top = count.next_power_of_two() / 2;
        let halves =
            |from: usize| std::iter::successors(Some(from), |half| Some(half / 2)).take_while(|&half| half > 0);
        let mut pairs = Vec::new();
        for p in halves(top) {
            let rounds = std::iter::once((p, 0)).chain(halves(top).take_while(|&q| q > p).map(|q| (q - p, p)));
            for (gap, wanted) in rounds {
                let lows = (0..count.saturating_sub(gap)).filter(|low| low & p == wanted);
                pairs.extend(lows.map(|low| (low, low + gap)));
            }
        }
        let mut pace = Pace::default();
        for &(low, high) in &pairs {
            self.keep_pace(&mut pace, pairs.len())?;
            (entries[low], entries[high]) = self.ordered(&entries[low], &entries[high])?;
        }
        Ok(self.list_sym(entries.into_iter().map(|entry| entry.1).collect(), length))
    }

    /// Two entries in order, with an absent one last.
    fn ordered(&mut self, (has_a, a): &(Id, Sym), (has_b, b): &(Id, Sym)) -> Lowered<((Id, Sym), (Id, Sym))> {
        let (is_before, lacks_a) = (self.precedes(b, a)?, self.graph.not(*has_a));
        let is_first = self.graph.or(lacks_a, is_before);
        let swaps = self.graph.and(*has_b, is_first);
        Ok((
            (self.graph.or(*has_a, *has_b), self.select(swaps, b, a)?),
            (self.graph.and(*has_a, *has_b), self.select(swaps, a, b)?),
        ))
    }

    pub(super) fn find(&mut self, collection: &Sym, wanted: &Sym) -> Lowered<Sym> {
        let keys = if collection.class() == Class::Table { Some(self.fixed_keys(collection)?) } else { None };
        let key_at = |at: usize| keys.as_ref().map_or(Value::Int(at as i64), |keys| keys.nth(at as u64));
        if let Sym::Coded(domain, code) = collection
            && matches!(domain.form, Form::Parts(..))
            && let Some(part) = uniform(domain)
            && let Some(wanted) = self.sure_code(wanted, part)?
        {
            let (parts, bits) = (slots(domain), part.bits as u32);
            let hits = self.equal_parts(*code, wanted, parts.iter().fold(0, |ones, part| ones | 1 << part.1), bits);
            let is_found = self.graph.with(Bin::Unequal, hits, 0);
            self.check(is_found)?;
            let place = self.graph.scan(Scan::Highest, hits);
            let (least, most) = self.graph.range(place);
            return self.choice(
                place,
                (least..=most)
                    .map(|place| parts.iter().position(|part| i64::from(part.1 + bits - 1) == place).map(key_at))
                    .collect(),
            );
        }
        let (parts, length) = self.open_parts(collection)?;
        let mut entries = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            let (is_there, is_same) =
                (if keys.is_some() { TRUE } else { self.is_below(at as i64, length) }, self.equal(part, wanted)?);
            entries.push((self.graph.and(is_there, is_same), Sym::Const(key_at(at))));
        }
        let is_found = self.graph.any(entries.iter().map(|entry| entry.0));
        self.check(is_found)?;
        self.first_of(entries)
    }

    /// The top bit of each part of `code` that equals `wanted`. `ones` has the lowest bit of each part.
    fn equal_parts(&mut self, code: Id, wanted: Id, ones: u64, bits: u32) -> Id {
        let tops = ones << (bits - 1);
        let (lower, spread) = ((tops - ones) as i64, self.graph.with(Bin::Multiply, wanted, ones as i64));
        let differences = self.graph.binary(Bin::Xor, code, spread);
        // Adding all ones to a part's lower bits carries into its top bit exactly if one of them is set.
        let low = self.graph.with(Bin::And, differences, lower);
        let carried = self.graph.with(Bin::Add, low, lower);
        let differs = self.graph.binary(Bin::Or, carried, differences);
        let same = self.graph.with(Bin::Xor, differs, -1);
        self.graph.with(Bin::And, same, tops as i64)
    }
}
