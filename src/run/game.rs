//! A puzzle played by hand: one position, and what a search has found to lie ahead of it.
//!
//! The terminal and the playground both play by these. Each keeps the history, and runs the searches, in its own way.

use super::{Failure, Instance, Outcome, Solver, Verdict};
use crate::check::tree::{Aim, Program};
use crate::model::Played;
use crate::value::Value;

#[derive(Default)]
pub struct Position {
    /// The legal moves. There are none once the game is won.
    pub moves: Vec<Played>,
    pub is_won: bool,
    /// Of `maximise` or `minimise`, in a state where a solution may end.
    pub value: Option<Value>,
}

/// What lies ahead of a state.
#[derive(Clone)]
pub enum Outlook {
    Lost,
    /// No better value does.
    Best,
    /// A solution that begins with `next`, and whose moves cost or gain `weight`.
    Open {
        next: Played,
        steps: usize,
        weight: i64,
        is_best: bool,
    },
}

impl Position {
    /// `steps` are those that led here, for the wording of an error.
    pub fn of(instance: Instance, state: &[u64], steps: &[Played]) -> Result<Position, Failure> {
        let Instance { model, budget } = instance;
        // A search for the best value goes on past goals, and so may the player.
        let is_goal = instance.is_goal(state, steps)?;
        let is_won = is_goal && !matches!(model.program.aim, Aim::BestValue(_));
        let moves = if is_won { Ok(Vec::new()) } else { model.moves(state, budget) };
        let moves = moves.map_err(|fault| instance.fault_in(fault, state, steps))?;
        let objective = model.program.objective.as_ref().filter(|_| is_goal || model.program.goal.is_none());
        let value = objective.and_then(|objective| model.evaluator_in(state, budget).evaluate(&objective.value).ok());
        Ok(Position { moves, is_won, value })
    }
}

impl Solver<'_> {
    /// Of the first start.
    pub fn position(&self) -> Result<Position, Failure> {
        if self.is_start_avoided() { Ok(Position::default()) } else { Position::of(self.instance, self.origin(), &[]) }
    }
}

impl Outlook {
    /// An outlook replaces only one of a lower rank, so that following hints never leads round in a circle.
    pub fn rank(&self) -> u8 {
        if matches!(self, Outlook::Open { is_best: false, .. }) { 1 } else { 2 }
    }

    /// What a search from `state` tells: of that state, and of every one on its solution.
    pub fn along(program: &Program, mut state: Vec<u64>, verdict: &Verdict) -> Vec<(Vec<u64>, Outlook)> {
        let Outcome::Solved { solution, doubt } = &verdict.outcome else { return vec![(state, Outlook::Lost)] };
        let mut weight: i64 = solution.steps.iter().map(|step| step.weight(program)).sum();
        let mut outlooks = Vec::new();
        for (made, next) in solution.steps.iter().enumerate() {
            let steps = solution.steps.len() - made;
            outlooks.push((state, Outlook::Open { next: next.clone(), steps, weight, is_best: doubt.is_none() }));
            state = next.state.clone();
            weight -= next.weight(program);
        }
        outlooks.push((state, Outlook::Best));
        outlooks
    }
}
