//! The depth-first walk of IDA*, over one branch.
//!
//! A state carries its index into each table. A child's indexes are its parent's, changed only for the pieces that
//! the rule moves, and most children are dropped on their entries before they are ever built.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::tree::{Held, Tree};
use crate::budget::Limit;
use crate::guidance::misfit::Work;
use crate::guidance::rules::{Rules, Spot};
use crate::guidance::tables::{DEAD, Groups};
use crate::guidance::watch::{Samples, take_flag};
use crate::search::{Flaw, Measure, Path, Search, Stop, estimate_flaw, prefetch};

/// An index for each table, less the anchor's part. The anchor has the weight 1 in every table, so it has one lane for
/// all.
type Lanes = [u32; 32];
const ANCHOR_LANE: usize = 31;

/// What the walks of one pass have in common.
pub struct Pass<'a> {
    pub search: Search<'a>,
    pub samples: &'a Samples,
    pub unfired: &'a [AtomicBool],
    pub rules: &'a Rules,
    pub tree: &'a Tree,
    pub gauge: Gauge<'a>,
    pub bound: i64,
    /// Whether the file's `estimate` is asked too.
    pub reads_written: bool,
    /// Whether the first solution is the best. With uneven costs, a later one may have fewer steps.
    pub is_first_best: bool,
}

/// Tables, laid out for updating their indexes. Any that have no lane are left out, which only lowers the bound.
pub struct Gauge<'a> {
    unit: i64,
    tables: Vec<&'a [u8]>,
    sums: Vec<Range<usize>>,
    /// Whether the tables outgrow the nearer caches, so that entries should be asked for together.
    is_large: bool,
    /// The lanes before any piece is added.
    origin: Lanes,
    /// For each piece, its lane and weight in each of the two partitions. The weight is 0 if it is in no more.
    weights: Vec<[(usize, u32); 2]>,
}

/// A start, and the first rules of the paths to try.
#[derive(Clone)]
pub struct Branch {
    pub start: Vec<Held>,
    pub rules: Vec<usize>,
}

#[derive(Default)]
pub struct Findings {
    pub solution: Option<Path>,
    pub cuttings: Vec<Branch>,
    /// The least total that passed the bound.
    pub beyond: Option<i64>,
    pub visited: u64,
    pub work: Work,
}

#[derive(Clone, Copy, Default)]
struct Child {
    rule: u32,
    /// Where its lanes are.
    place: u32,
    /// The greatest sum so far.
    units: u32,
}

struct Walker<'a> {
    pass: &'a Pass<'a>,
    /// How many slots a state has.
    size: usize,
    /// The states of the path, the rules between them, and for each depth, room for its children and their lanes.
    states: Vec<Held>,
    path: Vec<usize>,
    children: Vec<Child>,
    lanes: Vec<Lanes>,
    /// The depth at which children become branches, instead of being entered.
    cut_at: usize,
    is_needless: &'a dyn Fn() -> bool,
    beyond: i64,
    found: Findings,
}

impl<'a> Gauge<'a> {
    pub fn new(groups: &'a Groups, unit: i64, rules: &Rules) -> Self {
        let anchor = rules.pieces.anchors.first().map(|&kind| rules.pieces.kinds[kind].pieces.start);
        let weights = vec![[(0, 0); 2]; rules.pieces.count()];
        let is_large = groups.tables().map(|table| table.entries.bytes().len()).sum::<usize>() > 4 << 20;
        let mut gauge =
            Gauge { unit, is_large, tables: Vec::new(), sums: Vec::new(), origin: Lanes::default(), weights };
        anchor.inspect(|&anchor| gauge.weights[anchor][0] = (ANCHOR_LANE, 1));
        for sum in &groups.sums {
            let first = gauge.tables.len();
            for (lane, table) in (first..ANCHOR_LANE).zip(sum) {
                gauge.tables.push(table.entries.bytes());
                gauge.origin[lane] = (table.digits.base as u32).wrapping_neg();
                for &(piece, weight) in table.digits.weights.iter().filter(|(piece, _)| anchor != Some(*piece)) {
                    let free = gauge.weights[piece].iter_mut().find(|(_, weight)| *weight == 0);
                    *free.expect("a piece is in two tables at most") = (lane, weight as u32);
                }
            }
            gauge.sums.push(first..gauge.tables.len());
        }
        gauge
    }

    #[inline(always)]
    fn shift(&self, lanes: &mut Lanes, piece: u16, by: u32) {
        for (lane, weight) in self.weights[usize::from(piece)] {
            if weight == 0 {
                break;
            }
            lanes[lane % lanes.len()] = lanes[lane % lanes.len()].wrapping_add(weight.wrapping_mul(by));
        }
    }

    #[inline(always)]
    fn indexes<'s>(&'s self, sum: &Range<usize>, lanes: &'s Lanes) -> impl Iterator<Item = (&'a [u8], usize)> + 's {
        let indexes = lanes[sum.clone()].iter().map(|index| index.wrapping_add(lanes[ANCHOR_LANE]) as usize);
        self.tables[sum.clone()].iter().copied().zip(indexes)
    }

    /// `None` at a dead end.
    #[inline(always)]
    fn total(&self, sum: &Range<usize>, lanes: &Lanes) -> Option<u32> {
        let (mut units, mut is_dead) = (0, false);
        for (table, index) in self.indexes(sum, lanes) {
            let entry = table[index].wrapping_sub(1);
            (units, is_dead) = (units + u32::from(entry), is_dead | (entry == DEAD));
        }
        (!is_dead).then_some(units)
    }
}

impl Pass<'_> {
    /// Walks a branch, or only as deep as `cut_at`. It stops early if it learns that it `is_needless`.
    pub fn walk(&self, branch: &Branch, cut_at: usize, is_needless: &dyn Fn() -> bool) -> Result<Findings, Stop> {
        let (size, states, (path, children, found)) = (branch.start.len(), branch.start.clone(), Default::default());
        let lanes = vec![self.gauge.origin];
        let mut walker =
            Walker { pass: self, size, states, path, children, lanes, cut_at, is_needless, beyond: i64::MAX, found };
        let (mut written, mut lanes) = (None, self.gauge.origin);
        for &rule in &branch.rules {
            written = walker.written(None)?;
            walker.push(rule);
        }
        walker.here().iter().for_each(|held| self.gauge.shift(&mut lanes, held.piece, held.spot.into()));
        walker.lanes[0] = lanes;
        let cost: i64 = branch.rules.iter().map(|&rule| self.tree.moves[rule].cost).sum();
        if let Some(units) =
            self.gauge.sums.iter().try_fold(0, |most, sum| Some(self.gauge.total(sum, &lanes)?.max(most)))
        {
            match cost + i64::from(units) * self.gauge.unit {
                total if total > self.bound => walker.beyond = total,
                _ => _ = walker.enter(Child { rule: 0, place: 0, units }, cost, 1, written)?,
            }
        }
        Ok(Findings { beyond: Some(walker.beyond).filter(|&total| total != i64::MAX), ..walker.found })
    }
}

impl Walker<'_> {
    #[inline(always)]
    fn here(&self) -> &[Held] {
        &self.states[self.states.len() - self.size..]
    }

    #[inline(always)]
    fn push(&mut self, rule: usize) {
        let first = self.states.len() - self.size;
        self.states.extend_from_within(first..);
        let (before, after) = self.states[first..].split_at_mut(self.size);
        self.pass.tree.apply(rule, before, after);
        self.path.push(rule);
    }

    /// Visits the last state of the path, which the tables have let through, and says whether to go on. Children may
    /// be put from `free` on. `before` is the parent's written estimate.
    fn enter(&mut self, this: Child, cost: i64, free: usize, before: Option<i64>) -> Result<bool, Stop> {
        let pass = self.pass;
        self.found.visited += 1;
        if self.found.visited.is_multiple_of(4096) {
            let budget = pass.search.budget;
            budget.poll()?;
            // The total is checked between rounds, but one branch may be all but endless.
            if self.found.visited > budget.max_states() {
                return Err(Limit::States(budget.max_states()).into());
            }
            if take_flag(&pass.samples.wants_guided) {
                self.put_aside();
            }
            if (self.is_needless)() {
                return Ok(false);
            }
        }
        let written = if pass.reads_written { self.written(before)? } else { None };
        if this.units == 0 && self.is_goal() {
            return self.solved(written);
        }
        if let Some(total) = written.map(|left| cost.saturating_add(left)).filter(|&total| total > pass.bound) {
            self.beyond = self.beyond.min(total);
            return Ok(true);
        }
        let (made, kept) = self.add_children(this, cost, free);
        for at in free..kept {
            let (child, rule) = (self.children[at], self.children[at].rule as usize);
            if self.path.len() == self.cut_at {
                let (start, rules) = (self.states[..self.size].to_vec(), [&self.path[..], &[rule]].concat());
                self.found.cuttings.push(Branch { start, rules });
                continue;
            }
            self.push(rule);
            if !self.enter(child, cost + pass.tree.moves[rule].cost, made, written)? {
                return Ok(false);
            }
            self.states.truncate(self.states.len() - self.size);
            self.path.pop();
        }
        Ok(true)
    }

    /// Gives where the children's lanes end, and where those end that are within the bound.
    #[inline(always)]
    fn add_children(&mut self, parent: Child, cost: i64, free: usize) -> (usize, usize) {
        let Pass { tree, gauge, bound, unfired, .. } = self.pass;
        if self.children.len() < free + tree.moves.len() {
            self.children.resize(free + tree.moves.len(), Child::default());
            self.lanes.resize(free + tree.moves.len(), Lanes::default());
        }
        let (state, children, lanes) =
            (&self.states[self.states.len() - self.size..], &mut self.children[..], &mut self.lanes[..]);
        let (mut made, mut work, mut beyond) = (free, 30 + self.size, self.beyond);
        let mut has_new_rule = false;
        let anchor = [Held { piece: 0, spot: lanes[parent.place as usize][ANCHOR_LANE] as Spot }];
        tree.each_rule(if tree.follows_anchor { &anchor } else { state }, self.path.last().copied(), |rule| {
            has_new_rule |= unfired[rule].load(Relaxed);
            lanes[made] = lanes[parent.place as usize];
            let (movement, own) = (&tree.moves[rule], &mut lanes[made]);
            for Held { piece, spot } in movement.slots.iter().map(|&slot| state[slot]) {
                gauge.shift(own, piece, u32::from(movement.next[usize::from(spot)]).wrapping_sub(spot.into()));
            }
            children[made] = Child { rule: rule as u32, place: made as u32, units: 0 };
            (made, work) = (made + 1, work + 4 + 2 * movement.slots.len());
        });
        let mut end = made;
        for sum in &gauge.sums {
            for child in if gauge.is_large { &children[free..end] } else { &[] } {
                for (table, index) in gauge.indexes(sum, &lanes[child.place as usize]) {
                    prefetch(table, index);
                }
            }
            work += (end - free) * (2 + sum.len() * if gauge.is_large { 8 } else { 2 });
            let mut kept = free;
            for at in free..end {
                let (child, units) = (children[at], gauge.total(sum, &lanes[children[at].place as usize]));
                let paid = cost + tree.moves[child.rule as usize].cost;
                let total = units.map_or(i64::MAX, |units| paid + i64::from(units) * gauge.unit);
                children[kept] = Child { units: child.units.max(units.unwrap_or(0)), ..child };
                kept += usize::from(total <= *bound);
                beyond = beyond.min(if total <= *bound { i64::MAX } else { total });
            }
            end = kept;
        }
        (self.beyond, self.found.work) = (beyond, self.found.work + work as Work);
        if has_new_rule {
            self.put_aside();
        }
        (made, end)
    }

    /// Gives the last state of the path to the audit, which then covers every rule that applies there.
    #[cold]
    fn put_aside(&self) {
        self.pass.tree.each_rule(self.here(), None, |rule| self.pass.unfired[rule].store(false, Relaxed));
        self.pass.samples.add(&self.packed(self.here()));
    }

    fn is_goal(&self) -> bool {
        let Rules { goals, pieces, .. } = self.pass.rules;
        goals
            .iter()
            .any(|goal| self.here().iter().all(|held| goal.contains(pieces.facts[usize::from(held.spot)].into())))
    }

    #[cold]
    fn solved(&mut self, written: Option<i64>) -> Result<bool, Stop> {
        if let Some(left @ 1..) = written {
            return Err(Stop::Flaw(Flaw::EstimateAtGoal(left), self.trail()));
        }
        self.found.solution = self.found.solution.take().into_iter().chain([self.trail()]).min_by_key(Path::length);
        Ok(!self.pass.is_first_best)
    }

    /// The file's estimate for the last state of the path, if it is read. It is checked against the one before.
    fn written(&self, before: Option<i64>) -> Result<Option<i64>, Stop> {
        if !self.pass.reads_written {
            return Ok(None);
        }
        let mut numbers = Vec::new();
        let measured = self.pass.search.problem.measure(Measure::Estimate, &self.packed(self.here()), &mut numbers);
        measured.map_err(|halt| halt.at(|| Ok(self.trail())))?;
        let price = self.path.last().map_or(0, |&rule| self.pass.tree.moves[rule].cost);
        match estimate_flaw(before.unwrap_or(0), price, numbers[0]) {
            Some(flaw) => Err(Stop::Flaw(flaw, self.trail())),
            None => Ok(Some(numbers[0])),
        }
    }

    fn packed(&self, state: &[Held]) -> Vec<u64> {
        let (Rules { slots, pieces, .. }, mut words) = (self.pass.rules, vec![0; self.pass.search.width()]);
        state.iter().for_each(|held| slots.write(pieces.facts[usize::from(held.spot)], &mut words));
        words
    }

    fn trail(&self) -> Path {
        let mut path = Path::at(&self.packed(&self.states[..self.size]));
        for (state, &rule) in self.states.chunks_exact(self.size).skip(1).zip(&self.path) {
            path.push(&self.packed(state), self.pass.tree.moves[rule].cost);
        }
        path
    }
}
