//! Values that depend on the unknowns, their cases, and choices among them.
//!
//! A symbol means something only where its guard holds and no trap has fired. Elsewhere it is some value of its shape.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Stop, Unfolded, Unfolder, unsupported};
use crate::logic::terms::{FALSE, Linear, Prop, TRUE};
use crate::value::{Set, Value};

/// The most combinations of values that are gone through for one operation.
const MOST_CASES: usize = 1 << 16;
/// The most items of a collection that are written out.
pub const MOST_ITEMS: u64 = 1 << 20;

/// Things, each with the condition for it.
pub type Entries<T> = Vec<(T, Prop)>;

#[derive(Clone, Debug, PartialEq)]
pub enum Sym {
    Const(Value),
    Bool(Prop),
    Int(Rc<Linear>),
    /// Just one of these, which are in order.
    Choice(Rc<[(Value, Prop)]>),
    Tuple(Rc<[Sym]>),
    /// A list of the items whose conditions hold, of which the first so many are sure to.
    List(Rc<[(Sym, Prop)]>, usize),
    /// Its possible members in order; and the items that it was made of, if all of them are there.
    Set(Rc<[(Value, Prop)]>, Option<Rc<[Sym]>>),
    Table(Set, Rc<[Sym]>),
    /// What `runs` gives for these cells.
    Runs(Rc<[Prop]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Int,
    Bool,
    /// An enum value or a text.
    Word,
    Tuple,
    List,
    Set,
    Table,
}

impl From<Prop> for Sym {
    fn from(prop: Prop) -> Sym {
        prop.constant().map_or(Sym::Bool(prop), |truth| Sym::Const(Value::Bool(truth)))
    }
}

impl From<Linear> for Sym {
    fn from(number: Linear) -> Sym {
        // A constant that is no int has been trapped.
        number.as_constant().map_or_else(|| Sym::Int(number.into()), |constant| Sym::Const(Value::Int(constant as i64)))
    }
}

pub fn constants(syms: &[Sym]) -> Option<Vec<Value>> {
    syms.iter().map(|sym| sym.constant().cloned()).collect()
}

impl Sym {
    pub fn tuple(parts: Vec<Sym>) -> Sym {
        constants(&parts).map_or_else(|| Sym::Tuple(parts.into()), |values| Sym::Const(Value::tuple(values)))
    }

    pub fn table(keys: Set, values: Vec<Sym>) -> Sym {
        match constants(&values) {
            Some(values) => Sym::Const(Value::table(keys, values)),
            None => Sym::Table(keys, values.into()),
        }
    }

    pub fn list(mut entries: Entries<Sym>) -> Sym {
        entries.retain(|entry| entry.1 != FALSE);
        let sure = |(item, present): &(Sym, Prop)| item.constant().filter(|_| *present == TRUE).cloned();
        let values: Option<Vec<Value>> = entries.iter().map(sure).collect();
        let first_sure = entries.iter().take_while(|entry| entry.1 == TRUE).count();
        values.map_or_else(|| Sym::List(entries.into(), first_sure), |values| Sym::Const(Value::list(values)))
    }

    pub fn full_list(items: Vec<Sym>) -> Sym {
        Sym::list(items.into_iter().map(|item| (item, TRUE)).collect())
    }

    /// The members are in order.
    pub fn set(mut members: Entries<Value>) -> Sym {
        members.retain(|member| member.1 != FALSE);
        if members.iter().all(|member| member.1 == TRUE) {
            return Sym::Const(Value::Set(Set::sorted(members.into_iter().map(|member| member.0).collect())));
        }
        Sym::Set(members.into(), None)
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Sym::Const(value) = self { Some(value) } else { None }
    }

    /// Whether its possible values are written out.
    pub fn is_listed(&self) -> bool {
        matches!(self, Sym::Const(_) | Sym::Choice(_))
    }

    pub fn class(&self) -> Class {
        let of = |value: &Value| match value {
            Value::Int(_) => Class::Int,
            Value::Bool(_) => Class::Bool,
            Value::Enum(..) | Value::Text(_) => Class::Word,
            Value::Pair(..) | Value::Tuple(_) => Class::Tuple,
            Value::List(_) => Class::List,
            Value::Set(_) => Class::Set,
            Value::Table(_) => Class::Table,
        };
        match self {
            Sym::Const(value) => of(value),
            Sym::Choice(cases) => of(&cases[0].0),
            Sym::Bool(_) => Class::Bool,
            Sym::Int(_) => Class::Int,
            Sym::Tuple(_) => Class::Tuple,
            Sym::List(..) | Sym::Runs(_) => Class::List,
            Sym::Set(..) => Class::Set,
            Sym::Table(..) => Class::Table,
        }
    }

    /// Of a truth value.
    pub fn prop(&self) -> Prop {
        if let Sym::Bool(prop) = self { *prop } else { self.constant().is_some_and(Value::is_true).into() }
    }

    /// Of an int.
    pub fn number(&self) -> Linear {
        match self {
            Sym::Int(number) => (**number).clone(),
            _ => i128::from(self.constant().and_then(Value::as_int).unwrap_or(0)).into(),
        }
    }
}

impl Unfolder<'_> {
    /// For each value in order, that one of its conditions holds.
    pub(super) fn by_value(&mut self, entries: impl IntoIterator<Item = (Value, Prop)>) -> Entries<Value> {
        let mut groups = BTreeMap::<Value, Vec<Prop>>::new();
        for (value, prop) in entries.into_iter().filter(|entry| entry.1 != FALSE) {
            groups.entry(value).or_default().push(prop);
        }
        groups.into_iter().map(|(value, props)| (value, self.terms.any(props))).collect()
    }

    /// The symbol with these cases, of which just one holds. Values may repeat.
    pub(super) fn choice(&mut self, cases: Entries<Value>) -> Unfolded<Sym> {
        let cases = self.by_value(cases);
        Ok(match &cases[..] {
            [] => return Err(Stop::Dead),
            [(only, _)] => Sym::Const(only.clone()),
            [(Value::Bool(_), _), (_, is_true)] => (*is_true).into(),
            [(Value::Int(_), _), ..] => self
                .terms
                .of_cases(cases.iter().map(|(value, prop)| (value.as_int().unwrap_or(0).into(), *prop)))
                .into(),
            _ => Sym::Choice(cases.into()),
        })
    }

    /// Values that a symbol may have, of which just one holds. They may repeat.
    pub(super) fn cases(&mut self, sym: &Sym) -> Unfolded<Entries<Value>> {
        let int = |number: i128| Value::Int(number as i64);
        match sym {
            Sym::Const(value) => Ok(vec![(value.clone(), TRUE)]),
            Sym::Choice(cases) => Ok(cases.to_vec()),
            Sym::Bool(prop) => Ok(vec![(Value::Bool(false), !*prop), (Value::Bool(true), *prop)]),
            Sym::Int(number) if self.terms.is_narrow(number) => {
                Ok(self.terms.cases(number).into_iter().map(|(value, prop)| (int(value), prop)).collect())
            }
            Sym::Int(number) => {
                let atoms: Vec<Sym> = number.terms.iter().map(|&(atom, _)| Linear::from(atom).into()).collect();
                self.combinations(&atoms, |values| {
                    let terms = values.iter().zip(&number.terms);
                    let multiples = terms.map(|(value, term)| i128::from(value.as_int().unwrap_or(0)) * term.1);
                    int(multiples.sum::<i128>() + number.constant)
                })
            }
            Sym::Tuple(parts) => self.combinations(parts, |values| Value::tuple(values.to_vec())),
            Sym::Table(keys, parts) => self.combinations(parts, |values| Value::table(keys.clone(), values.to_vec())),
            Sym::List(..) | Sym::Runs(_) | Sym::Set(..) => {
                let parts: Vec<Sym> = self.entries(sym)?.into_iter().flat_map(|(item, is)| [item, is.into()]).collect();
                self.combinations(&parts, |values| {
                    let items =
                        values.chunks(2).filter(|entry| entry[1].is_true()).map(|entry| entry[0].clone()).collect();
                    if sym.class() == Class::Set { Value::Set(Set::sorted(items)) } else { Value::list(items) }
                })
            }
        }
    }

    /// What `make` gives for each combination of the symbols' values that can occur.
    pub(super) fn combinations<T>(
        &mut self,
        syms: &[Sym],
        mut make: impl FnMut(&[Value]) -> T,
    ) -> Unfolded<Entries<T>> {
        let mut rows: Entries<Vec<Value>> = vec![(Vec::new(), TRUE)];
        for sym in syms {
            let cases = self.cases(sym)?;
            if rows.len() > 1 && cases.len() > 1 && rows.len() * cases.len() > MOST_CASES {
                return unsupported("it would have to be worked out for too many combinations of values");
            }
            self.spend(rows.len() * cases.len() * (rows[0].0.len() + 1))?;
            let mut longer = Vec::new();
            for (row, so_far) in &rows {
                for (value, holds) in &cases {
                    let both = self.terms.and(*so_far, *holds);
                    if both != FALSE {
                        longer.push(([&row[..], std::slice::from_ref(value)].concat(), both));
                    }
                }
            }
            if longer.is_empty() {
                return Err(Stop::Dead);
            }
            rows = longer;
        }
        let mut results = Vec::new();
        for (row, holds) in rows {
            self.spend(16)?;
            results.push((make(&row), holds));
        }
        Ok(results)
    }

    /// What `apply` gives for the symbols' values, with an error where it gives nothing.
    pub(super) fn tabulate(&mut self, syms: &[Sym], apply: impl FnMut(&[Value]) -> Option<Value>) -> Unfolded<Sym> {
        let rows = self.combinations(syms, apply)?;
        let failure = self.terms.any(rows.iter().filter(|row| row.0.is_none()).map(|row| row.1));
        let Some(stand_in) = rows.iter().find_map(|row| row.0.clone()) else { return self.fail() };
        self.check(!failure)?;
        self.choice(rows.into_iter().map(|(value, holds)| (value.unwrap_or_else(|| stand_in.clone()), holds)).collect())
    }

    /// The symbol of the branch that holds. No two do, and if none does, any will serve.
    pub(super) fn merge_some(&mut self, mut branches: Entries<Sym>) -> Unfolded<Sym> {
        let (last, _) = branches.pop().ok_or(Stop::Dead)?;
        let otherwise = !self.terms.any(branches.iter().map(|branch| branch.1));
        branches.push((last, otherwise));
        self.merge(branches)
    }

    pub(super) fn select(&mut self, condition: Prop, then: Sym, otherwise: Sym) -> Unfolded<Sym> {
        self.merge(vec![(then, condition), (otherwise, !condition)])
    }

    /// The symbol of the one branch that holds.
    pub(super) fn merge(&mut self, mut branches: Entries<Sym>) -> Unfolded<Sym> {
        branches.retain(|branch| branch.1 != FALSE);
        self.spend(branches.len())?;
        let first = branches.first().ok_or(Stop::Dead)?.0.clone();
        if branches.iter().all(|branch| branch.0 == first) {
            return Ok(first);
        }
        let are_listed = branches.iter().all(|branch| branch.0.is_listed());
        match (first.class(), &branches[..]) {
            (Class::Bool, [(then, condition), (otherwise, _)]) => {
                Ok(self.terms.select(*condition, then.prop(), otherwise.prop()).into())
            }
            (Class::Bool, _) => {
                let ways: Vec<Prop> = branches.iter().map(|(sym, holds)| self.terms.and(*holds, sym.prop())).collect();
                Ok(self.terms.any(ways).into())
            }
            (Class::Int, _) => {
                let numbers: Vec<(Prop, Linear)> = branches.iter().map(|(sym, holds)| (*holds, sym.number())).collect();
                Ok(self.terms.pick(&numbers).into())
            }
            (Class::Set, _) => {
                let members = self.guarded(&branches, Self::members)?;
                Ok(Sym::set(self.by_value(members)))
            }
            (Class::List, _) => self.merge_lists(&branches),
            (Class::Tuple, _) if !are_listed => self.merge_parts(&branches).map(Sym::tuple),
            (Class::Table, _)
                if let Ok(keys) = self.fixed_keys(&first)
                    && branches.iter().all(|branch| self.fixed_keys(&branch.0).is_ok_and(|own| own == keys)) =>
            {
                Ok(Sym::table(keys, self.merge_parts(&branches)?))
            }
            _ => self.guarded(&branches, Self::cases).and_then(|cases| self.choice(cases)),
        }
    }

    /// The entries of every branch, each under its branch's condition too.
    pub(super) fn guarded<T>(
        &mut self,
        branches: &[(Sym, Prop)],
        entries_of: fn(&mut Self, &Sym) -> Unfolded<Entries<T>>,
    ) -> Unfolded<Entries<T>> {
        let mut all = Vec::new();
        for (sym, holds) in branches {
            let entries = entries_of(self, sym)?;
            self.spend(entries.len())?;
            all.extend(entries.into_iter().map(|(item, prop)| (item, self.terms.and(*holds, prop))));
        }
        Ok(all)
    }

    fn merge_parts(&mut self, branches: &[(Sym, Prop)]) -> Unfolded<Vec<Sym>> {
        let rows: Vec<Vec<Sym>> = branches.iter().map(|branch| self.parts(&branch.0)).collect::<Unfolded<_>>()?;
        let column = |at: usize| rows.iter().zip(branches).map(|(row, branch)| (row[at].clone(), branch.1)).collect();
        (0..rows[0].len()).map(|at| self.merge(column(at))).collect()
    }

    /// The lists' first entries make the first entry, and so on.
    fn merge_lists(&mut self, branches: &[(Sym, Prop)]) -> Unfolded<Sym> {
        let rows: Vec<Entries<Sym>> = branches.iter().map(|branch| self.entries(&branch.0)).collect::<Unfolded<_>>()?;
        let mut entries = Vec::new();
        for at in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
            let column = || rows.iter().map(|row| row.get(at)).zip(branches.iter().map(|branch| branch.1));
            let presences = column().map(|(entry, holds)| (entry.map_or(FALSE, |entry| entry.1).into(), holds));
            let present = self.merge(presences.collect())?.prop();
            let items = column().filter_map(|(entry, holds)| Some((entry?.0.clone(), holds)));
            entries.push((self.merge_some(items.collect())?, present));
        }
        Ok(Sym::list(entries))
    }
}
