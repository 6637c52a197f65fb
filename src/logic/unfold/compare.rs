//! Compares symbols.

use std::collections::BTreeMap;

use super::symbol::{Class, Entries, Sym};
use super::{Unfolded, Unfolder, unsupported};
use crate::check::tree::Operator;
use crate::logic::terms::{FALSE, Linear, Prop, TRUE};
use crate::value::Value;

/// For each value of either side, its two conditions.
pub fn paired(sides: [Entries<Value>; 2]) -> BTreeMap<Value, [Prop; 2]> {
    let mut pairs = BTreeMap::new();
    for (side, entries) in sides.into_iter().enumerate() {
        for (value, prop) in entries {
            pairs.entry(value).or_insert([FALSE; 2])[side] = prop;
        }
    }
    pairs
}

impl Unfolder<'_> {
    pub(super) fn test(&mut self, operator: Operator, a: &Sym, b: &Sym) -> Unfolded<Prop> {
        use Operator::*;
        match operator {
            Equal => self.equal(a, b),
            In if b.class() == Class::Word => unsupported("it searches a text"),
            In => self.contains(b, a),
            NotEqual => Ok(!self.equal(a, b)?),
            NotIn => Ok(!self.test(In, a, b)?),
            Greater => self.test(Less, b, a),
            GreaterEqual => self.test(LessEqual, b, a),
            LessEqual if a.class() == Class::Set => self.is_subset(a, b),
            _ if a.class() == Class::Set => {
                let tests = [self.is_subset(a, b)?, !self.equal(a, b)?];
                Ok(self.terms.all(tests))
            }
            LessEqual => Ok(!self.precedes(b, a)?),
            _ => self.precedes(a, b),
        }
    }

    fn is_subset(&mut self, a: &Sym, b: &Sym) -> Unfolded<Prop> {
        let mut tests = Vec::new();
        for (member, present) in self.members(a)? {
            let is_in = self.contains(b, &Sym::Const(member))?;
            tests.push(self.terms.or(!present, is_in));
        }
        Ok(self.terms.all(tests))
    }

    pub fn equal(&mut self, a: &Sym, b: &Sym) -> Unfolded<Prop> {
        self.spend(1)?;
        let tests = match (a, b, a.class()) {
            (Sym::Const(a), Sym::Const(b), _) => return Ok((a == b).into()),
            (Sym::Const(_), ..) => return self.equal(b, a),
            (.., Class::Bool) => return Ok(self.terms.agree(a.prop(), b.prop())),
            (Sym::Int(length), Sym::Const(Value::Int(count)), _)
                if let Some(items) = self.set_lengths.get(length).filter(|items| items.len() as i64 == *count) =>
            {
                return self.are_distinct(&items.iter().map(|item| (item.clone(), TRUE)).collect::<Vec<_>>());
            }
            (.., Class::Int) => return Ok(self.terms.equal(&a.number(), &b.number())),
            (Sym::Choice(cases), Sym::Const(value), _) => {
                return Ok(cases.binary_search_by(|case| case.0.cmp(value)).map_or(FALSE, |place| cases[place].1));
            }
            (Sym::Choice(xs), Sym::Choice(ys), _) => {
                return Ok(self.terms.same(&paired([xs.to_vec(), ys.to_vec()]).into_values().collect::<Vec<_>>()));
            }
            (Sym::Runs(cells), Sym::Const(lengths), _) => {
                let lengths: Vec<i64> = lengths.walk().filter_map(|length| length.as_int()).collect();
                self.spend(cells.len() * cells.len())?;
                return Ok(self.terms.has_runs(cells, &lengths));
            }
            (.., Class::Set) => {
                let pairs = paired([self.members(a)?, self.members(b)?]);
                let mut tests: Vec<Prop> = pairs.into_values().map(|[x, y]| self.terms.agree(x, y)).collect();
                if let (Sym::Set(_, Some(items)), Sym::Const(set)) = (a, b)
                    && items.len() as u64 == set.count()
                {
                    tests.push(self.are_distinct(&items.iter().map(|item| (item.clone(), TRUE)).collect::<Vec<_>>())?);
                }
                tests
            }
            (.., Class::Table) if self.fixed_keys(a)? != self.fixed_keys(b)? => return Ok(FALSE),
            _ => {
                let mut tests = Vec::new();
                for [(x, has_x), (y, has_y)] in self.side_by_side(a, b)? {
                    let is_same = if has_x == FALSE || has_y == FALSE { FALSE } else { self.equal(&x, &y)? };
                    tests.push(self.terms.agree(has_x, has_y));
                    tests.push(self.terms.or(!has_x, is_same));
                }
                tests
            }
        };
        Ok(self.terms.all(tests))
    }

    /// That the variables have just these values.
    pub fn has_values(&mut self, values: &[Value]) -> Unfolded<Prop> {
        let variables = self.variables.clone().into_iter().zip(values);
        let tests = variables.map(|(variable, value)| self.equal(&variable, &Sym::Const(value.clone())));
        let tests = tests.collect::<Unfolded<Vec<_>>>()?;
        Ok(self.terms.all(tests))
    }

    /// What two collections have at each place. Where one has nothing, it has a stand-in that is not there.
    fn side_by_side(&mut self, a: &Sym, b: &Sym) -> Unfolded<Vec<[(Sym, Prop); 2]>> {
        let sides = [self.slots(a)?.1, self.slots(b)?.1];
        let nothing = (Sym::from(Linear::from(0)), FALSE);
        let pair = |at: usize| sides.each_ref().map(|side| side.get(at).unwrap_or(&nothing).clone());
        Ok((0..sides[0].len().max(sides[1].len())).map(pair).collect())
    }

    /// Whether `a` comes before `b` in the order of values. For sets, that is not inclusion.
    pub fn precedes(&mut self, a: &Sym, b: &Sym) -> Unfolded<Prop> {
        match a.class() {
            Class::Int => Ok(self.terms.less(&a.number(), &b.number())),
            Class::Bool => Ok(self.terms.and(!a.prop(), b.prop())),
            _ if a.is_listed() && b.is_listed() => {
                let pairs = paired([self.cases(a)?, self.cases(b)?]);
                let [x, y] = [0, 1].map(|side| self.terms.of_cases((0..).zip(pairs.values().map(|pair| pair[side]))));
                Ok(self.terms.less(&x, &y))
            }
            Class::Table if self.fixed_keys(a)? != self.fixed_keys(b)? => {
                unsupported("it orders tables with different keys")
            }
            _ => {
                let mut rest = FALSE;
                for [(x, has_x), (y, has_y)] in self.side_by_side(a, b)?.into_iter().rev() {
                    let mut here = FALSE;
                    if has_x != FALSE && has_y != FALSE {
                        let is_same = self.equal(&x, &y)?;
                        let is_less = self.precedes(&x, &y)?;
                        here = self.terms.select(is_same, rest, is_less);
                    }
                    let is_first = self.terms.or(!has_x, here);
                    rest = self.terms.and(has_y, is_first);
                }
                Ok(rest)
            }
        }
    }

    /// That no two of the items that are there are equal.
    pub(super) fn are_distinct(&mut self, entries: &[(Sym, Prop)]) -> Unfolded<Prop> {
        let mut groups = BTreeMap::<Value, Vec<Prop>>::new();
        for (item, present) in entries {
            let Some(cases) = self.few_cases(item)? else { return self.differ_in_pairs(entries) };
            self.spend(cases.len())?;
            for (value, holds) in cases {
                groups.entry(value).or_default().push(self.terms.and(*present, holds));
            }
        }
        let sure = entries.iter().filter(|entry| entry.1 == TRUE).count();
        Ok(self.terms.distinct(groups.into_values().collect(), sure))
    }

    fn differ_in_pairs(&mut self, entries: &[(Sym, Prop)]) -> Unfolded<Prop> {
        let mut clashes = Vec::new();
        for (at, (a, has_a)) in entries.iter().enumerate() {
            for (b, has_b) in &entries[..at] {
                let is_same = self.equal(a, b)?;
                clashes.push(self.terms.all([*has_a, *has_b, is_same]));
            }
        }
        Ok(!self.terms.any(clashes))
    }
}
