//! Unfolds the bodies of functions.
//!
//! Control may leave a block in several ways, each under its own guard and with its own locals. Ways that meet again
//! are joined: the guard is then that one of them was taken, and each local is that one's.

use super::symbol::{Entries, Sym};
use super::{Stop, Unfolded, Unfolder, unsupported};
use crate::check::tree::{Block, Effect, Expr, Op, Pattern, Place, Root, Target};
use crate::logic::terms::{FALSE, Prop};

/// A `while` is unrolled for at most so many turns that may or may not be taken.
const MOST_UNSURE_TURNS: usize = 200;

/// The locals of each way that control may have come by, with its guard.
type Ways = Entries<Vec<Sym>>;

#[derive(Default)]
pub struct Exits {
    returns: Entries<Sym>,
    breaks: Ways,
    continues: Ways,
}

impl Unfolder<'_> {
    pub(super) fn call(&mut self, function: usize, arguments: Vec<Sym>) -> Unfolded<Sym> {
        let function = &self.model.program.functions[function];
        let guard = self.guard;
        let locals = std::mem::take(&mut self.locals);
        let exits = std::mem::take(&mut self.exits);
        let bound =
            function.parameters.iter().zip(arguments).try_for_each(|(pattern, value)| self.bind(pattern, value));
        let outcome = bound.and_then(|()| self.block(&function.body));
        let returns = std::mem::replace(&mut self.exits, exits).returns;
        self.locals = locals;
        self.guard = guard;
        match outcome {
            Ok(()) | Err(Stop::Dead) => self.merge_some(returns),
            Err(stop) => Err(stop),
        }
    }

    fn block(&mut self, block: &Block) -> Unfolded<()> {
        let locals = self.locals.len();
        block.iter().try_for_each(|statement| self.statement(&statement.effect))?;
        self.locals.truncate(locals);
        Ok(())
    }

    fn statement(&mut self, effect: &Effect) -> Unfolded<()> {
        match effect {
            Effect::Let(pattern, value) => self.value(value).and_then(|value| self.bind(pattern, value)),
            Effect::Assign(target, value) => {
                let mut keys = Vec::new();
                self.keys_of(target, &mut keys)?;
                let value = self.value(value)?;
                self.assign(target, value, &mut &keys[..])
            }
            Effect::Update(place, operator, operand) => {
                let keys = self.values_of(&place.path)?;
                let operand = self.value(operand)?;
                self.change(place, &keys, &|this, held| this.operate(Op::Binary(*operator), &[held, operand.clone()]))
            }
            Effect::If(branches, otherwise) => self.branch(branches, otherwise),
            Effect::For(binder, body) => {
                let entries = self.value(&binder.range).and_then(|range| self.entries(&range))?;
                self.looping(|this| {
                    entries.into_iter().try_for_each(|(item, present)| {
                        this.fork(present, |this| this.turn(&binder.pattern, item, body), |_| Ok(()))
                    })
                })
            }
            Effect::While(condition, body) => self.looping(|this| this.repeat(condition, body)),
            Effect::Break => {
                self.exits.breaks.push((self.locals.clone(), self.guard));
                Err(Stop::Dead)
            }
            Effect::Continue => {
                self.exits.continues.push((self.locals.clone(), self.guard));
                Err(Stop::Dead)
            }
            Effect::Return(value) => {
                let value = self.value(value)?;
                self.exits.returns.push((value, self.guard));
                Err(Stop::Dead)
            }
            _ => unsupported("it has a statement that only a move may have"),
        }
    }

    fn branch(&mut self, branches: &[(Expr, Block)], otherwise: &Block) -> Unfolded<()> {
        let Some(((condition, then), rest)) = branches.split_first() else { return self.block(otherwise) };
        let condition = self.value(condition)?.prop();
        self.fork(condition, |this| this.block(then), |this| this.branch(rest, otherwise))
    }

    fn fork(
        &mut self,
        condition: Prop,
        then: impl FnOnce(&mut Self) -> Unfolded<()>,
        otherwise: impl FnOnce(&mut Self) -> Unfolded<()>,
    ) -> Unfolded<()> {
        match condition.constant() {
            Some(true) => return then(self),
            Some(false) => return otherwise(self),
            None => {}
        }
        let guard = self.guard;
        let before = self.locals.clone();
        let guards = [condition, !condition].map(|side| self.terms.and(guard, side));
        let mut ways = Vec::from_iter(self.way(guards[0], then)?);
        self.locals = before.clone();
        ways.extend(self.way(guards[1], otherwise)?);
        if ways.iter().map(|way| way.1).eq(guards) {
            // Nobody has left, so the condition alone tells the ways apart.
            [ways[0].1, ways[1].1] = [condition, !condition];
            self.join(ways, before.len())?;
            self.guard = guard;
            return Ok(());
        }
        self.join(ways, before.len())
    }

    /// How control comes out of `inside`, if it does.
    fn way(
        &mut self,
        guard: Prop,
        inside: impl FnOnce(&mut Self) -> Unfolded<()>,
    ) -> Unfolded<Option<(Vec<Sym>, Prop)>> {
        self.guard = guard;
        match if guard == FALSE { Err(Stop::Dead) } else { inside(self) } {
            Ok(()) => Ok(Some((self.locals.clone(), self.guard))),
            Err(Stop::Dead) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// Goes on from all these ways, with the first so many locals.
    fn join(&mut self, ways: Ways, locals: usize) -> Unfolded<()> {
        self.guard = self.terms.any(ways.iter().map(|way| way.1));
        if self.guard == FALSE {
            return Err(Stop::Dead);
        }
        self.locals.clear();
        for slot in 0..locals {
            let held: Entries<Sym> =
                ways.iter().filter_map(|(all, guard)| Some((all.get(slot)?.clone(), *guard))).collect();
            let local = self.merge_some(held)?;
            self.locals.push(local);
        }
        Ok(())
    }

    fn looping(&mut self, turns: impl FnOnce(&mut Self) -> Unfolded<()>) -> Unfolded<()> {
        let locals = self.locals.len();
        let outer = std::mem::take(&mut self.exits.breaks);
        let end = self.way(self.guard, turns);
        let mut ways = std::mem::replace(&mut self.exits.breaks, outer);
        ways.extend(end?);
        self.join(ways, locals)
    }

    fn turn(&mut self, pattern: &Pattern, item: Sym, body: &Block) -> Unfolded<()> {
        let locals = self.locals.len();
        let outer = std::mem::take(&mut self.exits.continues);
        let end = self.way(self.guard, |this| this.bind(pattern, item).and_then(|()| this.block(body)));
        let mut ways = std::mem::replace(&mut self.exits.continues, outer);
        ways.extend(end?);
        self.join(ways, locals)
    }

    /// It ends by `break`s alone.
    fn repeat(&mut self, condition: &Expr, body: &Block) -> Unfolded<()> {
        let mut unsure_turns = 0;
        while unsure_turns < MOST_UNSURE_TURNS {
            self.spend(10)?;
            let guard = self.guard;
            let goes_on = self.value(condition)?.prop();
            self.fork(
                goes_on,
                |this| this.turn(&Pattern::Ignore, goes_on.into(), body),
                |this| this.statement(&Effect::Break),
            )?;
            unsure_turns += usize::from(self.guard != guard || goes_on.constant().is_none());
        }
        unsupported("a `while` may take too many turns")
    }

    fn keys_of(&mut self, target: &Target, keys: &mut Vec<Sym>) -> Unfolded<()> {
        match target {
            Target::Ignore => {}
            Target::Place(place) => keys.extend(self.values_of(&place.path)?),
            Target::Tuple(targets) => targets.iter().try_for_each(|target| self.keys_of(target, keys))?,
        }
        Ok(())
    }

    /// Takes the target's own keys off `keys`.
    fn assign(&mut self, target: &Target, value: Sym, keys: &mut &[Sym]) -> Unfolded<()> {
        match target {
            Target::Ignore => Ok(()),
            Target::Place(place) => {
                self.change(place, keys.split_off(..place.path.len()).unwrap_or_default(), &|_, _| Ok(value.clone()))
            }
            Target::Tuple(targets) => {
                targets.iter().zip(self.parts(&value)?).try_for_each(|(target, part)| self.assign(target, part, keys))
            }
        }
    }

    fn change(&mut self, place: &Place, keys: &[Sym], edit: &dyn Fn(&mut Self, Sym) -> Unfolded<Sym>) -> Unfolded<()> {
        let Root::Local(slot) = place.root else { return unsupported("it changes an unknown") };
        self.locals[slot] = self.edited(self.locals[slot].clone(), keys, edit)?;
        Ok(())
    }

    fn edited(&mut self, held: Sym, keys: &[Sym], edit: &dyn Fn(&mut Self, Sym) -> Unfolded<Sym>) -> Unfolded<Sym> {
        let Some((key, deeper)) = keys.split_first() else { return edit(self, held) };
        let part = self.operate(Op::Index, &[held.clone(), key.clone()])?;
        let part = self.edited(part, deeper, edit)?;
        self.replaced(&held, key, &part)
    }
}
