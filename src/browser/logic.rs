//! Solves a logic puzzle. The page is sent the solution before the check for a second one begins.

use serde_json::json;

use super::{Reply, editor};
use crate::budget::Budget;
use crate::host::send;
use crate::report::html::{self, logic};
use crate::report::logic::clash_labels;
use crate::run::{Failure, Instance, Solver};

pub fn solve(solver: &mut Solver) -> Reply {
    let mut outcome = outcome(solver).or_else(|failure| best_so_far(solver, failure))?;
    let remarks = solver.remarks();
    outcome["remarks"] = remarks.stats.into();
    outcome["warnings"] = remarks.warnings.into_iter().collect();
    Ok(outcome)
}

fn outcome(solver: &mut Solver) -> Reply {
    let instance = solver.instance;
    let program = &instance.model.program;
    let verdict = solver.solve()?;
    let mut outcome = match verdict.solution() {
        Some(solution) => {
            send(&json!({"solution": logic::solved(instance, solution, None)?}).to_string());
            logic::solved(instance, solution, Some(&solver.uniqueness(solution)?))?
        }
        None => {
            let clash = solver.clash()?;
            let mut outcome = logic::no_solution(instance.model, &clash);
            outcome["clash"] = editor::marks(&program.source, &clash_labels(instance.model, &clash));
            outcome
        }
    };
    if program.answer.is_some() {
        outcome["answer"] = program.enums.text(&solver.answer_to(&verdict)?).into();
    }
    Ok(outcome)
}

fn best_so_far(solver: &Solver, failure: Failure) -> Reply {
    let (Failure::Limit(_), Some(best)) = (&failure, solver.so_far()) else { return Err(failure) };
    // The instance's own budget is spent.
    let budget = Budget::new(solver.instance.budget.limits().clone());
    let fields = logic::so_far(Instance { budget: &budget, ..solver.instance }, &best);
    Ok(html::merged(html::failure(&failure), &fields))
}
