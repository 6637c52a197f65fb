//! Foresees that an unrolled loop will not fit, so that it is declined after a few turns and not at the limit.
//!
//! Say that a `while` is unrolled 40 times, and its second and third turns took 9,000 operations between them. The other 37
//! would take 166,500. If there is room for less than half of that, lowering stops here. The first turn does not count,
//! since it makes what all of them share.

use super::{Lowered, Lowerer, MOST_WORK, Obstacle, Refusal, unsupported};
use crate::diagnostic::Span;

/// A loop may end long before its last turn, so nothing is foreseen of one that has taken less than this.
const NOTABLE: Effort = Effort { weight: 4_000, work: MOST_WORK / 16 };

#[derive(Clone, Copy, Default)]
struct Effort {
    weight: usize,
    work: usize,
}

#[derive(Default)]
pub struct Pace {
    turns: usize,
    after_first: Effort,
    will_overrun: bool,
}

impl Pace {
    /// Lays code that is too large at this loop's door, if it was on course for that.
    pub fn blame<T>(&self, lowered: Lowered<T>, obstacle: Obstacle, span: Span) -> Lowered<T> {
        match lowered {
            Err(Refusal::Unsupported(Obstacle::TooLarge, _)) if self.will_overrun => {
                Err(Refusal::Unsupported(obstacle, Some(span)))
            }
            other => other,
        }
    }
}

impl Lowerer<'_> {
    /// Called before each turn, of which there are `total` at most.
    pub(super) fn keep_pace(&self, pace: &mut Pace, total: usize) -> Lowered<()> {
        let now = Effort { weight: self.graph.weight, work: self.work.saturating_add(self.graph.work) };
        let done = pace.turns;
        pace.turns += 1;
        if done <= 1 {
            pace.after_first = now;
            return Ok(());
        }
        // How many times over the rest would fill the room that is left.
        let excess = |of: fn(Effort) -> usize| {
            let taken = of(now) - of(pace.after_first);
            let rest = taken.saturating_mul(total.saturating_sub(done)) / (done - 1);
            let room = of(Effort { weight: self.most_weight, work: MOST_WORK }).saturating_sub(of(now));
            if taken < of(NOTABLE) { 0 } else { rest / room.max(1) }
        };
        let excess = excess(|effort| effort.weight).max(excess(|effort| effort.work));
        pace.will_overrun = excess >= 1;
        if excess >= 2 { unsupported(Obstacle::TooLarge) } else { Ok(()) }
    }
}
