//! IDA*: depth-first passes under a rising bound. It remembers only what lies along the current paths.
//!
//! A few siblings and cousins go down together, so that the problem is asked about many states at once.

use std::ops::Range;

use super::words::{by_width, hash, known, same};
use super::{
    DEAD_END, Estimate, Flaw, Measure, Path, Resumable, Search, Stop, Strategy, Successors, Turn, Work, estimate_flaw,
};
use crate::budget::Account;

/// A state within the bound. Its words are at the same index in `Pass::states`.
#[derive(Clone, Copy)]
struct Entry {
    cost: i64,
    estimate: i64,
    /// A start is its own parent.
    parent: usize,
}

/// The entries of one depth: those that are on the current paths, and after them up to `end`, those still to try.
struct Level {
    entered: Range<usize>,
    end: usize,
}

const FILTER_BITS: u32 = 15;
/// How many entries go down together, and about how many may be on the paths before fewer do.
const MOST_TOGETHER: usize = 32;
const MOST_ENTERED: usize = 4096;

pub struct Ida {
    pass: Pass,
    batch: Batch,
}

struct Pass {
    width: usize,
    /// No solution costs less.
    bound: i64,
    account: Account,
    entries: Vec<Entry>,
    states: Vec<u64>,
    levels: Vec<Level>,
    /// How many entered states have each hash, so that a path is scanned only for a likely repeat.
    filter: Vec<u32>,
    visited: u64,
    deepest: u64,
    /// The least total that has passed the bound.
    beyond: Option<i64>,
}

/// Buffers for one batch.
#[derive(Default)]
struct Batch {
    successors: Successors,
    /// The successors that do not just go back, each with its parent's entry and its price.
    states: Vec<u64>,
    moves: Vec<(usize, i64)>,
    numbers: Vec<i64>,
}

/// A second bound, which need not be consistent, beside the problem's own estimate.
type Tables<'t, 'e> = Option<&'t mut (dyn Estimate + 'e)>;

impl Ida {
    pub fn new(search: Search) -> Result<Self, Stop> {
        let estimates = search.start_estimates(Strategy::IdaStar)?;
        let pass = Pass {
            width: search.width(),
            bound: 0,
            account: search.budget.account(),
            entries: estimates.iter().zip(0..).map(|(&estimate, parent)| Entry { cost: 0, estimate, parent }).collect(),
            states: search.starts.to_vec(),
            levels: Vec::new(),
            filter: vec![0; 1 << FILTER_BITS],
            visited: 0,
            deepest: 0,
            beyond: estimates.iter().min().copied(),
        };
        Ok(Ida { pass, batch: Batch { successors: Successors::new(search.width()), ..Batch::default() } })
    }

    pub fn visited(&self) -> u64 {
        self.pass.visited
    }

    pub fn bound(&self) -> i64 {
        self.pass.bound
    }

    /// Goes on until it has visited more than `allowance` states. The tables may be better ones than the last time.
    pub fn go_on(&mut self, search: Search, mut tables: Tables, allowance: Work) -> Result<Turn<Option<Path>>, Stop> {
        let Ida { pass, batch } = self;
        while pass.visited <= allowance {
            if pass.levels.is_empty() {
                let Some(bound) = pass.beyond.take() else { return Ok(Turn::Done(None)) };
                pass.bound = bound;
                search.budget.prove_bound(bound);
                pass.levels.push(Level { entered: 0..0, end: search.starts.len() / pass.width });
            }
            if let Some(goal) = by_width!(pass.width, run(search, pass, batch, &mut tables, allowance))? {
                return Ok(Turn::Done(Some(pass.path(goal))));
            }
        }
        Ok(Turn::Paused)
    }
}

impl Resumable for (Ida, Search<'_>) {
    type Answer = Option<Path>;

    fn resume(&mut self, allowance: Work) -> Result<Turn<Option<Path>>, Stop> {
        let (ida, search) = self;
        ida.go_on(*search, None, allowance)
    }
}

#[inline(always)]
fn bucket(state: &[u64]) -> usize {
    (hash(state) >> (64 - FILTER_BITS)) as usize
}

/// Goes on with a pass, up to its end or the allowance. Gives the entry of a goal, if it meets one.
fn run<const W: usize>(
    search: Search,
    pass: &mut Pass,
    batch: &mut Batch,
    tables: &mut Tables,
    allowance: Work,
) -> Result<Option<usize>, Stop> {
    let Search { problem, budget, .. } = search;
    let width = known::<W>(pass.width);
    while pass.visited <= allowance
        && let (depth, Some(level)) = (pass.levels.len(), pass.levels.last_mut())
    {
        for entry in level.entered.clone() {
            pass.filter[bucket(&pass.states[entry * width..][..width])] -= 1;
        }
        let first = level.entered.end;
        if first == level.end {
            pass.levels.pop();
            continue;
        }
        let allowed = (budget.max_states() - pass.visited).min((MOST_ENTERED / depth).min(MOST_TOGETHER) as u64);
        level.entered = first..level.end.min(first + allowed.max(1) as usize);
        let (entered, end) = (level.entered.clone(), level.end);
        pass.entries.truncate(end);
        pass.states.truncate(end * width);
        let states = &pass.states[first * width..entered.end * width];
        for at in 0..entered.len() {
            pass.filter[bucket(&states[at * width..][..width])] += 1;
        }
        let before = pass.visited;
        (pass.visited, pass.deepest) = (before + entered.len() as u64, pass.deepest.max(depth as u64 - 1));
        budget.visit(pass.visited, pass.deepest)?;
        if before / 1024 != pass.visited / 1024 {
            budget.poll()?;
        }
        let judged = problem.measure(Measure::Goal, states, &mut batch.numbers);
        if let Some(goal) = batch.numbers.iter().position(|&is_goal| is_goal != 0).map(|at| first + at) {
            return match pass.entries[goal].estimate {
                0 => Ok(Some(goal)),
                estimate => Err(Stop::Flaw(Flaw::EstimateAtGoal(estimate), pass.path(goal))),
            };
        }
        judged.map_err(|halt| halt.at(|| Ok(pass.path(first + batch.numbers.len()))))?;
        problem
            .expand(states, &mut batch.successors)
            .map_err(|halt| halt.at(|| Ok(pass.path(first + batch.successors.parents))))?;
        let count = drop_returns::<W>(pass, batch, entered);
        let measured = problem.measure(Measure::Estimate, &batch.states[..count * width], &mut batch.numbers);
        measured.map_err(|halt| halt.at(|| Ok(pass.path_through(batch, batch.numbers.len()))))?;
        admit::<W>(pass, batch, tables)?;
        if pass.entries.len() > end {
            pass.account.push(&mut pass.levels, Level { entered: end..end, end: pass.entries.len() })?;
        }
    }
    Ok(None)
}

/// Keeps the successors that are not their parent's parent, which is the commonest repeat by far. Gives their number.
#[inline(always)]
fn drop_returns<const W: usize>(pass: &Pass, batch: &mut Batch, entered: Range<usize>) -> usize {
    let (Batch { successors, states, moves, .. }, width) = (batch, known::<W>(pass.width));
    if moves.len() < successors.len {
        moves.resize(successors.len, (0, 0));
        states.resize(successors.len * width, 0);
    }
    // A move's parent is found without a branch: by marking where each parent's moves end, and adding the marks up.
    moves[..successors.len].iter_mut().for_each(|(parent, _)| *parent = 0);
    for &end in &successors.ends[..entered.len()] {
        moves[..successors.len].get_mut(end as usize).into_iter().for_each(|(marks, _)| *marks += 1);
    }
    let (moves, states, entries, known_states) = (&mut moves[..], &mut states[..], &pass.entries[..], &pass.states[..]);
    let (mut count, mut parent, words) = (0, entered.start, successors.states());
    for (index, &price) in successors.costs[..successors.len].iter().enumerate() {
        let next = &words[index * width..][..width];
        parent += moves[index].0;
        moves[count] = (parent, price);
        states[count * width..][..width].copy_from_slice(next);
        count += usize::from(!same(next, &known_states[entries[parent].parent * width..][..width]));
    }
    count
}

/// Adds the measured successors that are within the bound and not on their own paths.
#[inline(always)]
fn admit<const W: usize>(pass: &mut Pass, batch: &mut Batch, tables: &mut Tables) -> Result<(), Stop> {
    let width = known::<W>(pass.width);
    let count = batch.numbers.len();
    // A total of this or more is of no interest. Dropping those first keeps an unpredictable branch out of the loop.
    let (dull, mut kept) = (pass.beyond.map_or(u64::MAX, |least| least as u64), 0);
    let (moves, numbers, states, entries) =
        (&mut batch.moves[..count], &mut batch.numbers[..], &mut batch.states[..], &pass.entries[..]);
    for index in 0..count {
        let ((parent, price), estimate) = (moves[index], numbers[index]);
        let (cost, overflowed) = entries[parent].cost.overflowing_add(price);
        if let Some(flaw) =
            estimate_flaw(entries[parent].estimate, price, estimate).or(overflowed.then_some(Flaw::CostOverflow))
        {
            return Err(Stop::Flaw(flaw, pass.path_through(batch, index)));
        }
        (moves[kept], numbers[kept]) = ((parent, cost), estimate);
        for word in 0..width {
            states[kept * width + word] = states[index * width + word];
        }
        // Neither is negative, so their sum fits.
        kept += usize::from(cost as u64 + (estimate as u64) < dull);
    }
    pass.account.reserve(&mut pass.entries, kept)?;
    pass.account.reserve(&mut pass.states, kept * width)?;
    for index in 0..kept {
        let (next, (parent, cost), estimate) =
            (&batch.states[index * width..][..width], batch.moves[index], batch.numbers[index]);
        // Never returning to the path is what makes the tree finite, free moves included.
        if pass.filter[bucket(next)] > 0
            && pass.ancestors(parent).any(|on| same(&pass.states[on * width..][..width], next))
        {
            continue;
        }
        let tabled = tables.as_mut().map_or(0, |tables| tables.estimate(next));
        if tabled == DEAD_END {
            continue;
        }
        let total = cost.saturating_add(estimate.max(tabled));
        if total > pass.bound {
            pass.beyond = Some(pass.beyond.map_or(total, |least| least.min(total)));
        } else {
            pass.entries.push(Entry { cost, estimate, parent });
            next.iter().for_each(|&word| pass.states.push(word));
        }
    }
    Ok(())
}

impl Pass {
    /// From an entry back to its start.
    fn ancestors(&self, entry: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(entry), |&entry| Some(self.entries[entry].parent).filter(|&parent| parent != entry))
    }

    fn path(&self, entry: usize) -> Path {
        let width = self.width;
        Path::backwards(
            self.ancestors(entry).map(|entry| (&self.states[entry * width..][..width], self.entries[entry].cost)),
        )
    }

    #[cold]
    fn path_through(&self, batch: &Batch, index: usize) -> Path {
        let ((parent, cost), width) = (batch.moves[index], self.width);
        self.path(parent).then(&batch.states[index * width..][..width], cost)
    }
}
