//! Answers a question over the clauses, by backtracking and by the SAT solver in turns.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::clauses::{Backtracker, Lit, Sat, Step};
use super::formula::{Encoding, Formula};
use super::parts::{Judgement, Rules};
use super::terms::{Prop, TRUE};
use super::unfold::{Stop as Unfolding, Sym};
use super::{Finder, Found, Question, Subset};
use crate::budget::Limit;
use crate::diagnostic::{Advice, Span};
use crate::eval::{Fallible, Fault};
use crate::search::{Resumable, Stop, Turn, Turns, UNLIMITED, Work};
use crate::value::Value;
use crate::words::counted;

/// The first turn. Most small puzzles are answered within it, before the SAT solver has been set up.
const FIRST_TURN: Work = 4_000_000;
/// Where one solution is wanted, backtracking that has not found it after this seldom does.
const MOST_BACKTRACKING: Work = 20_000_000;
/// Where they are counted, the SAT solver gets this part of the work that backtracking gets; and much less while it
/// has found fewer than a tenth as many.
const SAT_SHARE: Work = 3;
const LAGGING_SAT_SHARE: Work = 30;
/// What it costs to check a candidate, for each part of the rules.
const CHECK: Work = 200;
/// With more constraints than this, setting backtracking up is not worth it for one solution.
const MOST_TO_BACKTRACK: usize = 100_000;

pub struct Race<'a> {
    formula: Formula<'a>,
    encoding: Encoding<'a>,
    backtracker: Option<Backtracker>,
    sat: Sat<'a>,
    /// Whether backtracking has lost a race for one solution.
    is_hard: bool,
    /// For clashes: an encoding in which each part hangs on a switch.
    switched: Option<(Encoding<'a>, Sat<'a>, Vec<Lit>)>,
    /// Whether a candidate that was sure to be a solution was none.
    is_faulty: Cell<bool>,
}

/// What both searches need to know.
#[derive(Clone, Copy)]
struct Task<'t, 'a> {
    formula: &'t Formula<'a>,
    encoding: &'t Encoding<'a>,
    question: &'t Question<'t>,
    assumed: Lit,
    is_faulty: &'t Cell<bool>,
    /// The most solutions that either has found.
    lead: &'t Cell<u64>,
}

enum Searcher<'t, 'a> {
    Backtracker(&'t mut Backtracker),
    /// With the work that it had done before.
    Sat(&'t mut Sat<'a>, Work),
}

struct Runner<'t, 'a> {
    task: Task<'t, 'a>,
    searcher: Searcher<'t, 'a>,
    found: Option<Found>,
    checking: Work,
}

/// Whether the SAT solver gave it; and what was found, unless the effort ran out.
type Ending = (bool, Fallible<Option<Found>>);

impl Resumable for Runner<'_, '_> {
    type Answer = Ending;

    fn resume(&mut self, allowance: Work) -> Result<Turn<Ending>, Stop> {
        let is_sat = matches!(self.searcher, Searcher::Sat(..));
        let question = self.task.question;
        let count = self.found.as_ref().map_or(0, |found| found.count);
        self.task.lead.set(self.task.lead.get().max(count));
        let share = if self.task.lead.get() / 10 > count { LAGGING_SAT_SHARE } else { SAT_SHARE };
        let (allowance, most) = match (is_sat, question.most) {
            (false, 1) => (allowance, MOST_BACKTRACKING),
            (true, 2..) if allowance != UNLIMITED => (allowance / share, UNLIMITED),
            _ => (allowance, question.effort),
        };
        Ok(match self.run(allowance.min(most)) {
            Ok(true) => Turn::Done((is_sat, Ok(self.found.take()))),
            Ok(false) if allowance < most => Turn::Paused,
            Ok(false) if is_sat => Turn::Done((is_sat, Ok(None))),
            Ok(false) => Turn::Withdrawn,
            Err(Fault::Limit(limit)) if !matches!(limit, Limit::Memory(_)) => return Err(limit.into()),
            Err(fault) => Turn::Done((is_sat, Err(fault))),
        })
    }
}

impl Runner<'_, '_> {
    /// Whether it has found all that is asked for, or that there is.
    fn run(&mut self, allowance: Work) -> Fallible<bool> {
        let Task { formula, encoding, assumed, .. } = self.task;
        let budget = formula.rules.budget;
        let found = self.found.get_or_insert_with(|| Found::new(budget));
        loop {
            let Some(allowance) = allowance.checked_sub(self.checking) else { return Ok(false) };
            let step = match &mut self.searcher {
                Searcher::Backtracker(backtracker) => backtracker.advance(allowance, budget)?,
                Searcher::Sat(sat, before) => {
                    sat.feed(&encoding.encoder.clauses, budget)?;
                    sat.advance(&[assumed], allowance.saturating_add(*before))?
                }
            };
            if step != Step::Found {
                return Ok(step == Step::Exhausted);
            }
            budget.visit(budget.states() + 1, 0)?;
            budget.poll_seldom(budget.states() as usize)?;
            let holds = |literal| match &self.searcher {
                Searcher::Backtracker(backtracker) => backtracker.holds(literal),
                Searcher::Sat(sat, _) => sat.holds(literal),
            };
            let lemmas = encoding.lemmas(formula, &holds)?;
            if lemmas.is_empty() && self.task.take(&holds, found)?.is_break() {
                return Ok(true);
            }
            if !lemmas.is_empty() || !formula.is_exact() {
                self.checking += CHECK * formula.rules.parts.len() as Work;
            }
            if let Searcher::Sat(sat, _) = &mut self.searcher {
                if lemmas.is_empty() {
                    sat.forbid(&encoding.choices(&|literal| sat.holds(literal)));
                }
                lemmas.iter().for_each(|lemma| sat.learn(lemma));
            }
        }
    }
}

impl Task<'_, '_> {
    /// Adds a candidate to those found. One that is only counted, and is sure to be a solution, skips the evaluator.
    fn take(self, holds: &dyn Fn(Lit) -> bool, found: &mut Found) -> Fallible<ControlFlow<()>> {
        let Task { formula, question, .. } = self;
        if formula.is_exact() && found.count >= question.kept {
            found.count += 1;
            return Ok(if found.count < question.most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) });
        }
        let values = self.encoding.values(formula, holds);
        match formula.rules.judge(values.clone())? {
            Judgement::Solution(value) if question.accepts(&values, value.as_ref()) => {
                return found.add(&formula.rules, &values, question);
            }
            _ if formula.is_exact() => self.is_faulty.set(true),
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl<'a> Race<'a> {
    pub fn new(rules: Rc<Rules<'a>>) -> Result<Self, Limit> {
        let budget = rules.budget;
        let formula = Formula::new(rules)?;
        let encoding = Encoding::new(&formula, |_| Lit::TRUE)?;
        Ok(Race {
            is_hard: encoding.encoder.clauses.len() > MOST_TO_BACKTRACK,
            formula,
            encoding,
            backtracker: Some(Backtracker::new(budget)),
            sat: Sat::new(budget),
            switched: None,
            is_faulty: Cell::new(false),
        })
    }

    #[cfg(test)]
    pub fn leave_to_sat(&mut self) {
        self.backtracker = None;
    }

    /// What a candidate must meet to be of interest. One with an error always is.
    fn condition(&mut self, question: &Question) -> Result<Prop, Limit> {
        let formula = &mut self.formula;
        let mut conditions = Vec::new();
        if let Some(other) = question.other_than {
            conditions.push(formula.has_values(other).map(|is_same| !is_same));
        }
        if let (Some((order, value)), Some(objective)) = (&question.value, formula.objective.clone()) {
            let value = Sym::Const(value.clone());
            let compared = formula.unfolder.afresh(|unfolder| match order {
                Ordering::Less => unfolder.precedes(&objective, &value),
                Ordering::Equal => unfolder.equal(&objective, &value),
                Ordering::Greater => unfolder.precedes(&value, &objective),
            });
            conditions.push(compared.map(|(holds, _)| holds.unwrap_or(TRUE)));
        }
        let mut all = TRUE;
        for condition in conditions {
            match condition {
                Ok(condition) => all = formula.unfolder.terms.and(all, condition),
                Err(Unfolding::Limit(limit)) => return Err(limit),
                Err(_) => formula.left_out.push((Span::default(), "its values are too many to compare")),
            }
        }
        Ok(formula.unfolder.terms.or(all, formula.has_error))
    }
}

impl Finder for Race<'_> {
    fn find(&mut self, question: &Question) -> Fallible<Option<Found>> {
        let condition = self.condition(question)?;
        let assumed = self.encoding.literal(&self.formula, condition)?;
        let Race { formula, encoding, backtracker, sat, is_faulty, .. } = self;
        let task = Task { formula, encoding, question, assumed, is_faulty, lead: &Cell::new(0) };
        let mut searchers = Vec::new();
        if let Some(backtracker) = backtracker.as_mut().filter(|_| question.most > 1 || !self.is_hard) {
            backtracker.begin_question(&encoding.encoder.clauses, assumed, formula.rules.budget)?;
            searchers.push(Searcher::Backtracker(backtracker));
        }
        sat.begin_question();
        let before = sat.work();
        searchers.push(Searcher::Sat(sat, before));
        let runners =
            searchers.into_iter().map(|searcher| Box::new(Runner { task, searcher, found: None, checking: 0 }));
        let (is_by_sat, found) = match Turns::new(runners.collect(), FIRST_TURN).finish() {
            Ok(ending) => ending,
            Err(Stop::Limit(limit)) => return Err(limit.into()),
            Err(Stop::Flaw(..)) => unreachable!("a flaw lies on a path"),
        };
        self.is_hard |= is_by_sat;
        found
    }

    /// Unlike an assumption, this lets the solver drop the clauses that it settles.
    fn rule_out(&mut self, order: Ordering, value: &Value) -> Fallible<()> {
        let is_out = self.condition(&Question { value: Some((order, value.clone())), ..Question::ONE })?;
        if self.formula.is_exact() {
            self.encoding.encoder.require(&self.formula.unfolder.terms, !is_out, Lit::FALSE)?;
        }
        Ok(())
    }

    fn try_parts(&mut self, chosen: &[usize], effort: &mut Work) -> Fallible<Subset> {
        let budget = self.formula.rules.budget;
        let (encoding, sat, switches) = match &mut self.switched {
            Some(switched) => switched,
            None => {
                let mut switches = Vec::new();
                let encoding = Encoding::new(&self.formula, |encoder| *switches.push_mut(encoder.switch()))?;
                self.switched.insert((encoding, Sat::new(budget), switches))
            }
        };
        sat.feed(&encoding.encoder.clauses, budget)?;
        let assumed: Vec<Lit> = chosen.iter().map(|&part| switches[part]).collect();
        let allowance = sat.work() + *effort;
        loop {
            let step = sat.advance(&assumed, allowance)?;
            *effort = allowance.saturating_sub(sat.work());
            let lemmas = match step {
                Step::Found => encoding.lemmas(&self.formula, &|literal| sat.holds(literal))?,
                Step::Paused => return Ok(Subset::Undecided),
                Step::Exhausted => {
                    return Ok(Subset::Clashes(
                        chosen.iter().copied().filter(|&part| sat.has_used(switches[part])).collect(),
                    ));
                }
            };
            if lemmas.is_empty() {
                return Ok(Subset::CanHold);
            }
            budget.poll()?;
            lemmas.iter().for_each(|lemma| sat.learn(lemma));
        }
    }

    fn objective_range(&self) -> Option<(i128, i128)> {
        let Sym::Int(number) = self.formula.objective.as_ref()? else { return None };
        Some(self.formula.unfolder.terms.range(number))
    }

    fn stats(&self) -> Vec<String> {
        let clauses = &self.encoding.encoder.clauses;
        let source = &self.formula.rules.model.program.source;
        let by = if self.is_hard { "the SAT solver" } else { "backtracking" };
        let size =
            format!("{} over {}", counted(clauses.len(), "constraint"), counted(clauses.variables(), "variable"));
        let left_out = self.formula.left_out.iter();
        let left_out =
            left_out.map(|(span, reason)| format!("on the evaluator: {}, because {reason}", source.place(*span)));
        [format!("engine: {size}, searched by {by}")].into_iter().chain(left_out).collect()
    }

    fn advice(&self) -> Option<Advice> {
        let &(span, reason) = self.formula.left_out.first()?;
        Some(Advice {
            cause: format!("a rule was only tried on whole candidates, because {reason}"),
            span: Some(span),
            remedy: "say it with numbers, sets and comparisons, or split it with `all` into parts that read a few unknowns each".into(),
        })
    }

    fn is_faulty(&self) -> bool {
        self.is_faulty.get()
    }
}
