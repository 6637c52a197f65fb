//! The rules, split at `and` and `all` into the parts that a clash names, and what the evaluator says of a candidate.

use std::rc::Rc;

use crate::budget::Budget;
use crate::check::tree::{Binder, Clause, Comprehension, Expr, Gather, Kind, Op, Rule};
use crate::diagnostic::Diagnostic;
use crate::eval::{Evaluator, Fallible, Fault};
use crate::model::Model;
use crate::value::Value;

#[derive(Clone)]
pub struct Part<'a> {
    pub rule: &'a Rule,
    pub condition: &'a Expr,
    /// The loops of `all` that it stands in, and the values of their names.
    pub binders: Rc<[&'a Binder]>,
    pub locals: Rc<[Value]>,
}

/// What the evaluator says of some values.
pub enum Judgement {
    /// With the objective's value, if there is one.
    Solution(Option<Value>),
    BreaksARule,
}

pub struct Rules<'a> {
    pub model: &'a Model,
    pub budget: &'a Budget,
    /// In the order in which they are evaluated.
    pub parts: Vec<Part<'a>>,
}

impl<'a> Rules<'a> {
    pub fn new(model: &'a Model, budget: &'a Budget) -> Fallible<Self> {
        let mut rules = Rules { model, budget, parts: Vec::new() };
        for rule in &model.program.rules {
            rules.split(Part { rule, condition: &rule.condition, binders: Rc::default(), locals: Rc::default() })?;
        }
        Ok(rules)
    }

    fn split(&mut self, part: Part<'a>) -> Fallible<()> {
        self.budget.poll_seldom(self.parts.len())?;
        let before = self.parts.len();
        match &part.condition.kind {
            Kind::And(sides) => {
                return sides.iter().try_for_each(|condition| self.split(Part { condition, ..part.clone() }));
            }
            Kind::Comprehension(whole) if whole.gather == Gather::All => {
                match self.split_loop(whole, &whole.clauses, part.clone()) {
                    // It stays whole if a clause reads an unknown, or has an error.
                    Err(Fault::Error(_) | Fault::Needs(..)) => self.parts.truncate(before),
                    outcome => return outcome,
                }
            }
            _ => {}
        }
        self.parts.push(part);
        Ok(())
    }

    fn split_loop(&mut self, whole: &'a Comprehension, clauses: &'a [Clause], part: Part<'a>) -> Fallible<()> {
        let mut evaluator = self.model.evaluator(self.budget);
        match clauses.split_first() {
            None => self.split(Part { condition: &whole.item, ..part }),
            Some((Clause::If(condition), rest)) if evaluator.evaluate_among(&part.locals, condition)?.is_true() => {
                self.split_loop(whole, rest, part)
            }
            Some((Clause::If(_), _)) => Ok(()),
            Some((Clause::For(binder), rest)) => {
                let binders: Rc<[&Binder]> = part.binders.iter().copied().chain([binder]).collect();
                for (turn, item) in evaluator.evaluate_among(&part.locals, &binder.range)?.walk().enumerate() {
                    self.budget.poll_seldom(turn)?;
                    let locals = evaluator.locals_with(&part.locals, &binder.pattern, &item).into();
                    self.split_loop(whole, rest, Part { binders: binders.clone(), locals, ..part })?;
                }
                Ok(())
            }
        }
    }

    pub fn evaluator(&self, values: Vec<Value>) -> Evaluator<'a> {
        let mut evaluator = self.model.evaluator(self.budget);
        evaluator.enter(values);
        evaluator
    }

    /// Values that meet an error in one rule, and break no other, are that error.
    pub fn judge(&self, values: Vec<Value>) -> Fallible<Judgement> {
        let mut evaluator = self.evaluator(values);
        let mut first_error: Option<Diagnostic> = None;
        for rule in &self.model.program.rules {
            evaluator.renew();
            match evaluator.holds(&rule.condition) {
                Ok(true) => {}
                Ok(false) => return Ok(Judgement::BreaksARule),
                Err(Fault::Error(error)) => first_error = first_error.or(Some(error)),
                Err(fault) => return Err(fault),
            }
        }
        match first_error.map_or_else(|| evaluator.objective(), |error| Err(error.into())) {
            Err(Fault::Error(error)) => {
                let values = evaluator.spell_state(&evaluator.state);
                Err(error.note(format!("with values that break no other rule: {values}")).into())
            }
            outcome => outcome.map(Judgement::Solution),
        }
    }
}

impl Part<'_> {
    /// `None` if it has an error.
    pub fn holds(&self, evaluator: &mut Evaluator) -> Fallible<Option<bool>> {
        evaluator.renew();
        match evaluator.evaluate_among(&self.locals, self.condition) {
            Err(Fault::Error(_)) => Ok(None),
            value => Ok(Some(value?.is_true())),
        }
    }

    pub fn is_of_the_same_rule(&self, other: &Part) -> bool {
        std::ptr::eq(self.rule, other.rule)
    }

    /// The variables that it may read, each with a key if it reads only that entry.
    pub fn reads(&self, rules: &Rules) -> Vec<(usize, Option<Value>)> {
        let program = &rules.model.program;
        let mut reads = Vec::new();
        let mut waiting = vec![self.condition];
        while let Some(expression) = waiting.pop() {
            match &expression.kind {
                Kind::Op(Op::Index, sides)
                    if let Kind::State(variable) = sides[0].kind
                        && self.binds_all_of(&sides[1])
                        && let Ok(key) =
                            rules.model.evaluator(rules.budget).evaluate_among(&self.locals, &sides[1]) =>
                {
                    reads.push((variable, Some(key)))
                }
                Kind::State(variable) => reads.push((*variable, None)),
                Kind::Call(function, _) if program.functions[*function].reads_state => {
                    return (0..program.variables.len()).map(|variable| (variable, None)).collect();
                }
                _ => waiting.extend(expression.parts()),
            }
        }
        reads
    }

    fn binds_all_of(&self, expression: &Expr) -> bool {
        match expression.kind {
            Kind::Local(slot) => slot < self.locals.len(),
            _ => expression.parts().into_iter().all(|part| self.binds_all_of(part)),
        }
    }
}
