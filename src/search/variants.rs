//! Problems that are another with one thing changed.

use super::{Halt, Measure, Problem, Successors};

/// Marks some states with a non-zero number, as `Problem::measure` does.
type Judge<'a> = &'a (dyn Fn(&[u64], &mut Vec<i64>) -> Result<(), Halt> + Sync);

/// The same space with other goals.
pub struct Retargeted<'a> {
    pub inner: &'a dyn Problem,
    pub is_goal: Judge<'a>,
}

impl Problem for Retargeted<'_> {
    fn width(&self) -> usize {
        self.inner.width()
    }

    fn bits(&self) -> Option<u32> {
        self.inner.bits()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<(), Halt> {
        self.inner.expand(states, out)
    }

    fn measure(&self, what: Measure, states: &[u64], out: &mut Vec<i64>) -> Result<(), Halt> {
        if what == Measure::Goal { (self.is_goal)(states, out) } else { self.inner.measure(what, states, out) }
    }
}

/// The same space, in which some states have no moves.
pub struct Fenced<'a> {
    pub inner: &'a dyn Problem,
    /// `None` is for the goals.
    pub is_end: Option<Judge<'a>>,
}

impl Problem for Fenced<'_> {
    fn width(&self) -> usize {
        self.inner.width()
    }

    fn bits(&self) -> Option<u32> {
        self.inner.bits()
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<(), Halt> {
        let (width, mut ends) = (self.width(), Vec::new());
        let judged = match self.is_end {
            Some(is_end) => is_end(states, &mut ends),
            None => self.inner.measure(Measure::Goal, states, &mut ends),
        };
        if ends.iter().all(|&is_end| is_end == 0) {
            return self.inner.expand(&states[..ends.len() * width], out).and(judged);
        }
        let open = states.chunks_exact(width).zip(&ends).filter(|(_, is_end)| **is_end == 0);
        let expanded = self.inner.expand(&open.flat_map(|(state, _)| state).copied().collect::<Vec<_>>(), out);
        // Each state that was left out is put back as a parent without successors, up to any that halted.
        let (own, mut end) = (out.ends[..out.parents].to_vec(), 0);
        let mut own = own.into_iter();
        out.ends.clear();
        for is_end in ends {
            let Some(next) = (if is_end == 0 { own.next() } else { Some(end) }) else { break };
            end = next;
            out.ends.push(end);
        }
        out.parents = out.ends.len();
        expanded.and(judged)
    }

    fn measure(&self, what: Measure, states: &[u64], out: &mut Vec<i64>) -> Result<(), Halt> {
        self.inner.measure(what, states, out)
    }
}
