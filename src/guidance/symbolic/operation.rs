//! The operations that can be done on a collection without knowing its items, and so without forking on each of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::slice::from_ref;

use super::fork::{OPERATION, amount};
use super::symbol::{Cases, Comparison, Symbol, Test};
use super::{End, Outcome, Runner};
use crate::check::builtin::Builtin;
use crate::check::tree::{Op, Operator};
use crate::model::domain::Kind;
use crate::operation::operator::accepts;
use crate::value::{Set, Value};

/// A collection of more items than this is never taken apart.
const MOST_ITEMS: u64 = 1 << 16;
/// A compound value is compared with each item of a known collection of up to this many.
const MOST_COMPARED: u64 = 64;

impl Runner<'_, '_> {
    pub(super) fn operate(&mut self, op: Op, operands: &[Symbol]) -> Outcome<Symbol> {
        let is_known = operands.iter().all(|operand| operand.as_known().is_some());
        let special = match (op, operands) {
            _ if is_known => None,
            (Op::Binary(operator), [left, right]) => self.binary(operator, left, right)?,
            (Op::Builtin(builtin), _) => self.builtin(builtin, operands)?,
            (Op::Not, [operand]) => Some(operand.test().not().symbol()),
            (Op::Tuple, _) => Some(Symbol::built(Kind::Tuple, operands.to_vec())),
            (Op::Format, _) => self.text(operands)?,
            (Op::List, _) => Some(Symbol::built(Kind::List, operands.to_vec())),
            (Op::Table, _) => Some(self.table(operands.chunks_exact(2).map(|entry| (&entry[0], &entry[1])))?),
            (Op::Set, _) if operands.iter().filter(|item| item.as_known().is_none()).count() > 1 => {
                Some(self.set(operands.iter().map(|item| (item.clone(), Test::Always(true))).collect())?)
            }
            (Op::Index, [Symbol::Parts(kind, parts), key]) => {
                Some(parts[self.position(kind, parts.len(), key)?].clone())
            }
            (Op::Index, [Symbol::Sieved(entries), key]) => {
                let index = self.position(&Kind::List, entries.len(), key)?;
                Some(self.nth(entries.iter(), index)?)
            }
            (Op::Slice { inclusive }, [Symbol::Parts(_, parts), from, to]) => {
                let (from, to) =
                    (amount(&self.known(from)?), amount(&self.known(to)?).saturating_add(inclusive.into()));
                let range = usize::try_from(from).ok().zip(usize::try_from(to).ok());
                let taken = range.and_then(|(from, to)| parts.get(from..to)).ok_or(End::Error(self.span))?;
                Some(Symbol::built(Kind::List, taken.to_vec()))
            }
            _ => None,
        };
        special.map_or_else(|| self.tabulate(op, operands), Ok)
    }

    fn binary(&mut self, operator: Operator, left: &Symbol, right: &Symbol) -> Outcome<Option<Symbol>> {
        use Operator::*;
        let is_order = matches!(operator, Less | LessEqual | Greater | GreaterEqual);
        let has_set = matches!((left, right), (Symbol::Set(_), _) | (_, Symbol::Set(_)));
        let test = match (operator, left, right) {
            (Equal, ..) => self.equal(left, right)?,
            (NotEqual, ..) => self.equal(left, right)?.not(),
            (In, ..) => self.contains(right, left)?,
            (NotIn, ..) => self.contains(right, left)?.not(),
            (_, Symbol::Sum(_), _) | (_, _, Symbol::Sum(_)) if is_order => self.compare_sum(operator, left, right)?,
            (_, Symbol::Of(a, left), Symbol::Of(b, right)) if is_order && a != b && self.pairs.is_some() => {
                Test::Compares(Rc::new(Comparison { operator, sides: [(*a, left.clone()), (*b, right.clone())] }), true)
            }
            (LessEqual, ..) if has_set => self.is_subset(left, right)?,
            (GreaterEqual, ..) if has_set => self.is_subset(right, left)?,
            (Union | Intersect | Toggle | Subtract, ..) if has_set => {
                return self.combine(operator, left, right).map(Some);
            }
            (Add, ..) if left.is_text() && right.is_text() => return self.text(&[left.clone(), right.clone()]),
            (Add, Symbol::Parts(Kind::List, _), _) | (Add, _, Symbol::Parts(Kind::List, _)) => {
                return Ok(Some(Symbol::built(Kind::List, [self.items(left)?, self.items(right)?].concat())));
            }
            (Union, Symbol::Parts(..), _) | (Union, _, Symbol::Parts(..)) => {
                let mut merged = BTreeMap::new();
                for table in [left, right] {
                    let (Kind::Table(keys), values) = self.parts(table)? else { return Ok(None) };
                    merged.extend(keys.iter().zip(values.iter().cloned()));
                }
                let (keys, values) = merged.into_iter().unzip();
                return Ok(Some(Symbol::built(Kind::Table(Set::of(keys)), values)));
            }
            _ => return Ok(None),
        };
        Ok(Some(test.symbol()))
    }

    fn builtin(&mut self, builtin: Builtin, operands: &[Symbol]) -> Outcome<Option<Symbol>> {
        use Builtin::*;
        Ok(Some(match (builtin, operands) {
            (Keys, [Symbol::Distances(flood)]) => {
                let cells = self.slots.all[flood.slot].values.iter().cloned().zip(0..);
                self.effort.spend(self.slots.all[flood.slot].values.len() * 10)?;
                Symbol::Set(Rc::new(
                    cells.map(|(cell, number)| (cell, Test::Reaches(flood.clone(), number, true))).collect(),
                ))
            }
            (Distances, [from @ Symbol::Of(slot, cases), within, steps])
                if !from.is_set() && within.as_known().is_none() =>
            {
                Symbol::Distances(Rc::new(self.flood(*slot, cases, within, steps)?))
            }
            (Join, [Symbol::Parts(Kind::List, items), separator @ ..]) => return self.joined(items, separator.first()),
            (Keys | Cells, [Symbol::Parts(Kind::Table(keys), _)]) => Symbol::Known(Value::Set(keys.clone())),
            (Keys, [Symbol::Parts(_, parts)]) => Symbol::Known(Value::Set(crate::value::Set::below(parts.len()))),
            (Len, [Symbol::Parts(_, parts)]) => Symbol::Known(Value::Int(parts.len() as i64)),
            (Values, [Symbol::Parts(_, parts)]) => Symbol::Parts(Kind::List, parts.clone()),
            (Find, [Symbol::Parts(kind, parts), wanted]) => {
                for (index, part) in parts.iter().enumerate() {
                    let is_it = self.equal(part, wanted)?;
                    if self.decide(&is_it)? {
                        return Ok(Some(Symbol::Known(match kind {
                            Kind::Table(keys) => keys.nth(index as u64),
                            _ => Value::Int(index as i64),
                        })));
                    }
                }
                return Err(End::Error(self.span));
            }
            (_, [collection @ (Symbol::Parts(Kind::List, _) | Symbol::Set(_) | Symbol::Sieved(_))]) => {
                return self.summarise(builtin, collection);
            }
            _ => return Ok(None),
        }))
    }

    /// A built-in whose one argument is a list or set.
    fn summarise(&mut self, builtin: Builtin, collection: &Symbol) -> Outcome<Option<Symbol>> {
        use Builtin::*;
        let mut entries = self.entries(collection)?;
        let holds = |(item, test): &(Symbol, Test)| test.and(&item.test());
        let is_certain = |(_, test): &(Symbol, Test)| matches!(test, Test::Always(true));
        let are_known = entries.iter().all(|(item, _)| item.as_known().is_some());
        if are_known && matches!(builtin, Min | Max | Sorted) {
            entries.sort_by(|a, b| a.0.as_known().cmp(&b.0.as_known()));
        }
        Ok(Some(match builtin {
            Len => Symbol::Sum(Rc::new(entries.into_iter().map(|(_, test)| test.symbol()).collect())),
            Count => Symbol::Sum(Rc::new(entries.iter().map(|entry| holds(entry).symbol()).collect())),
            Sum if entries.iter().all(is_certain) => self.sum(entries.into_iter().map(|(item, _)| item))?,
            Sum if entries.iter().all(|(item, _)| item.as_known() == Some(&Value::Int(1))) => {
                return self.summarise(Len, collection);
            }
            Any => Test::any(entries.iter().map(holds)).symbol(),
            All => Test::all(entries.iter().map(|(item, test)| test.not().or(&item.test()))).symbol(),
            Set => self.set(entries)?,
            List => self.list(entries),
            Sorted if are_known => self.list(entries),
            Sorted if entries.iter().all(is_certain) => Symbol::Sorted(Rc::new(self.items(collection)?)),
            Reversed => self.list(entries.into_iter().rev().collect()),
            First => self.nth(entries.iter(), 0)?,
            Last => self.nth(entries.iter().rev(), 0)?,
            Min if are_known => self.nth(entries.iter(), 0)?,
            Max if are_known => self.nth(entries.iter().rev(), 0)?,
            DropFirst | DropLast if matches!(collection, Symbol::Parts(..)) => {
                entries.remove(if builtin == DropFirst { 0 } else { entries.len() - 1 });
                self.list(entries)
            }
            _ => return Ok(None),
        }))
    }

    fn equal(&mut self, left: &Symbol, right: &Symbol) -> Outcome<Test> {
        match (left, right) {
            (Symbol::Sum(_), _) | (_, Symbol::Sum(_)) => self.compare_sum(Operator::Equal, left, right),
            (Symbol::Set(_), _) | (_, Symbol::Set(_)) => {
                Ok(Test::all(self.side_by_side(left, right)?.into_iter().map(|(_, a, b)| a.differs(&b).not())))
            }
            (Symbol::Parts(_, items), Symbol::Sorted(same)) | (Symbol::Sorted(same), Symbol::Parts(_, items))
                // `<=` is the order of `sorted` for every type but sets, where it means "subset of".
                if items.len() == same.len() && items.iter().zip(same.iter()).all(|(a, b)| a.is_same(b) && !a.is_set()) =>
            {
                let rises = |pair| Ok(self.operate(Op::Binary(Operator::LessEqual), pair)?.test());
                Ok(Test::all(items.windows(2).map(rises).collect::<Outcome<Vec<_>>>()?))
            }
            (Symbol::Sieved(entries), Symbol::Known(list)) if list.count() == 0 => {
                Ok(Test::all(entries.iter().map(|(_, test)| test.not())))
            }
            (Symbol::Parts(..), _) | (_, Symbol::Parts(..)) => {
                let ((kind, left), (other_kind, right)) = (self.parts(left)?, self.parts(right)?);
                if kind != other_kind || left.len() != right.len() {
                    return Ok(Test::Always(false));
                }
                let mut tests = Vec::new();
                for (a, b) in left.iter().zip(right.iter()) {
                    tests.push(self.equal(a, b)?);
                }
                Ok(Test::all(tests))
            }
            (Symbol::Text(stretches), Symbol::Known(whole)) | (Symbol::Known(whole), Symbol::Text(stretches)) => {
                self.spells(stretches, whole)
            }
            (Symbol::Of(slot, cases), Symbol::Known(value)) | (Symbol::Known(value), Symbol::Of(slot, cases)) => {
                self.has_value(*slot, cases, value)
            }
            (Symbol::Of(a, own), Symbol::Of(b, other)) if a != b => {
                match (self.constant(*a, own), self.constant(*b, other)) {
                    (Some(value), _) => self.has_value(*b, other, value),
                    (_, Some(value)) => self.has_value(*a, own, value),
                    _ if self.pairs.is_some() => {
                        let sides = [(*a, own.clone()), (*b, other.clone())];
                        Ok(Test::Compares(Rc::new(Comparison { operator: Operator::Equal, sides }), true))
                    }
                    _ => self.tabulate_equal(left, right),
                }
            }
            _ => self.tabulate_equal(left, right),
        }
    }

    fn tabulate_equal(&mut self, left: &Symbol, right: &Symbol) -> Outcome<Test> {
        Ok(self.tabulate(Op::Binary(Operator::Equal), &[left.clone(), right.clone()])?.test())
    }

    /// What `tabulate_equal` gives for a function of a slot and a constant. This is the commonest test by far.
    fn has_value(&mut self, slot: usize, cases: &Cases, value: &Value) -> Outcome<Test> {
        self.effort.spend(OPERATION + cases.len() * (4 + value.stored()))?;
        let truths = cases.iter().map(|case| case.as_ref().map(|case| Value::Bool(case == value)));
        let test = Test::Slot(slot, truths.collect(), true);
        Ok(self.settled(&test).map_or(test, Test::Always))
    }

    fn contains(&mut self, collection: &Symbol, item: &Symbol) -> Outcome<Test> {
        let is_compared = match collection {
            Symbol::Set(members) => {
                let item = self.known(item)?;
                let found = members.binary_search_by(|(member, _)| member.cmp(&item));
                return Ok(found.map_or(Test::Always(false), |at| members[at].1.clone()));
            }
            Symbol::Known(items) => {
                let is_compound = matches!(item, Symbol::Parts(..) | Symbol::Set(_) | Symbol::Text(_));
                is_compound && items.as_text().is_none() && items.count() <= MOST_COMPARED
            }
            other => matches!(other, Symbol::Parts(..) | Symbol::Sieved(_)),
        };
        if !is_compared {
            return Ok(self.tabulate(Op::Binary(Operator::In), &[item.clone(), collection.clone()])?.test());
        }
        let mut tests = Vec::new();
        for (other, is_there) in self.entries(collection)? {
            tests.push(is_there.and(&self.equal(&other, item)?));
        }
        Ok(Test::any(tests))
    }

    fn is_subset(&mut self, inner: &Symbol, outer: &Symbol) -> Outcome<Test> {
        Ok(Test::all(self.side_by_side(inner, outer)?.into_iter().map(|(_, a, b)| a.not().or(&b))))
    }

    fn combine(&mut self, operator: Operator, left: &Symbol, right: &Symbol) -> Outcome<Symbol> {
        let members = self.side_by_side(left, right)?.into_iter().map(|(item, a, b)| match operator {
            Operator::Union => (item, a.or(&b)),
            Operator::Intersect => (item, a.and(&b)),
            Operator::Toggle => (item, a.differs(&b)),
            _ => (item, a.and(&b.not())),
        });
        Ok(Symbol::Set(Rc::new(members.filter(|(_, test)| !matches!(test, Test::Always(false))).collect())))
    }

    /// Each item that either set may hold, with the test for each.
    fn side_by_side(&mut self, left: &Symbol, right: &Symbol) -> Outcome<Vec<(Value, Test, Test)>> {
        let (left, right) = (self.members(left)?, self.members(right)?);
        self.effort.spend((left.len() + right.len()) * 25)?;
        let (mut left, mut right, mut both) = (left.iter().peekable(), right.iter().peekable(), Vec::new());
        while let Some(item) = left.peek().into_iter().chain(right.peek()).map(|(item, _)| item).min() {
            let [a, b] = [&mut left, &mut right]
                .map(|side| side.next_if(|(own, _)| own == item).map_or(Test::Always(false), |(_, test)| test.clone()));
            both.push((item.clone(), a, b));
        }
        Ok(both)
    }

    /// A total that might overflow is worked out at once, so that its error is not lost.
    fn sum(&mut self, items: impl Iterator<Item = Symbol>) -> Outcome<Symbol> {
        let terms = items.flat_map(|item| if let Symbol::Sum(inner) = item { inner.to_vec() } else { vec![item] });
        let terms: Rc<Vec<Symbol>> = Rc::new(terms.collect());
        let (least, most) = self.bounds(&terms);
        let always_fits = i64::try_from(least).is_ok() && i64::try_from(most).is_ok();
        if always_fits { Ok(Symbol::Sum(terms)) } else { self.known(&Symbol::Sum(terms)).map(Symbol::Known) }
    }

    /// Forks on the widest term, again and again, until the least and the most that the total can be settle the comparison.
    fn compare_sum(&mut self, operator: Operator, left: &Symbol, right: &Symbol) -> Outcome<Test> {
        let ((Symbol::Sum(terms), other) | (other, Symbol::Sum(terms))) = (left, right) else {
            unreachable!("one side is a sum")
        };
        let other = i128::from(amount(&self.known(other)?));
        let is_left = matches!(left, Symbol::Sum(_));
        let holds = |total: i128| accepts(operator, if is_left { total.cmp(&other) } else { other.cmp(&total) });
        let mut terms = terms.to_vec();
        loop {
            let (least, most) = self.bounds(&terms);
            self.effort.spend(terms.len() * OPERATION)?;
            if holds(least) == holds(most) && holds(least) == holds(other.clamp(least, most)) {
                return Ok(Test::Always(holds(least)));
            }
            let width = |term: &&mut Symbol| {
                let (low, high) = self.bounds(from_ref(term));
                Reverse(high - low)
            };
            let open = terms.iter_mut().min_by_key(width).expect("a total of no terms is settled");
            *open = Symbol::Known(self.known(open)?);
        }
    }

    /// The least and the most that these terms of a `Sum` can add up to.
    fn bounds(&self, terms: &[Symbol]) -> (i128, i128) {
        let of_term = |term: &Symbol| match term {
            Symbol::Known(value) => (amount(value), amount(value)),
            Symbol::Of(slot, cases) => {
                let amounts = self.options(*slot).filter_map(|option| cases[option].as_ref()).map(amount);
                amounts.fold((i64::MAX, i64::MIN), |(low, high), amount| (low.min(amount), high.max(amount)))
            }
            truth => self.settled(&truth.test()).map_or((0, 1), |truth| (truth.into(), truth.into())),
        };
        let each = terms.iter().map(of_term);
        each.fold((0, 0), |(least, most), (low, high)| (least + i128::from(low), most + i128::from(high)))
    }

    /// The possible items of a set, in order.
    pub(super) fn members(&mut self, set: &Symbol) -> Outcome<Rc<Vec<(Value, Test)>>> {
        Ok(match set {
            Symbol::Set(members) => members.clone(),
            Symbol::Of(slot, cases) => {
                let mut all = Vec::new();
                for value in cases.iter().flatten() {
                    all.extend(self.walked(value)?);
                }
                let all = Set::of(all);
                self.effort.spend(all.len() as usize * cases.len() * OPERATION)?;
                let test = |item: &Value| {
                    let truths = cases.iter().map(|case| Some(Value::Bool(case.as_ref()?.as_set()?.contains(item))));
                    Test::Slot(*slot, truths.collect(), true)
                };
                Rc::new(all.iter().map(|item| (item.clone(), test(&item))).collect())
            }
            _ => {
                let set = self.known(set)?;
                Rc::new(self.walked(&set)?.into_iter().map(|item| (item, Test::Always(true))).collect())
            }
        })
    }

    fn walked(&mut self, collection: &Value) -> Outcome<Vec<Value>> {
        if collection.count() > MOST_ITEMS {
            return Err(self.too_many_cases());
        }
        self.effort.spend(collection.count() as usize * 15)?;
        Ok(collection.walk().collect())
    }

    /// What a loop over a collection may meet, each with the test for meeting it.
    pub(super) fn entries(&mut self, collection: &Symbol) -> Outcome<Vec<(Symbol, Test)>> {
        let entries: Vec<_> = match collection {
            Symbol::Sieved(entries) => entries.to_vec(),
            Symbol::Parts(_, parts) => parts.iter().map(|part| (part.clone(), Test::Always(true))).collect(),
            _ if collection.is_set() => self
                .members(collection)?
                .iter()
                .map(|(item, test)| (Symbol::Known(item.clone()), test.clone()))
                .collect(),
            _ => {
                let list = self.known(collection)?;
                self.walked(&list)?.into_iter().map(|item| (Symbol::Known(item), Test::Always(true))).collect()
            }
        };
        self.effort.spend(entries.len() * 15)?;
        Ok(entries)
    }

    /// Forks until it is known which items a collection has.
    pub(super) fn items(&mut self, collection: &Symbol) -> Outcome<Vec<Symbol>> {
        let mut items = Vec::new();
        for (item, test) in self.entries(collection)? {
            items.extend(self.decide(&test)?.then_some(item));
        }
        Ok(items)
    }

    fn nth<'e>(&mut self, entries: impl Iterator<Item = &'e (Symbol, Test)>, mut index: usize) -> Outcome<Symbol> {
        for (item, test) in entries {
            match (self.decide(test)?, index) {
                (true, 0) => return Ok(item.clone()),
                (is_there, _) => index -= usize::from(is_there),
            }
        }
        Err(End::Error(self.span))
    }

    /// Takes a tuple, list or table apart.
    pub(super) fn parts(&mut self, whole: &Symbol) -> Outcome<(Kind, Rc<Vec<Symbol>>)> {
        let arity = |cases: &[Option<Value>]| cases.iter().flatten().next().map_or(0, |value| value.parts().len());
        let (kind, parts) = match whole {
            Symbol::Parts(kind, parts) => return Ok((kind.clone(), parts.clone())),
            Symbol::Sieved(_) => (Kind::List, self.items(whole)?),
            Symbol::Of(slot, cases) if arity(cases) > 0 => {
                self.effort.spend(cases.len() * OPERATION)?;
                let part = |index| Symbol::Of(*slot, cases.iter().map(|case| case.as_ref()?.part(index)).collect());
                (Kind::Tuple, (0..arity(cases)).map(part).collect())
            }
            _ => {
                let (kind, values) = match self.known(whole)? {
                    Value::Table(table) => {
                        (Kind::Table(table.keys.clone()), self.walked(&Value::List(table.values.clone()))?)
                    }
                    tuple if tuple.part(0).is_some() => (Kind::Tuple, tuple.parts()),
                    list => (Kind::List, self.walked(&list)?),
                };
                (kind, values.into_iter().map(Symbol::Known).collect())
            }
        };
        Ok((kind, Rc::new(parts)))
    }

    /// Where a key leads among the parts of a tuple, list or table.
    pub(super) fn position(&mut self, kind: &Kind, count: usize, key: &Symbol) -> Outcome<usize> {
        let key = self.known(key)?;
        let position = match kind {
            Kind::Table(keys) => keys.rank(&key).map(|rank| rank as usize),
            _ => key.as_int().and_then(|index| usize::try_from(index).ok()).filter(|&index| index < count),
        };
        position.ok_or(End::Error(self.span))
    }

    pub(super) fn list(&self, mut entries: Vec<(Symbol, Test)>) -> Symbol {
        entries.retain(|(_, test)| self.settled(test) != Some(false));
        match entries.iter().all(|(_, test)| self.settled(test).is_some()) {
            true => Symbol::built(Kind::List, entries.into_iter().map(|(item, _)| item).collect()),
            false => Symbol::Sieved(Rc::new(entries)),
        }
    }

    pub(super) fn set(&mut self, entries: Vec<(Symbol, Test)>) -> Outcome<Symbol> {
        let mut ways = BTreeMap::<Value, Vec<Test>>::new();
        for (item, is_there) in entries {
            let alone = self.tabulate(Op::Set, &[item])?;
            for (value, is_it) in self.members(&alone)?.iter() {
                ways.entry(value.clone()).or_default().push(is_there.and(is_it));
            }
        }
        let members: Vec<_> = ways.into_iter().map(|(item, tests)| (item, Test::any(tests))).collect();
        Ok(match members.iter().all(|(_, test)| matches!(test, Test::Always(true))) {
            true => Symbol::Known(Value::Set(Set::of(members.into_iter().map(|(item, _)| item).collect()))),
            false => Symbol::Set(Rc::new(members)),
        })
    }

    pub(super) fn table<'e>(&mut self, entries: impl Iterator<Item = (&'e Symbol, &'e Symbol)>) -> Outcome<Symbol> {
        let mut table = BTreeMap::new();
        for (key, value) in entries {
            if table.insert(self.known(key)?, value.clone()).is_some() {
                return Err(End::Error(self.span));
            }
        }
        let (keys, values) = table.into_iter().unzip();
        Ok(Symbol::built(Kind::Table(Set::of(keys)), values))
    }
}
