//! Solves a logic puzzle, and answers the further questions about its solutions.

use num_bigint::BigUint;

use super::{Failure, Outcome, Progress, Proof, Solution, Solver, Verdict};
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::{Fallible, Fault};
use crate::logic::{Clash, Logic};
use crate::value::Value;

/// Whether a solution is the only one, or with an objective the only best one.
#[derive(Clone, Debug)]
pub enum Uniqueness {
    Unique,
    /// Another.
    Shared(Vec<u64>),
    Unknown(Progress),
}

/// How far a search for the best value had got when a limit ended it.
#[derive(Clone, Debug)]
pub struct SoFar {
    pub state: Vec<u64>,
    pub value: Value,
    /// No solution has a better value than this.
    pub bound: Option<i64>,
}

impl<'a> Solver<'a> {
    fn with_logic<T>(&mut self, ask: impl FnOnce(&mut Logic<'a>) -> Fallible<T>) -> Result<T, Failure> {
        let instance = self.instance;
        let logic = match &mut self.logic {
            Some(logic) => logic,
            None => {
                let logic = Logic::new(instance.model, instance.budget, self.options.engine);
                self.logic.insert(logic.map_err(|fault| instance.failure(fault))?)
            }
        };
        instance.budget.set_activity("searching");
        let mut outcome = ask(logic);
        if logic.is_faulty() {
            let error = Diagnostic::new(Code::Internal, "the evaluator does not confirm a solution of the rules");
            outcome = Err(Fault::Error(error.help("this is a fault in pz: please report it")));
        }
        outcome.map_err(|fault| instance.failure(fault).advised(logic.advice(), &instance.model.program))
    }

    pub(super) fn solve_logic(&mut self) -> Result<Outcome, Failure> {
        let state = self.with_logic(Logic::solve)?;
        self.outcome_of(state.as_deref())
    }

    fn outcome_of(&self, state: Option<&[u64]>) -> Result<Outcome, Failure> {
        let Some(state) = state else { return Ok(Outcome::Unsolvable(Proof::RulesClash)) };
        Ok(Outcome::Solved { solution: self.solution_from(state, Vec::new())?, doubt: None })
    }

    /// After a limit: the best solution that had been found.
    pub fn so_far(&self) -> Option<SoFar> {
        let logic = self.logic.as_ref().filter(|_| self.verdict.is_none())?;
        let (state, value) = logic.best.clone()?;
        Some(SoFar { state, value: value?, bound: logic.bound })
    }

    /// A limit leaves it unknown, and is no failure.
    pub fn uniqueness(&mut self, solution: &Solution) -> Result<Uniqueness, Failure> {
        if let Some((_, known)) = self.uniqueness.as_ref().filter(|(state, _)| *state == solution.start) {
            return Ok(known.clone());
        }
        if self.count.is_some() {
            let other = self.two_solutions.chunks_exact(solution.start.len()).find(|&other| other != solution.start);
            return Ok(other.map_or(Uniqueness::Unique, |other| Uniqueness::Shared(other.to_vec())));
        }
        let uniqueness = match self.with_logic(|logic| logic.rival(&solution.start)) {
            Ok(rival) => rival.map_or(Uniqueness::Unique, Uniqueness::Shared),
            Err(Failure::Limit(progress)) => Uniqueness::Unknown(progress),
            Err(error) => return Err(error),
        };
        Ok(self.uniqueness.insert((solution.start.clone(), uniqueness)).1.clone())
    }

    /// The result `unique`, in a file of any kind.
    pub(super) fn is_unique(&mut self) -> Result<bool, Failure> {
        if !self.model.program.is_logic() || self.count.is_some() {
            return Ok(self.count()? == 1u8.into());
        }
        let verdict = self.solve()?;
        match verdict.solution().map(|solution| self.uniqueness(solution)).transpose()? {
            Some(Uniqueness::Unknown(progress)) => Err(Failure::Limit(progress)),
            known => Ok(matches!(known, Some(Uniqueness::Unique))),
        }
    }

    /// Of a logic puzzle that has no solution.
    pub fn clash(&mut self) -> Result<Clash, Failure> {
        self.with_logic(Logic::clash)
    }

    pub(super) fn count_logic(&mut self) -> Result<BigUint, Failure> {
        let found = self.with_logic(|logic| logic.all(2))?;
        self.two_solutions = found.states;
        Ok(found.count.into())
    }

    /// In the order of their values.
    pub(super) fn each_logic_solution(
        &mut self,
        mut visit: impl FnMut(&mut Self, &Verdict) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let found = self.with_logic(|logic| logic.all(u64::MAX))?;
        self.count = Some(found.count.into());
        let layout = &self.instance.model.layout;
        self.two_solutions = found.states.iter().take(2 * layout.width()).copied().collect();
        let mut states: Vec<&[u64]> = found.states.chunks_exact(layout.width()).collect();
        self.printing(|| {
            crate::value::sort(&mut states, |a, b| layout.values(a).cmp(layout.values(b)));
            Ok(())
        })?;
        if states.is_empty() {
            return visit(self, &self.verdict_of(self.outcome_of(None)?));
        }
        states.into_iter().try_for_each(|state| visit(self, &self.verdict_of(self.outcome_of(Some(state))?)))
    }
}
