//! A constant list or set that the state picks among many, as `routes[r]` does. Its items are never written out.
//!
//! For `routes = [{3, 8}, {5}, {8, 9}]`, `to in routes[r]` loops over a run of the column `3 8 5 8 9`, and the test
//! `at in routes[r]` looks `(r, at)` up among the pairs `(0, 3) (0, 8) (1, 5) (2, 8) (2, 9)`.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::data::Run;
use super::expression::Range;
use super::symbol::{self, Class, Sym};
use super::tabulate::FEW_VALUES;
use super::{Lowered, Lowerer, MOST_WORK, Refusal};
use crate::action::Scope;
use crate::check::tree::{Binder, Clause, Expr, Gather, Kind, Pattern};
use crate::codegen::ir::graph::{Bin, Id};
use crate::eval::distinct;
use crate::value::{Set, Value};

/// A parameter's range that is one of more constants than this is looped over where it lies.
const FEW_ROWS: usize = 64;
/// The items of a longer row are too many to write out.
const SHORT_ROW: u64 = 32;
/// Sets that have more items between them are too many words of bits.
const SMALL_UNIVERSE: usize = 256;

/// The items of a run that pass a comprehension's conditions.
pub struct Sifted<'p> {
    pub run: Option<Run>,
    pub sieve: Sieve<'p>,
}

pub struct Sieve<'p> {
    pattern: &'p Pattern,
    conditions: Vec<&'p Expr>,
}

/// Whether a parameter that ranges over one of these rows is better a loop than unrolled.
pub fn are_worth_a_loop(rows: &[Option<Value>]) -> bool {
    rows.len() > FEW_ROWS || has_long_row(rows)
}

fn has_long_row(rows: &[Option<Value>]) -> bool {
    rows.iter().flatten().any(|row| row.count() > SHORT_ROW)
}

pub fn item_count(rows: &[Option<Value>]) -> usize {
    rows.iter().flatten().fold(0, |count, row| count.saturating_add(row.count().try_into().unwrap_or(usize::MAX)))
}

/// Whether it is a choice among lists or sets that would take much code to write out, as items or as bits.
fn is_wide(sym: &Sym) -> bool {
    let Sym::Choice(_, rows) = sym else { return false };
    match sym.class() {
        Class::List => has_long_row(rows),
        Class::Set => {
            let mut universe = BTreeSet::new();
            let mut items = rows.iter().flatten().flat_map(Value::walk);
            items.any(|item| universe.insert(item) && universe.len() > SMALL_UNIVERSE)
        }
        _ => false,
    }
}

/// Whether a choice among lists or sets should stay one when it is merged with another.
pub fn stays_a_choice(sym: &Sym) -> bool {
    let is_one_of_many = matches!(sym, Sym::Choice(_, rows) if rows.len() as u64 > FEW_VALUES);
    is_one_of_many && sym.class() == Class::List || is_wide(sym)
}

/// Where a row's items lie, if its copies share them.
fn address(row: &Value) -> Option<*const ()> {
    match row {
        Value::List(items) => Some(Arc::as_ptr(items).cast()),
        Value::Set(Set::Items(items)) => Some(Arc::as_ptr(items).cast()),
        Value::Set(Set::Cells(region)) => Some(Arc::as_ptr(region).cast()),
        _ => None,
    }
}

impl Lowerer<'_> {
    /// A choice with each long row once: a node that counts from 0, and the rows that it picks among.
    /// In `routes[first_route[at]]`, every stop has a copy of a route.
    pub(super) fn without_copies(&mut self, index: Id, options: &[Option<Value>]) -> (Id, Vec<Option<Value>>) {
        let mut rows = Vec::new();
        let mut numbers = Vec::new();
        let mut by_address = FxHashMap::default();
        for option in options {
            let number = match option.as_ref().filter(|row| row.count() > SHORT_ROW).and_then(address) {
                Some(address) => *by_address.entry(address).or_insert(rows.len()),
                None => rows.len(),
            };
            if number == rows.len() {
                rows.push(option.clone());
            }
            numbers.push(Some(number as i64));
        }
        (self.graph.lookup(index, &numbers), rows)
    }

    /// `item in collection` by one lookup. `None` unless the collection is a wide choice.
    pub(super) fn is_in_row(&mut self, item: &Sym, collection: &Sym) -> Lowered<Option<Id>> {
        let Sym::Choice(index, options) = collection else { return Ok(None) };
        if item.constant().is_some() || !is_wide(collection) {
            return Ok(None);
        }
        let (number, rows) = self.without_copies(*index, options);
        // They are hashed too, which must leave work for the rest of the move.
        if item_count(&rows) > MOST_WORK / 2 {
            return Ok(None);
        }
        self.spend(item_count(&rows) / 8)?;
        let mut pairs = Vec::new();
        for (number, row) in (0..).zip(&rows) {
            pairs.extend(row.iter().flat_map(Value::walk).map(|item| Value::pair(Value::Int(number), item)));
        }
        let pair = symbol::tuple(vec![self.int_sym(number), item.clone()]);
        match self.rank_in(&pair, &Set::of(pairs)) {
            Err(Refusal::Unsupported(..)) => Ok(None),
            found => found.map(|(_, is_in)| Some(is_in)),
        }
    }

    /// One choice among the options of both, which are listed.
    pub(super) fn select_row(&mut self, condition: Id, a: &Sym, b: &Sym) -> Lowered<Sym> {
        let mut rows = Vec::new();
        let [x, y] = [a, b].map(|sym| {
            let first = rows.len() as i64;
            let Sym::Choice(index, options) = sym else {
                rows.push(sym.constant().cloned());
                return self.graph.int(first);
            };
            rows.extend_from_slice(options);
            let offset = self.graph.with(Bin::Subtract, *index, self.graph.range(*index).0);
            self.graph.with(Bin::Add, offset, first)
        });
        self.spend(rows.len() / 4)?;
        let place = self.graph.select(condition, x, y);
        let place = self.graph.clamp(place, 0, rows.len() as i64 - 1);
        let (least, most) = self.graph.range(place);
        match self.choice(place, rows[least as usize..=most as usize].to_vec()) {
            Err(Refusal::Dead) => Ok(a.clone()),
            result => result,
        }
    }

    /// A parameter's range such as `{i for i in keys(routes) if at in routes[i]}`, which need not be built: an index
    /// gives its items in their order, each once.
    pub(super) fn sifted<'p>(&mut self, range: &'p Expr) -> Lowered<Option<Sifted<'p>>> {
        let Kind::Comprehension(whole) = &range.kind else { return Ok(None) };
        let [Clause::For(binder @ Binder { pattern, range: source, .. }), later @ ..] = &whole.clauses[..] else {
            return Ok(None);
        };
        let is_copied = matches!((pattern, &whole.item.kind), (Pattern::Local(a), Kind::Local(b)) if a == b);
        let condition = |clause: &'p Clause| if let Clause::If(condition) = clause { Some(condition) } else { None };
        let Some(conditions) = later.iter().map(condition).collect() else { return Ok(None) };
        if !is_copied || !source.is_constant() {
            return Ok(None);
        }
        let is_in_order = match (self.value(source)?, whole.gather) {
            (Sym::Const(Value::Set(_)), Gather::Set | Gather::List) => true,
            (Sym::Const(Value::List(items)), Gather::Set) => items.is_sorted_by(|a, b| a < b),
            (Sym::Const(list), Gather::List) => list.count() == distinct(list).count(),
            _ => false,
        };
        if !is_in_order {
            return Ok(None);
        }
        Ok(match self.range(binder, Scope::Clauses(later, whole))? {
            Range::Run(run) => Some(Sifted { run, sieve: Sieve { pattern, conditions } }),
            Range::Whole(_) => None,
        })
    }

    /// Goes on with the move only if an item passes.
    pub(super) fn sift(&mut self, sieve: &Sieve, item: &Sym) -> Lowered<()> {
        let locals = self.scope.locals.len();
        self.bind(sieve.pattern, item.clone())?;
        for condition in &sieve.conditions {
            let passes = self.truth(condition)?;
            self.require(passes)?;
            self.gate();
        }
        self.scope.locals.truncate(locals);
        Ok(())
    }
}
