//! Logic puzzles: values for the `find` variables that meet every rule.
//!
//! | Step | Module | Gives |
//! | --- | --- | --- |
//! | 1 | `parts` | The rules, split at `and` and `all` |
//! | 2 | `unfold`, `terms` | A proposition for each part |
//! | 3 | `formula`, `clauses` | Clauses, and the checks that are left for each candidate |
//! | 4 | `race` | Solutions, by backtracking and by the SAT solver in turns |
//!
//! `plain` tries every combination on the evaluator instead, and is what the rest is held to. Both are a `Finder`, and
//! this file builds optima, uniqueness, counts and clashes on that.

mod clauses;
mod connected;
mod formula;
mod parts;
mod plain;
mod race;
mod terms;
#[cfg(test)]
mod tests;
mod unfold;

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::rc::Rc;

use crate::budget::{Account, Budget, Limit, Phase};
use crate::codegen::Engine;
use crate::diagnostic::{Advice, Span};
use crate::eval::{Fallible, Fault};
use crate::model::Model;
use crate::search::{UNLIMITED, Work};
use crate::value::Value;
use parts::Rules;

/// The work for one try at a value far better than the best so far, in about nanoseconds.
const PROBE: Work = 10_000_000;
/// The work for finding a clash and making it small.
const CLASH: Work = 3_000_000_000;

/// Which solutions are wanted.
struct Question<'q> {
    /// How the objective's value must compare with this one.
    value: Option<(Ordering, Value)>,
    other_than: Option<&'q [Value]>,
    /// The search ends when it has so many, and keeps the first so many.
    most: u64,
    kept: u64,
    effort: Work,
}

impl Question<'_> {
    const ONE: Question<'static> = Question { value: None, other_than: None, most: 1, kept: 1, effort: UNLIMITED };

    fn accepts(&self, values: &[Value], value: Option<&Value>) -> bool {
        let is_in_order = |(order, other): &(Ordering, Value)| value.is_some_and(|value| value.cmp(other) == *order);
        self.other_than != Some(values) && self.value.as_ref().is_none_or(is_in_order)
    }
}

/// Solutions, of which those that were kept are packed end to end.
pub struct Found {
    pub count: u64,
    pub states: Vec<u64>,
    account: Account,
}

impl Found {
    fn new(budget: &Budget) -> Found {
        Found { count: 0, states: Vec::new(), account: budget.account() }
    }

    /// Breaks when there are enough.
    fn add(&mut self, rules: &Rules, values: &[Value], question: &Question) -> Fallible<ControlFlow<()>> {
        if self.count < question.kept {
            let layout = &rules.model.layout;
            let mut state = vec![0; layout.width()];
            assert!((0..values.len()).all(|at| layout.pack(at, &values[at], &mut state)), "a value is in its domain");
            self.account.extend(&mut self.states, &state)?;
        }
        self.count += 1;
        Ok(if self.count < question.most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }
}

enum Subset {
    CanHold,
    /// These of them cannot all hold.
    Clashes(Vec<usize>),
    Undecided,
}

trait Finder {
    /// `None` if the question's effort ran out. Values that are an error, if it meets any, are its error.
    fn find(&mut self, question: &Question) -> Fallible<Option<Found>>;

    /// From now on, no question is about a value that compares with this one as `order` says.
    fn rule_out(&mut self, _order: Ordering, _value: &Value) -> Fallible<()> {
        Ok(())
    }

    /// Whether these parts of the rules can all hold. Its work is taken off `effort`.
    fn try_parts(&mut self, parts: &[usize], effort: &mut Work) -> Fallible<Subset>;

    /// The least and the greatest value that the objective may have, if it is a number.
    fn objective_range(&self) -> Option<(i128, i128)> {
        None
    }

    fn stats(&self) -> Vec<String> {
        vec!["engine: interpreter, which tries every combination".into()]
    }

    fn advice(&self) -> Option<Advice> {
        None
    }

    /// Whether it has taken for a solution what the evaluator does not.
    fn is_faulty(&self) -> bool {
        false
    }
}

/// Rules that cannot all hold.
#[derive(Clone, Debug)]
pub struct Clash {
    pub parts: Vec<Culprit>,
    /// Whether none of them can be dropped.
    pub is_least: bool,
}

#[derive(Clone, Debug)]
pub struct Culprit {
    pub span: Span,
    pub name: Option<String>,
    /// The names of the loops that it stands in, and their values.
    pub with: Vec<(String, Value)>,
}

pub struct Logic<'a> {
    rules: Rc<Rules<'a>>,
    /// `None` if a variable has no value to take.
    finder: Option<Box<dyn Finder + 'a>>,
    /// The best solution so far, and its value.
    pub best: Option<(Vec<u64>, Option<Value>)>,
    /// No solution has a better value than this.
    pub bound: Option<i64>,
    is_solved: bool,
    stopped: Option<Limit>,
}

impl<'a> Logic<'a> {
    pub fn new(model: &'a Model, budget: &'a Budget, engine: Engine) -> Fallible<Self> {
        budget.enter(Phase::Encoding);
        let rules = Rc::new(Rules::new(model, budget)?);
        let finder: Option<Box<dyn Finder>> = match engine {
            _ if model.layout.variables.iter().any(|(domain, _)| domain.is_empty()) => None,
            Engine::Interpreter => Some(Box::new(plain::Plain(rules.clone()))),
            _ => Some(Box::new(budget.enforce(|| race::Race::new(rules.clone()))?)),
        };
        budget.begin_search();
        Ok(Logic { rules, finder, best: None, bound: None, is_solved: false, stopped: None })
    }

    fn find(&mut self, question: &Question) -> Fallible<Option<Found>> {
        let budget = self.rules.budget;
        budget.enter(Phase::Searching);
        Ok(self.with_finder(|finder| finder.find(question))?.unwrap_or_else(|| Some(Found::new(budget))))
    }

    /// A limit may leave the finder with only some of its clauses, so it is never asked again.
    fn with_finder<T>(&mut self, ask: impl FnOnce(&mut dyn Finder) -> Fallible<T>) -> Fallible<Option<T>> {
        if let Some(limit) = self.stopped {
            return Err(limit.into());
        }
        let outcome = self.finder.as_mut().map(|finder| self.rules.budget.enforce(|| ask(&mut **finder))).transpose();
        if let Err(Fault::Limit(limit)) = outcome {
            self.stopped = Some(limit);
        }
        outcome
    }

    /// Takes the solution that answers a question for the best so far. Says whether there is one, if that was found out.
    fn improve(&mut self, question: &Question) -> Fallible<Option<bool>> {
        let Some(found) = self.find(question)? else { return Ok(None) };
        if found.count > 0 {
            let value = self.rules.model.evaluator_in(&found.states, self.rules.budget).objective()?;
            self.best = Some((found.states, value));
        }
        Ok(Some(found.count > 0))
    }

    /// A solution, and with an objective a best one.
    pub fn solve(&mut self) -> Fallible<Option<Vec<u64>>> {
        if !self.is_solved {
            self.improve(&Question::ONE)?;
            if let Some(objective) = &self.rules.model.program.objective {
                self.optimise(if objective.is_greatest { Ordering::Greater } else { Ordering::Less })?;
            }
            self.is_solved = true;
        }
        Ok(self.best.as_ref().map(|(state, _)| state.clone()))
    }

    /// Asks for a better value until there is none. A number is first tried by leaps, which also prove bounds. A leap
    /// that takes too long to settle makes the next one shorter.
    fn optimise(&mut self, better: Ordering) -> Fallible<()> {
        let range = self.finder.as_ref().and_then(|finder| finder.objective_range());
        let farthest = range.map(|(least, most)| if better.is_gt() { most } else { least });
        self.bound = farthest.map(|farthest| farthest.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let mut leap = i128::MAX;
        while let Some((_, Some(best))) = self.best.clone() {
            self.with_finder(|finder| finder.rule_out(better.reverse(), &best))?;
            let gap = best.as_int().zip(self.bound).map_or(0, |(best, bound)| i128::from(best.abs_diff(bound)));
            leap = leap.min(gap / 2);
            let Some(best) = best.as_int().filter(|_| leap > 0) else {
                if self.improve(&Question { value: Some((better, best)), ..Question::ONE })? == Some(false) {
                    break;
                }
                continue;
            };
            let to_beat = (i128::from(best) + leap * better as i128) as i64;
            match self.improve(&Question {
                value: Some((better, Value::Int(to_beat))),
                effort: PROBE,
                ..Question::ONE
            })? {
                Some(true) => leap *= 2,
                Some(false) => self.bound = Some(to_beat),
                None => leap /= 4,
            }
        }
        Ok(())
    }

    /// That a solution is as good as the best.
    fn as_good(&mut self) -> Fallible<Question<'static>> {
        if self.rules.model.program.objective.is_some() {
            self.solve()?;
        }
        let value = self.best.as_ref().and_then(|(_, value)| value.clone());
        Ok(Question { value: value.map(|value| (Ordering::Equal, value)), ..Question::ONE })
    }

    /// Another solution that is as good as `solution`.
    pub fn rival(&mut self, solution: &[u64]) -> Fallible<Option<Vec<u64>>> {
        let values = self.rules.model.layout.unpack(solution);
        let question = Question { other_than: Some(&values), ..self.as_good()? };
        Ok(self.find(&question)?.filter(|found| found.count > 0).map(|found| found.states))
    }

    /// Every best solution, of which the first so many are kept.
    pub fn all(&mut self, kept: u64) -> Fallible<Found> {
        let question = Question { most: u64::MAX, kept, ..self.as_good()? };
        Ok(self.find(&question)?.expect("an unlimited effort does not run out"))
    }

    /// Of a puzzle that has no solution.
    pub fn clash(&mut self) -> Fallible<Clash> {
        let model = self.rules.model;
        let mut variables = model.program.variables.iter().zip(&model.layout.variables);
        if let Some((variable, _)) = variables.find(|(_, (domain, _))| domain.is_empty()) {
            let name = Some("this leaves no value to take".into());
            return Ok(Clash {
                parts: vec![Culprit { span: variable.domain_span, name, with: Vec::new() }],
                is_least: true,
            });
        }
        let (parts, is_least) = self.clashing_parts()?;
        Ok(Clash { parts: parts.into_iter().map(|part| self.culprit(&self.rules.parts[part])).collect(), is_least })
    }

    /// Each part in turn is left out, for good if the rest still clash. Also says whether every one was tried.
    fn clashing_parts(&mut self) -> Fallible<(Vec<usize>, bool)> {
        let finder = self.finder.as_mut().expect("every variable has a value to take");
        let mut effort = CLASH;
        let mut needed = Vec::new();
        let mut doubtful: Vec<usize> = (0..self.rules.parts.len()).collect();
        let mut left_out = None;
        let is_least = loop {
            match finder.try_parts(&[&needed[..], &doubtful].concat(), &mut effort) {
                Ok(Subset::Clashes(used)) => {
                    doubtful = used.into_iter().filter(|part| !needed.contains(part)).collect()
                }
                Ok(Subset::CanHold) => needed.extend(left_out),
                Ok(Subset::Undecided) | Err(Fault::Limit(_)) => {
                    needed.extend(left_out);
                    break false;
                }
                Err(fault) => return Err(fault),
            }
            left_out = doubtful.pop();
            if left_out.is_none() {
                break true;
            }
        };
        needed.extend(doubtful);
        needed.sort_unstable();
        Ok((needed, is_least))
    }

    fn culprit(&self, part: &parts::Part) -> Culprit {
        let names = part.binders.iter().flat_map(|binder| &binder.names);
        let with = names.map(|(name, slot)| (name.clone(), part.locals[*slot].clone())).collect();
        Culprit { span: part.condition.span, name: part.rule.name.clone(), with }
    }

    /// Lines for `--stats`.
    pub fn stats(&self) -> Vec<String> {
        self.finder.iter().flat_map(|finder| finder.stats()).collect()
    }

    pub fn advice(&self) -> Option<Advice> {
        self.finder.as_ref()?.advice()
    }

    /// Whether the clauses have disagreed with the evaluator, so that no claim can rest on them.
    pub fn is_faulty(&self) -> bool {
        self.finder.as_ref().is_some_and(|finder| finder.is_faulty())
    }
}
