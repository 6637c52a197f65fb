//! Pieces: what the rules carry from fact to fact.
//!
//! Rules are one-to-one, so each fact of a state can be followed through a move. Facts that turn into one another form
//! a *kind*, and a state always has the same number of each kind's facts: its *pieces*. A tile is the only piece of
//! its kind, and boxes are alike pieces of one. A *spot* is a fact in a numbering that keeps each kind together.

use std::cmp::Reverse;
use std::ops::Range;

use super::blocks::Blocks;
use super::rule::Rule;
use crate::guidance::slots::{Fact, Facts, Slots};

pub type Spot = u16;

pub const BLOCKED: Spot = Spot::MAX;

#[derive(Clone, Debug, PartialEq)]
pub struct PieceKind {
    pub spots: Range<usize>,
    pub pieces: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pieces {
    pub kinds: Vec<PieceKind>,
    /// The fact of each spot, and the spot and kind of each reachable fact.
    pub facts: Vec<Fact>,
    pub spots: Vec<Spot>,
    pub kind_of: Vec<u16>,
    /// The lone pieces, by kind, whose place every rule fixes: the gap, or the player. The first has the most spots.
    pub anchors: Vec<usize>,
    pub blocks: Option<Blocks>,
}

impl Pieces {
    pub fn of(rules: &[Rule], slots: &Slots, reachable: &Facts, starts: &[u64]) -> Pieces {
        let mut leaders: Vec<usize> = (0..slots.fact_count()).collect();
        for &(from, to) in rules.iter().flat_map(|rule| &rule.changes) {
            let (a, b) = (leader(&mut leaders, from.into()), leader(&mut leaders, to.into()));
            leaders[a.max(b)] = a.min(b);
        }
        let mut sorted: Vec<(usize, usize)> = reachable.ones().map(|fact| (leader(&mut leaders, fact), fact)).collect();
        sorted.sort_unstable();
        let (held, count) = (slots.facts_of(&starts[..slots.width]), slots.fact_count());
        let (kinds, facts, anchors) = Default::default();
        let mut this =
            Pieces { kinds, facts, anchors, blocks: None, spots: vec![BLOCKED; count], kind_of: vec![0; count] };
        for members in sorted.chunk_by(|a, b| a.0 == b.0) {
            let members = || members.iter().map(|&(_, fact)| fact);
            let (first_spot, first_piece) = (this.facts.len(), this.count());
            for fact in members() {
                (this.spots[fact], this.kind_of[fact]) = (this.facts.len() as Spot, this.kinds.len() as u16);
                this.facts.push(fact as Fact);
            }
            let pieces = first_piece..first_piece + members().filter(|&fact| held.contains(fact)).count();
            let is_fixed = |rule: &Rule| members().filter(|&fact| rule.guard.contains(fact)).count() == 1;
            if pieces.len() == 1 && members().count() > 1 && rules.iter().all(is_fixed) {
                this.anchors.push(this.kinds.len());
            }
            this.kinds.push(PieceKind { spots: first_spot..this.facts.len(), pieces });
        }
        this.anchors.sort_by_key(|&kind| Reverse(this.kinds[kind].spots.len()));
        Pieces { blocks: Blocks::of(rules, slots, &this, starts), ..this }
    }

    pub fn count(&self) -> usize {
        self.kinds.last().map_or(0, |kind| kind.pieces.end)
    }

    pub fn facts_of(&self, kind: usize) -> impl Iterator<Item = usize> {
        self.facts[self.kinds[kind].spots.clone()].iter().map(|&fact| usize::from(fact))
    }

    /// How many of each kind's facts are among these.
    pub fn census(&self, facts: &Facts) -> Vec<usize> {
        (0..self.kinds.len()).map(|kind| self.facts_of(kind).filter(|&fact| facts.contains(fact)).count()).collect()
    }

    /// Whether each kind is one slot, or one value in many. Otherwise its pieces are not things that move.
    pub fn are_natural(&self, slots: &Slots) -> bool {
        self.kinds.iter().all(|kind| {
            let facts = &self.facts[kind.spots.clone()];
            facts.iter().all(|&fact| slots.owner(fact).facts == slots.owner(facts[0]).facts)
                || facts.iter().all(|&fact| slots.value(fact) == slots.value(facts[0]))
        })
    }

    /// Where a rule takes a piece from each spot, or `BLOCKED` if a piece there stops the rule.
    pub fn carried_by(&self, rule: &Rule) -> Vec<Spot> {
        let stays =
            |(spot, &fact): (usize, &Fact)| if rule.guard.contains(fact.into()) { spot as Spot } else { BLOCKED };
        let mut next: Vec<Spot> = self.facts.iter().enumerate().map(stays).collect();
        for &(from, to) in &rule.changes {
            next[usize::from(self.spots[usize::from(from)])] = self.spots[usize::from(to)];
        }
        next
    }
}

fn leader(leaders: &mut [usize], mut fact: usize) -> usize {
    while leaders[fact] != fact {
        leaders[fact] = leaders[leaders[fact]];
        fact = leaders[fact];
    }
    fact
}

/// Finds the spots of a state's pieces.
#[derive(Clone)]
pub struct Locator {
    /// The next piece of each kind to be given a spot.
    next: Vec<usize>,
    pub spots: Vec<Spot>,
}

impl Locator {
    pub fn new(pieces: &Pieces) -> Locator {
        Locator { next: vec![0; pieces.kinds.len()], spots: vec![0; pieces.count()] }
    }

    /// Alike pieces come in the order of their company, or else of their spots. The rules must cover the state.
    #[inline]
    pub fn locate(&mut self, state: &[u64], slots: &Slots, pieces: &Pieces) -> &[Spot] {
        self.next.iter_mut().zip(&pieces.kinds).for_each(|(next, kind)| *next = kind.pieces.start);
        for slot in &slots.all {
            let fact = usize::from(slot.read(state));
            let next = &mut self.next[usize::from(pieces.kind_of[fact])];
            self.spots[*next] = pieces.spots[fact];
            *next += 1;
        }
        if let Some(blocks) = &pieces.blocks {
            let company = |&spot: &Spot| {
                blocks.company(slots.owners[usize::from(pieces.facts[usize::from(spot)])], state, slots, pieces)
            };
            pieces.kinds.iter().for_each(|kind| self.spots[kind.pieces.clone()].sort_by_key(company));
        }
        &self.spots
    }
}
