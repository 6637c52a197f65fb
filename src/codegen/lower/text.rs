//! Texts that are built from the state, as lists of code points.

use std::rc::Rc;

use super::symbol::{Class, Sym};
use super::{Lowered, Lowerer, Obstacle, unsupported};
use crate::check::builtin::Builtin;
use crate::check::tree::{Op, Operator};
use crate::codegen::ir::graph::ONE;
use crate::value::Value;

/// A choice among more texts is taken apart, and not tabulated, when a new text is made from it.
const FEW_TEXTS: usize = 64;

pub fn code_points(text: &Value) -> Value {
    Value::list(text.as_text().unwrap_or("").chars().map(|c| Value::Int(u32::from(c).into())).collect())
}

pub fn from_code_points(codes: &Value) -> Option<Value> {
    let characters = codes.walk().map(|code| char::from_u32(code.as_int()?.try_into().ok()?));
    Some(Value::text(&characters.collect::<Option<String>>()?))
}

impl Sym {
    pub fn is_text(&self) -> bool {
        match self {
            Sym::Const(value) => value.as_text().is_some(),
            Sym::Choice(_, options) => options.iter().flatten().next().is_some_and(|first| first.as_text().is_some()),
            other => matches!(other, Sym::Text(_)),
        }
    }

    pub fn is_one_of_many_texts(&self) -> bool {
        matches!(self, Sym::Choice(_, options) if options.len() > FEW_TEXTS) && self.is_text()
    }
}

impl Lowerer<'_> {
    /// A text's code points.
    pub(super) fn codes(&mut self, text: &Sym) -> Lowered<Sym> {
        match text {
            Sym::Text(codes) => Ok((**codes).clone()),
            Sym::Const(text) => Ok(Sym::Const(code_points(text))),
            _ if let Some((_, codes)) = self.spelled.iter().find(|(known, _)| known.is(text)) => Ok(codes.clone()),
            Sym::Choice(index, options) => {
                self.spend(options.iter().flatten().map(|text| 1 + text.stored() / 8).sum())?;
                let lists = options.iter().map(|text| text.as_ref().map(code_points)).collect();
                let (items, length) = self.items(&Sym::Choice(*index, lists))?;
                let codes = self.list_sym(items, length);
                self.spelled.push((text.clone(), codes.clone()));
                Ok(codes)
            }
            _ => unsupported(Obstacle::Internal),
        }
    }

    pub(super) fn text_sym(&self, codes: Sym) -> Sym {
        codes.constant().and_then(from_code_points).map_or_else(|| Sym::Text(Rc::new(codes)), Sym::Const)
    }

    pub(super) fn character_sym(&mut self, code: Sym) -> Sym {
        let codes = self.full_list(vec![code]);
        self.text_sym(codes)
    }

    /// An operation whose first operand is a text, as the same on its code points. `None` if there is no such rule.
    pub(super) fn on_text(&mut self, op: Op, operands: &[Sym]) -> Lowered<Option<Sym>> {
        let mut through_codes = |texts: usize| {
            let mut lists = operands.to_vec();
            lists[..texts].iter_mut().try_for_each(|text| self.codes(text).map(|codes| *text = codes))?;
            self.operate(op, lists)
        };
        Ok(Some(match op {
            Op::Binary(Operator::Add) => through_codes(2).map(|codes| self.text_sym(codes))?,
            Op::Slice { .. } | Op::Builtin(Builtin::DropFirst | Builtin::DropLast) => {
                through_codes(1).map(|codes| self.text_sym(codes))?
            }
            Op::Index if matches!(operands[0], Sym::Text(_)) => {
                through_codes(1).map(|code| self.character_sym(code))?
            }
            Op::Builtin(Builtin::Ord | Builtin::Int) if matches!(operands[0], Sym::Text(_)) => {
                let code = self.only_code(&operands[0])?;
                if op == Op::Builtin(Builtin::Ord) { code } else { self.digit(&code)? }
            }
            _ => return Ok(None),
        }))
    }

    /// The evaluator is left any text that is not one character.
    fn only_code(&mut self, text: &Sym) -> Lowered<Sym> {
        let (codes, length) = self.codes(text).and_then(|codes| self.items(&codes))?;
        if length == ONE { Ok(codes[0].clone()) } else { unsupported(Obstacle::Text) }
    }

    fn digit(&mut self, code: &Sym) -> Lowered<Sym> {
        let zero = i64::from(b'0');
        let is_digit = self.scalar(code).map(|code| self.graph.within(code, zero, zero + 9))?;
        self.check(is_digit)?;
        self.operate(Op::Binary(Operator::Subtract), vec![code.clone(), Sym::Const(Value::Int(zero))])
    }

    /// `join` of single characters.
    pub(super) fn joined_text(&mut self, characters: &Sym) -> Lowered<Sym> {
        let (items, length) = self.items(characters)?;
        if characters.class() == Class::Table || !items.iter().all(Sym::is_text) {
            return unsupported(Obstacle::Text);
        }
        let codes = items.iter().map(|item| self.only_code(item)).collect::<Lowered<_>>()?;
        let codes = self.list_sym(codes, length);
        Ok(self.text_sym(codes))
    }
}
