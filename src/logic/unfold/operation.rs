//! Unfolds one operation: by folding it, by a rule for its operands' shapes, or by going through their values.

use std::collections::BTreeMap;

use super::compare::paired;
use super::symbol::{Class, Entries, MOST_ITEMS, Sym, constants};
use super::{Stop, Unfolded, Unfolder, unsupported};
use crate::check::tree::{Op, Operator};
use crate::eval::apply;
use crate::logic::terms::{Linear, TRUE};
use crate::value::{Set, Value, direction};

/// Numbers may pass an int's range, where they are trapped, but not this, so that sums of them fit.
const LARGEST: i128 = 1 << 100;

impl Unfolder<'_> {
    pub(super) fn operate(&mut self, op: Op, operands: &[Sym]) -> Unfolded<Sym> {
        let enums = &self.model.program.enums;
        if let Some(values) = constants(operands) {
            let Ok(value) = apply(op, &values, enums) else { return self.fail() };
            self.spend(if op == Op::Index { 1 } else { value.stored() / 8 })?;
            return Ok(Sym::Const(value));
        }
        let tabulated = |this: &mut Self| this.tabulate(operands, |values| apply(op, values, enums).ok());
        // With one choice among its operands, an operation has no more results than that has cases.
        let is_one_choice = operands.iter().all(Sym::is_listed)
            && operands.iter().filter(|operand| operand.constant().is_none()).count() == 1
            && !matches!(op, Op::Tuple | Op::List | Op::Set | Op::Table)
            && !matches!(op, Op::Binary(Operator::In | Operator::Equal | Operator::NotEqual));
        if is_one_choice {
            return tabulated(self);
        }
        match self.by_rule(op, operands) {
            Err(Stop::Unsupported(..)) => tabulated(self),
            result => result,
        }
    }

    fn by_rule(&mut self, op: Op, operands: &[Sym]) -> Unfolded<Sym> {
        let sure = || operands.iter().map(|operand| (operand.clone(), TRUE)).collect::<Entries<Sym>>();
        match (op, operands) {
            (Op::Binary(operator), [a, b]) if operator.is_comparison() => self.test(operator, a, b).map(Sym::from),
            (Op::Binary(operator), [a, b]) => self.binary(operator, a, b),
            (Op::Not, [truth]) => Ok((!truth.prop()).into()),
            (Op::Negate, [value]) if value.class() != Class::Word => {
                self.binary(Operator::Multiply, value, &Sym::Const(Value::Int(-1)))
            }
            (Op::Index, [base, key]) if !base.is_listed() || self.few_cases(key)?.is_none() => self.index(base, key),
            (Op::Slice { inclusive }, [list, from, to]) if list.class() == Class::List => {
                self.sliced(list, &from.number(), &to.number().shifted(inclusive.into()))
            }
            (Op::Tuple, _) => Ok(Sym::tuple(operands.to_vec())),
            (Op::List, _) => Ok(Sym::list(sure())),
            (Op::Set, _) => self.set_of(&sure()),
            (Op::Table, _) => self.table_of(operands.as_chunks().0),
            (Op::Builtin(builtin), _) => self.builtin(builtin, operands),
            _ => unsupported("it has no rule"),
        }
    }

    /// From keys and their values.
    pub(super) fn table_of(&mut self, entries: &[[Sym; 2]]) -> Unfolded<Sym> {
        let mut table = BTreeMap::new();
        for [key, value] in entries {
            let Some(key) = key.constant() else { return unsupported("a table's keys depend on the unknowns") };
            if table.insert(key.clone(), value.clone()).is_some() {
                return self.fail();
            }
        }
        let (keys, values) = table.into_iter().unzip();
        Ok(Sym::table(Set::sorted(keys), values))
    }

    fn binary(&mut self, operator: Operator, a: &Sym, b: &Sym) -> Unfolded<Sym> {
        use Operator::*;
        match (operator, a.class(), b.class()) {
            (Through, ..) => self.range(&a.number(), &b.number()),
            (Until, ..) => self.range(&a.number(), &b.number().shifted(-1)),
            (_, Class::Int, Class::Int) => {
                self.arithmetic(operator, &a.number(), &b.number()).and_then(|sum| self.int(sum))
            }
            (_, Class::Set, _) => {
                let pairs = paired([self.members(a)?, self.members(b)?]).into_iter();
                let member = |(value, [x, y]): (Value, [_; 2])| match operator {
                    Union => (value, self.terms.or(x, y)),
                    Intersect => (value, self.terms.and(x, y)),
                    Toggle => (value, !self.terms.agree(x, y)),
                    _ => (value, self.terms.and(x, !y)),
                };
                Ok(Sym::set(pairs.map(member).collect()))
            }
            (Add, Class::List, _) => Ok(Sym::list([self.entries(a)?, self.entries(b)?].concat())),
            (Multiply, Class::Int, _) => self.binary(operator, b, a),
            (Multiply, Class::List, _) => self.repeated(a, &b.number()),
            (Union, Class::Table, _) => {
                let mut entries = BTreeMap::new();
                for table in [a, b] {
                    entries.extend(self.fixed_keys(table)?.iter().zip(self.parts(table)?));
                }
                let (keys, values) = entries.into_iter().unzip();
                Ok(Sym::table(Set::sorted(keys), values))
            }
            (Add | Subtract | Multiply, Class::Tuple, _) | (Add | Subtract, _, Class::Tuple) => {
                let xs = self.vector(a)?;
                let ys = if operator == Multiply { vec![b.clone(); xs.len()] } else { self.vector(b)? };
                let parts = xs.into_iter().zip(ys).map(|(x, y)| self.operate(Op::Binary(operator), &[x, y]));
                parts.collect::<Unfolded<_>>().map(Sym::tuple)
            }
            _ => unsupported("it has no rule"),
        }
    }

    /// The parts of a tuple, or of a direction's offset.
    pub(super) fn vector(&mut self, sym: &Sym) -> Unfolded<Vec<Sym>> {
        if sym.class() == Class::Tuple {
            return self.parts(sym);
        }
        let offset = |step: &[Value]| direction::offset(&step[0]).map(|(rows, cols)| Value::Pair(rows, cols));
        self.tabulate(std::slice::from_ref(sym), offset).and_then(|offset| self.parts(&offset))
    }

    pub(super) fn range(&mut self, first: &Linear, last: &Linear) -> Unfolded<Sym> {
        let least = self.terms.range(first).0.max(i64::MIN.into());
        let most = self.terms.range(last).1.min(i64::MAX.into());
        if most - least >= MOST_ITEMS.into() {
            return unsupported("a range may have too many items to write out");
        }
        let mut members = Vec::new();
        for value in least..=most {
            self.spend(1)?;
            let ends = [self.terms.at_most(first, &value.into()), self.terms.at_most(&value.into(), last)];
            members.push((Value::Int(value as i64), self.terms.all(ends)));
        }
        Ok(Sym::set(members))
    }

    fn repeated(&mut self, list: &Sym, times: &Linear) -> Unfolded<Sym> {
        let entries = self.entries(list)?;
        let mut all = Vec::new();
        for turn in 0..self.terms.range(times).1 {
            self.spend(entries.len() * 100 + 100)?;
            let happens = self.terms.less(&turn.into(), times);
            all.extend(entries.iter().map(|(item, present)| (item.clone(), self.terms.and(happens, *present))));
        }
        Ok(Sym::list(all))
    }

    /// From `from` up to `end`, which is left out.
    pub(super) fn sliced(&mut self, list: &Sym, from: &Linear, end: &Linear) -> Unfolded<Sym> {
        let mut items = self.packed(list)?;
        let length = self.count(items.iter().map(|item| item.1));
        for (low, high) in [(&0.into(), from), (from, end), (end, &length)] {
            let is_in_order = self.terms.at_most(low, high);
            self.check(is_in_order)?;
        }
        for (at, (_, present)) in (0..).zip(&mut items) {
            let tests = [*present, self.terms.at_most(from, &at.into()), self.terms.less(&at.into(), end)];
            *present = self.terms.all(tests);
        }
        Ok(Sym::list(items))
    }

    /// A result of arithmetic, which is an error unless it fits an int.
    pub(super) fn int(&mut self, number: Linear) -> Unfolded<Sym> {
        let (least, most) = self.terms.range(&number);
        self.spend(number.terms.len())?;
        if least < -LARGEST || most > LARGEST {
            return unsupported("its numbers may be too large");
        }
        if least < i64::MIN.into() || most > i64::MAX.into() {
            let fits = self.terms.within(&number, i64::MIN.into(), i64::MAX.into());
            self.check(fits)?;
        }
        Ok(number.into())
    }

    fn arithmetic(&mut self, operator: Operator, a: &Linear, b: &Linear) -> Unfolded<Linear> {
        use Operator::*;
        match (operator, b.as_constant()) {
            (Add, _) => Ok(a.plus(b)),
            (Subtract, _) => Ok(a.minus(b)),
            (Multiply, _) => self.product(a, b),
            (Divide | Remainder, Some(0)) => self.fail(),
            (Divide | Remainder, Some(divisor)) => {
                let (quotient, remainder) = self.terms.divide(&a.times(divisor.signum()), divisor.abs());
                Ok(if operator == Divide { quotient } else { remainder.times(divisor.signum()) })
            }
            (ShiftLeft, Some(count @ 0..=62)) => self.product(a, &(1 << count).into()),
            (ShiftRight, Some(count @ 0..=62)) => Ok(self.terms.divide(a, 1 << count).0),
            _ if self.terms.is_narrow(a) && self.terms.is_narrow(b) => unsupported("it is better tabulated"),
            (Power, Some(exponent @ 0..=64)) => (0..exponent).try_fold(1.into(), |power, _| self.product(&power, a)),
            (Union | Intersect | Toggle, _) => self.bitwise(operator, a, b),
            (_, None) if self.terms.is_narrow(b) => {
                let mut branches = Vec::new();
                for (value, holds) in self.terms.cases(b) {
                    let result = self.under(holds, |this| this.arithmetic(operator, a, &value.into()))?;
                    branches.extend(result.map(|result| (Sym::Int(result.into()), holds)));
                }
                Ok(self.merge_some(branches)?.number())
            }
            _ => unsupported("its numbers may be too large"),
        }
    }

    fn product(&mut self, a: &Linear, b: &Linear) -> Unfolded<Linear> {
        let [x, y] = [a, b].map(|number| self.terms.range(number)).map(|(least, most)| least.abs().max(most.abs()));
        if x.checked_mul(y).is_none_or(|size| size > LARGEST) {
            return unsupported("its numbers may be too large");
        }
        Ok(self.terms.product(a, b))
    }

    /// A hexadecimal digit at a time, until what is left is narrow.
    fn bitwise(&mut self, operator: Operator, a: &Linear, b: &Linear) -> Unfolded<Linear> {
        let [x, y] = [a, b].map(|number| self.terms.divide(number, 16));
        let high = self.operate(Op::Binary(operator), &[x.0.into(), y.0.into()])?;
        let low = self.operate(Op::Binary(operator), &[x.1.into(), y.1.into()])?;
        Ok(high.number().times(16).plus(&low.number()))
    }
}
