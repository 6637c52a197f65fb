//! Lowers statements. Each way through them ends with a guard and a scope, and ways that meet again are merged.

use super::pace::Pace;
use super::symbol::Sym;
use super::{Lowered, Lowerer, Obstacle, Refusal, Scope};
use crate::check::tree::{Binder, Block, Effect, Expr, Function, Op, Place, Root, Statement, Target};
use crate::codegen::ir::graph::{Bin, FALSE, Id, TRUE, ZERO};

/// A way to a point of the code: what tells it from the other ways there, its guard, and its variables.
type Way = (Id, Id, Scope);

/// The ways that have left the innermost loop or function early.
#[derive(Clone, Default)]
pub struct Exits {
    breaks: Vec<Way>,
    continues: Vec<Way>,
    leaves: Vec<Way>,
    returns: Vec<(Id, Sym)>,
    requires: usize,
}

impl Exits {
    fn count(&self) -> usize {
        self.breaks.len() + self.continues.len() + self.leaves.len() + self.returns.len() + self.requires
    }
}

impl Lowerer<'_> {
    /// A block whose statements all lie on the one way through a move, so that the rest may be skipped after each.
    pub(super) fn outer_block(&mut self, block: &Block) -> Lowered<()> {
        block.iter().try_for_each(|statement| self.statement(statement).map(|()| self.gate()))
    }

    fn block(&mut self, block: &Block) -> Lowered<()> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Lowered<()> {
        self.spend(1).and_then(|()| self.action(&statement.effect)).map_err(|stop| match stop {
            Refusal::Unsupported(reason, None) => Refusal::Unsupported(reason, Some(statement.span)),
            other => other,
        })
    }

    fn action(&mut self, action: &Effect) -> Lowered<()> {
        match action {
            Effect::Let(pattern, value) => self.value(value).and_then(|sym| self.bind(pattern, sym)),
            Effect::Assign(target, value) => {
                let mut keys = Vec::new();
                self.keys_of(target, &mut keys)?;
                self.value(value).and_then(|sym| self.assign(target, sym, &mut keys.into_iter()))
            }
            Effect::Update(place, operator, value) => {
                let (keys, operand) = (self.values_of(&place.path)?, self.value(value)?);
                self.change(place, &keys, &mut |this, held| {
                    held(this).and_then(|held| this.operate(Op::Binary(*operator), vec![held, operand.clone()]))
                })
            }
            Effect::Require(condition) => self.truth(condition).and_then(|truth| self.require(truth)),
            Effect::If(branches, otherwise) => self.branch(branches, otherwise),
            Effect::For(binder, body) => self.repeat_for(binder, body),
            Effect::While(condition, body) => self.repeat_while(condition, body),
            Effect::Break | Effect::Continue | Effect::Leave => {
                let ways = match action {
                    Effect::Break => &mut self.exits.breaks,
                    Effect::Continue => &mut self.exits.continues,
                    _ => &mut self.exits.leaves,
                };
                ways.push((self.guard, self.guard, self.scope.clone()));
                Err(Refusal::Dead)
            }
            Effect::Return(value) => {
                let sym = self.value(value)?;
                self.exits.returns.push((self.guard, sym));
                Err(Refusal::Dead)
            }
            Effect::Call(function, arguments) => {
                self.values_of(arguments).and_then(|arguments| self.run_proc(*function, arguments))
            }
            Effect::Cost(amount) | Effect::Gain(amount) => {
                let cost = self.value(amount).and_then(|sym| self.scalar(&sym))?;
                let tests = [
                    if matches!(action, Effect::Gain(_)) { TRUE } else { self.graph.binary(Bin::AtMost, ZERO, cost) },
                    self.graph.not(self.scope.has_cost),
                ];
                (self.scope.cost, self.scope.has_cost) = (cost, TRUE);
                tests.into_iter().try_for_each(|ok| self.check(ok))
            }
            Effect::Say(_) => {
                let is_first = self.graph.not(std::mem::replace(&mut self.scope.has_said, TRUE));
                self.check(is_first)
            }
        }
    }

    pub(super) fn require(&mut self, truth: Id) -> Lowered<()> {
        self.exits.requires += 1;
        self.guard = self.graph.and(self.guard, truth);
        if self.guard == FALSE { Err(Refusal::Dead) } else { Ok(()) }
    }

    /// Lowers code that runs if `condition` holds, and leaves the scope as it was.
    fn way(&mut self, condition: Id, inside: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<Option<Way>> {
        let before = self.scope.clone();
        self.spend(before.locals.len() + before.state.len())?;
        let guard = self.under(condition, |this| inside(this).map(|()| this.guard))?;
        let after = std::mem::replace(&mut self.scope, before);
        Ok(guard.map(|guard| (condition, guard, after)))
    }

    /// Goes on from wherever these ways end. They all began at the current guard, when there were `exits` early exits.
    fn rejoin(&mut self, mut ways: Vec<Way>, exits: usize) -> Lowered<()> {
        let locals = self.scope.locals.len();
        let (_, mut guard, mut scope) = ways.pop().ok_or(Refusal::Dead)?;
        scope.locals.truncate(locals);
        let (has_lost_some, is_alone) = (self.exits.count() != exits, ways.is_empty());
        for (condition, own, other) in ways.into_iter().rev() {
            guard = if has_lost_some { self.graph.or(own, guard) } else { guard };
            for (merged, sym) in
                scope.state.iter_mut().zip(&other.state).chain(scope.locals.iter_mut().zip(&other.locals))
            {
                *merged = self.select(condition, sym, merged)?;
            }
            for (merged, id) in [
                (&mut scope.cost, other.cost),
                (&mut scope.has_cost, other.has_cost),
                (&mut scope.has_said, other.has_said),
            ] {
                *merged = self.graph.select(condition, id, *merged);
            }
        }
        self.scope = scope;
        if has_lost_some {
            self.guard = if is_alone { guard } else { self.graph.and(self.guard, guard) };
        }
        Ok(())
    }

    fn branch(&mut self, branches: &[(Expr, Block)], otherwise: &Block) -> Lowered<()> {
        let (exits, mut ways, mut none_yet) = (self.exits.count(), Vec::new(), TRUE);
        for (condition, block) in branches {
            let Some(truth) = self.under(none_yet, |this| this.truth(condition))? else { break };
            let (is_taken, is_not) = (self.graph.and(none_yet, truth), self.graph.not(truth));
            ways.extend(self.way(is_taken, |this| this.block(block))?);
            none_yet = self.graph.and(none_yet, is_not);
        }
        ways.extend(self.way(none_yet, |this| this.block(otherwise))?);
        self.rejoin(ways, exits)
    }

    /// One turn of a loop, which is taken if `present` holds.
    fn turn(&mut self, present: Id, inside: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let (exits, absent) = (self.exits.count(), self.graph.not(present));
        let taken = self.way(present, inside)?;
        let ways = std::mem::take(&mut self.exits.continues)
            .into_iter()
            .chain(taken)
            .chain(self.way(absent, |_| Ok(()))?)
            .collect();
        self.rejoin(ways, exits)
    }

    /// Calls `turn` until it says that the loop is over. It may add ways that leave the loop.
    fn repeat(&mut self, mut turn: impl FnMut(&mut Self, &mut Vec<Way>) -> Lowered<bool>) -> Lowered<()> {
        let exits = self.exits.count();
        let outer = (std::mem::take(&mut self.exits.breaks), std::mem::take(&mut self.exits.continues));
        let mut ways = Vec::new();
        let last = self.way(TRUE, |this| {
            while turn(this, &mut ways)? {}
            Ok(())
        });
        ways.append(&mut self.exits.breaks);
        (self.exits.breaks, self.exits.continues) = outer;
        ways.extend(last?);
        self.rejoin(ways, exits)
    }

    fn repeat_for(&mut self, binder: &Binder, body: &Block) -> Lowered<()> {
        let range = self.range(binder, crate::action::Scope::Loop(body))?;
        let mut entries = self.entries_of(&range)?.into_iter();
        let total = entries.len();
        let mut pace = Pace::default();
        let lowered = self.repeat(|this, _| {
            let Some((present, item)) = entries.next() else { return Ok(false) };
            this.keep_pace(&mut pace, total)?;
            this.turn(present, |this| this.bind(&binder.pattern, item).and_then(|()| this.block(body)))?;
            Ok(true)
        });
        pace.blame(lowered, Obstacle::LongLoop, binder.range.span)
    }

    fn repeat_while(&mut self, condition: &Expr, body: &Block) -> Lowered<()> {
        let (mut turns, first_guard) = (0, self.guard);
        let mut pace = Pace::default();
        let lowered = self.repeat(|this, ways| {
            let truth = this.truth(condition)?;
            let (is_over, guard) = (this.graph.not(truth), this.graph.and(this.guard, truth));
            if guard == FALSE {
                return Ok(false);
            }
            let leaves = this.graph.and(this.guard, is_over);
            ways.extend((leaves != FALSE).then(|| (leaves, leaves, this.scope.clone())));
            // Until the guard changes, each turn is certain, and does not count against the limit.
            turns += usize::from(turns > 0 || guard != first_guard);
            this.guard = guard;
            if turns > this.lowering.turns {
                return this.fail();
            }
            if turns > 0 {
                this.keep_pace(&mut pace, this.lowering.turns)?;
            }
            this.spend(64)?;
            this.turn(TRUE, |this| this.block(body)).map(|()| true)
        });
        pace.blame(lowered, Obstacle::LongWhile, condition.span)
    }

    pub(super) fn call(&mut self, function: usize, arguments: Vec<Sym>) -> Lowered<Sym> {
        let function = &self.lowering.model.program.functions[function];
        let (locals, exits) = (std::mem::take(&mut self.scope.locals), std::mem::take(&mut self.exits));
        let ended = self.under(TRUE, |this| this.enter(function, arguments));
        self.scope.locals = locals;
        let returns = std::mem::replace(&mut self.exits, exits).returns;
        ended.and_then(|_| self.first_of(returns))
    }

    fn enter(&mut self, function: &Function, arguments: Vec<Sym>) -> Lowered<()> {
        function.parameters.iter().zip(arguments).try_for_each(|(pattern, argument)| self.bind(pattern, argument))?;
        self.block(&function.body)
    }

    /// Runs a `proc`. The ways that leave it early meet again at its end.
    fn run_proc(&mut self, function: usize, arguments: Vec<Sym>) -> Lowered<()> {
        let (function, exits) = (&self.lowering.model.program.functions[function], self.exits.count());
        let (locals, outer) = (std::mem::take(&mut self.scope.locals), std::mem::take(&mut self.exits.leaves));
        let last = self.way(TRUE, |this| this.enter(function, arguments));
        let mut ways = std::mem::replace(&mut self.exits.leaves, outer);
        let rejoined = last.and_then(|last| {
            ways.extend(last);
            self.rejoin(ways, exits)
        });
        self.scope.locals = locals;
        rejoined
    }

    fn keys_of(&mut self, target: &Target, keys: &mut Vec<Vec<Sym>>) -> Lowered<()> {
        match target {
            Target::Ignore => Ok(()),
            Target::Place(place) => self.values_of(&place.path).map(|path| keys.push(path)),
            Target::Tuple(targets) => targets.iter().try_for_each(|target| self.keys_of(target, keys)),
        }
    }

    fn assign(&mut self, target: &Target, sym: Sym, keys: &mut std::vec::IntoIter<Vec<Sym>>) -> Lowered<()> {
        match target {
            Target::Ignore => Ok(()),
            Target::Place(place) => self.change(place, &keys.next().unwrap_or_default(), &mut |_, _| Ok(sym.clone())),
            Target::Tuple(targets) => {
                targets.iter().zip(self.parts(&sym)?).try_for_each(|(target, part)| self.assign(target, part, keys))
            }
        }
    }

    fn variable(&mut self, root: Root) -> &mut Sym {
        match root {
            Root::State(index) => &mut self.scope.state[index],
            Root::Local(slot) => &mut self.scope.locals[slot],
        }
    }

    fn change(&mut self, place: &Place, keys: &[Sym], edit: Edit<Self>) -> Lowered<()> {
        let whole = self.variable(place.root).clone();
        *self.variable(place.root) = self.edited(&whole, keys, edit)?;
        Ok(())
    }

    fn edited(&mut self, whole: &Sym, keys: &[Sym], edit: Edit<Self>) -> Lowered<Sym> {
        let Some((key, rest)) = keys.split_first() else { return edit(self, &|_| Ok(whole.clone())) };
        let part = |this: &mut Self| this.operate(Op::Index, vec![whole.clone(), key.clone()]);
        let new = if rest.is_empty() {
            edit(self, &part)?
        } else {
            part(self).and_then(|part| self.edited(&part, rest, edit))?
        };
        self.replaced(whole, key, &new)
    }
}

/// Makes a place's new value. It is given a way to read the old one, which a plain assignment does not need.
type Edit<'e, L> = &'e mut dyn FnMut(&mut L, &dyn Fn(&mut L) -> Lowered<Sym>) -> Lowered<Sym>;
