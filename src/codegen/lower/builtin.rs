//! The rules for built-in functions. One that has none here can still be tabulated.

use super::symbol::{self, Class, MOST_ITEMS, Sym};
use super::{Lowered, Lowerer, Obstacle, unsupported};
use crate::check::builtin::Builtin;
use crate::check::tree::{Op, Operator};
use crate::codegen::ir::graph::{Bin, FALSE, Id, Scan, TRUE, ZERO};
use crate::model::domain::{Domain, Form, Kind};
use crate::value::Value;

impl Lowerer<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, operands: &[Sym]) -> Lowered<Sym> {
        use Builtin::*;
        let (first, class) = (&operands[0], operands[0].class());
        match (builtin, &operands[1..]) {
            (Abs | Sign | Int | Len | Sum | Count | Manhattan, _) if builtin != Int || class != Class::Atom => {
                self.number(builtin, operands).map(|id| self.int_sym(id))
            }
            (Any | All, _) => {
                let (count, length) = (self.number(Count, operands)?, self.length(first)?);
                let truth = if builtin == Any {
                    self.graph.with(Bin::Unequal, count, 0)
                } else {
                    self.graph.binary(Bin::Equal, count, length)
                };
                Ok(self.bool_sym(truth))
            }
            (Min | Max, []) if class != Class::Set => {
                self.entries(first).and_then(|entries| self.extreme(builtin == Min, entries))
            }
            (Min | First | Max | Last, []) => self.end(first, matches!(builtin, Min | First)),
            (Min | Max, _) => {
                self.extreme(builtin == Min, operands.iter().map(|operand| (TRUE, operand.clone())).collect())
            }
            (DropFirst | DropLast, _) if class == Class::Set => {
                let dropped =
                    self.end(first, builtin == DropFirst).and_then(|item| self.operate(Op::Set, vec![item]))?;
                self.combine(Operator::Subtract, first, &dropped)
            }
            (DropFirst | DropLast, _) if class == Class::List => {
                let length = self.length(first)?;
                let (from, end) = if builtin == DropFirst {
                    (TRUE, length)
                } else {
                    (ZERO, self.graph.with(Bin::Subtract, length, 1))
                };
                self.sliced(first, from, end)
            }
            (Set, _) if class == Class::Set => Ok(first.clone()),
            (List, _) if class == Class::List => Ok(first.clone()),
            (Set, _) => self.entries(first).and_then(|entries| self.set_of(entries, Vec::new())),
            (Sorted, _) if class != Class::Set => self.sorted(first),
            (List | Sorted, _) => self.entries(first).map(|entries| self.sparse_list(entries)),
            (Reversed, _) => self.reversed(first),
            (Keys, _) | (Cells, []) => self.keys(first),
            (Values, _) => self.values(first),
            (Find, [wanted]) if class != Class::Atom => self.find(first, wanted),
            (Rows | Cols, _) => {
                let keys = self.fixed_keys(first)?;
                self.operate(Op::Builtin(builtin), vec![Sym::Const(Value::table(keys.clone(), keys.iter().collect()))])
            }
            (Cells, [wanted]) if class == Class::Table => self.cells_with(first, wanted),
            (Subsets, [sizes]) => self.subsets(first, sizes),
            (Popcount, _) => {
                self.scalar(first).map(|word| self.graph.scan(Scan::Count, word)).map(|id| self.int_sym(id))
            }
            (Get, [key, default]) => self.entry_or(first, key, default),
            (Join, []) => self.joined_text(first),
            (Product, _) => self.product(operands),
            (Distances, [within, Sym::Const(steps)]) => self.distances(first, within, steps),
            (Distances, [_, _]) => unsupported(Obstacle::Steps),
            _ => unsupported(Obstacle::ManyArguments),
        }
    }

    fn number(&mut self, builtin: Builtin, operands: &[Sym]) -> Lowered<Id> {
        match builtin {
            Builtin::Int => self.scalar(&operands[0]),
            Builtin::Len => self.length(&operands[0]),
            Builtin::Abs => self.scalar(&operands[0]).and_then(|number| self.absolute(number)),
            Builtin::Sign => self.scalar(&operands[0]).map(|number| self.graph.clamp(number, -1, 1)),
            Builtin::Manhattan => {
                let (xs, ys) = (self.parts(&operands[0])?, self.parts(&operands[1])?);
                xs.iter().zip(&ys).try_fold(ZERO, |total, (x, y)| {
                    let (x, y) = (self.scalar(x)?, self.scalar(y)?);
                    let gap = self.checked(Bin::Subtract, x, y).and_then(|gap| self.absolute(gap))?;
                    self.checked(Bin::Add, total, gap)
                })
            }
            _ => self.entries(&operands[0])?.into_iter().try_fold(ZERO, |total, (present, item)| {
                let term = self.scalar(&item).map(|term| self.graph.select(present, term, ZERO))?;
                self.checked(Bin::Add, total, term)
            }),
        }
    }

    fn absolute(&mut self, number: Id) -> Lowered<Id> {
        let negated = self.checked(Bin::Subtract, ZERO, number)?;
        let larger = self.graph.binary(Bin::Max, number, negated);
        Ok(self.graph.with(Bin::Max, larger, 0))
    }

    fn extreme(&mut self, is_least: bool, entries: Vec<(Id, Sym)>) -> Lowered<Sym> {
        let (mut has_best, mut best) = (FALSE, None::<Sym>);
        for (present, item) in entries {
            best = Some(match best {
                None => item,
                Some(best) if (has_best, present, item.class()) == (TRUE, TRUE, Class::Int) => {
                    let (a, b) = (self.scalar(&best)?, self.scalar(&item)?);
                    let id = self.graph.binary(if is_least { Bin::Min } else { Bin::Max }, a, b);
                    self.int_sym(id)
                }
                Some(best) => {
                    let is_better = if is_least { self.precedes(&item, &best)? } else { self.precedes(&best, &item)? };
                    let is_alone = self.graph.not(has_best);
                    let wins = self.graph.or(is_alone, is_better);
                    let wins = self.graph.and(present, wins);
                    self.select(wins, &item, &best)?
                }
            });
            has_best = self.graph.or(has_best, present);
        }
        self.check(has_best)?;
        best.ok_or(super::Refusal::Dead)
    }

    fn end(&mut self, collection: &Sym, is_first: bool) -> Lowered<Sym> {
        match collection {
            Sym::Bits(universe, words) => self.end_of_bits(universe, words, is_first),
            Sym::Range(first, last) => {
                let has_one = self.graph.binary(Bin::AtMost, *first, *last);
                self.check(has_one)?;
                Ok(self.int_sym(if is_first { *first } else { *last }))
            }
            Sym::List(..) | Sym::Coded(..) => {
                let at = if is_first {
                    ZERO
                } else {
                    self.length(collection).map(|length| self.graph.with(Bin::Subtract, length, 1))?
                };
                self.index(collection, &self.int_sym(at))
            }
            _ => {
                let mut entries = self.entries(collection)?;
                let has_one = self.graph.any(entries.iter().map(|entry| entry.0));
                self.check(has_one)?;
                if !is_first {
                    entries.reverse();
                }
                self.first_of(entries)
            }
        }
    }

    fn keys(&mut self, collection: &Sym) -> Lowered<Sym> {
        match collection {
            Sym::Distances(universe, flood) => Ok(self.layer(universe, *flood, 0)),
            _ if collection.class() == Class::Table => Ok(Sym::Const(Value::Set(self.fixed_keys(collection)?))),
            _ => {
                let length = self.length(collection)?;
                self.operate(Op::Binary(Operator::Until), vec![self.int_sym(ZERO), self.int_sym(length)])
            }
        }
    }

    fn entry_or(&mut self, collection: &Sym, key: &Sym, default: &Sym) -> Lowered<Sym> {
        let has_key = self.keys(collection).and_then(|keys| self.contains(&keys, key))?;
        match self.under(has_key, |this| this.operate(Op::Index, vec![collection.clone(), key.clone()]))? {
            Some(entry) => self.select(has_key, &entry, default),
            None => Ok(default.clone()),
        }
    }

    fn values(&mut self, table: &Sym) -> Lowered<Sym> {
        match table {
            Sym::Coded(domain, code) if let Form::Parts(_, parts) = &domain.form => {
                Ok(Sym::Coded(Domain::new(Form::Parts(Kind::List, parts.clone())), *code))
            }
            Sym::Distances(..) => {
                let mut entries = Vec::new();
                for (present, key) in self.keys(table).and_then(|keys| self.entries(&keys))? {
                    entries.extend(
                        self.under(present, |this| this.index(table, &key))?.map(|distance| (present, distance)),
                    );
                }
                Ok(self.sparse_list(entries))
            }
            _ => self.parts(table).map(|values| self.full_list(values)),
        }
    }

    fn cells_with(&mut self, grid: &Sym, wanted: &Sym) -> Lowered<Sym> {
        let mut members = Vec::new();
        for (cell, value) in self.fixed_keys(grid)?.iter().zip(self.parts(grid)?) {
            let is_wanted = |texts: &[Value]| {
                Some(Value::Bool(texts[0].count() == 1 && texts[1].as_text()?.contains(texts[0].as_text()?)))
            };
            let Some(present) = self.tabulate(&[value, wanted.clone()], MOST_ITEMS, is_wanted)? else {
                return unsupported(Obstacle::ManyValues);
            };
            members.push((self.scalar(&present)?, Sym::Const(cell)));
        }
        self.set_of(members, Vec::new())
    }

    fn subsets(&mut self, set: &Sym, sizes: &Sym) -> Lowered<Sym> {
        let universes =
            [set, sizes].into_iter().map(|set| self.universe(set).map(Value::Set)).collect::<Lowered<Vec<_>>>()?;
        // The universe's subsets may be too many where the set's own are not, so this is no reason to trap.
        let all = crate::eval::apply(Op::Builtin(Builtin::Subsets), &universes, &self.lowering.model.program.enums);
        let Some(all) = all.ok().filter(|all| all.count() <= MOST_ITEMS) else {
            return unsupported(Obstacle::ManyCombinations);
        };
        let mut members = Vec::new();
        for subset in all.walk() {
            let size = Sym::Const(Value::Int(subset.count() as i64));
            let mut tests =
                subset.walk().map(|item| self.contains(set, &Sym::Const(item))).collect::<Lowered<Vec<_>>>()?;
            tests.push(self.contains(sizes, &size)?);
            members.push((self.graph.all(tests), Sym::Const(subset)));
        }
        self.set_of(members, Vec::new())
    }

    fn product(&mut self, factors: &[Sym]) -> Lowered<Sym> {
        let mut tuples = vec![(TRUE, Vec::new())];
        for factor in factors {
            let entries = self.entries(factor)?;
            if (tuples.len() * entries.len()) as u64 > MOST_ITEMS {
                return unsupported(Obstacle::ManyCombinations);
            }
            let pairs = tuples.iter().flat_map(|tuple| entries.iter().map(move |entry| (tuple, entry)));
            tuples = pairs
                .map(|((so_far, parts), (present, item))| {
                    (self.graph.and(*so_far, *present), [&parts[..], std::slice::from_ref(item)].concat())
                })
                .collect();
        }
        self.set_of(tuples.into_iter().map(|(present, parts)| (present, symbol::tuple(parts))).collect(), Vec::new())
    }
}
