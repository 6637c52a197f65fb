//! The breadth-first walk under `solve` and `explore`: level by level, in one order for any number of threads.
//!
//! A large level is taken in rounds. Threads expand pieces of it and drop the successors that earlier rounds have
//! seen. Each part of the visited set then inserts its share of the rest, piece by piece in order, which keeps
//! exactly the states that one thread would have kept. Where no order is needed and the set is a bitmap, threads
//! simply claim states in it.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::trail::{Origin, Trail};
use super::visited::{Picks, Visited, claim};
use super::words::gather;
use super::{Halt, Measure, Path, Search, Stop, Successors};
use crate::budget::{Account, Limit, Phase};
use crate::host::STACK_BYTES;

/// Successors are generated about this many words at a time, so that they stay in the first-level cache.
const BATCH_WORDS: usize = 2048;
/// A smaller level is not worth waking the threads for.
const PARALLEL_FROM: usize = 4096;
/// About how many words of successors one thread's piece of a round has.
const PIECE_WORDS: usize = 48 << 10;
const PIECES_A_THREAD: usize = 4;

/// Which states a walk looks out for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wants<'a> {
    Nothing,
    Goals,
    State(&'a [u64]),
}

/// A state's depth, and its place in that level.
pub type Position = (usize, usize);

/// Why the walk ended early.
pub enum Event {
    Wanted(Position),
    Halted(Halt, Position),
}

impl From<Limit> for Event {
    fn from(limit: Limit) -> Self {
        Event::Halted(Halt::Limit(limit), (0, 0))
    }
}

pub struct Levels<'a> {
    search: Search<'a>,
    wants: Wants<'a>,
    /// Present if the walk ends at the first wanted state and must say how it got there.
    trail: Option<Trail>,
    /// Whether a level's states may come in any order.
    pub is_unordered: bool,
    visited: Visited,
    account: Account,
    /// The states of the current level that are still to be expanded, while the walk is paused within it.
    parents: Range<usize>,
    /// Where each state of the first level stands among the starts.
    start_places: Vec<u32>,
    next: Vec<u64>,
    pieces: Vec<Piece>,
    pool: Option<Arc<rayon::ThreadPool>>,
    pub current: Vec<u64>,
    pub depth: usize,
    pub states: u64,
    pub wanted: u64,
}

/// Some consecutive states of a level, and what they lead to.
#[derive(Default)]
#[repr(align(128))]
struct Piece {
    successors: Successors,
    picks: Picks,
    /// How many parents the next batch takes.
    batch: usize,
    states: Vec<u64>,
    origins: Vec<Origin>,
    /// For each part of the visited set, its share of `states` and their indexes.
    shares: Vec<(Vec<u64>, Vec<u32>)>,
    keep: Vec<bool>,
    spare: Vec<u64>,
    verdicts: Vec<i64>,
    judge_halt: Option<Halt>,
    /// The parent that could not be expanded, which ends the piece.
    halt: Option<(Halt, usize)>,
}

impl Piece {
    fn clear(&mut self) {
        self.states.clear();
        self.origins.clear();
        self.halt = None;
    }

    /// Expands a batch from the front of `parents`, and takes it off.
    fn expand(&mut self, search: Search, level: &[u64], parents: &mut Range<usize>) {
        let (width, count) = (search.width(), self.batch.min(parents.len()));
        let outcome = search.problem.expand(&level[parents.start * width..][..count * width], &mut self.successors);
        self.halt = outcome.err().map(|halt| (halt, parents.start + self.successors.parents));
        parents.start += count;
        if count == self.batch {
            let fitting = count * BATCH_WORDS / (self.successors.len.max(count) * width);
            self.batch = fitting.clamp(1, count * 2);
        }
    }

    /// Starts anew with those successors of `parents` that `pick` picks.
    fn fill(
        &mut self,
        search: Search,
        level: &[u64],
        mut parents: Range<usize>,
        with_origins: bool,
        pick: impl Fn(&[u64], &mut Picks),
    ) {
        self.clear();
        while !parents.is_empty() && self.halt.is_none() {
            let first = parents.start;
            self.expand(search, level, &mut parents);
            pick(self.successors.states(), &mut self.picks);
            self.take_picks(first, with_origins);
            self.halt = self.halt.or_else(|| search.budget.poll().err().map(|limit| (Halt::Limit(limit), first)));
        }
    }

    /// Keeps the picked successors of the batch that began at parent `first`.
    fn take_picks(&mut self, first: usize, with_origins: bool) {
        let Successors { width, ends, .. } = &self.successors;
        gather(self.successors.states(), *width, self.picks.as_slice(), &mut self.states);
        if with_origins {
            let (mut parent, mut begin) = (0, 0);
            self.origins.extend(self.picks.as_slice().iter().map(|&pick| {
                while ends[parent] <= pick {
                    begin = ends[parent];
                    parent += 1;
                }
                Origin { parent: first + parent, number: (pick - begin) as usize }
            }));
        }
    }

    fn share_out(&mut self, width: usize, parts: usize, route: impl Fn(&[u64]) -> usize) {
        self.shares.resize_with(parts, Default::default);
        self.shares.iter_mut().for_each(|(_, indexes)| indexes.clear());
        for (index, state) in self.states.chunks_exact(width).enumerate() {
            self.shares[route(state)].1.push(index as u32);
        }
        for (states, indexes) in &mut self.shares {
            states.clear();
            gather(&self.states, width, indexes, states);
        }
    }

    /// Keeps only the states that their parts found new.
    fn compact<'p>(&mut self, width: usize, fresh: impl ExactSizeIterator<Item = &'p Picks>) {
        let count = self.states.len() / width;
        let mut fresh = fresh.peekable();
        let picks = if fresh.len() == 1 {
            fresh.peek().map_or(&[][..], |picks| picks.as_slice())
        } else {
            self.keep.clear();
            self.keep.resize(count, false);
            for (picks, (_, indexes)) in fresh.zip(&self.shares) {
                picks.as_slice().iter().for_each(|&pick| self.keep[indexes[pick as usize] as usize] = true);
            }
            self.picks.fill(count, |index| self.keep[index]);
            self.picks.as_slice()
        };
        self.spare.clear();
        gather(&self.states, width, picks, &mut self.spare);
        std::mem::swap(&mut self.states, &mut self.spare);
        if !self.origins.is_empty() {
            picks.iter().enumerate().for_each(|(to, &from)| self.origins[to] = self.origins[from as usize]);
            self.origins.truncate(picks.len());
        }
    }

    fn judge(&mut self, search: Search, wants: Wants) {
        match wants {
            Wants::Nothing => {}
            Wants::Goals => {
                self.judge_halt = search.problem.measure(Measure::Goal, &self.states, &mut self.verdicts).err()
            }
            Wants::State(target) => {
                self.verdicts.clear();
                self.verdicts.extend(self.states.chunks_exact(target.len()).map(|state| i64::from(state == target)));
            }
        }
    }
}

impl<'a> Levels<'a> {
    /// A walk that counts the wanted states.
    pub fn new(search: Search<'a>, wants: Wants<'a>) -> Result<Self, Limit> {
        Ok(Levels {
            search,
            wants,
            trail: None,
            account: search.budget.account(),
            parents: 0..0,
            visited: search.visited()?,
            is_unordered: false,
            start_places: Vec::new(),
            next: Vec::new(),
            pieces: Vec::new(),
            pool: None,
            current: Vec::new(),
            depth: 0,
            states: 0,
            wanted: 0,
        })
    }

    /// The same walk, but it ends at the first wanted state, and can say how it got to any.
    pub fn with_paths(self) -> Self {
        Levels { trail: Some(Trail::default()), ..self }
    }

    /// Finds the next level, which at first is the starts. False if it is empty; `current` is then the last.
    pub fn advance(&mut self) -> Result<bool, Event> {
        Ok(self.advance_within(u64::MAX)? == Some(true))
    }

    /// The same, but it pauses once it has more than so many states, and then gives `None`.
    pub fn advance_within(&mut self, most_states: u64) -> Result<Option<bool>, Event> {
        if self.states == 0 {
            self.take_starts()?;
        } else {
            let count = self.current.len() / self.search.width();
            if self.parents.is_empty() {
                self.parents = 0..count;
                self.next.clear();
                if let Some(trail) = &mut self.trail {
                    trail.begin_level(&mut self.account)?;
                }
            }
            // The whole level runs inside the pool, so that its threads do not fall asleep between rounds.
            match if count >= PARALLEL_FROM { self.threads() } else { None } {
                Some(pool) => pool.install(|| self.expand_level(most_states))?,
                None => self.expand_level(most_states)?,
            }
            if !self.parents.is_empty() {
                return Ok(None);
            }
            if self.next.is_empty() {
                return Ok(Some(false));
            }
            self.depth += 1;
        }
        std::mem::swap(&mut self.current, &mut self.next);
        Ok(Some(true))
    }

    fn take_starts(&mut self) -> Result<(), Event> {
        let Search { budget, starts, .. } = self.search;
        self.add_pieces(1);
        let piece = &mut self.pieces[0];
        self.visited.insert(starts, &mut piece.picks, budget)?;
        gather(starts, self.search.width(), piece.picks.as_slice(), &mut piece.states);
        self.start_places = piece.picks.as_slice().to_vec();
        piece.judge(self.search, self.wants);
        self.accept(0, 0)
    }

    fn expand_level(&mut self, most_states: u64) -> Result<(), Event> {
        while !self.parents.is_empty() && self.states <= most_states {
            self.search.budget.poll()?;
            self.visited.adapt(self.states, self.search.budget);
            if self.pool.is_some() && self.parents.len() >= PARALLEL_FROM {
                self.parallel_round()?;
            } else {
                self.single_batch()?;
            }
        }
        Ok(())
    }

    fn add_pieces(&mut self, count: usize) {
        let (width, batch) = (self.search.width(), self.pieces.first().map_or(1, |piece| piece.batch));
        while self.pieces.len() < count {
            self.pieces.push(Piece { successors: Successors::new(width), batch, ..Piece::default() });
        }
    }

    /// `None` if there is to be one thread, or the system will not give more.
    fn threads(&mut self) -> Option<Arc<rayon::ThreadPool>> {
        if self.pool.is_none() && self.search.threads > 1 {
            let builder = rayon::ThreadPoolBuilder::new().num_threads(self.search.threads);
            self.pool = builder.stack_size(STACK_BYTES).build().ok().map(Arc::new);
            if self.pool.is_none() {
                self.search.threads = 1;
            }
        }
        self.pool.clone()
    }

    fn single_batch(&mut self) -> Result<(), Event> {
        let piece = &mut self.pieces[0];
        let first = self.parents.start;
        piece.clear();
        piece.expand(self.search, &self.current, &mut self.parents);
        self.visited.insert(piece.successors.states(), &mut piece.picks, self.search.budget)?;
        piece.take_picks(first, self.trail.is_some());
        piece.judge(self.search, self.wants);
        self.accept(0, self.depth + 1)
    }

    fn parallel_round(&mut self) -> Result<(), Event> {
        let Levels { search, wants, .. } = *self;
        let with_origins = self.trail.is_some();
        let (width, count) = (search.width(), search.threads * PIECES_A_THREAD);
        self.add_pieces(count);
        let is_claimed = self.is_unordered && self.visited.shared_bitmap().is_some();
        // A piece that claims keeps only new states, so it can be much longer.
        let each = (self.pieces[0].batch * PIECE_WORDS / BATCH_WORDS * if is_claimed { 8 } else { 1 })
            .min(self.parents.len().div_ceil(count));
        let round = self.parents.start..self.parents.end.min(self.parents.start + each * count);
        self.parents.start = round.end;
        let Levels { visited, pieces, current, .. } = self;
        let own = |index: usize| round.start + index * each..round.end.min(round.start + (index + 1) * each);
        if let Some(bitmap) = visited.shared_bitmap().filter(|_| is_claimed) {
            pieces.par_iter_mut().with_max_len(1).enumerate().for_each(|(index, piece)| {
                piece.fill(search, current, own(index), false, |states, picks| claim(bitmap, states, picks));
                piece.judge(search, wants);
            });
            return (0..count).try_for_each(|index| self.accept(index, self.depth + 1));
        }
        let parts = visited.part_count(search.threads);
        pieces.par_iter_mut().with_max_len(1).enumerate().for_each(|(index, piece)| {
            piece.fill(search, current, own(index), with_origins, |states, picks| visited.unseen(states, picks));
            if parts > 1 {
                piece.share_out(width, parts, visited.router(parts));
            }
        });
        let fresh = visited.parts(parts).into_par_iter().enumerate().map(|(index, mut part)| {
            let insert = |piece: &Piece| {
                let mut fresh = Picks::default();
                let states = if parts > 1 { &piece.shares[index].0 } else { &piece.states };
                part.insert(states, &mut fresh, search.budget).map(|()| fresh)
            };
            pieces.iter().map(insert).collect::<Result<Vec<_>, _>>()
        });
        let fresh = fresh.collect::<Result<Vec<_>, _>>()?;
        pieces.par_iter_mut().enumerate().for_each(|(index, piece)| {
            piece.compact(width, fresh.iter().map(|of_part| &of_part[index]));
            piece.judge(search, wants);
        });
        (0..count).try_for_each(|index| self.accept(index, self.depth + 1))
    }

    /// Adds a piece's new states to the next level, and raises whichever event one thread would have met first.
    fn accept(&mut self, index: usize, depth: usize) -> Result<(), Event> {
        let (piece, budget, width) = (&self.pieces[index], self.search.budget, self.search.width());
        let place = self.next.len() / width;
        self.account.extend(&mut self.next, &piece.states)?;
        let mut event = piece.judge_halt.map(|halt| (piece.verdicts.len(), Some(halt)));
        if let Some(trail) = &mut self.trail {
            trail.extend(&piece.origins, &mut self.account)?;
            event = piece.verdicts.iter().position(|&verdict| verdict != 0).map(|at| (at, None)).or(event);
        } else {
            self.wanted += piece.verdicts.iter().sum::<i64>() as u64;
        }
        self.states += event.map_or(piece.states.len() / width, |(at, _)| at + 1) as u64;
        budget.visit(self.states, if self.next.is_empty() { self.depth } else { depth } as u64)?;
        match (event, piece.halt) {
            (Some((at, None)), _) => Err(Event::Wanted((depth, place + at))),
            (Some((at, Some(halt))), _) => Err(Event::Halted(halt, (depth, place + at))),
            (None, Some((halt, parent))) => Err(Event::Halted(halt, (self.depth, parent))),
            (None, None) => Ok(()),
        }
    }

    /// The state at the position of an event.
    pub fn state(&self, (depth, index): Position) -> &[u64] {
        let level = if depth == self.depth && !self.current.is_empty() { &self.current } else { &self.next };
        &level[index * self.search.width()..][..self.search.width()]
    }

    pub fn path(&self, (depth, index): Position) -> Result<Path, Stop> {
        let (width, budget) = (self.search.width(), self.search.budget);
        budget.enter(Phase::Rebuilding);
        let (start, numbers) = self.trail.as_ref().map_or((index, Vec::new()), |trail| trail.numbers(depth, index));
        let start = &self.search.starts[self.start_places[start] as usize * width..][..width];
        let (mut path, mut successors) = (Path::at(start), Successors::new(width));
        for (step, number) in numbers.into_iter().enumerate() {
            budget.poll_seldom(step)?;
            self.search.problem.expand(path.end(), &mut successors).map_err(|halt| halt.at(|| Ok(path.clone())))?;
            path.push(successors.state(number), successors.costs[number]);
        }
        Ok(path)
    }
}
