//! Runs the moves and the goal on a state that is not known, to list every way through them.
//!
//! A *path* allows each slot some of its values. On it, an expression is a `Symbol`: a constant, a function of one
//! slot, or a collection of those. When a branch or an index needs a value, the path *forks*: it goes on with the
//! slot narrowed, and leaves the other cases waiting. A waiting path is run again from the top, where its narrower
//! slots lead it back to the fork. So the paths of one choice of arguments share no state, and cover them all.
//!
//! Paths are listed so that those which fit any one state are in move order.
//!
//! # The contract
//!
//! Every operation is **exact, or a `Misfit`**. Exact means that in each state which the path allows when the operation
//! ends, the evaluator has the value that the symbol has there, or has an error just if the path ends in one. So:
//!
//! - A symbol can no longer fail. Its errors were forked off when it was made, since it may never be looked at.
//! - An operation with no exact rule of its own goes to `tabulate`, which forks and asks the evaluator.
//! - What the evaluator might skip is worked out ahead only if that cannot fail.
//!
//! Two results cover more states than they should, and neither can hide a solution. A dropped condition is listed, and
//! makes the rules loose. An error may be listed where the evaluator has none, behind a walk or at a limit of size;
//! the puzzle is then a misfit unless the invariants rule all those states out.

mod ending;
mod expression;
mod fork;
mod goal;
mod operation;
mod statement;
mod symbol;
#[cfg(all(test, feature = "native"))]
mod tests;
mod text;

use std::ops::Range;
use std::rc::Rc;

use super::misfit::{Effort, Misfit};
use super::slots::{Facts, Slots};
use crate::check::tree::{Expr, Move};
use crate::diagnostic::Span;
use crate::eval::Evaluator;
use crate::model::Model;
pub use ending::{Approach, Write};
use symbol::{Flood, Symbol, Test};

/// The forks of all the moves together, or of the goal.
const MOST_FORKS: usize = 40_000;
/// A condition that forks more often than this, for one choice of arguments, is dropped.
const MOST_FORKS_IN_A_CONDITION: usize = 2_000;
const MOST_DROPPED: usize = 8;

/// One way to make a move.
#[derive(Clone, Debug)]
pub struct Way {
    pub guard: Facts,
    pub writes: Vec<Write>,
    pub cost: i64,
    pub approach: Option<Approach>,
}

#[derive(Default)]
pub struct Paths {
    pub ways: Vec<Way>,
    /// Where the evaluator would report an error, and the place.
    pub errors: Vec<(Facts, Span)>,
    /// Conditions that were taken to be as wanted. With any, the ways and goals cover more than is true.
    pub dropped: Vec<Span>,
}

/// Why a path stopped short.
enum End {
    Refused,
    Error(Span),
    /// Inside an `attempt`.
    WouldFork,
    /// This condition forks too often.
    Unsplittable(Span),
    Misfit(Misfit),
}

impl From<Misfit> for End {
    fn from(misfit: Misfit) -> End {
        End::Misfit(misfit)
    }
}

/// Says whether two facts can hold together.
type Together<'a> = &'a dyn Fn(usize, usize) -> bool;

type Outcome<T> = Result<T, End>;
type Fitting<T> = Result<T, Misfit>;

#[derive(Clone)]
struct Branch {
    allowed: Facts,
    /// The move's first arguments, each with the test for its being on offer.
    arguments: Vec<(Symbol, Test)>,
    /// The cell that a flood was asked about, and whether it gets there.
    reach: Option<(usize, bool)>,
    /// Numbers the choice of arguments.
    choice: usize,
    /// Where that choice lies among those of all the moves, from 0 to 1.
    share: Range<f64>,
}

struct Runner<'a, 'e> {
    model: &'a Model,
    slots: &'a Slots,
    effort: &'a mut Effort<'e>,
    /// Only for the goal.
    pairs: Option<Together<'a>>,
    /// For constants.
    evaluator: Evaluator<'a>,
    unknown: Vec<Symbol>,
    dropped: Vec<Span>,
    waiting: Vec<Branch>,
    /// Where the present move lies among all, from 0 to 1.
    share: Range<f64>,
    forks: usize,
    /// How often each condition has forked since arguments were last chosen.
    forks_in: Vec<(Span, usize)>,
    path: Branch,
    run: Run,
    span: Span,
}

/// How far the present path has got. It begins anew with each.
#[derive(Default)]
struct Run {
    state: Vec<Symbol>,
    /// Where each variable was last assigned.
    assigned: Vec<Option<Span>>,
    locals: Vec<Symbol>,
    base: usize,
    cost: Option<i64>,
    has_said: bool,
    /// Whether it is inside an `attempt`, and so must not fork.
    is_attempting: bool,
    /// How often each slot has been an operand together with another.
    meetings: Vec<u32>,
    walk: Option<Rc<Flood>>,
    condition: Option<Span>,
}

impl Paths {
    pub fn of_moves(model: &Model, slots: &Slots, effort: &mut Effort) -> Fitting<Paths> {
        let mut runner = Runner::new(model, slots, None, effort);
        let mut paths = Paths::default();
        let moves = &model.program.moves;
        for (index, movement) in moves.iter().enumerate() {
            runner.share = portion(&(0.0..1.0), index, moves.len());
            paths.ways.extend(runner.every_path(&mut paths.errors, |runner| runner.make_move(movement))?);
        }
        runner.effort.progress = 1.0;
        Ok(Paths { dropped: runner.dropped, ..paths })
    }

    /// Gives the cases of the goal. It holds where one of them allows every slot's value, if `pairs` allows it too.
    pub fn add_goal(
        &mut self,
        model: &Model,
        slots: &Slots,
        pairs: Together,
        effort: &mut Effort,
    ) -> Fitting<Vec<Facts>> {
        let Some(goal) = &model.program.goal else { return Ok(Vec::new()) };
        let mut runner = Runner::new(model, slots, Some(pairs), effort);
        let goals = runner.every_path(&mut self.errors, |runner| runner.meet(goal))?;
        self.dropped.append(&mut runner.dropped);
        Ok(goals)
    }
}

impl Branch {
    fn whole(slots: &Slots) -> Branch {
        Branch { allowed: slots.every_fact(), arguments: Vec::new(), reach: None, choice: 0, share: 0.0..1.0 }
    }
}

/// One of so many equal parts of a range.
fn portion(whole: &Range<f64>, index: usize, count: usize) -> Range<f64> {
    let edge = |index: usize| whole.start + (whole.end - whole.start) * index as f64 / count as f64;
    edge(index)..edge(index + 1)
}

impl<'a, 'e> Runner<'a, 'e> {
    fn new(model: &'a Model, slots: &'a Slots, pairs: Option<Together<'a>>, effort: &'a mut Effort<'e>) -> Self {
        Runner {
            model,
            slots,
            pairs,
            evaluator: model.evaluator(effort.budget),
            effort,
            unknown: slots.shapes.iter().map(|shape| Symbol::unknown(shape, slots)).collect(),
            dropped: Vec::new(),
            waiting: Vec::new(),
            share: 1.0..1.0,
            forks: 0,
            forks_in: Vec::new(),
            path: Branch::whole(slots),
            run: Run::default(),
            span: Span::default(),
        }
    }

    fn every_path<T>(
        &mut self,
        errors: &mut Vec<(Facts, Span)>,
        run: impl Fn(&mut Self) -> Outcome<T>,
    ) -> Fitting<Vec<T>> {
        let mut found = Vec::new();
        let errors_before = errors.len();
        let forks_before = self.forks;
        let mut whole = Branch { share: self.share.clone(), ..Branch::whole(self.slots) };
        if let Some(pairs) = self.pairs {
            (0..self.slots.fact_count()).for_each(|fact| whole.allowed.set(fact, pairs(fact, fact)));
        }
        self.waiting = vec![whole];
        self.forks_in.clear();
        while let Some(path) = self.waiting.pop() {
            self.begin(path);
            match self.framed(&run) {
                Ok(result) => found.push(result),
                Err(End::Refused) => {}
                Err(End::Error(span)) => errors.push((self.path.allowed.clone(), span)),
                Err(End::Unsplittable(condition)) if self.dropped.len() < MOST_DROPPED => {
                    self.dropped.push(condition);
                    self.forks = forks_before;
                    errors.truncate(errors_before);
                    return self.every_path(errors, run);
                }
                Err(End::Unsplittable(_) | End::WouldFork) => return Err(Misfit::too_many_cases(self.span)),
                Err(End::Misfit(Misfit::TooLong(_))) => return Err(Misfit::TooLong(Some(self.span))),
                Err(End::Misfit(misfit)) => return Err(misfit),
            }
        }
        Ok(found)
    }

    fn begin(&mut self, path: Branch) {
        if path.choice != self.path.choice {
            self.forks_in.clear();
        }
        self.effort.progress = path.share.start;
        self.path = path;
        self.run = Run::default();
        self.run.state = self.unknown.clone();
        self.run.assigned = vec![None; self.unknown.len()];
        self.run.meetings = vec![0; self.slots.all.len()];
    }

    fn make_move(&mut self, movement: &Move) -> Outcome<Way> {
        for (index, binder) in movement.parameters.iter().enumerate() {
            self.span = binder.range.span;
            let Some((argument, is_offered)) = self.path.arguments.get(index).cloned() else {
                return self.offer(&binder.range);
            };
            if !self.decide(&is_offered)? {
                return Err(End::Refused);
            }
            self.bind(&binder.pattern, argument)?;
        }
        let program = &self.model.program;
        self.block(&movement.body)?;
        self.framed(|this| this.block(&program.after))?;
        program.avoids.iter().try_for_each(|avoid| self.framed(|this| this.require(avoid, false)))?;
        let writes = self.writes()?;
        let mut guard = self.path.allowed.clone();
        let approach = match (self.run.walk.clone(), self.path.reach) {
            (None, None) => None,
            (Some(flood), Some((cell, true))) => {
                self.slots.fix(self.slots.all[flood.slot].facts.start + cell, &mut guard);
                Some(self.approach(&flood, &writes)?)
            }
            _ => return Err(self.odd_walk()),
        };
        Ok(Way { guard, writes, cost: self.run.cost.unwrap_or(1), approach })
    }

    /// Leaves a path waiting for each choice of the next argument, the first on top, and ends this one.
    /// A list may hold an item twice. That gives the same successor twice, which does no harm.
    fn offer<T>(&mut self, range: &Expr) -> Outcome<T> {
        let had_walked = self.run.walk.is_some();
        let range = self.value(range)?;
        let entries = self.entries(&range)?;
        // The range is not run again, so nothing would recall which flood it asked.
        if self.run.walk.is_some() && !had_walked {
            return Err(self.odd_walk());
        }
        let count = entries.len();
        self.count_forks(count)?;
        for (index, entry) in entries.into_iter().enumerate().rev() {
            let share = portion(&self.path.share, index, count);
            let mut path = Branch { choice: self.forks - index, share, ..self.path.clone() };
            path.arguments.push(entry);
            self.waiting.push(path);
        }
        Err(End::Refused)
    }

    fn count_forks(&mut self, count: usize) -> Outcome<()> {
        if self.run.is_attempting {
            return Err(End::WouldFork);
        }
        self.forks += count;
        self.effort.spend(count * (200 + self.slots.fact_count() / 16))?;
        if let Some(condition) = self.run.condition {
            let known = self.forks_in.iter().position(|(span, _)| *span == condition);
            let at = known.unwrap_or(self.forks_in.len());
            self.forks_in.resize(self.forks_in.len().max(at + 1), (condition, 0));
            self.forks_in[at].1 += count;
            if self.forks_in[at].1 > MOST_FORKS_IN_A_CONDITION {
                return Err(End::Unsplittable(condition));
            }
        }
        if self.forks > MOST_FORKS { Err(self.too_many_cases()) } else { Ok(()) }
    }

    fn too_many_cases(&self) -> End {
        Misfit::too_many_cases(self.span).into()
    }

    fn odd_walk(&self) -> End {
        let advice = "require one cell to be in `keys(distances(v, …))`, in a move that then sets the variable `v`";
        Misfit::because("`distances` is not used as a free walk", self.span, advice).into()
    }
}
