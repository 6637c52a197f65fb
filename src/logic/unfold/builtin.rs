//! The rules for built-in functions. One that has none here can still be tabulated.

use super::symbol::{Class, Entries, Sym};
use super::{Unfolded, Unfolder, unsupported};
use crate::check::builtin::Builtin;
use crate::check::tree::{Op, Operator};
use crate::eval::apply;
use crate::logic::connected::Network;
use crate::logic::terms::{FALSE, Linear, Prop, TRUE};
use crate::value::{Set, Value};

impl Unfolder<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, operands: &[Sym]) -> Unfolded<Sym> {
        use Builtin::*;
        let first = &operands[0];
        match (builtin, first.class(), &operands[1..]) {
            (Int, Class::Bool, _) => Ok(self.terms.indicator(first.prop()).into()),
            (Int, Class::Int, _) | (Set, Class::Set, _) | (List, Class::List, _) => Ok(first.clone()),
            (Abs, ..) if !self.terms.is_narrow(&first.number()) => {
                let size = self.terms.maximum(&first.number(), &first.number().times(-1));
                self.int(size)
            }
            (Sign, ..) => {
                let signs =
                    [self.terms.less(&0.into(), &first.number()), self.terms.at_most(&0.into(), &first.number())];
                Ok(self.count(signs).shifted(-1).into())
            }
            (Manhattan, _, [other]) => {
                let mut gaps = Vec::new();
                for (x, y) in self.parts(first)?.into_iter().zip(self.parts(other)?) {
                    let gap = self.operate(Op::Binary(Operator::Subtract), &[x, y])?;
                    gaps.push(self.operate(Op::Builtin(Abs), &[gap])?.number());
                }
                self.int(Linear::sum(&gaps))
            }
            (Min | Max, _, [_, ..]) => self.extreme(builtin, operands.iter().map(|sym| (sym.clone(), TRUE)).collect()),
            (Len, ..)
                if let Sym::List(entries, sure) = first
                    && entries.len() == *sure =>
            {
                Ok(Linear::from(*sure as i128).into())
            }
            (Len, Class::Table, _) => Ok(Linear::from(i128::from(self.fixed_keys(first)?.len())).into()),
            (Keys, Class::Table, _) | (Cells, Class::Table, []) => Ok(Sym::Const(Value::Set(self.fixed_keys(first)?))),
            (Rows | Cols, ..) => {
                let keys = self.fixed_keys(first)?;
                let blank = Value::table(keys.clone(), vec![Value::Int(0); keys.len() as usize]);
                self.operate(Op::Builtin(builtin), &[Sym::Const(blank)])
            }
            (Cells, Class::Table, [wanted]) => self.cells_with(first, wanted),
            (Values, ..) => self.parts(first).map(Sym::full_list),
            (Get, Class::Table | Class::List, [key, default]) => {
                let (mut found, has_key) = self.lookup(first, key)?;
                found.push((default.clone(), !has_key));
                self.merge(found)
            }
            (Find, Class::Table | Class::List, [wanted]) => {
                let (keys, slots) = self.slots(first)?;
                let mut hits = Vec::new();
                for (key, (item, present)) in keys.iter().zip(slots) {
                    let is_same = self.equal(&item, wanted)?;
                    hits.push((Sym::Const(key), self.terms.and(present, is_same)));
                }
                self.first_of(hits)
            }
            (Product, ..) => self.tuples(operands),
            (Connected, _, [ways]) => self.connected(first, ways).map(Sym::from),
            (_, Class::List | Class::Set, []) => self.of_items(builtin, first),
            _ => unsupported("it has no rule"),
        }
    }

    /// A built-in of one list or set.
    fn of_items(&mut self, builtin: Builtin, collection: &Sym) -> Unfolded<Sym> {
        use Builtin::*;
        let is_set = collection.class() == Class::Set;
        let mut entries = self.entries(collection)?;
        self.spend(entries.len())?;
        if matches!(builtin, Last | DropLast | Reversed) || builtin == Max && is_set {
            entries.reverse();
        }
        match builtin {
            Len | Keys => {
                let length = self.count(entries.iter().map(|entry| entry.1));
                if let Sym::Set(_, Some(items)) = collection {
                    self.set_lengths.insert(length.clone(), items.clone());
                }
                if builtin == Len { Ok(length.into()) } else { self.range(&0.into(), &length.shifted(-1)) }
            }
            Any | All | Count => {
                let sought = |item: &Sym| if builtin == All { !item.prop() } else { item.prop() };
                let hits: Vec<Prop> =
                    entries.iter().map(|(item, present)| self.terms.and(*present, sought(item))).collect();
                Ok(match builtin {
                    Any => self.terms.any(hits).into(),
                    All => (!self.terms.any(hits)).into(),
                    _ => self.count(hits).into(),
                })
            }
            Sum => {
                let mut terms = Vec::new();
                for (item, present) in entries {
                    terms.push(self.select(present, item, Linear::from(0).into())?.number());
                }
                self.int(Linear::sum(&terms))
            }
            First | Last => self.first_of(entries),
            Min | Max if is_set => self.first_of(entries),
            Min | Max => self.extreme(builtin, entries),
            DropFirst | DropLast => {
                let mut has_dropped = FALSE;
                for (_, present) in &mut entries {
                    (*present, has_dropped) =
                        (self.terms.and(*present, has_dropped), self.terms.or(*present, has_dropped));
                }
                self.check(has_dropped)?;
                if builtin == DropLast {
                    entries.reverse();
                }
                if is_set { self.set_of(&entries) } else { Ok(Sym::list(entries)) }
            }
            Set => self.set_of(&entries),
            List | Reversed => Ok(Sym::list(entries)),
            Sorted if is_set => Ok(Sym::list(entries)),
            Sorted => self.sorted(entries),
            Distinct => self.are_distinct(&entries).map(Sym::from),
            Runs => {
                let cells = self.packed(collection)?.into_iter();
                Ok(Sym::Runs(cells.map(|(cell, present)| self.terms.and(present, cell.prop())).collect()))
            }
            _ => unsupported("it has no rule"),
        }
    }

    /// `int(join(items))`, without the text if the items are digits.
    pub(super) fn joined_number(&mut self, items: Sym) -> Unfolded<Sym> {
        let is_digit = |(item, present): &(Sym, Prop)| {
            *present == TRUE && item.class() == Class::Int && matches!(self.terms.range(&item.number()), (0.., ..=9))
        };
        match &items {
            Sym::List(digits, ..=18) if digits.iter().all(is_digit) => {
                Ok(digits.iter().fold(Linear::from(0), |number, digit| number.times(10).plus(&digit.0.number())).into())
            }
            _ => {
                let text = self.operate(Op::Builtin(Builtin::Join), &[items])?;
                self.operate(Op::Builtin(Builtin::Int), &[text])
            }
        }
    }

    /// Two entries in order, with an absent one last.
    fn ordered(&mut self, (a, has_a): (Sym, Prop), (b, has_b): (Sym, Prop)) -> Unfolded<[(Sym, Prop); 2]> {
        if a.class() == Class::Int && has_a == TRUE && has_b == TRUE {
            let least = self.terms.maximum(&a.number().times(-1), &b.number().times(-1)).times(-1);
            return Ok([(least.into(), TRUE), (self.terms.maximum(&a.number(), &b.number()).into(), TRUE)]);
        }
        let is_before = self.precedes(&b, &a)?;
        let is_first = self.terms.or(!has_a, is_before);
        let swaps = self.terms.and(has_b, is_first);
        let first = (self.select(swaps, b.clone(), a.clone())?, self.terms.or(has_a, has_b));
        Ok([first, (self.select(swaps, a, b)?, self.terms.and(has_a, has_b))])
    }

    fn sorted(&mut self, mut entries: Entries<Sym>) -> Unfolded<Sym> {
        for end in 1..entries.len() {
            for at in (0..end).rev() {
                [entries[at], entries[at + 1]] = self.ordered(entries[at].clone(), entries[at + 1].clone())?;
                self.spend(1)?;
            }
        }
        Ok(Sym::list(entries))
    }

    fn extreme(&mut self, which: Builtin, entries: Entries<Sym>) -> Unfolded<Sym> {
        let mut entries = entries.into_iter();
        let Some(mut best) = entries.next() else { return self.fail() };
        for entry in entries {
            self.spend(1)?;
            let [low, high] = self.ordered(best, entry)?;
            best = if which == Builtin::Min { low } else { (self.select(high.1, high.0, low.0)?, low.1) };
        }
        self.check(best.1)?;
        Ok(best.0)
    }

    fn cells_with(&mut self, grid: &Sym, wanted: &Sym) -> Unfolded<Sym> {
        let is_wanted = |texts: &[Value]| {
            Some(Value::Bool(texts[0].count() == 1 && texts[1].as_text()?.contains(texts[0].as_text()?)))
        };
        let mut members = Vec::new();
        for (cell, symbol) in self.fixed_keys(grid)?.iter().zip(self.parts(grid)?) {
            members.push((cell, self.tabulate(&[symbol, wanted.clone()], is_wanted)?.prop()));
        }
        Ok(Sym::set(members))
    }

    fn tuples(&mut self, factors: &[Sym]) -> Unfolded<Sym> {
        let mut tuples: Entries<Vec<Sym>> = vec![(Vec::new(), TRUE)];
        for factor in factors {
            let entries = self.entries(factor)?;
            self.spend(100 * tuples.len() * entries.len())?;
            let mut longer = Vec::new();
            for (parts, so_far) in &tuples {
                for (item, present) in &entries {
                    longer.push(([&parts[..], std::slice::from_ref(item)].concat(), self.terms.and(*so_far, *present)));
                }
            }
            tuples = longer;
        }
        self.set_of(&tuples.into_iter().map(|(parts, present)| (Sym::tuple(parts), present)).collect::<Vec<_>>())
    }

    /// `ways` are steps or links.
    fn connected(&mut self, places: &Sym, ways: &Sym) -> Unfolded<Prop> {
        let places = self.operate(Op::Builtin(Builtin::Set), std::slice::from_ref(places))?;
        let ways = self.operate(Op::Builtin(Builtin::Set), std::slice::from_ref(ways))?;
        let (places, members): (Vec<Value>, Vec<Prop>) = self.members(&places)?.into_iter().unzip();
        let places = Set::sorted(places);
        let rank = |place: Option<Value>| places.rank(&place?).map(|rank| rank as usize);
        let enums = &self.model.program.enums;
        let mut links = Vec::new();
        for (way, present) in self.members(&ways)? {
            if places.first().is_some_and(|place| crate::operation::pattern::is_link(&way, &place)) {
                links.extend(rank(way.part(0)).zip(rank(way.part(1))).map(|(from, to)| ([from, to], present)));
                continue;
            }
            self.spend(members.len())?;
            for (from, place) in places.iter().enumerate() {
                let beyond = apply(Op::Binary(Operator::Add), &[place, way.clone()], enums).ok();
                links.extend(rank(beyond).map(|to| ([from, to], present)));
            }
        }
        let holds = self.terms.bit();
        self.networks.push(Network::new(holds, members, &links));
        Ok(holds)
    }
}
