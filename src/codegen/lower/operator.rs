//! Lowers one operation: by folding it, by tabulating it, or by a rule for its operands' shapes.

use super::symbol::{self, Class, Sym, constants};
use super::tabulate::FEW_VALUES;
use super::{Lowered, Lowerer, Obstacle, Refusal, unsupported};
use crate::check::builtin::Builtin;
use crate::check::tree::{Op, Operator};
use crate::codegen::ir::graph::{Bin, FALSE, Id, TRUE, ZERO};
use crate::eval::apply;
use crate::value::{Set, Value, direction};

/// The most rows of a table over several nodes, where there is no rule.
const LARGE_TABLE: u64 = 1 << 18;

impl Lowerer<'_> {
    pub(super) fn operate(&mut self, op: Op, operands: Vec<Sym>) -> Lowered<Sym> {
        use Operator::*;
        let enums = &self.lowering.model.program.enums;
        if let Some(values) = constants(&operands) {
            let Ok(value) = apply(op, &values, enums) else { return self.fail() };
            self.spend(if op == Op::Index { 1 } else { value.stored() / 32 })?;
            return Ok(Sym::Const(value));
        }
        let is_numeric = operands.iter().all(|operand| matches!(operand.class(), Class::Int | Class::Bool));
        let is_simple = operands.iter().all(|operand| {
            matches!(operand, Sym::Const(_) | Sym::Int(_) | Sym::Bool(_) | Sym::Choice(..) | Sym::Tuple(_))
        });
        let most = match op {
            Op::Tuple | Op::List | Op::Table => None,
            _ if !is_simple => None,
            Op::Set if operands.iter().any(|item| self.is_wide(item)) => None,
            Op::Slice { .. } | Op::Binary(Add) if operands.iter().any(Sym::is_one_of_many_texts) => None,
            Op::Binary(Divide | Remainder | Power) | Op::Set => Some(0),
            _ if is_numeric => None,
            Op::Binary(Add | Subtract | Multiply) | Op::Index | Op::Builtin(Builtin::Manhattan)
                if operands[0].class() != Class::Set =>
            {
                Some(FEW_VALUES)
            }
            _ => Some(0),
        };
        if let Some(most) = most
            && let Some(result) = self.tabulate_operation(op, &operands, most)?
        {
            return Ok(result);
        }
        match self.by_rule(op, &operands) {
            Err(stop @ Refusal::Unsupported(..)) => self.tabulate_operation(op, &operands, LARGE_TABLE)?.ok_or(stop),
            result => result,
        }
    }

    fn by_rule(&mut self, op: Op, operands: &[Sym]) -> Lowered<Sym> {
        if operands.first().is_some_and(Sym::is_text)
            && let Some(result) = self.on_text(op, operands)?
        {
            return Ok(result);
        }
        match (op, operands) {
            (Op::Binary(operator), [a, b]) => self.binary(operator, a, b),
            (Op::Not, [truth]) => self.scalar(truth).map(|truth| self.graph.not(truth)).map(|id| self.bool_sym(id)),
            (Op::Negate, [value]) if value.class() != Class::Atom => {
                self.binary(Operator::Multiply, value, &Sym::Const(Value::Int(-1)))
            }
            (Op::Index, [base, key]) => self.index(base, key),
            (Op::Slice { inclusive }, [list, from, to]) if list.class() == Class::List => {
                let (from, to) = (self.scalar(from)?, self.scalar(to)?);
                let end = self.checked(Bin::Add, to, if inclusive { TRUE } else { ZERO })?;
                self.sliced(list, from, end)
            }
            (Op::Tuple, _) => Ok(symbol::tuple(operands.to_vec())),
            (Op::List, _) => Ok(self.full_list(operands.to_vec())),
            (Op::Set, _) => self.set_of(operands.iter().map(|item| (TRUE, item.clone())).collect(), Vec::new()),
            (Op::Table, _) => {
                self.table_of(operands.chunks_exact(2).map(|entry| (entry[0].clone(), entry[1].clone())).collect())
            }
            (Op::Builtin(builtin), _) => self.builtin(builtin, operands),
            _ => unsupported(Obstacle::Text),
        }
    }

    pub(super) fn table_of(&mut self, entries: Vec<(Sym, Sym)>) -> Lowered<Sym> {
        let entries: Option<Vec<(Value, Sym)>> =
            entries.into_iter().map(|(key, value)| Some((key.constant()?.clone(), value))).collect();
        let Some(mut entries) = entries else { return unsupported(Obstacle::Keys) };
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        if entries.array_windows().any(|[a, b]| a.0 == b.0) {
            return self.fail();
        }
        let (keys, values) = entries.into_iter().unzip();
        Ok(symbol::table(Set::sorted(keys), values))
    }

    fn binary(&mut self, operator: Operator, a: &Sym, b: &Sym) -> Lowered<Sym> {
        use Operator::*;
        if operator.is_comparison() {
            return self.test(operator, a, b).map(|id| self.bool_sym(id));
        }
        match (operator, a.class(), b.class()) {
            (Through | Until, ..) => {
                let (first, end) = (self.scalar(a)?, self.scalar(b)?);
                Ok(Sym::Range(first, self.checked(Bin::Subtract, end, if operator == Until { TRUE } else { ZERO })?))
            }
            (_, Class::Int, Class::Int) => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                self.arithmetic(operator, a, b).map(|id| self.int_sym(id))
            }
            (_, Class::Set, _) => self.combine(operator, a, b),
            (Add, Class::List, _) => self.concatenated(a, b),
            (Multiply, Class::Int, _) => self.binary(operator, b, a),
            (Multiply, Class::List, _) => self.repeated(a, b),
            (Union, ..) => self.merged(a, b),
            _ => {
                let xs = self.vector(a)?;
                let ys = if operator == Multiply { vec![b.clone(); xs.len()] } else { self.vector(b)? };
                xs.into_iter()
                    .zip(ys)
                    .map(|(x, y)| self.operate(Op::Binary(operator), vec![x, y]))
                    .collect::<Lowered<_>>()
                    .map(symbol::tuple)
            }
        }
    }

    /// The parts of a tuple, or of a direction's offset.
    pub(super) fn vector(&mut self, sym: &Sym) -> Lowered<Vec<Sym>> {
        if sym.class() == Class::Tuple {
            return self.parts(sym);
        }
        let (index, options) = self.options(sym)?;
        let offset = |option: &Option<Value>| {
            option
                .as_ref()
                .map_or(Some(None), |step| direction::offset(step).map(|(rows, cols)| Some(Value::Pair(rows, cols))))
        };
        let Some(offsets) = options.iter().map(offset).collect() else {
            return unsupported(Obstacle::Text);
        };
        let offsets = self.choice(index, offsets)?;
        self.parts(&offsets)
    }

    fn merged(&mut self, under: &Sym, over: &Sym) -> Lowered<Sym> {
        let mut entries = std::collections::BTreeMap::new();
        for table in [under, over] {
            entries.extend(self.fixed_keys(table)?.iter().zip(self.parts(table)?));
        }
        let (keys, values) = entries.into_iter().unzip();
        Ok(symbol::table(Set::sorted(keys), values))
    }

    fn test(&mut self, operator: Operator, a: &Sym, b: &Sym) -> Lowered<Id> {
        use Operator::*;
        match operator {
            Equal => self.equal(a, b),
            In if b.class() == Class::Atom => unsupported(Obstacle::Text),
            In => self.is_in_row(a, b)?.map_or_else(|| self.contains(b, a), Ok),
            NotEqual | NotIn => {
                self.test(if operator == NotIn { In } else { Equal }, a, b).map(|id| self.graph.not(id))
            }
            Greater | GreaterEqual => self.test(if operator == Greater { Less } else { LessEqual }, b, a),
            LessEqual if a.class() == Class::Set => self.is_subset(a, b),
            _ if a.class() == Class::Set => {
                let tests = [self.is_subset(a, b)?, self.test(NotEqual, a, b)?];
                Ok(self.graph.all(tests))
            }
            LessEqual => self.precedes(b, a).map(|id| self.graph.not(id)),
            _ => self.precedes(a, b),
        }
    }

    /// A sum, difference or product. Where it may overflow, large operands are left to the evaluator.
    pub(super) fn checked(&mut self, op: Bin, a: Id, b: Id) -> Lowered<Id> {
        if op.exact_range(self.graph.range(a), self.graph.range(b)).is_none() {
            let size = |id: Id| self.graph.range(id).0.unsigned_abs().max(self.graph.range(id).1.unsigned_abs());
            let (small, large) = if size(a) <= size(b) { (a, b) } else { (b, a) };
            let small_most = size(small).clamp(1, if op == Bin::Multiply { 1 << 31 } else { 1 << 62 }) as i64;
            let large_most = if op == Bin::Multiply { i64::MAX / small_most } else { i64::MAX - small_most };
            let tests =
                [self.graph.within(small, -small_most, small_most), self.graph.within(large, -large_most, large_most)];
            let ok = self.graph.all(tests);
            self.check(ok)?;
        }
        Ok(self.graph.binary(op, a, b))
    }

    fn arithmetic(&mut self, operator: Operator, a: Id, b: Id) -> Lowered<Id> {
        match (operator, self.graph.constant(b)) {
            (Operator::Add, _) => self.checked(Bin::Add, a, b),
            (Operator::Subtract, _) => self.checked(Bin::Subtract, a, b),
            (Operator::Multiply, _) => self.checked(Bin::Multiply, a, b),
            (Operator::Power, Some(exponent @ 0..=64)) => {
                (0..exponent).try_fold(TRUE, |product, _| self.checked(Bin::Multiply, product, a))
            }
            (Operator::Power, _) => unsupported(Obstacle::Exponent),
            (Operator::Union, _) => Ok(self.graph.binary(Bin::Or, a, b)),
            (Operator::Intersect, _) => Ok(self.graph.binary(Bin::And, a, b)),
            (Operator::Toggle, _) => Ok(self.graph.binary(Bin::Xor, a, b)),
            (Operator::ShiftLeft | Operator::ShiftRight, _) => self.shifted(operator == Operator::ShiftLeft, a, b),
            _ => self.divided(operator == Operator::Divide, a, b),
        }
    }

    /// The graph's shifts wrap and fill with zeros, where the language's fail and keep the sign.
    fn shifted(&mut self, is_left: bool, a: Id, count: Id) -> Lowered<Id> {
        let is_allowed = self.graph.within(count, 0, if is_left { 62 } else { i64::MAX });
        self.check(is_allowed)?;
        let count = self.graph.clamp(count, 0, if is_left { 62 } else { 63 });
        if !is_left {
            return Ok(self.shifted_right(a, count));
        }
        let (least, most) = self.graph.range(count);
        let result = self.graph.binary(Bin::ShiftLeft, a, count);
        if Bin::Multiply.exact_range(self.graph.range(a), (1 << least, 1 << most)).is_none() {
            let back = self.shifted_right(result, count);
            let is_whole = self.graph.binary(Bin::Equal, back, a);
            self.check(is_whole)?;
        }
        Ok(result)
    }

    /// A negative number is turned over bit by bit, shifted, and turned back.
    fn shifted_right(&mut self, a: Id, count: Id) -> Id {
        let is_negative = self.graph.with(Bin::Less, a, 0);
        let sign = self.graph.binary(Bin::Subtract, ZERO, is_negative);
        let size = self.graph.binary(Bin::Xor, a, sign);
        let shifted = self.graph.binary(Bin::ShiftRight, size, count);
        self.graph.binary(Bin::Xor, shifted, sign)
    }

    /// The quotient or the remainder, rounding down.
    fn divided(&mut self, wants_quotient: bool, a: Id, b: Id) -> Lowered<Id> {
        let is_not_zero = self.graph.with(Bin::Unequal, b, 0);
        self.check(is_not_zero)?;
        let is_negative = self.graph.with(Bin::Less, b, 0);
        let [mut a, mut b] = [a, b];
        if is_negative != FALSE {
            for operand in [&mut a, &mut b] {
                let negated = self.checked(Bin::Subtract, ZERO, *operand)?;
                *operand = self.graph.select(is_negative, negated, *operand);
            }
        }
        let b = self.graph.with(Bin::Max, b, 1);
        let rest = self.graph.binary(Bin::Remainder, a, b);
        let is_rounded_up = self.graph.with(Bin::Less, rest, 0);
        if wants_quotient {
            let quotient = self.graph.binary(Bin::Divide, a, b);
            return Ok(self.graph.binary(Bin::Subtract, quotient, is_rounded_up));
        }
        let raised = self.graph.binary(Bin::Add, rest, b);
        let rest = self.graph.select(is_rounded_up, raised, rest);
        let rest = self.graph.clamp(rest, 0, self.graph.range(b).1 - 1);
        let negated = self.graph.binary(Bin::Subtract, ZERO, rest);
        Ok(self.graph.select(is_negative, negated, rest))
    }
}
