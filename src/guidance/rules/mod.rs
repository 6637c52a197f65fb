//! A puzzle as one-to-one rules over facts, which can be followed for a few pieces at a time, and run backwards.

mod blocks;
mod derived;
mod family;
mod pairs;
mod parity;
mod pieces;
mod rule;
mod sieve;
mod space;
mod walk;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::misfit::{Effort, Misfit};
use super::slots::{Fact, Facts, Slots};
use super::symbolic::Paths;
use crate::diagnostic::{Source, Span};
use crate::model::Model;
use crate::words::counted;
use family::Family;
use pairs::Pairs;
pub use pieces::{BLOCKED, Locator, PieceKind, Pieces, Spot};
pub use rule::Rule;
use rule::{Draft, Reading};
pub use space::RuleSpace;
use walk::FreeWalk;

const MOST_STARTS: usize = 4096;
/// A goal of more cases than this is taken as the one case that covers them all.
const MOST_GOALS: usize = 256;
/// So that no total can overflow.
const MOST_COST: i64 = 1 << 30;

/// They are true of the states that the starts lead to, and say nothing of any other.
#[derive(Debug, PartialEq)]
pub struct Rules {
    pub slots: Arc<Slots>,
    pub pairs: Arc<Pairs>,
    pub pieces: Pieces,
    /// The moves in move order, and then the steps of the walk.
    pub all: Vec<Rule>,
    pub goals: Vec<Facts>,
    pub walk: Option<FreeWalk>,
    /// Why the rules may allow more than the puzzle does. They then give bounds, but cannot stand in for its moves.
    pub loose: Option<(&'static str, Option<Span>)>,
    /// Why the goals may say less than the file's does.
    pub blur: Option<Blur>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blur {
    /// This condition could not be split.
    Dropped(Span),
    TooManyCases,
}

impl Rules {
    pub fn of(model: &Model, starts: &[u64], effort: &mut Effort) -> Result<Arc<Rules>, Misfit> {
        let mut slots = Slots::of(model)?;
        if slots.all.is_empty() {
            return Err(Misfit::because("the state cannot change", None, "widen its domains"));
        }
        if starts.len() > MOST_STARTS * slots.width {
            return Err(Misfit::because("there are too many starts", None, "solve them in smaller groups"));
        }
        let mut paths = Paths::of_moves(model, &slots, effort)?;
        let mut ways = std::mem::take(&mut paths.ways);
        if ways.iter().any(|way| way.cost > MOST_COST) {
            return Err(Misfit::because("a cost is very large", model.program.cost, "use smaller costs"));
        }
        let mut walk = FreeWalk::of(&ways, &slots, effort)?;
        if walk.is_none() {
            derived::join_coordinates(&mut slots, &mut ways, effort)?;
            derived::pin_hubs(&slots, &mut ways, effort)?;
        }
        let all_walk = ways.iter().all(|way| way.approach.is_some());
        let steps = walk.as_ref().map_or(Vec::new(), |walk| walk.steps(&slots));
        ways.extend_from_slice(&steps);
        let mut pairs = Pairs::of(&slots, starts, &ways, effort)?;
        if walk.is_none() && derived::add_vacancy(&mut slots, &mut ways, &pairs, effort)? {
            pairs = Pairs::of(&slots, starts, &ways, effort)?;
        }
        let moves = ways.len() - steps.len();
        let dropped_in_moves = paths.dropped.len();
        let goals = paths.add_goal(model, &slots, &|a, b| pairs.with(a).contains(b), effort)?;
        let is_walk_free = walk.as_mut().is_none_or(|walk| {
            let walker = walk.slot;
            let ignores_walker = |goal: &Facts| slots.among(walker, &pairs.reachable).all(|cell| goal.contains(cell));
            walk.narrow(&pairs, &slots) && all_walk && goals.iter().all(ignores_walker)
        });
        let mut drafts = Vec::new();
        for (index, way) in ways.iter().enumerate() {
            Draft::split(way, index >= moves, (&slots, &pairs), effort, &mut drafts)?;
        }
        let (all, pieces) = best_reading(&drafts, &slots, &pairs, starts);
        let (slots, pairs) = (Arc::new(slots), Arc::new(pairs));
        let mut rules = Rules { slots, pairs, pieces, all, goals: Vec::new(), walk, loose: None, blur: None };
        if !starts.chunks_exact(rules.slots.width).all(|start| rules.has_every_piece(&rules.slots.facts_of(start))) {
            return Err(Misfit::because("the starts have different pieces", None, "solve them one at a time"));
        }
        let families = Family::all(&rules.slots, &rules.pairs);
        for (allowed, span) in &paths.errors {
            if rules.possible(allowed, &families, effort)?.is_some() {
                let advice = "rule that case out with `require`, or widen the domain";
                return Err(Misfit::because("it could not be shown that no state meets an error", *span, advice));
            }
        }
        for goal in &goals {
            rules.goals.extend(rules.possible(goal, &families, effort)?);
        }
        let assert = model.program.asserts.first().map(|assert| assert.condition.span);
        rules.loose = match (paths.dropped.first(), assert) {
            (Some(&span), _) => Some(("a condition reads too much of the state", Some(span))),
            (_, Some(span)) => Some(("an `assert` reads the state", Some(span))),
            _ if !is_walk_free => Some(("it matters where a walk ends", None)),
            _ if rules.goals.len() > MOST_GOALS => Some(("the goal has too many cases", None)),
            _ => None,
        };
        rules.blur = paths.dropped.get(dropped_in_moves).copied().map(Blur::Dropped);
        if rules.goals.len() > MOST_GOALS {
            rules.blur.get_or_insert(Blur::TooManyCases);
            rules.goals = vec![rules.any_goal()];
        }
        Ok(Arc::new(rules))
    }

    fn has_every_piece(&self, facts: &Facts) -> bool {
        self.pieces.census(facts).into_iter().eq(self.pieces.kinds.iter().map(|kind| kind.pieces.len()))
    }

    /// Narrows a set of facts by the invariants. `None` if it fits no reachable state, as when a piece has no place.
    fn possible(&self, allowed: &Facts, families: &[Family], effort: &mut Effort) -> Result<Option<Facts>, Misfit> {
        let has_room = |allowed: &Facts| {
            self.pieces.census(allowed).iter().zip(&self.pieces.kinds).all(|(room, kind)| *room >= kind.pieces.len())
                && families.iter().all(|family| family.has_room(allowed, &self.slots))
        };
        let mut allowed = allowed.clone();
        self.slots.extend_to_derived(&mut allowed);
        let Some(mut allowed) = self.pairs.narrowed(&allowed, &self.slots, effort)? else { return Ok(None) };
        // Once every piece of a kind has its place, none is anywhere else: `targets <= boxes` says where the boxes are.
        for (kind, own) in self.pieces.kinds.iter().enumerate() {
            let is_fixed = |fact: &usize| self.slots.only(self.slots.owners[*fact], &allowed) == Some(*fact);
            let (fixed, others): (Vec<usize>, Vec<usize>) = self.pieces.facts_of(kind).partition(is_fixed);
            if fixed.len() == own.pieces.len() {
                others.into_iter().for_each(|fact| allowed.remove(fact));
            }
        }
        Ok(self.pairs.narrowed(&allowed, &self.slots, effort)?.filter(has_room))
    }

    /// Whether the invariants hold in a state, so that the rules and their tables are true of it.
    pub fn cover(&self, state: &[u64]) -> bool {
        let facts = self.slots.facts_of(state);
        facts.ones().all(|fact| facts.is_subset(self.pairs.with(fact)))
            && self.has_every_piece(&facts)
            && self.pieces.blocks.as_ref().is_none_or(|blocks| blocks.tell_apart(state, &self.slots, &self.pieces))
    }

    /// No more states than this can be reached.
    pub fn arrangements(&self) -> f64 {
        let stored = (0..self.slots.all.len()).filter(|&slot| self.slots.all[slot].derivation.is_none());
        let values = stored.map(|slot| self.slots.among(slot, &self.pairs.reachable).count() as f64);
        let placings = |kind: &PieceKind| {
            (0..kind.pieces.len()).map(|done| (kind.spots.len() - done) as f64 / (done + 1) as f64).product::<f64>()
        };
        values.product::<f64>().min(self.pieces.kinds.iter().map(placings).product())
    }

    /// For `--stats`.
    pub fn describe(&self, source: &Source) -> String {
        let moving = self.pieces.kinds.iter().filter(|kind| kind.spots.len() > 1).map(|kind| kind.pieces.len());
        let walk = if self.walk.is_some() { ", after a free walk" } else { "" };
        let loose = self.loose.map_or(String::new(), |(why, span)| {
            let line = span.map_or(String::new(), |span| format!(" ({})", source.place(span)));
            format!("; only A* forwards can use them, because {why}{line}")
        });
        format!(
            "guidance: {} over {}{walk}{loose}",
            counted(self.moves().count(), "rule"),
            counted(moving.sum::<usize>(), "piece")
        )
    }

    /// The facts that hold in some goal.
    pub fn any_goal(&self) -> Facts {
        let mut facts = self.slots.no_facts();
        self.goals.iter().for_each(|goal| facts.union_with(goal));
        facts
    }

    pub fn moves(&self) -> impl Iterator<Item = &Rule> {
        self.all.iter().filter(|rule| !rule.is_step)
    }

    /// What every move costs, if that is the same and not 0.
    pub fn uniform_cost(&self) -> Option<i64> {
        let cost = self.moves().next().map_or(1, |rule| rule.cost);
        (cost > 0 && self.moves().all(|rule| rule.cost == cost)).then_some(cost)
    }

    /// Whether every move can be taken back by another, so that there are no dead ends.
    pub fn are_reversible(&self) -> bool {
        let effects: FxHashSet<&[(Fact, Fact)]> = self.all.iter().map(|rule| &rule.changes[..]).collect();
        self.all.iter().all(|rule| effects.contains(&rule.reversed().changes[..]))
    }

    /// The puzzle of getting back to one of these states.
    pub fn reversed(&self, starts: &[u64]) -> Rules {
        Rules {
            slots: self.slots.clone(),
            pairs: self.pairs.clone(),
            pieces: self.pieces.clone(),
            all: self.all.iter().map(Rule::reversed).collect(),
            goals: starts.chunks_exact(self.slots.width).map(|start| self.slots.facts_of(start)).collect(),
            walk: self.walk.clone(),
            loose: self.loose,
            blur: None,
        }
    }

    /// Every goal state that the invariants allow, end to end, if it takes no more than `tries` to list them.
    pub fn goal_states(&self, mut tries: usize) -> Option<Vec<u64>> {
        let (mut states, mut state) = (Vec::new(), vec![0; self.slots.width]);
        for goal in &self.goals {
            // Each entry fills the slots in turn: what is still allowed, and how many pieces of each kind are left.
            let left: Vec<usize> = self.pieces.kinds.iter().map(|kind| kind.pieces.len()).collect();
            let mut order: Vec<usize> = (0..self.slots.all.len()).collect();
            order.sort_by_key(|&slot| self.slots.among(slot, goal).count());
            let mut waiting = vec![(0, goal.clone(), left)];
            while let Some((done, allowed, left)) = waiting.pop() {
                tries = tries.checked_sub(1)?;
                let Some(&slot) = order.get(done) else {
                    allowed.ones().for_each(|fact| self.slots.write(fact as Fact, &mut state));
                    states.extend_from_slice(&state);
                    continue;
                };
                for fact in self.slots.among(slot, &allowed) {
                    let (kind, mut allowed, mut left) =
                        (usize::from(self.pieces.kind_of[fact]), allowed.clone(), left.clone());
                    if let Some(fewer) = left[kind].checked_sub(1) {
                        left[kind] = fewer;
                        allowed.intersect_with(self.pairs.with(fact));
                        waiting.push((done + 1, allowed, left));
                    }
                }
            }
        }
        Some(states)
    }
}

/// Values move if that makes natural pieces, and loses no anchor.
fn best_reading(drafts: &[Draft], slots: &Slots, pairs: &Pairs, starts: &[u64]) -> (Vec<Rule>, Pieces) {
    let [moving, changing] = [Reading::ValuesMove, Reading::SlotsChange].map(|reading| {
        let rules: Vec<Rule> = drafts.iter().map(|draft| draft.read(reading, slots)).collect();
        let pieces = Pieces::of(&rules, slots, &pairs.reachable, starts);
        (rules, pieces)
    });
    let loses_anchor = moving.1.anchors.is_empty() && !changing.1.anchors.is_empty();
    if moving.1.are_natural(slots) && !loses_anchor { moving } else { changing }
}
