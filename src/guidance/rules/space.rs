//! Rules as a search problem over the model's own packed states, which is how a puzzle is run backwards.
//!
//! With a free walk, a state has the walker on the first cell that it can get to.

use std::sync::Arc;

use super::sieve::Sieve;
use super::{Rule, Rules};
use crate::guidance::misfit::Work;
use crate::guidance::slots::{Fact, MOST_VALUES};
use crate::model::domain::ranks;
use crate::search::{Halt, Measure, Problem, Successors};

pub struct RuleSpace {
    pub rules: Arc<Rules>,
    moves: Vec<Move>,
    guards: Sieve,
    goals: Sieve,
    floor: Option<Floor>,
}

/// A rule, ready to be applied to words.
struct Move {
    cost: i64,
    /// The cell that the walker must be able to get to.
    cell: usize,
    /// For each word, the bits that stay and those that are set.
    words: Vec<(u64, u64)>,
    /// Each slot that is carried elsewhere, the word that it goes to, and the bits there for each of its codes.
    carried: Vec<(usize, usize, Vec<u64>)>,
}

struct Floor {
    slot: usize,
    free: Sieve,
    /// For each cell, a mask of its neighbours.
    neighbours: Vec<u64>,
}

/// A set of cells.
type Area = [u64; MOST_VALUES / 64];

impl RuleSpace {
    pub fn new(rules: Arc<Rules>) -> RuleSpace {
        // Loose rules serve only for sampling, and take the steps of their walk one by one.
        let (slots, walk) = (&rules.slots, rules.walk.as_ref().filter(|_| rules.loose.is_none()));
        let moves: Vec<&Rule> = rules.all.iter().filter(|rule| !rule.is_step || walk.is_none()).collect();
        let is_walker = |fact: usize| walk.is_some_and(|walk| walk.slot == slots.owners[fact]);
        let guards =
            Sieve::new(slots, moves.len(), 0, |rule, fact| moves[rule].guard.contains(fact) || is_walker(fact));
        let goals = Sieve::new(slots, rules.goals.len(), 0, |goal, fact| rules.goals[goal].contains(fact));
        let floor = walk.map(|walk| {
            let is_free = |cell: usize, fact| walk.obstacles[cell].as_ref().is_none_or(|facts| !facts.contains(fact));
            let words = walk.obstacles.len().div_ceil(64);
            let free =
                Sieve::new(slots, walk.obstacles.len(), if words > 2 { Area::default().len() } else { words }, is_free);
            let mut neighbours = vec![0; walk.neighbours.len() * free.words()];
            for (mask, cells) in neighbours.chunks_exact_mut(free.words()).zip(&walk.neighbours) {
                cells.iter().for_each(|cell| mask[cell / 64] |= 1 << (cell % 64));
            }
            Floor { slot: walk.slot, free, neighbours }
        });
        RuleSpace {
            moves: moves.into_iter().map(|rule| Move::new(rule, &rules)).collect(),
            guards,
            goals,
            floor,
            rules,
        }
    }

    /// About what one successor costs to make.
    pub fn price(&self) -> Work {
        let carried = self.moves.iter().map(|movement| movement.carried.len()).max().unwrap_or(0);
        let cells = self.floor.as_ref().map_or(0, |floor| self.rules.slots.all[floor.slot].values.len());
        (15 + 2 * carried + 2 * cells + self.guards.words()) as Work
    }

    /// Gives `visit` the number of each rule that applies in a state, in order. `allowed` is a buffer.
    #[inline(always)]
    pub fn each_rule(&self, state: &[u64], allowed: &mut Vec<u64>, mut visit: impl FnMut(usize)) {
        allowed.resize(self.guards.words(), 0);
        self.guards.sift(state, allowed);
        let area = self.floor.as_ref().map(|floor| self.area(floor, state));
        for (word, &rules) in allowed.iter().enumerate() {
            for rule in ranks(rules).map(|bit| word * 64 + bit as usize) {
                let cell = self.moves[rule].cell;
                if area.as_ref().is_none_or(|area| area[cell / 64] >> (cell % 64) & 1 == 1) {
                    visit(rule);
                }
            }
        }
    }

    /// As `Problem::expand`. It tells `note` each rule that it fires, with the states before and after.
    #[inline]
    pub fn expand_noting(&self, states: &[u64], out: &mut Successors, note: impl Fn(usize, &[u64], &[u64])) {
        let width = self.width();
        let mut allowed = Vec::new();
        out.begin(states.len() / width);
        for state in states.chunks_exact(width) {
            out.make_room(self.moves.len());
            self.each_rule(state, &mut allowed, |rule| {
                let movement = &self.moves[rule];
                let next = &mut out.words[out.len * width..][..width];
                for ((next, old), (kept, set)) in next.iter_mut().zip(state).zip(&movement.words) {
                    *next = old & kept | set;
                }
                for (from, word, bits) in &movement.carried {
                    let from = &self.rules.slots.all[*from];
                    next[*word] |= bits[(state[from.word] >> from.shift & from.mask) as usize];
                }
                self.settle(next);
                note(rule, state, next);
                out.costs[out.len] = movement.cost;
                out.len += 1;
            });
            out.end_parent();
        }
    }

    /// Moves the walker, if there is one, to the first cell of its area.
    #[inline]
    pub fn settle(&self, state: &mut [u64]) {
        if let Some(floor) = &self.floor {
            let area = self.area(floor, state);
            let word = area.iter().position(|&cells| cells != 0).expect("the walker is in its area");
            let cell = word * 64 + area[word].trailing_zeros() as usize;
            self.rules.slots.write((self.rules.slots.all[floor.slot].facts.start + cell) as Fact, state);
        }
    }

    pub fn settled(&self, states: &[u64]) -> Vec<u64> {
        let mut states = states.to_vec();
        states.chunks_exact_mut(self.width()).for_each(|state| self.settle(state));
        states
    }

    #[inline]
    fn area(&self, floor: &Floor, state: &[u64]) -> Area {
        let slot = &self.rules.slots.all[floor.slot];
        let cell = usize::from(slot.read(state)) - slot.facts.start;
        match floor.free.words() {
            1 => floor.flood::<1>(state, cell),
            2 => floor.flood::<2>(state, cell),
            _ => floor.flood::<{ MOST_VALUES / 64 }>(state, cell),
        }
    }
}

impl Floor {
    #[inline(always)]
    fn flood<const WORDS: usize>(&self, state: &[u64], from: usize) -> Area {
        let (mut free, mut edge, mut area) = ([0; WORDS], [0; WORDS], Area::default());
        self.free.sift(state, &mut free);
        edge[from / 64] = 1 << (from % 64);
        while edge != [0; WORDS] {
            let mut next = [0; WORDS];
            for (word, cells) in edge.into_iter().enumerate() {
                area[word] |= cells;
                for bit in ranks(cells) {
                    let neighbours = &self.neighbours[(word * 64 + bit as usize) * WORDS..][..WORDS];
                    (0..WORDS).for_each(|at| next[at] |= neighbours[at]);
                }
            }
            edge = std::array::from_fn(|at| next[at] & free[at] & !area[at]);
        }
        area
    }
}

impl Move {
    fn new(rule: &Rule, rules: &Rules) -> Move {
        let slots = &rules.slots;
        let (mut words, mut carried) = (vec![(u64::MAX, 0); slots.width], Vec::new());
        let slot_of = |fact: Fact| slots.owners[usize::from(fact)];
        for cases in rule.changes.chunk_by(|a, b| slot_of(a.0) == slot_of(b.0)) {
            let (from, to) = (slots.owner(cases[0].0), slots.owner(cases[0].1));
            words[to.word].0 &= !(to.mask << to.shift);
            let mut bits = vec![0; from.by_code.len()];
            for &(old, new) in cases {
                bits[(slots.bits[usize::from(old)] >> from.shift) as usize] = slots.bits[usize::from(new)];
            }
            match cases {
                [(_, new)] => words[to.word].1 |= slots.bits[usize::from(*new)],
                _ => carried.push((slot_of(cases[0].0), to.word, bits)),
            }
        }
        let mut cell = 0;
        if let Some(walk) = rules.walk.as_ref().filter(|_| rules.loose.is_none()) {
            let walker = &slots.all[walk.slot];
            let fact = slots.only(walk.slot, &rule.guard).expect("a rule of a walk says where the walker stands");
            cell = fact - walker.facts.start;
            // A rule that leaves the walker on that cell has still taken it there from wherever it was.
            let (kept, set) = &mut words[walker.word];
            if *kept & walker.mask << walker.shift != 0 {
                *kept &= !(walker.mask << walker.shift);
                *set |= slots.bits[fact];
            }
        }
        Move { cost: rule.cost, cell, words, carried }
    }
}

impl Problem for RuleSpace {
    fn width(&self) -> usize {
        self.rules.slots.width
    }

    fn bits(&self) -> Option<u32> {
        None
    }

    fn expand(&self, states: &[u64], out: &mut Successors) -> Result<(), Halt> {
        self.expand_noting(states, out, |_, _, _| {});
        Ok(())
    }

    fn measure(&self, what: Measure, states: &[u64], out: &mut Vec<i64>) -> Result<(), Halt> {
        let mut met = vec![0; self.goals.words()];
        out.clear();
        out.extend(states.chunks_exact(self.width()).map(|state| {
            self.goals.sift(state, &mut met);
            i64::from(what == Measure::Goal && met.iter().any(|&goals| goals != 0))
        }));
        Ok(())
    }
}
