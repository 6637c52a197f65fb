//! Propositions about many things at once, put so that a solver sees early what follows from them.

use super::{FALSE, Prop, TRUE, Terms};

impl Terms {
    /// That no two items have the same value. A group has, for one value, that each item has it. `sure` items are
    /// certain to be there: if they are as many as the values, each value must occur.
    pub fn distinct(&mut self, groups: Vec<Vec<Prop>>, sure: usize) -> Prop {
        if sure > groups.len() {
            return FALSE;
        }
        let mut parts = Vec::new();
        for group in &groups {
            parts.push(self.at_most_one(group.iter().copied()));
            if sure == groups.len() {
                parts.push(self.any(group.iter().copied()));
            }
        }
        self.all(parts)
    }

    /// That the runs of true cells have just these lengths.
    ///
    /// An automaton reads the cells. For the lengths 2 and 1 its states are `. # # . # .`: each is entered on its own
    /// kind of cell, and a gap can be stayed in. That the last states are reached says it all. The rest of what is
    /// said here follows from that, and lets a solver reason from both ends.
    pub fn has_runs(&mut self, cells: &[Prop], lengths: &[i64]) -> Prop {
        let needed = lengths.iter().map(|&length| i128::from(length) + 1).sum::<i128>() - 1;
        if lengths.iter().any(|&length| length < 1) || needed > cells.len() as i128 {
            return FALSE;
        }
        let mut is_filled = vec![false];
        for &length in lengths {
            is_filled.extend((0..length).map(|_| true).chain([false]));
        }
        let count = is_filled.len();
        let mut states = vec![FALSE; count];
        states[0] = TRUE;
        let mut parts = Vec::new();
        for (read, &cell) in cells.iter().enumerate() {
            let mut next = vec![FALSE; count];
            // An earlier state could not get to the end any more.
            let first = (count + read).saturating_sub(cells.len() + 1);
            for state in first..count.min(read + 2) {
                let stays = if is_filled[state] { FALSE } else { states[state] };
                let comes = self.or(stays, state.checked_sub(1).map_or(FALSE, |before| states[before]));
                next[state] = self.and(comes, if is_filled[state] { cell } else { !cell });
            }
            for state in (0..count).filter(|&state| states[state] != FALSE) {
                let stays = if is_filled[state] { FALSE } else { next[state] };
                parts.push(self.any([!states[state], stays, next.get(state + 1).copied().unwrap_or(FALSE)]));
            }
            for (kind, other) in [(true, !cell), (false, cell)] {
                let entered = (0..count).filter(|&state| is_filled[state] == kind).map(|state| next[state]);
                parts.push(self.any(entered.chain([other])));
            }
            states = next;
        }
        parts.push(self.any(states[count.saturating_sub(2)..].iter().copied()));
        self.all(parts)
    }
}
