//! Puts states aside for the audit while a search runs: a sample when one is wanted, and the state in which each rule
//! first fires.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::rules::{RuleSpace, Rules};
use super::shelf::lock;
use crate::search::{Halt, Measure, Problem, Successors};

/// The states that wait for the audit, end to end.
#[derive(Default)]
pub struct Samples {
    waiting: Mutex<Vec<u64>>,
    /// Whether the plain search, and whether a guided one, should give the next state that it expands.
    pub wants_plain: AtomicBool,
    pub wants_guided: AtomicBool,
}

impl Samples {
    #[cold]
    pub fn add(&self, state: &[u64]) {
        lock(&self.waiting).extend_from_slice(state);
    }

    pub fn take(&self) -> Vec<u64> {
        std::mem::take(&mut lock(&self.waiting))
    }
}

/// Whether a flag was set, which it then is not. One that is only read stays in every core's cache.
#[inline(always)]
pub fn take_flag(flag: &AtomicBool) -> bool {
    flag.load(Relaxed) && flag.swap(false, Relaxed)
}

/// For each rule, a flag that it has yet to fire.
pub fn unfired(rules: &Rules) -> Vec<AtomicBool> {
    rules.all.iter().map(|_| AtomicBool::new(true)).collect()
}

/// The puzzle, as the plain search sees it.
pub struct Sampled<'a> {
    pub real: &'a dyn Problem,
    pub samples: &'a Samples,
    /// How many successors it has been given.
    pub successors: AtomicU64,
}

impl Problem for Sampled<'_> {
    fn width(&self) -> usize {
        self.real.width()
    }

    fn bits(&self) -> Option<u32> {
        self.real.bits()
    }

    #[inline]
    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<(), Halt> {
        self.real.expand(states, out)?;
        self.successors.fetch_add(out.len as u64, Relaxed);
        if !states.is_empty() && take_flag(&self.samples.wants_plain) {
            self.samples.add(&states[..self.width()]);
        }
        Ok(())
    }

    #[inline]
    fn measure(&self, what: Measure, states: &[u64], out: &mut Vec<i64>) -> Result<(), Halt> {
        self.real.measure(what, states, out)
    }
}

/// Whose moves a guided search makes.
#[derive(Clone, Copy)]
pub enum Moves<'a> {
    Rules,
    RulesBackwards,
    /// The rules then serve only the tables, and are watched beside the puzzle's own moves.
    Real(&'a dyn Problem),
}

/// The puzzle, as a guided search sees it.
pub struct Watched<'a> {
    pub moves: Moves<'a>,
    pub space: Arc<RuleSpace>,
    samples: &'a Samples,
    unfired: Vec<AtomicBool>,
}

impl<'a> Watched<'a> {
    pub fn new(moves: Moves<'a>, space: Arc<RuleSpace>, samples: &'a Samples) -> Self {
        Watched { moves, unfired: unfired(&space.rules), space, samples }
    }

    fn problem(&self) -> &dyn Problem {
        if let Moves::Real(real) = self.moves { real } else { &*self.space }
    }

    #[cold]
    fn put_aside(&self, state: &[u64]) {
        // A search backwards also meets states that cannot be reached, of which the rules say nothing.
        if !matches!(self.moves, Moves::RulesBackwards) || self.space.rules.cover(state) {
            self.samples.add(state);
        }
    }
}

impl Problem for Watched<'_> {
    fn width(&self) -> usize {
        self.space.width()
    }

    fn bits(&self) -> Option<u32> {
        self.problem().bits()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<(), Halt> {
        if !states.is_empty() && take_flag(&self.samples.wants_guided) {
            self.put_aside(&states[..self.width()]);
        }
        let Moves::Real(real) = self.moves else {
            self.space.expand_noting(states, out, |rule, state, next| {
                if take_flag(&self.unfired[rule]) {
                    self.put_aside(if let Moves::Rules = self.moves { state } else { next });
                }
            });
            return Ok(());
        };
        let mut allowed = Vec::new();
        for state in states.chunks_exact(self.width()) {
            self.space.each_rule(state, &mut allowed, |rule| {
                if take_flag(&self.unfired[rule]) {
                    self.put_aside(state);
                }
            });
        }
        real.expand(states, out)
    }

    fn measure(&self, what: Measure, states: &[u64], out: &mut Vec<i64>) -> Result<(), Halt> {
        self.problem().measure(what, states, out)
    }
}
