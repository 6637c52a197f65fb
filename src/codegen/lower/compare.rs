//! Chooses between two symbols, and compares them.

use super::patched::Patched;
use super::rows::stays_a_choice;
use super::symbol::{self, Class, Sym};
use super::{Lowered, Lowerer, Obstacle, Refusal};
use crate::codegen::ir::graph::{Bin, FALSE, Id, TRUE};
use crate::value::Set;

impl Lowerer<'_> {
    pub(super) fn select(&mut self, condition: Id, a: &Sym, b: &Sym) -> Lowered<Sym> {
        if condition == TRUE || a.is(b) {
            return Ok(a.clone());
        }
        if condition == FALSE {
            return Ok(b.clone());
        }
        self.spend(1)?;
        if let Some((domain, x, y)) = self.common_codes(a, b)? {
            return Ok(Sym::Coded(domain, self.graph.select(condition, x, y)));
        }
        if let Some((x, y)) = self.both_codes(a, b)? {
            return self.select(condition, &x, &y).map(|codes| self.text_sym(codes));
        }
        if a.is_listed() && b.is_listed() && (stays_a_choice(a) || stays_a_choice(b)) {
            return self.select_row(condition, a, b);
        }
        match a.class() {
            class @ (Class::Int | Class::Bool) => {
                let (x, y) = (self.scalar(a)?, self.scalar(b)?);
                let id = self.graph.select(condition, x, y);
                Ok(if class == Class::Int { self.int_sym(id) } else { self.bool_sym(id) })
            }
            Class::Atom => self.select_listed(condition, a, b),
            Class::Tuple if a.is_listed() && b.is_listed() => self.select_listed(condition, a, b),
            Class::Tuple => self.select_parts(condition, a, b).map(symbol::tuple),
            Class::Table => match (self.fixed_keys(a), self.fixed_keys(b)) {
                (Ok(keys), Ok(other)) if keys == other => Ok(symbol::table(keys, self.select_parts(condition, a, b)?)),
                _ => self.select_listed(condition, a, b),
            },
            Class::List => {
                let ((xs, m), (ys, n)) = (self.items(a)?, self.items(b)?);
                let mut items =
                    xs.iter().zip(&ys).map(|(x, y)| self.select(condition, x, y)).collect::<Lowered<Vec<_>>>()?;
                items.extend_from_slice(&if xs.len() > ys.len() { &xs } else { &ys }[items.len()..]);
                let length = self.graph.select(condition, m, n);
                Ok(self.list_sym(items, length))
            }
            Class::Set if a.is_patched() || b.is_patched() => {
                self.select_patched(condition, &Patched::of(a), &Patched::of(b))
            }
            Class::Set => {
                if let Some(((a, b), (c, d))) = self.ends(a).zip(self.ends(b)) {
                    return Ok(Sym::Range(self.graph.select(condition, a, c), self.graph.select(condition, b, d)));
                }
                let (universe, xs, ys) = self.aligned(a, b)?;
                let words = xs.into_iter().zip(ys).map(|(x, y)| self.graph.select(condition, x, y)).collect();
                Ok(self.bits_sym(universe, words))
            }
        }
    }

    /// The code points of two texts, if one of them is built from the state.
    fn both_codes(&mut self, a: &Sym, b: &Sym) -> Lowered<Option<(Sym, Sym)>> {
        let is_built = matches!((a, b), (Sym::Text(_), _) | (_, Sym::Text(_)));
        is_built.then(|| Ok((self.codes(a)?, self.codes(b)?))).transpose()
    }

    fn select_parts(&mut self, condition: Id, a: &Sym, b: &Sym) -> Lowered<Vec<Sym>> {
        let (xs, ys) = (self.parts(a)?, self.parts(b)?);
        xs.iter().zip(&ys).map(|(x, y)| self.select(condition, x, y)).collect()
    }

    fn select_listed(&mut self, condition: Id, a: &Sym, b: &Sym) -> Lowered<Sym> {
        let pick = |values: &[crate::value::Value]| values[if values[0].is_true() { 1 } else { 2 }].clone();
        // An option that one side cannot have must not hide the other side's.
        let is_whole = |sym: &Sym| !matches!(sym, Sym::Choice(_, options) if options.contains(&None));
        if is_whole(a)
            && is_whole(b)
            && let Some((index, options)) = self.rows(&[Sym::Bool(condition), a.clone(), b.clone()], 0, pick)?
        {
            return self
                .choice(index, options)
                .or_else(|stop| if let Refusal::Dead = stop { Ok(a.clone()) } else { Err(stop) });
        }
        let (universe, x, y) = self.common_ranks(a, b)?;
        let rank = self.graph.select(condition, x, y);
        if universe.is_empty() { Ok(a.clone()) } else { self.item_at(&universe, rank) }
    }

    /// Every value that either can have, and the rank of each among them.
    fn common_ranks(&mut self, a: &Sym, b: &Sym) -> Lowered<(Set, Id, Id)> {
        let (x, y) = (self.options(a)?, self.options(b)?);
        let universe = Set::of(x.1.iter().chain(&y.1).flatten().cloned().collect());
        let [x, y] = [x, y].map(|options| self.mapped(&options, |value| universe.rank(value).map(|rank| rank as i64)));
        Ok((universe, x, y))
    }

    /// The first of these whose condition holds, or else the last.
    pub(super) fn first_of(&mut self, mut entries: Vec<(Id, Sym)>) -> Lowered<Sym> {
        let (_, last) = entries.pop().ok_or(Refusal::Dead)?;
        if entries.len() > 1
            && last.constant().is_some()
            && entries.iter().all(|entry| entry.1.constant().is_some())
            && last.class() != Class::Int
        {
            // Choosing among positions keeps one table of options, rather than a new one for each step.
            let end = self.graph.int(entries.len() as i64);
            let position = entries.iter().enumerate().rfold(end, |rest, (at, entry)| {
                let at = self.graph.int(at as i64);
                self.graph.select(entry.0, at, rest)
            });
            let (least, most) = self.graph.range(position);
            return self.choice(
                position,
                (least..=most)
                    .map(|at| entries.get(at as usize).map_or(&last, |entry| &entry.1).constant().cloned())
                    .collect(),
            );
        }
        entries.iter().try_rfold(last, |rest, (condition, sym)| self.select(*condition, sym, &rest))
    }

    pub(super) fn equal(&mut self, a: &Sym, b: &Sym) -> Lowered<Id> {
        if let Some((x, y)) = a.constant().zip(b.constant()) {
            return Ok(if x == y { TRUE } else { FALSE });
        }
        self.spend(1)?;
        if let Some((x, y)) = self.both_codes(a, b)? {
            return self.equal(&x, &y);
        }
        let (x, y) = match (a, b, a.class()) {
            (.., Class::Int | Class::Bool) => (self.scalar(a)?, self.scalar(b)?),
            (Sym::Coded(domain, code), Sym::Const(value), _) | (Sym::Const(value), Sym::Coded(domain, code), _) => {
                return Ok(domain
                    .encode(value)
                    .map_or(FALSE, |other| self.graph.with(Bin::Equal, *code, other as i64)));
            }
            (Sym::Coded(domain, x), Sym::Coded(other, y), _) if domain == other => (*x, *y),
            (Sym::Choice(..), Sym::Const(value), _) => {
                return self.options(a).map(|options| self.mapped(&options, |option| Some((option == value).into())));
            }
            (Sym::Const(_), Sym::Choice(..), _) => return self.equal(b, a),
            _ if a.is_listed() && b.is_listed() => self.common_ranks(a, b).map(|(_, x, y)| (x, y))?,
            _ if a.is_patched() || b.is_patched() => {
                let both_ways = [self.is_patched_subset(a, b)?, self.is_patched_subset(b, a)?];
                return Ok(self.graph.all(both_ways));
            }
            (.., Class::Set) => {
                let (_, xs, ys) = self.aligned(a, b)?;
                let same: Vec<Id> = xs.into_iter().zip(ys).map(|(x, y)| self.graph.binary(Bin::Equal, x, y)).collect();
                return Ok(self.graph.all(same));
            }
            (.., Class::List) => return self.equal_lists(a, b),
            (.., Class::Table) if self.fixed_keys(a)? != self.fixed_keys(b)? => return Ok(FALSE),
            _ => {
                let (xs, ys) = (self.parts(a)?, self.parts(b)?);
                let same = xs.iter().zip(&ys).map(|(x, y)| self.equal(x, y)).collect::<Lowered<Vec<_>>>()?;
                return Ok(self.graph.all(same));
            }
        };
        Ok(self.graph.binary(Bin::Equal, x, y))
    }

    fn equal_lists(&mut self, a: &Sym, b: &Sym) -> Lowered<Id> {
        let ((xs, m), (ys, n)) = (self.items(a)?, self.items(b)?);
        let mut same = self.graph.binary(Bin::Equal, m, n);
        let length = if self.graph.constant(n).is_some() { n } else { m };
        for (index, (x, y)) in xs.iter().zip(&ys).enumerate() {
            let (is_past, is_same) = (self.graph.with(Bin::AtMost, length, index as i64), self.equal(x, y)?);
            let agrees = self.graph.or(is_past, is_same);
            same = self.graph.and(same, agrees);
        }
        Ok(same)
    }

    /// Whether `a` comes before `b` in the order of values. For sets, that is not inclusion.
    pub(super) fn precedes(&mut self, a: &Sym, b: &Sym) -> Lowered<Id> {
        if let Some((x, y)) = self.both_codes(a, b)? {
            return self.precedes(&x, &y);
        }
        let (x, y) = match (a, b, a.class()) {
            (.., Class::Int | Class::Bool) => (self.scalar(a)?, self.scalar(b)?),
            (Sym::Coded(domain, x), Sym::Coded(other, y), _) if domain == other && super::code::keeps_order(domain) => {
                (*x, *y)
            }
            _ if a.is_listed() && b.is_listed() => self.common_ranks(a, b).map(|(_, x, y)| (x, y))?,
            (.., Class::List | Class::Set) => {
                let ((xs, m), (ys, n)) = (self.items(a)?, self.items(b)?);
                let (is_shorter, shared) = (self.graph.binary(Bin::Less, m, n), self.graph.binary(Bin::Min, m, n));
                return self.precedes_parts(&xs, &ys, shared, is_shorter);
            }
            (.., Class::Table) if self.fixed_keys(a)? != self.fixed_keys(b)? => {
                return super::unsupported(Obstacle::Keys);
            }
            _ => {
                let (xs, ys) = (self.parts(a)?, self.parts(b)?);
                let count = self.graph.int(xs.len() as i64);
                return self.precedes_parts(&xs, &ys, count, FALSE);
            }
        };
        Ok(self.graph.binary(Bin::Less, x, y))
    }

    /// Decides by the first of `shared` places that differs, or else gives `tie`.
    fn precedes_parts(&mut self, xs: &[Sym], ys: &[Sym], shared: Id, tie: Id) -> Lowered<Id> {
        xs.iter().zip(ys).enumerate().try_rfold(tie, |rest, (index, (x, y))| {
            let (is_shared, is_same, is_less) =
                (self.is_below(index as i64, shared), self.equal(x, y)?, self.precedes(x, y)?);
            let here = self.graph.select(is_same, rest, is_less);
            Ok(self.graph.select(is_shared, here, tie))
        })
    }
}
