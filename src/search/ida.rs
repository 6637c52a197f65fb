//! IDA*: depth-first passes under a rising bound. It remembers only the current path.

use super::words::{by_width, hash, known, same};
use super::{Flaw, Measure, Path, Search, Step, Stop, Successors, estimate_flaw};

/// A successor within the bound. Its state is at the same index in `Pass::states`.
#[derive(Clone, Copy)]
struct Entry {
    cost: i64,
    estimate: i64,
    entered: bool,
}

const FILTER_BITS: u32 = 12;

struct Pass<'a> {
    search: Search<'a>,
    entries: Vec<Entry>,
    states: Vec<u64>,
    /// The entries that are on the path.
    path: Vec<usize>,
    /// How many states of the path have each hash, so that the path is scanned only for a likely repeat.
    filter: Vec<u32>,
    visited: u64,
    deepest: u64,
}

enum Ending {
    Solved,
    /// The least total that passed the bound, if any did.
    Exhausted(Option<i64>),
}

pub fn solve(search: Search) -> Result<Option<Path>, Stop> {
    let measured = search.measure_one(Measure::Estimate, search.start, &mut Vec::new());
    let estimate = measured.map_err(|halt| halt.at(|| Ok(Path::new())))?;
    if let Some(flaw) = estimate_flaw(0, 0, estimate) {
        return Err(Stop::Flaw(flaw, Path::new()));
    }
    let (entries, states, path) = Default::default();
    let mut pass = Pass { search, entries, states, path, filter: vec![0; 1 << FILTER_BITS], visited: 0, deepest: 0 };
    let mut bound = estimate;
    loop {
        search.budget.push(&mut pass.entries, Entry { cost: 0, estimate, entered: false })?;
        search.budget.reserve(&mut pass.states, search.width())?;
        pass.states.extend_from_slice(search.start);
        let ending = by_width!(search.width(), run(&mut pass, bound));
        search.budget.note(pass.visited, pass.deepest);
        match ending? {
            Ending::Solved => return Ok(Some(pass.steps())),
            Ending::Exhausted(Some(next)) => bound = next,
            Ending::Exhausted(None) => return Ok(None),
        }
    }
}

#[inline(always)]
fn bucket(state: &[u64]) -> usize {
    (hash(state) >> (64 - FILTER_BITS)) as usize
}

fn run<const W: usize>(pass: &mut Pass, bound: i64) -> Result<Ending, Stop> {
    let (search, width) = (pass.search, known::<W>(pass.search.width()));
    let Search { problem, budget, .. } = search;
    let (mut successors, mut numbers, mut beyond) = (Successors::new(width), Vec::new(), None::<i64>);
    while let Some(top) = pass.entries.len().checked_sub(1) {
        let entry = pass.entries[top];
        let state = &pass.states[top * width..][..width];
        if entry.entered {
            pass.filter[bucket(state)] -= 1;
            pass.path.pop();
            pass.entries.pop();
            pass.states.truncate(top * width);
            continue;
        }
        pass.entries[top].entered = true;
        pass.filter[bucket(state)] += 1;
        pass.deepest = pass.deepest.max(pass.path.len() as u64);
        budget.push(&mut pass.path, top)?;
        pass.visited += 1;
        if pass.visited.is_multiple_of(1024) || pass.visited > budget.max_states() {
            budget.visit(pass.visited, pass.deepest)?;
            budget.poll()?;
        }
        if search.measure_one(Measure::Goal, state, &mut numbers).map_err(|halt| halt.at(|| Ok(pass.steps())))? != 0 {
            return match entry.estimate {
                0 => Ok(Ending::Solved),
                estimate => Err(Stop::Flaw(Flaw::EstimateAtGoal(estimate), pass.steps())),
            };
        }
        problem.expand(state, &mut successors).map_err(|halt| halt.at(|| Ok(pass.steps())))?;
        let measured = problem.measure(Measure::Estimate, successors.states(), &mut numbers);
        measured.map_err(|halt| halt.at(|| Ok(pass.steps_through(&successors, numbers.len()))))?;
        budget.reserve(&mut pass.entries, successors.len)?;
        budget.reserve(&mut pass.states, successors.len * width)?;
        for index in (0..successors.len).rev() {
            let (next, price, estimate) =
                (&successors.words[index * width..][..width], successors.costs[index], numbers[index]);
            let (cost, overflowed) = entry.cost.overflowing_add(price);
            if let Some(flaw) =
                estimate_flaw(entry.estimate, price, estimate).or(overflowed.then_some(Flaw::CostOverflow))
            {
                return Err(Stop::Flaw(flaw, pass.steps_through(&successors, index)));
            }
            let total = cost.saturating_add(estimate);
            if total > bound && beyond.is_some_and(|least| least <= total) {
                continue;
            }
            // Never returning to the path is what makes the tree finite, free moves included.
            let repeats = |&on: &usize| same(&pass.states[on * width..][..width], next);
            if pass.filter[bucket(next)] > 0 && pass.path.iter().rev().any(repeats) {
                continue;
            }
            if total > bound {
                beyond = Some(total);
            } else {
                pass.entries.push(Entry { cost, estimate, entered: false });
                pass.states.extend_from_slice(next);
            }
        }
    }
    Ok(Ending::Exhausted(beyond))
}

impl Pass<'_> {
    fn steps(&self) -> Path {
        let width = self.search.width();
        let step = |pair: &[usize]| Step {
            state: self.states[pair[1] * width..][..width].to_vec(),
            cost: self.entries[pair[1]].cost - self.entries[pair[0]].cost,
        };
        self.path.windows(2).map(step).collect()
    }

    #[cold]
    fn steps_through(&self, successors: &Successors, index: usize) -> Path {
        let mut path = self.steps();
        path.push(Step { state: successors.state(index).to_vec(), cost: successors.costs[index] });
        path
    }
}
