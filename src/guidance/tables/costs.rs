//! Shares out the cost of each rule, so that tables over different pieces can be added.
//!
//! A rule has one *paying slot*. A table that adds to others counts the rule's cost only when one of its own pieces
//! leaves that slot. No two tables have a piece in common, so no cost is counted twice.

use std::cmp::Reverse;

use crate::guidance::rules::{Locator, PieceKind, Rules, Spot};
use crate::guidance::slots::{Fact, Facts};
use crate::operation::gcd;

/// A dearer rule would leave a byte too few moves to count, so costs are scaled down to this.
const MOST_UNITS: i64 = 16;

/// How hard to try to list the goal's states.
const TRIES_FOR_TABLE_GOALS: usize = 5_000;

/// Which costs a table counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Charge {
    Everything,
    /// Those that its own pieces pay.
    Own,
    /// Those, and the rules that have no paying slot. One table of a sum may.
    OwnAndUnpaid,
}

pub struct Costs {
    /// What 1 in a table stands for.
    pub unit: i64,
    /// For each rule: its cost in units, rounded down; its paying slot; and the spot that each spot was before it.
    units: Vec<u8>,
    payers: Vec<Option<usize>>,
    pub backwards: Vec<Vec<Spot>>,
    /// The kind that joins every table.
    pub anchor: Option<usize>,
    /// The other kinds that the goal cares about, in the order of the slots that it wants them in.
    pub wanted: Vec<usize>,
    /// If blocks tell the pieces apart, the spot of each piece in each goal state.
    pub homes: Option<Vec<Vec<Spot>>>,
}

impl Costs {
    pub fn of(rules: &Rules) -> Costs {
        let (pieces, slots, goal) = (&rules.pieces, &rules.slots, rules.any_goal());
        let anchor = pieces.anchors.first().copied();
        // A second anchor that only repeats the first, as `gap` does the tile 0, tells a table nothing.
        let follows_anchor = |kind: usize| {
            let is_fixed_by =
                |fact: usize| pieces.facts_of(kind).filter(|&own| rules.pairs.with(fact).contains(own)).count() == 1;
            pieces.anchors.contains(&kind) && anchor.is_some_and(|anchor| pieces.facts_of(anchor).all(is_fixed_by))
        };
        let is_part = |kind: usize| pieces.facts_of(kind).all(|fact| slots.owner(fact as Fact).is_part);
        let is_confined = |kind: usize, goal: &Facts| pieces.facts_of(kind).any(|fact| !goal.contains(fact));
        // A goal that allows any rotation lets a piece end anywhere, but each of its cases does not.
        let is_placed_by_cases = |kind: usize| {
            let PieceKind { spots, pieces } = &pieces.kinds[kind];
            pieces.len() == 1 && spots.len() > 2 && rules.goals.iter().all(|case| is_confined(kind, case))
        };
        let is_wanted = |&kind: &usize| {
            !follows_anchor(kind) && !is_part(kind) && (is_confined(kind, &goal) || is_placed_by_cases(kind))
        };
        // The anchor is in every table already, and no goal has one piece in two places.
        let others = (0..pieces.kinds.len()).filter(|&kind| anchor != Some(kind));
        let mut wanted: Vec<usize> = others.filter(is_wanted).collect();
        wanted.sort_by_key(|&kind| pieces.facts_of(kind).find(|&fact| goal.contains(fact)));
        let mut scarcity = vec![None; pieces.kinds.len()];
        wanted.iter().for_each(|&kind| scarcity[kind] = Some(pieces.kinds[kind].pieces.len()));
        // The payer holds the scarcest piece, and of those is the slot that most rules change, like the top pancake.
        let mut changed = vec![0usize; slots.all.len()];
        for &(from, _) in rules.all.iter().flat_map(|rule| &rule.changes) {
            changed[slots.owners[usize::from(from)]] += 1;
        }
        let payers = rules.all.iter().map(|rule| {
            let candidates = rule.changes.iter().filter_map(|&(from, _)| {
                let slot = slots.owners[usize::from(from)];
                Some((scarcity[usize::from(pieces.kind_of[usize::from(from)])]?, Reverse(changed[slot]), slot))
            });
            candidates.min().map(|(.., slot)| slot)
        });
        let costs = || rules.all.iter().map(|rule| rule.cost);
        let common = costs().map(i64::unsigned_abs).fold(0, gcd).max(1) as i64;
        let most = costs().max().unwrap_or(0);
        let unit = if most <= common * MOST_UNITS { common } else { (most + MOST_UNITS - 1) / MOST_UNITS };
        let goals = pieces
            .blocks
            .as_ref()
            .and_then(|_| rules.goal_states(TRIES_FOR_TABLE_GOALS))
            .filter(|goals| !goals.is_empty());
        let located = |state| Locator::new(pieces).locate(state, slots, pieces).to_vec();
        let homes = goals.as_ref().map(|goals| goals.chunks_exact(slots.width).map(located).collect());
        Costs {
            unit,
            units: costs().map(|cost| (cost / unit) as u8).collect(),
            payers: payers.collect(),
            backwards: rules.all.iter().map(|rule| pieces.carried_by(&rule.reversed())).collect(),
            anchor,
            wanted,
            homes,
        }
    }

    /// What a table counts for a rule if none of its pieces pays, and if one does.
    pub fn price(&self, rule: usize, charge: Charge) -> [u8; 2] {
        let is_counted = charge == Charge::Everything || charge == Charge::OwnAndUnpaid && self.payers[rule].is_none();
        [if is_counted { self.units[rule] } else { 0 }, self.units[rule]]
    }

    /// Whether a piece that a rule takes from this spot pays for it. The anchor is in every table, so it never does.
    pub fn is_paid_from(&self, rule: usize, spot: Spot, rules: &Rules) -> bool {
        let fact = usize::from(rules.pieces.facts[usize::from(spot)]);
        self.payers[rule] == Some(rules.slots.owners[fact]) && self.anchor != Some(rules.pieces.kind_of[fact].into())
    }

    /// Whether a kind's pieces ever pay.
    pub fn is_paying(&self, kind: usize, rules: &Rules) -> bool {
        let pays = |rule: usize, fact: usize| {
            usize::from(rules.pieces.kind_of[fact]) == kind && self.payers[rule] == Some(rules.slots.owners[fact])
        };
        rules.all.iter().enumerate().any(|(index, rule)| rule.changes.iter().any(|&(from, _)| pays(index, from.into())))
    }
}
