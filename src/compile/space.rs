//! The states of an instance as a search problem.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Instance;
use crate::eval::{Evaluator, Fault, Outcome};
use crate::limits::Budget;
use crate::search::{Halt, Measure, Problem, Successors};

/// How moves are evaluated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Auto,
    Interpreter,
    Native,
}

pub struct Space<'a> {
    pub instance: &'a Instance,
    pub budget: &'a Budget,
    /// For each move, whether it has been legal in some state.
    fired: Vec<AtomicBool>,
    /// For each `and`-part of the goal, whether it has held in some state.
    held: Vec<AtomicBool>,
}

fn halt(fault: Fault) -> Halt {
    if let Fault::Limit(limit) = fault { Halt::Limit(limit) } else { Halt::Fault }
}

fn unset(flags: &[AtomicBool]) -> Vec<usize> {
    (0..flags.len()).filter(|&index| !flags[index].load(Relaxed)).collect()
}

fn set(flag: &AtomicBool) {
    // A flag that is only read stays in every core's cache.
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}

impl<'a> Space<'a> {
    pub fn new(instance: &'a Instance, budget: &'a Budget, _engine: Engine) -> Self {
        let flags = |count: usize| (0..count).map(|_| AtomicBool::new(false)).collect();
        Space {
            instance,
            budget,
            fired: flags(instance.program.moves.len()),
            held: flags(instance.program.goal_parts().len()),
        }
    }

    pub fn never_fired(&self) -> Vec<usize> {
        unset(&self.fired)
    }

    pub fn never_held(&self) -> Vec<usize> {
        unset(&self.held)
    }

    /// Lines for `--stats`.
    pub fn stats(&self) -> Vec<String> {
        vec!["engine: interpreter".into()]
    }

    /// Adds the successors of one state by these moves.
    fn evaluate_moves(
        &self,
        evaluator: &mut Evaluator<'a>,
        state: &[u64],
        moves: Range<usize>,
        out: &mut Successors,
    ) -> Outcome<()> {
        let (instance, mut words) = (self.instance, state.to_vec());
        evaluator.enter(instance.layout.unpack(state));
        for index in moves {
            let movement = &instance.program.moves[index];
            _ = evaluator.each_choice(movement, &mut |evaluator, _| {
                if let Some(cost) = evaluator.make_move(movement)? {
                    words.copy_from_slice(state);
                    instance.pack_changes(evaluator, &mut words)?;
                    instance.settle(evaluator, &mut words)?;
                    out.push(&words, cost);
                    set(&self.fired[index]);
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        Ok(())
    }

    fn evaluate_measure(&self, evaluator: &mut Evaluator<'a>, what: Measure, state: &[u64]) -> Outcome<i64> {
        let program = &self.instance.program;
        evaluator.enter(self.instance.layout.unpack(state));
        if what == Measure::Estimate {
            return Ok(program
                .estimate
                .as_ref()
                .map(|bound| evaluator.evaluate(bound))
                .transpose()?
                .and_then(|bound| bound.as_int())
                .unwrap_or(0));
        }
        let mut is_goal = program.goal.is_some();
        for (part, held) in program.goal_parts().iter().zip(&self.held) {
            // A later part may rely on the earlier ones, so its errors count only if they all held.
            let holds = if is_goal {
                evaluator.holds(part)?
            } else {
                held.load(Relaxed) || evaluator.holds(part).unwrap_or(false)
            };
            if holds {
                set(held);
            }
            is_goal &= holds;
        }
        Ok(is_goal.into())
    }
}

impl Problem for Space<'_> {
    fn bits(&self) -> Option<u32> {
        if let [bits] = self.instance.layout.used[..] { Some(bits) } else { None }
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<(), Halt> {
        let mut evaluator = self.instance.evaluator(self.budget);
        out.begin(states.len() / out.width);
        for state in states.chunks_exact(out.width) {
            if let Err(fault) = self.evaluate_moves(&mut evaluator, state, 0..self.fired.len(), out) {
                out.keep_parents(out.parents);
                return Err(halt(fault));
            }
            out.end_parent();
        }
        Ok(())
    }

    fn measure(&self, what: Measure, states: &[u64], out: &mut Vec<i64>) -> Result<(), Halt> {
        let mut evaluator = self.instance.evaluator(self.budget);
        out.clear();
        for state in states.chunks_exact(self.instance.layout.width()) {
            out.push(self.evaluate_measure(&mut evaluator, what, state).map_err(halt)?);
        }
        Ok(())
    }
}
