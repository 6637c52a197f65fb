//! The history of a game, and what searches have found out about the states that the player passes.

use std::collections::HashMap;

use crate::check::tree::Program;
use crate::model::Played;
use crate::run::{Failure, Instance, Options, Outlook, Position, Solver, Verdict};

pub struct Game<'a> {
    pub instance: Instance<'a>,
    start: Vec<u64>,
    pub is_start_avoided: bool,
    pub steps: Vec<Played>,
    pub position: Position,
    outlooks: HashMap<Vec<u64>, Outlook>,
}

impl<'a> Game<'a> {
    pub fn new(instance: Instance<'a>) -> Result<Self, Failure> {
        let options = Options::default();
        let solver = Solver::for_playing(instance, &options)?;
        Ok(Game {
            instance,
            start: solver.origin().to_vec(),
            is_start_avoided: solver.is_start_avoided(),
            steps: Vec::new(),
            position: solver.position()?,
            outlooks: HashMap::new(),
        })
    }

    pub fn program(&self) -> &'a Program {
        &self.instance.model.program
    }

    /// The state after this many of the steps.
    pub fn state_after(&self, steps: usize) -> &[u64] {
        self.steps[..steps].last().map_or(&self.start, |step| &step.state)
    }

    pub fn state(&self) -> &[u64] {
        self.state_after(self.steps.len())
    }

    /// Makes one of the position's moves, if there is one with this index.
    pub fn make(&mut self, index: usize) -> Result<(), Failure> {
        let Some(played) = self.position.moves.get(index).cloned() else { return Ok(()) };
        if matches!(self.outlook(), Some(Outlook::Lost)) {
            self.outlooks.insert(played.state.clone(), Outlook::Lost);
        }
        self.steps.push(played);
        self.look_around()
    }

    /// Keeps only this many of the steps.
    pub fn go_back_to(&mut self, steps: usize) -> Result<(), Failure> {
        if steps >= self.steps.len() {
            return Ok(());
        }
        self.steps.truncate(steps);
        self.look_around()
    }

    fn look_around(&mut self) -> Result<(), Failure> {
        self.position = Position::of(self.instance, self.state(), &self.steps)?;
        Ok(())
    }

    pub fn outlook(&self) -> Option<&Outlook> {
        self.outlooks.get(self.state())
    }

    /// The index of the next move of the best solution known.
    pub fn hinted_move(&self) -> Option<usize> {
        let Outlook::Open { next, .. } = self.outlook()? else { return None };
        let is_next = |other: &Played| other.movement == next.movement && other.arguments == next.arguments;
        self.position.moves.iter().position(is_next)
    }

    /// Whether a search could tell more about this state than is known.
    pub fn is_uncertain(&self) -> bool {
        let can_go_on = !self.position.moves.is_empty() && self.program().aim.seeks_a_state();
        can_go_on && matches!(self.outlook(), None | Some(Outlook::Open { is_best: false, .. }))
    }

    /// Takes in the result of a search from `state`.
    pub fn learn(&mut self, state: Vec<u64>, verdict: &Verdict) {
        for (state, outlook) in Outlook::along(self.program(), state, verdict) {
            if self.outlooks.get(&state).is_none_or(|old| old.rank() < outlook.rank()) {
                self.outlooks.insert(state, outlook);
            }
        }
    }
}
