//! Runs statements on symbols.

use std::rc::Rc;

use super::symbol::Symbol;
use super::{End, Outcome, Runner};
use crate::check::tree::{Block, Effect, Expr, Kind, Op, Pattern, Place, Root, Statement, Target};
use crate::guidance::misfit::Misfit;
use crate::value::Value;

/// A `while` that takes more turns is not followed.
const MOST_TURNS: usize = 10_000;

pub enum Flow {
    Next,
    Break,
    Continue,
    Return(Symbol),
    /// The `return` of a `proc`.
    Leave,
}

impl Runner<'_, '_> {
    pub(super) fn framed<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.run.base, self.run.locals.len());
        let result = inside(self);
        self.run.locals.truncate(self.run.base);
        self.run.base = outer;
        result
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Symbol) -> Outcome<()> {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Local(slot) => {
                self.run
                    .locals
                    .resize(self.run.locals.len().max(self.run.base + slot + 1), Symbol::Known(Value::Int(0)));
                self.run.locals[self.run.base + slot] = value;
            }
            Pattern::Tuple(patterns) => {
                let (_, parts) = self.parts(&value)?;
                patterns.iter().zip(parts.iter()).try_for_each(|(pattern, part)| self.bind(pattern, part.clone()))?;
            }
        }
        Ok(())
    }

    pub(super) fn call(&mut self, function: usize, arguments: &[Expr]) -> Outcome<Flow> {
        let (function, arguments) = (&self.model.program.functions[function], self.values(arguments)?);
        self.framed(|this| {
            function.parameters.iter().zip(arguments).try_for_each(|(pattern, value)| this.bind(pattern, value))?;
            this.block(&function.body)
        })
    }

    pub(super) fn block(&mut self, block: &Block) -> Outcome<Flow> {
        for statement in block {
            match self.statement(statement)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Outcome<Flow> {
        self.span = statement.span;
        match &statement.effect {
            Effect::Let(pattern, value) => {
                let value = self.value(value)?;
                self.bind(pattern, value)?;
            }
            Effect::Assign(target, value) => {
                let mut keys = Vec::new();
                self.keys(target, &mut keys)?;
                let value = self.value(value)?;
                self.assign(target, value, &mut &keys[..])?;
            }
            Effect::Update(place, operator, operand) => {
                let (keys, operand) = (self.values(&place.path)?, self.value(operand)?);
                self.change(place, &keys, |this, held| this.operate(Op::Binary(*operator), &[held, operand]))?;
            }
            Effect::Require(condition) => self.require(condition, true)?,
            Effect::If(branches, otherwise) => {
                for (condition, block) in branches {
                    if self.holds(condition)? {
                        return self.block(block);
                    }
                }
                return self.block(otherwise);
            }
            Effect::For(binder, body) => {
                let range = self.value(&binder.range)?;
                for (item, is_there) in self.entries(&range)? {
                    if self.decide(&is_there)? {
                        self.bind(&binder.pattern, item)?;
                        if let Some(flow) = self.turn(body)? {
                            return Ok(flow);
                        }
                    }
                }
            }
            Effect::While(condition, body) => {
                for _ in 0..MOST_TURNS {
                    if !self.holds(condition)? {
                        return Ok(Flow::Next);
                    }
                    if let Some(flow) = self.turn(body)? {
                        return Ok(flow);
                    }
                }
                return Err(self.too_many_cases());
            }
            Effect::Break => return Ok(Flow::Break),
            Effect::Continue => return Ok(Flow::Continue),
            Effect::Return(value) => return Ok(Flow::Return(self.value(value)?)),
            Effect::Cost(amount) => {
                let amount = self.value(amount)?;
                let cost = self.known(&amount)?.as_int().filter(|&cost| cost >= 0 && self.run.cost.is_none());
                self.run.cost = Some(cost.ok_or(End::Error(statement.span))?);
            }
            Effect::Say(_) if std::mem::replace(&mut self.run.has_said, true) => {
                return Err(End::Error(statement.span));
            }
            Effect::Say(_) => {}
            Effect::Call(function, arguments) => self.call(*function, arguments).map(drop)?,
            Effect::Leave => return Ok(Flow::Leave),
            Effect::Gain(_) => return Err(Misfit::because("a move has a `gain`", statement.span, "use `cost`").into()),
        }
        Ok(Flow::Next)
    }

    /// One turn of a loop. If the loop is over, how it ends.
    fn turn(&mut self, body: &Block) -> Outcome<Option<Flow>> {
        Ok(match self.block(body)? {
            Flow::Next | Flow::Continue => None,
            Flow::Break => Some(Flow::Next),
            flow => Some(flow),
        })
    }

    /// Ends the path unless the condition is as wanted, or is one that has been dropped.
    pub(super) fn require(&mut self, condition: &Expr, wanted: bool) -> Outcome<()> {
        if let (Kind::And(parts), true) | (Kind::Or(parts), false) = (&condition.kind, wanted) {
            return parts.iter().try_for_each(|part| self.require(part, wanted));
        }
        if self.dropped.contains(&condition.span) {
            return Ok(());
        }
        let outer = self.run.condition.replace(condition.span);
        let test = self.value(condition)?.test();
        let test = if wanted { test } else { test.not() };
        self.prune(&test)?;
        let holds = self.decide(&test)?;
        self.run.condition = outer;
        if holds { Ok(()) } else { Err(End::Refused) }
    }

    fn keys(&mut self, target: &Target, keys: &mut Vec<Symbol>) -> Outcome<()> {
        match target {
            Target::Ignore => {}
            Target::Place(place) => keys.extend(self.values(&place.path)?),
            Target::Tuple(targets) => targets.iter().try_for_each(|target| self.keys(target, keys))?,
        }
        Ok(())
    }

    /// Takes this target's indexes off the front of `keys`.
    fn assign(&mut self, target: &Target, value: Symbol, keys: &mut &[Symbol]) -> Outcome<()> {
        match target {
            Target::Ignore => Ok(()),
            Target::Place(place) => {
                let own = keys.split_off(..place.path.len()).expect("each index was evaluated");
                self.change(place, own, |_, _| Ok(value))
            }
            Target::Tuple(targets) => {
                let (_, parts) = self.parts(&value)?;
                targets.iter().zip(parts.iter()).try_for_each(|(target, part)| self.assign(target, part.clone(), keys))
            }
        }
    }

    fn change(
        &mut self,
        place: &Place,
        keys: &[Symbol],
        edit: impl FnOnce(&mut Self, Symbol) -> Outcome<Symbol>,
    ) -> Outcome<()> {
        self.span = place.span;
        match place.root {
            Root::Local(slot) => {
                let slot = self.run.base + slot;
                self.run.locals[slot] = self.edited(self.run.locals[slot].clone(), keys, edit)?;
            }
            Root::State(index) => {
                self.run.state[index] = self.edited(self.run.state[index].clone(), keys, edit)?;
                self.run.assigned[index] = Some(place.span);
            }
        }
        Ok(())
    }

    fn edited(
        &mut self,
        whole: Symbol,
        keys: &[Symbol],
        edit: impl FnOnce(&mut Self, Symbol) -> Outcome<Symbol>,
    ) -> Outcome<Symbol> {
        let Some((key, rest)) = keys.split_first() else { return edit(self, whole) };
        let (kind, parts) = self.parts(&whole)?;
        let (at, mut parts) = (self.position(&kind, parts.len(), key)?, Rc::unwrap_or_clone(parts));
        self.effort.spend(parts.len() * 10)?;
        parts[at] = self.edited(parts[at].clone(), rest, edit)?;
        Ok(Symbol::built(kind, parts))
    }
}
