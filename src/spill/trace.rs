//! Finds the path that a search in memory would give: the first in move order to a goal or a fault.
//!
//! Levels keep no parents and no order. So they are expanded again, the last first, to find in each the states that
//! lead on. The path then takes the first such start, and from each state the first move to such a state.

use std::ops::Range;

use super::journal::Journal;
use super::sorted::{Sieve, States, sort_distinct};
use super::sorter::{Sorter, merge_onto};
use super::sweep::{Lane, Sweep};
use super::tape::{Reader, Run, Tape};
use super::work::Work;
use super::{Ending, Question, block};
use crate::budget::Phase;
use crate::cluster::{Cluster, nonsense};
use crate::eval::Fallible;
use crate::search::{Halt, Measure, Path, Successors};

/// Replaces its second argument with a number for each of the states, which is 0 unless it is wanted.
type Judge<'j> = &'j (dyn Fn(&[u64], &mut Vec<i64>) -> Fallible<()> + Sync);

const FAULTY: i64 = -1;

struct Trace<'a> {
    work: &'a Work<'a>,
    cluster: &'a mut Cluster,
    lanes: Vec<Lane>,
}

/// The level at `depth` has a state that ends the search, or the one before it has a state that cannot be expanded.
pub fn first_path<'a>(
    work: &'a Work<'a>,
    cluster: &'a mut Cluster,
    journal: &Journal,
    depth: usize,
    question: Question,
) -> Fallible<Ending> {
    work.budget.enter(Phase::Rebuilding);
    let mut trace = Trace { work, cluster, lanes: Lane::for_each_thread(work) };
    let is_end = |states: &[u64], verdicts: &mut Vec<i64>| judge_ends(work, question, states, verdicts);
    // For each level, the last first, the run of its states that lead on.
    let (mut tape, mut runs) = (work.scratch(u64::MAX)?, Vec::<Range<usize>>::new());
    for level in journal.runs(0..depth).rev() {
        let mut parents = Sorter::new(work);
        match runs.last() {
            None => trace.find_parents(level, &is_end, &mut parents)?,
            Some(next) => trace.find_parents_of(level, tape.run(next.clone()), &mut parents)?,
        }
        let (start, tapes) = (tape.block_count(), parents.finish()?);
        merge_onto(work, &tapes.iter().map(Tape::whole).collect::<Vec<_>>(), &mut tape)?;
        let run = start..tape.block_count();
        tape.account.push(&mut runs, run)?;
    }
    let (mut path, mut successors) = (None::<Path>, Successors::new(work.width));
    loop {
        work.poll()?;
        let choices = if path.is_some() { successors.states() } else { work.setting.search.starts };
        let (mut verdicts, run) = (Vec::new(), runs.pop());
        let choice = match &run {
            Some(run) => trace.first_in(tape.run(run.clone()), choices)?,
            None => is_end(choices, &mut verdicts).map(|()| verdicts.iter().position(|&verdict| verdict != 0))?,
        };
        let choice = choice.ok_or_else(|| journal.tape.damaged())?;
        let state = &choices[choice * work.width..][..work.width];
        let longer = path.map_or_else(|| Path::at(state), |path| path.then(state, successors.costs[choice]));
        if run.is_none() {
            return Ok(if verdicts[choice] == FAULTY { Ending::Faulty(longer) } else { Ending::Solved(longer) });
        }
        match work.setting.search.problem.expand(longer.end(), &mut successors) {
            Ok(()) => path = Some(longer),
            Err(Halt::Fault) => return Ok(Ending::Faulty(longer)),
            Err(Halt::Limit(limit)) => return Err(limit.into()),
        }
    }
}

/// A `Judge` of the states that end the search: those whose goal has a fault, and if one is sought, the goals.
fn judge_ends(work: &Work, question: Question, states: &[u64], verdicts: &mut Vec<i64>) -> Fallible<()> {
    let (count, mut goals) = (states.len() / work.width, Vec::new());
    verdicts.clear();
    while work.setting.has_goal && verdicts.len() < count {
        let rest = &states[verdicts.len() * work.width..];
        let outcome = work.setting.search.problem.measure(Measure::Goal, rest, &mut goals);
        verdicts.extend(goals.iter().map(|&is_goal| if question == Question::Solve { is_goal } else { 0 }));
        match outcome {
            Ok(()) => {}
            Err(Halt::Fault) => verdicts.push(FAULTY),
            Err(Halt::Limit(limit)) => return Err(limit.into()),
        }
    }
    verdicts.resize(count, 0);
    Ok(())
}

impl<'a> Trace<'a> {
    /// Gives the sorter each state of `level` that has a wanted successor, or that cannot be expanded.
    fn find_parents(&mut self, level: Run, judge: Judge, sorter: &mut Sorter) -> Fallible<()> {
        let work = self.work;
        let (mut sweep, mut has_more) = (Sweep::new(work, level, &mut self.lanes), true);
        while has_more {
            has_more = sweep.round(&|parents, successors, harvest| {
                judge(successors.states(), &mut harvest.verdicts)?;
                let (mut ends, mut start) = (successors.ends[..successors.parents].iter(), 0);
                for parent in parents.chunks_exact(work.width) {
                    let own = ends.next().map(|&end| std::mem::replace(&mut start, end as usize)..end as usize);
                    if own.is_none_or(|own| harvest.verdicts[own].iter().any(|&verdict| verdict != 0)) {
                        harvest.parcels[work.rank].extend_from_slice(parent);
                    }
                }
                Ok(())
            })?;
            sorter.extend(&sweep.parcel(work.rank));
            if sorter.is_full() {
                sorter.flush()?;
            }
        }
        Ok(())
    }

    /// As `find_parents`, where the wanted states are those of every process's `targets`: as many at a time as fit.
    fn find_parents_of(&mut self, level: Run, targets: Run, sorter: &mut Sorter) -> Fallible<()> {
        let Work { width, ranks, room, budget, .. } = *self.work;
        let blocks_a_round = (room.round / ranks / (block::capacity(width) * width)).max(1);
        let (mut wanted, mut reader) = (Vec::new(), Reader::default());
        for start in (0..).step_by(blocks_a_round) {
            let mut own = Vec::new();
            targets.part(start..start + blocks_a_round).read(&mut reader, &mut own)?;
            let all = self.cluster.gather(own, budget)?.concat();
            wanted.extend_from_slice(&all);
            if all.len() % width != 0 {
                return Err(nonsense());
            }
            // Sorting them and their filter take up to twice their room again.
            if !wanted.is_empty() && (all.is_empty() || wanted.len() * 4 > room.table) {
                let sieve = Sieve::new(States { words: sort_distinct(&mut wanted, width, true), width });
                let is_wanted = |states: &[u64], verdicts: &mut Vec<i64>| {
                    verdicts.clear();
                    verdicts
                        .extend(states.chunks_exact(width).map(|state| i64::from(sieve.find(state, &mut 0).is_some())));
                    Ok(())
                };
                self.find_parents(level, &is_wanted, sorter)?;
                wanted.clear();
            }
            if all.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// The place of the first of these states that some process has in its run.
    fn first_in(&mut self, run: Run, states: &[u64]) -> Fallible<Option<usize>> {
        let (width, mut sorted) = (self.work.width, states.to_vec());
        let sieve = Sieve::new(States { words: sort_distinct(&mut sorted, width, false), width });
        let mut flags = vec![false; states.len() / width];
        sieve.flag(run, &mut Reader::default(), &mut flags)?;
        let own = states.chunks_exact(width).position(|state| sieve.find(state, &mut 0).is_some_and(|at| flags[at]));
        let all = self.cluster.compare([own.map_or(u64::MAX, |at| at as u64)], self.work.budget)?;
        Ok(all.into_iter().flatten().min().filter(|&at| at < flags.len() as u64).map(|at| at as usize))
    }
}
