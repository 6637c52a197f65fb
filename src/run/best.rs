//! What a file seeks when it is not simply the cheapest goal: the most `gain`, or the best value of an objective.
//! And every solution that is as good as the best.

use num_bigint::BigUint;

use super::objective::Ranking;
use super::plan::Method;
use super::{Failure, Solution, Solver, Verdict};
use crate::diagnostic::{Code, Diagnostic};
use crate::search::{Cheapest, Richest, Search, Strategy, Worth};

/// Tells which moves lie on a best solution.
pub(super) enum Optima {
    Cheapest(Cheapest),
    Richest(Richest),
}

struct Counted {
    optima: Optima,
    best: Solution,
    count: BigUint,
}

impl Optima {
    /// Whether a way to `state` of this total weight can go on to be a best solution.
    pub fn leads_on(&self, state: &[u64], weight: i64, steps: usize) -> bool {
        match self {
            Optima::Cheapest(cheapest) => cheapest.leads_on(state, weight),
            Optima::Richest(richest) => richest.leads_on(state, Worth::new(weight, steps)),
        }
    }
}

impl Solver<'_> {
    pub(super) fn best_value(&self, search: Search) -> Result<Option<Solution>, Failure> {
        let mut ranking = Ranking::new(self.model, search);
        let path = ranking.best_path().and_then(|shortest| match self.model.program.cost {
            Some(_) => ranking.among_best(|search| search.solve(Strategy::Dijkstra)),
            None => Ok(shortest),
        });
        path.map_err(|stop| self.stopped(stop))?.map(|path| self.replay(&path)).transpose()
    }

    pub(super) fn richest(&self, search: Search) -> Result<(Richest, Option<Solution>), Failure> {
        let richest =
            Richest::find(search, self.model.program.estimate.is_some()).map_err(|stop| self.stopped(stop))?;
        let solution = richest.path().map(|path| self.replay(&path)).transpose()?;
        solution.iter().try_for_each(|solution| self.check_upper_bound(solution))?;
        Ok((richest, solution))
    }

    /// An estimate that is too low may have hidden a better solution. This one can show that it is.
    fn check_upper_bound(&self, solution: &Solution) -> Result<(), Failure> {
        let (Some(estimate), mut left) = (&self.model.program.estimate, i128::from(solution.gain)) else {
            return Ok(());
        };
        for (made, step) in solution.steps.iter().enumerate() {
            let (state, before) = (solution.state_after(made), &solution.steps[..made]);
            let bound = self.model.evaluator_in(state, self.budget).evaluate(estimate);
            let bound = bound.map_err(|fault| self.fault_in(fault, state, before))?.as_int().unwrap_or(0);
            if i128::from(bound) < left {
                let error = Diagnostic::new(
                    Code::BadEstimate,
                    format!("the `estimate` is {bound}, but {left} can still be gained"),
                );
                let help =
                    "with `gain` it is an upper bound, or better solutions are missed: make it larger, or leave it out";
                return Err(self.fault_in(error.label(estimate.span, "too low").help(help).into(), state, before));
            }
            left -= i128::from(step.gain);
        }
        Ok(())
    }

    /// Finds every best solution, which `count` and `each_solution` then read.
    pub(super) fn optima(&mut self) -> Result<(Option<Optima>, Verdict), Failure> {
        let search = self.search().filter(|_| self.false_constant().is_none());
        let found = search.map(|search| self.find_optima(search)).transpose()?.flatten();
        let Some(Counted { optima, best, count }) = found else {
            self.count = Some(BigUint::ZERO);
            return Ok((None, self.verdict_of(self.best_or_none(None))));
        };
        self.count = Some(count);
        self.remarks.repeated_choice = self.repeated_choice(&optima, &best);
        Ok((Some(optima), self.verdict_of(self.best_or_none(Some(best)))))
    }

    fn find_optima(&self, search: Search) -> Result<Option<Counted>, Failure> {
        let cheapest = match self.plan.method {
            Method::Richest => {
                let (mut richest, best) = self.richest(search)?;
                let count = richest.count(search).map_err(|limit| Failure::limit(limit, self.budget))?;
                return Ok(best.map(|best| Counted { optima: Optima::Richest(richest), best, count }));
            }
            Method::BestValue => {
                let mut ranking = Ranking::new(self.model, search);
                let count = |search: Search| Cheapest::find(search, Strategy::Dijkstra);
                ranking.best_path().and_then(|_| ranking.among_best(count))
            }
            _ if self.plan.strategy.is_informed() => Cheapest::find(search, Strategy::AStar),
            _ => Cheapest::find(search, Strategy::Dijkstra),
        };
        let Some(cheapest) = cheapest.map_err(|stop| self.stopped(stop))? else { return Ok(None) };
        let best = self.replay(&cheapest.path)?;
        Ok(Some(Counted { count: cheapest.count.clone(), best, optima: Optima::Cheapest(cheapest) }))
    }

    /// A best solution, after which `count` takes no further search.
    pub fn solve_and_count(&mut self) -> Result<Verdict, Failure> {
        if self.plan.method == Method::Logic {
            self.count()?;
            return Ok((*self.solve()?).clone());
        }
        Ok(self.optima()?.1)
    }

    pub fn count(&mut self) -> Result<BigUint, Failure> {
        if self.count.is_none() && self.plan.method == Method::Logic {
            self.count = Some(self.count_logic()?);
        } else if self.count.is_none() {
            self.optima()?;
        }
        Ok(self.count.clone().unwrap_or_default())
    }
}
