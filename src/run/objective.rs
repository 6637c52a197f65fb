//! Finds the best value of `maximise` or `minimise`.
//!
//! A value may be of any type, but machine code gives numbers. So states are sifted by the number that their value
//! leads with, and only those that may be the best go to the evaluator.

use std::cmp::Ordering;

use crate::check::tree::Objective;
use crate::eval::Fallible;
use crate::model::Model;
use crate::search::{self, Halt, Measure, Path, Retargeted, Search, Stop};
use crate::value::Value;

pub struct Ranking<'a> {
    model: &'a Model,
    objective: &'a Objective,
    search: Search<'a>,
    /// The best value so far, after its leading number.
    record: Option<(i64, Value)>,
}

impl<'a> Ranking<'a> {
    pub fn new(model: &'a Model, search: Search<'a>) -> Ranking<'a> {
        let objective = model.program.objective.as_ref().expect("the plan seeks the best value");
        Ranking { model, objective, search, record: None }
    }

    /// Visits every state, and gives the shortest way to one with the best value of those that meet the goal.
    pub fn best_path(&mut self) -> Result<Option<Path>, Stop> {
        let (better, mut record) =
            (if self.objective.is_greatest { Ordering::Greater } else { Ordering::Less }, None::<(i64, Value)>);
        let is_number = self.objective.value.is_number();
        let path = search::best_path(self.search, |states| {
            let mut found = None;
            self.each_candidate(states, |place, state, leading| {
                let order = record.as_ref().map_or(better, |record| leading.cmp(&record.0));
                if order == better || order.is_eq() && !is_number {
                    let value = self.value(state, leading)?;
                    if record.as_ref().is_none_or(|record| value.cmp(&record.1) == better) {
                        (record, found) = (Some((leading, value)), Some(place));
                    }
                }
                Ok(())
            })?;
            Ok(found)
        });
        self.record = record;
        path
    }

    /// Runs a search whose goals are the states with the best value. `None` if there are none.
    pub fn among_best<T>(&self, find: impl FnOnce(Search) -> Result<Option<T>, Stop>) -> Result<Option<T>, Stop> {
        let Some((best_leading, best)) = &self.record else { return Ok(None) };
        let is_best = |states: &[u64], out: &mut Vec<i64>| {
            out.clear();
            out.resize(states.len() / self.search.width(), 0);
            let judged = self.each_candidate(states, |place, state, leading| {
                out[place] = (leading == *best_leading && self.value(state, leading)? == *best).into();
                Ok(())
            });
            judged.map_err(|(place, halt)| {
                out.truncate(place);
                halt
            })
        };
        find(Search { problem: &Retargeted { inner: self.search.problem, is_goal: &is_best }, ..self.search })
    }

    /// A number stands for itself, since it is only compared.
    fn value(&self, state: &[u64], leading: i64) -> Fallible<Value> {
        if self.objective.value.is_number() {
            return Ok(Value::Int(leading));
        }
        self.model.evaluator_in(state, self.search.budget).evaluate(&self.objective.value)
    }

    /// Gives `visit` each of these states that meets the goal, with its place and its leading number.
    fn each_candidate(
        &self,
        states: &[u64],
        mut visit: impl FnMut(usize, &[u64], i64) -> Fallible<()>,
    ) -> Result<(), (usize, Halt)> {
        let (problem, width, mut numbers) = (self.search.problem, self.search.width(), Vec::new());
        let (mut places, mut goals) = (Vec::new(), Vec::new());
        let candidates = if self.model.program.goal.is_some() {
            problem.measure(Measure::Goal, states, &mut numbers).map_err(|halt| (numbers.len(), halt))?;
            places.extend((0..numbers.len()).filter(|&place| numbers[place] != 0));
            goals.extend(places.iter().flat_map(|place| &states[place * width..][..width]));
            &goals
        } else {
            states
        };
        let place = |index: usize| places.get(index).copied().unwrap_or(index);
        problem.measure(Measure::Objective, candidates, &mut numbers).map_err(|halt| (place(numbers.len()), halt))?;
        for (index, (state, &leading)) in candidates.chunks_exact(width).zip(&numbers).enumerate() {
            visit(place(index), state, leading).map_err(|fault| (place(index), fault.into()))?;
        }
        Ok(())
    }
}
