//! Values that are known only in part, and the views that operations take of them.
//!
//! A symbol means something only where the guard that it was made under holds. Elsewhere it is some value of its shape.

use std::rc::Rc;
use std::sync::Arc;

use super::pace::Pace;
use super::patched::Patched;
use super::{Lowered, Lowerer, Obstacle, unsupported};
use crate::codegen::ir::graph::{Bin, FALSE, Id, TRUE};
use crate::model::domain::{Domain, Form, Kind};
use crate::value::{Set, Value};

#[derive(Clone, Debug)]
pub enum Sym {
    Const(Value),
    Int(Id),
    Bool(Id),
    /// One of these, picked by a node, from its least value. `None` cannot be picked.
    Choice(Id, Rc<[Option<Value>]>),
    /// The list of its code points.
    Text(Rc<Sym>),
    Tuple(Rc<[Sym]>),
    /// As many of these items as the length says.
    List(Rc<[Sym]>, Id),
    /// A list of those items whose conditions hold.
    Sparse(Rc<[(Id, Sym)]>),
    Table(Set, Rc<[Sym]>),
    /// A subset of these, with a bit for each.
    Bits(Set, Rc<[Id]>),
    Range(Id, Id),
    /// A set with a few items added or removed.
    Patched(Rc<Patched>),
    /// A tuple, list or table as its code in a domain. The code is a valid one whatever the guard.
    Coded(Arc<Domain>, Id),
    /// The table that a flood over these places gives.
    Distances(Set, Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Int,
    Bool,
    /// An enum value or a text.
    Atom,
    Tuple,
    List,
    Set,
    Table,
}

/// The most items of a collection that are written out one by one.
pub const MOST_ITEMS: u64 = 1 << 14;

impl Sym {
    pub fn class(&self) -> Class {
        let of = |value: Option<&Value>| match value {
            Some(Value::Int(_)) => Class::Int,
            Some(Value::Bool(_)) => Class::Bool,
            Some(Value::Pair(..) | Value::Tuple(_)) => Class::Tuple,
            Some(Value::List(_)) => Class::List,
            Some(Value::Set(_)) => Class::Set,
            Some(Value::Table(_)) => Class::Table,
            _ => Class::Atom,
        };
        match self {
            Sym::Const(value) => of(Some(value)),
            Sym::Choice(_, options) => of(options.iter().flatten().next()),
            Sym::Text(_) => Class::Atom,
            Sym::Int(_) => Class::Int,
            Sym::Bool(_) => Class::Bool,
            Sym::Tuple(_) => Class::Tuple,
            Sym::List(..) | Sym::Sparse(_) => Class::List,
            Sym::Table(..) | Sym::Distances(..) => Class::Table,
            Sym::Bits(..) | Sym::Range(..) | Sym::Patched(_) => Class::Set,
            Sym::Coded(domain, _) => match domain.form {
                Form::Parts(Kind::Tuple, _) => Class::Tuple,
                Form::Parts(Kind::Table(_), _) => Class::Table,
                _ => Class::List,
            },
        }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Sym::Const(value) = self { Some(value) } else { None }
    }

    /// Whether its possible values are written out.
    pub fn is_listed(&self) -> bool {
        matches!(self, Sym::Const(_) | Sym::Choice(..))
    }

    /// Whether two symbols are plainly the same. False says nothing.
    pub fn is(&self, other: &Sym) -> bool {
        match (self, other) {
            (Sym::Const(a), Sym::Const(b)) => a == b,
            (Sym::Int(a), Sym::Int(b)) | (Sym::Bool(a), Sym::Bool(b)) => a == b,
            (Sym::Choice(a, x), Sym::Choice(b, y)) => a == b && Rc::ptr_eq(x, y),
            (Sym::Text(x), Sym::Text(y)) => x.is(y),
            (Sym::Tuple(x), Sym::Tuple(y)) => Rc::ptr_eq(x, y),
            (Sym::List(x, a), Sym::List(y, b)) => a == b && Rc::ptr_eq(x, y),
            (Sym::Sparse(x), Sym::Sparse(y)) => Rc::ptr_eq(x, y),
            (Sym::Table(a, x), Sym::Table(b, y)) => Rc::ptr_eq(x, y) && a == b,
            (Sym::Bits(a, x), Sym::Bits(b, y)) => x == y && a == b,
            (Sym::Patched(x), Sym::Patched(y)) => Rc::ptr_eq(x, y),
            (Sym::Range(a, x), Sym::Range(b, y)) => (a, x) == (b, y),
            (Sym::Coded(a, x), Sym::Coded(b, y)) => x == y && a == b,
            (Sym::Distances(a, x), Sym::Distances(b, y)) => x == y && a == b,
            _ => false,
        }
    }
}

pub fn constants(syms: &[Sym]) -> Option<Vec<Value>> {
    syms.iter().map(|sym| sym.constant().cloned()).collect()
}

pub fn tuple(parts: Vec<Sym>) -> Sym {
    constants(&parts).map_or_else(|| Sym::Tuple(parts.into()), |values| Sym::Const(Value::tuple(values)))
}

pub fn table(keys: Set, values: Vec<Sym>) -> Sym {
    match constants(&values) {
        Some(values) => Sym::Const(Value::table(keys, values)),
        None => Sym::Table(keys, values.into()),
    }
}

impl Lowerer<'_> {
    pub(super) fn int_sym(&self, id: Id) -> Sym {
        self.graph.constant(id).map_or(Sym::Int(id), |value| Sym::Const(Value::Int(value)))
    }

    pub(super) fn bool_sym(&self, id: Id) -> Sym {
        self.graph.constant(id).map_or(Sym::Bool(id), |value| Sym::Const(Value::Bool(value != 0)))
    }

    /// The node of an int or a truth value.
    pub(super) fn scalar(&mut self, sym: &Sym) -> Lowered<Id> {
        match sym {
            Sym::Int(id) | Sym::Bool(id) => Ok(*id),
            Sym::Const(Value::Int(value)) => Ok(self.graph.int(*value)),
            Sym::Const(Value::Bool(truth)) => Ok(if *truth { TRUE } else { FALSE }),
            _ => unsupported(Obstacle::Internal),
        }
    }

    pub(super) fn list_sym(&mut self, mut items: Vec<Sym>, length: Id) -> Sym {
        items.truncate(self.graph.range(length).1.max(0) as usize);
        let length = self.graph.clamp(length, 0, items.len() as i64);
        let values = self.graph.constant(length).and_then(|_| constants(&items));
        values.map_or_else(|| Sym::List(items.into(), length), |values| Sym::Const(Value::list(values)))
    }

    pub(super) fn full_list(&mut self, items: Vec<Sym>) -> Sym {
        let length = self.graph.int(items.len() as i64);
        self.list_sym(items, length)
    }

    pub(super) fn sparse_list(&mut self, mut entries: Vec<(Id, Sym)>) -> Sym {
        entries.retain(|entry| entry.0 != FALSE);
        if entries.iter().all(|entry| entry.0 == TRUE) {
            self.full_list(entries.into_iter().map(|entry| entry.1).collect())
        } else {
            Sym::Sparse(entries.into())
        }
    }

    /// The parts of a tuple, or the values of a table.
    pub(super) fn parts(&mut self, sym: &Sym) -> Lowered<Vec<Sym>> {
        let of = |value: &Value| if let Value::Table(table) = value { table.values.to_vec() } else { value.parts() };
        match sym {
            Sym::Tuple(parts) | Sym::Table(_, parts) => Ok(parts.to_vec()),
            Sym::Const(value) if value.count() <= MOST_ITEMS => Ok(of(value).into_iter().map(Sym::Const).collect()),
            Sym::Choice(index, options) => {
                self.columns(*index, options.iter().map(|option| option.as_ref().map(of)).collect())
            }
            Sym::Coded(domain, code) => self.decode_parts(domain, *code),
            Sym::Distances(..) => unsupported(Obstacle::Keys),
            _ => unsupported(Obstacle::ManyItems),
        }
    }

    /// A choice of rows, as a choice for each column.
    fn columns(&mut self, index: Id, rows: Vec<Option<Vec<Value>>>) -> Lowered<Vec<Sym>> {
        let width = rows.iter().flatten().map(Vec::len).max().unwrap_or(0);
        self.spend(width * rows.len() / 4)?;
        (0..width)
            .map(|column| self.choice(index, rows.iter().map(|row| row.as_ref()?.get(column).cloned()).collect()))
            .collect()
    }

    /// The keys of a table, if they are fixed.
    pub(super) fn fixed_keys(&self, sym: &Sym) -> Lowered<Set> {
        let of = |value: &Value| if let Value::Table(table) = value { Some(table.keys.clone()) } else { None };
        let keys = match sym {
            Sym::Table(keys, _) => Some(keys.clone()),
            Sym::Const(value) => of(value),
            Sym::Coded(domain, _) if let Form::Parts(Kind::Table(keys), _) = &domain.form => Some(keys.clone()),
            Sym::Choice(_, options) => {
                let mut all = options.iter().flatten().map(of);
                all.next().flatten().filter(|first| all.all(|keys| keys.as_ref() == Some(first)))
            }
            _ => None,
        };
        keys.map_or_else(|| unsupported(Obstacle::Keys), Ok)
    }

    /// What walking a list, set or text gives, as items and a length.
    pub(super) fn items(&mut self, sym: &Sym) -> Lowered<(Vec<Sym>, Id)> {
        match sym {
            Sym::List(items, length) => Ok((items.to_vec(), *length)),
            Sym::Text(codes) => {
                let (codes, length) = self.items(codes)?;
                Ok((codes.into_iter().map(|code| self.character_sym(code)).collect(), length))
            }
            Sym::Const(value) if value.count() <= MOST_ITEMS => {
                Ok((value.walk().map(Sym::Const).collect(), self.graph.int(value.count() as i64)))
            }
            // `columns` would refuse these, but only once they had all been copied.
            Sym::Choice(_, options) if super::rows::item_count(options) / 4 > super::MOST_WORK => {
                unsupported(Obstacle::ManyItems)
            }
            Sym::Choice(index, options) if options.iter().flatten().all(|option| option.count() <= MOST_ITEMS) => {
                let lengths: Vec<_> = options.iter().map(|option| Some(option.as_ref()?.count() as i64)).collect();
                let items = self
                    .columns(*index, options.iter().map(|option| Some(option.as_ref()?.walk().collect())).collect())?;
                Ok((items, self.graph.lookup(*index, &lengths)))
            }
            Sym::Coded(domain, code) => {
                let items = self.decode_parts(domain, *code)?;
                Ok((items, self.decode_length(domain, *code)))
            }
            Sym::Sparse(_) | Sym::Bits(..) | Sym::Range(..) | Sym::Patched(_) => {
                let entries = self.entries(sym)?;
                self.compact(entries)
            }
            _ => unsupported(Obstacle::ManyItems),
        }
    }

    /// What walking a list, set or text may give, each with the condition for being there.
    pub(super) fn entries(&mut self, sym: &Sym) -> Lowered<Vec<(Id, Sym)>> {
        let entries: Vec<(Id, Sym)> = match sym {
            Sym::Sparse(entries) => entries.to_vec(),
            Sym::Patched(set) => self.patched_entries(set)?,
            _ if sym.class() == Class::Set => {
                let (universe, mut entries) = (self.universe(sym)?, Vec::new());
                if universe.len() > MOST_ITEMS {
                    return unsupported(Obstacle::ManyItems);
                }
                for item in universe.iter().map(Sym::Const) {
                    entries.push((self.contains(sym, &item)?, item));
                }
                entries
            }
            _ => {
                let (items, length) = self.items(sym)?;
                (0..).zip(items).map(|(index, item)| (self.is_below(index, length), item)).collect()
            }
        };
        self.spend(entries.len())?;
        Ok(entries.into_iter().filter(|entry| entry.0 != FALSE).collect())
    }

    pub(super) fn is_below(&mut self, index: i64, length: Id) -> Id {
        let index = self.graph.int(index);
        self.graph.binary(Bin::Less, index, length)
    }

    fn compact(&mut self, entries: Vec<(Id, Sym)>) -> Lowered<(Vec<Sym>, Id)> {
        let (mut items, mut length) = (Vec::<Sym>::new(), FALSE);
        let mut before = Some(TRUE);
        let total = entries.len();
        let mut pace = Pace::default();
        for (present, item) in entries {
            self.keep_pace(&mut pace, total)?;
            // While each item is there only if the one before is, as when a list was mapped, none has to move.
            before = before
                .filter(|&before| before == TRUE || self.graph.decide(present, before) == Some(true))
                .and(Some(present));
            let settled = if before.is_some() { items.len() } else { self.graph.range(length).0 as usize };
            // Writing an absent item is harmless: it lies past the length, where the next one overwrites it.
            for (index, slot) in items.iter_mut().enumerate().skip(settled) {
                let is_next = self.graph.with(Bin::Equal, length, index as i64);
                *slot = self.select(is_next, &item, slot)?;
            }
            items.push(item);
            length = self.graph.binary(Bin::Add, length, present);
        }
        Ok((items, length))
    }
}
