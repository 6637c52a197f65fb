//! Lists, sets and tables of symbols: their items, their parts read and written, and membership.

use super::symbol::{Class, Entries, MOST_ITEMS, Sym};
use super::{Stop, Unfolded, Unfolder, unsupported};
use crate::logic::terms::{FALSE, Linear, Prop, TRUE};
use crate::value::{Set, Value};

impl Unfolder<'_> {
    fn walk(&mut self, value: &Value) -> Unfolded<impl Iterator<Item = Value> + use<>> {
        if value.count() > MOST_ITEMS {
            return unsupported("it has too many items to write out");
        }
        self.spend(value.count() as usize)?;
        Ok(value.walk())
    }

    /// The values that a set may hold, in order.
    pub(super) fn members(&mut self, set: &Sym) -> Unfolded<Entries<Value>> {
        if let Sym::Set(members, _) = set {
            return Ok(members.to_vec());
        }
        let mut members = Vec::new();
        for (option, holds) in self.cases(set)? {
            members.extend(self.walk(&option)?.map(|item| (item, holds)));
        }
        Ok(if set.constant().is_some() { members } else { self.by_value(members) })
    }

    /// What walking a list, a set or a text may give.
    pub(super) fn entries(&mut self, sym: &Sym) -> Unfolded<Entries<Sym>> {
        match sym {
            Sym::List(entries, _) => Ok(entries.to_vec()),
            Sym::Runs(cells) => self.run_lengths(cells),
            Sym::Const(value) => Ok(self.walk(value)?.map(|item| (Sym::Const(item), TRUE)).collect()),
            _ if sym.class() == Class::Set => {
                Ok(self.members(sym)?.into_iter().map(|(value, present)| (Sym::Const(value), present)).collect())
            }
            _ => {
                let mut lists = Vec::new();
                for (option, holds) in self.cases(sym)? {
                    lists.push((Sym::Const(Value::list(self.walk(&option)?.collect())), holds));
                }
                self.merge(lists).and_then(|list| self.entries(&list))
            }
        }
    }

    /// A run is counted at its last cell.
    fn run_lengths(&mut self, cells: &[Prop]) -> Unfolded<Entries<Sym>> {
        let mut entries = Vec::new();
        let mut length = Sym::from(Linear::from(0));
        for (at, &cell) in cells.iter().enumerate() {
            length = self.select(cell, length.number().shifted(1).into(), Linear::from(0).into())?;
            entries.push((length.clone(), self.terms.and(cell, !cells.get(at + 1).copied().unwrap_or(FALSE))));
        }
        Ok(entries)
    }

    /// The first item, the second and so on, each with the condition that there are so many.
    pub(super) fn packed(&mut self, sym: &Sym) -> Unfolded<Entries<Sym>> {
        let entries = self.entries(sym)?;
        if entries.iter().all(|entry| entry.1 == TRUE) {
            return Ok(entries);
        }
        // For each number, that just so many of the entries so far are there.
        let mut counts = vec![TRUE];
        let mut slots: Vec<Entries<Sym>> = vec![Vec::new(); entries.len()];
        for (item, present) in entries {
            self.spend(counts.len())?;
            let mut next = vec![FALSE; counts.len() + 1];
            for (count, &holds) in counts.iter().enumerate().filter(|(_, holds)| **holds != FALSE) {
                let lands = self.terms.and(holds, present);
                let passes = self.terms.and(holds, !present);
                slots[count].push((item.clone(), lands));
                next[count] = self.terms.or(next[count], passes);
                next[count + 1] = lands;
            }
            counts = next;
        }
        let mut items = Vec::new();
        for slot in slots.into_iter().filter(|slot| !slot.is_empty()) {
            let is_filled = self.terms.any(slot.iter().map(|entry| entry.1));
            items.push((self.merge_some(slot)?, is_filled));
        }
        Ok(items)
    }

    pub(super) fn count(&mut self, props: impl IntoIterator<Item = Prop>) -> Linear {
        let ones: Vec<Linear> = props.into_iter().map(|prop| self.terms.indicator(prop)).collect();
        Linear::sum(&ones)
    }

    /// The set of these items.
    pub(super) fn set_of(&mut self, entries: &[(Sym, Prop)]) -> Unfolded<Sym> {
        let members = self.guarded(entries, Self::cases)?;
        let items = entries.iter().map(|(item, present)| (*present == TRUE).then(|| item.clone())).collect();
        Ok(match Sym::set(self.by_value(members)) {
            Sym::Set(members, _) => Sym::Set(members, items),
            constant => constant,
        })
    }

    pub(super) fn fixed_keys(&self, table: &Sym) -> Unfolded<Set> {
        match table {
            Sym::Table(keys, _) => Ok(keys.clone()),
            Sym::Const(Value::Table(table)) => Ok(table.keys.clone()),
            _ => unsupported("a table's keys depend on the unknowns"),
        }
    }

    /// The parts of a tuple, or the values of a table.
    pub(super) fn parts(&mut self, sym: &Sym) -> Unfolded<Vec<Sym>> {
        match sym {
            Sym::Tuple(parts) | Sym::Table(_, parts) => Ok(parts.to_vec()),
            Sym::Const(Value::Table(table)) => Ok(table.values.iter().cloned().map(Sym::Const).collect()),
            Sym::Const(tuple) => Ok(tuple.parts().into_iter().map(Sym::Const).collect()),
            Sym::Choice(cases) if sym.class() == Class::Tuple => {
                let column =
                    |at: usize| cases.iter().filter_map(|(value, holds)| Some((value.part(at)?, *holds))).collect();
                (0..cases[0].0.parts().len()).map(|at| self.choice(column(at))).collect()
            }
            _ => unsupported("a table's keys depend on the unknowns"),
        }
    }

    /// The keys of a table, a tuple or a list, and what is at each if it is there.
    pub(super) fn slots(&mut self, base: &Sym) -> Unfolded<(Set, Entries<Sym>)> {
        let sure = |parts: Vec<Sym>| parts.into_iter().map(|part| (part, TRUE)).collect();
        let slots: Entries<Sym> = match base.class() {
            Class::Table => return Ok((self.fixed_keys(base)?, sure(self.parts(base)?))),
            Class::Tuple => sure(self.parts(base)?),
            _ => self.packed(base)?,
        };
        self.spend(slots.len())?;
        Ok((Set::below(slots.len()), slots))
    }

    /// The rank of each of the keys that `key` may be, with the condition for that; and that it is one of them.
    fn ranks(&mut self, key: &Sym, keys: &Set) -> Unfolded<(Entries<usize>, Prop)> {
        let mut ranks = Vec::new();
        match self.cases(key) {
            Ok(cases) => {
                let misses = cases.iter().filter(|(key, _)| !keys.contains(key)).map(|case| case.1);
                let is_a_key = !self.terms.any(misses);
                ranks.extend(cases.iter().filter_map(|(key, holds)| Some((keys.rank(key)? as usize, *holds))));
                Ok((ranks, is_a_key))
            }
            Err(Stop::Unsupported(..)) => {
                for (rank, own) in keys.iter().enumerate() {
                    ranks.push((rank, self.equal(key, &Sym::Const(own))?));
                }
                let is_a_key = self.terms.any(ranks.iter().map(|rank| rank.1));
                Ok((ranks, is_a_key))
            }
            Err(stop) => Err(stop),
        }
    }

    /// What may be at a key, each with the condition for that; and that one of those holds.
    pub(super) fn lookup(&mut self, base: &Sym, key: &Sym) -> Unfolded<(Entries<Sym>, Prop)> {
        match base {
            Sym::Table(keys, parts) => {
                let (ranks, has_key) = self.ranks(key, keys)?;
                Ok((ranks.into_iter().map(|(rank, holds)| (parts[rank].clone(), holds)).collect(), has_key))
            }
            Sym::List(entries, sure) if let Some(at) = key.constant().and_then(|key| Set::below(*sure).rank(key)) => {
                Ok((vec![entries[at as usize].clone()], TRUE))
            }
            _ => {
                let (keys, slots) = self.slots(base)?;
                let (ranks, is_a_key) = self.ranks(key, &keys)?;
                let mut found = Vec::new();
                let mut misses = vec![!is_a_key];
                for (rank, holds) in ranks {
                    let (item, present) = slots[rank].clone();
                    found.push((item, self.terms.and(holds, present)));
                    misses.push(self.terms.and(holds, !present));
                }
                Ok((found, !self.terms.any(misses)))
            }
        }
    }

    pub(super) fn index(&mut self, base: &Sym, key: &Sym) -> Unfolded<Sym> {
        if let (Sym::Table(keys, parts), Sym::Const(key)) = (base, key) {
            return keys.rank(key).map_or_else(|| self.fail(), |rank| Ok(parts[rank as usize].clone()));
        }
        let (found, has_key) = self.lookup(base, key)?;
        self.check(has_key)?;
        if has_key == TRUE { self.merge(found) } else { self.merge_some(found) }
    }

    /// `base` with the part at `key` replaced.
    pub(super) fn replaced(&mut self, base: &Sym, key: &Sym, value: &Sym) -> Unfolded<Sym> {
        let (keys, mut slots) = self.slots(base)?;
        let mut hits = Vec::new();
        for (rank, holds) in self.ranks(key, &keys)?.0 {
            hits.push(self.terms.and(holds, slots[rank].1));
            slots[rank].0 = self.select(holds, value.clone(), slots[rank].0.clone())?;
        }
        let has_key = self.terms.any(hits);
        self.check(has_key)?;
        let parts = || slots.iter().map(|slot| slot.0.clone()).collect();
        Ok(match base.class() {
            Class::Table => Sym::table(keys, parts()),
            Class::Tuple => Sym::tuple(parts()),
            _ => Sym::list(slots),
        })
    }

    /// `item in collection`, for a set or a list.
    pub(super) fn contains(&mut self, collection: &Sym, item: &Sym) -> Unfolded<Prop> {
        let has = |set: &Value, item: &Value| set.as_set().is_some_and(|set| set.contains(item));
        let mut ways = Vec::new();
        match (collection, item) {
            (Sym::Const(Value::Set(Set::Range(first, last))), Sym::Int(number)) => {
                return Ok(self.terms.within(number, (*first).into(), (*last).into()));
            }
            (Sym::Choice(sets), Sym::Const(item)) if collection.class() == Class::Set => {
                self.spend(sets.len())?;
                ways.extend(sets.iter().filter(|(set, _)| has(set, item)).map(|case| case.1));
            }
            (Sym::Const(set @ Value::Set(_)), _) if let Some(cases) = self.few_cases(item)? => {
                ways.extend(cases.iter().filter(|(item, _)| has(set, item)).map(|case| case.1));
            }
            (Sym::Set(members, _), _) if let Some(cases) = self.few_cases(item)? => {
                for (item, holds) in cases {
                    let place = members.binary_search_by(|member| member.0.cmp(&item));
                    ways.push(self.terms.and(holds, place.map_or(FALSE, |place| members[place].1)));
                }
            }
            _ => {
                for (other, present) in self.entries(collection)? {
                    let is_same = self.equal(&other, item)?;
                    ways.push(self.terms.and(present, is_same));
                }
            }
        }
        Ok(self.terms.any(ways))
    }

    /// A symbol's cases, if they come cheap.
    pub(super) fn few_cases(&mut self, sym: &Sym) -> Unfolded<Option<Entries<Value>>> {
        match sym {
            Sym::Int(number) if !self.terms.is_narrow(number) => Ok(None),
            Sym::List(..) | Sym::Runs(_) | Sym::Set(..) | Sym::Table(..) => Ok(None),
            _ => match self.cases(sym) {
                Err(Stop::Unsupported(..)) => Ok(None),
                cases => cases.map(Some),
            },
        }
    }

    /// The first of these that is there. It is an error if none is.
    pub(super) fn first_of(&mut self, entries: impl IntoIterator<Item = (Sym, Prop)>) -> Unfolded<Sym> {
        let mut branches = Vec::new();
        let mut is_open = TRUE;
        for (item, present) in entries {
            branches.push((item, self.terms.and(is_open, present)));
            is_open = self.terms.and(is_open, !present);
        }
        self.check(!is_open)?;
        self.merge_some(branches)
    }
}
