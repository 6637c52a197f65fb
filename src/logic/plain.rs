//! Tries every combination of values on the evaluator. This defines what a logic puzzle means.

use std::ops::ControlFlow;

use super::parts::{Judgement, Rules};
use super::{Finder, Found, Question, Subset};
use crate::eval::Fallible;
use crate::model::domain::{Domain, Form};
use crate::search::Work;
use crate::value::{Set, Value};

pub struct Plain<'a>(pub std::rc::Rc<Rules<'a>>);

/// The value after this one, or `None` after the last.
fn next(domain: &Domain, value: &Value) -> Option<Value> {
    match (&domain.form, value) {
        (Form::OneOf(Set::Range(_, last)), Value::Int(number)) => (number < last).then(|| Value::Int(number + 1)),
        (Form::OneOf(set), _) => Some(set.rank(value)? + 1).filter(|&rank| rank < set.len()).map(|rank| set.nth(rank)),
        (Form::SubsetOf(all), Value::Set(subset)) => {
            let added = all.iter().find(|item| !subset.contains(item))?;
            Some(Value::Set(Set::of(subset.iter().filter(|item| *item > added).chain([added.clone()]).collect())))
        }
        (Form::Parts(kind, parts), _) => {
            let values = kind.split(value, parts.len(), |values| {
                next_of_each(&parts.iter().map(|part| &**part).collect::<Vec<_>>(), values)
            });
            Some(kind.build(values?))
        }
        (Form::Stack(item, most), Value::List(items)) => {
            let longer = || (items.len() < *most && !item.is_empty()).then(|| vec![first(item); items.len() + 1]);
            next_of_each(&vec![&**item; items.len()], items).or_else(longer).map(Value::list)
        }
        _ => None,
    }
}

/// As an odometer turns.
fn next_of_each(domains: &[&Domain], values: &[Value]) -> Option<Vec<Value>> {
    let (at, turned) = (0..values.len()).rev().find_map(|at| Some((at, next(domains[at], &values[at])?)))?;
    Some(
        values[..at]
            .iter()
            .cloned()
            .chain([turned])
            .chain(domains[at + 1..].iter().map(|domain| first(domain)))
            .collect(),
    )
}

fn first(domain: &Domain) -> Value {
    match &domain.form {
        Form::OneOf(set) => set.nth(0),
        Form::SubsetOf(_) => Value::Set(Set::empty()),
        Form::Parts(kind, parts) => kind.build(parts.iter().map(|part| first(part)).collect()),
        Form::Stack(..) => Value::list(Vec::new()),
    }
}

impl Plain<'_> {
    fn each(&self, mut visit: impl FnMut(&[Value]) -> Fallible<ControlFlow<()>>) -> Fallible<ControlFlow<()>> {
        let Rules { model, budget, .. } = *self.0;
        let domains: Vec<&Domain> = model.layout.variables.iter().map(|(domain, _)| &**domain).collect();
        let first: Vec<Value> = domains.iter().map(|domain| first(domain)).collect();
        for (turn, values) in std::iter::successors(Some(first), |values| next_of_each(&domains, values)).enumerate() {
            budget.poll_seldom(turn)?;
            budget.visit(budget.states() + 1, 0)?;
            if visit(&values)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Finder for Plain<'_> {
    fn find(&mut self, question: &Question) -> Fallible<Option<Found>> {
        let mut found = Found::new(self.0.budget);
        let flow = self.each(|values| match self.0.judge(values.to_vec())? {
            Judgement::Solution(value) if question.accepts(values, value.as_ref()) => {
                found.add(&self.0, values, question)
            }
            _ => Ok(ControlFlow::Continue(())),
        });
        flow.map(|_| Some(found))
    }

    fn try_parts(&mut self, chosen: &[usize], _: &mut Work) -> Fallible<Subset> {
        let parts = &self.0.parts;
        let flow = self.each(|values| {
            let mut evaluator = self.0.evaluator(values.to_vec());
            for &at in chosen {
                let mut is_met = parts[at].holds(&mut evaluator)? != Some(false);
                for earlier in parts[..at].iter().filter(|earlier| earlier.is_of_the_same_rule(&parts[at])) {
                    is_met = is_met || earlier.holds(&mut evaluator)?.is_none();
                }
                if !is_met {
                    return Ok(ControlFlow::Continue(()));
                }
            }
            Ok(ControlFlow::Break(()))
        });
        Ok(if flow?.is_break() { Subset::CanHold } else { Subset::Clashes(chosen.to_vec()) })
    }
}
