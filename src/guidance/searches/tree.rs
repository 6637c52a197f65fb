//! The rules as moves of pieces, for a search that keeps no states, with the pairs of moves that it can skip.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::guidance::misfit::Work;
use crate::guidance::rules::{BLOCKED, Rule, Rules, Spot};
use crate::search::hash;

/// Pairs of rules are compared in full only if that takes fewer steps than this.
const MOST_COMPARED: usize = 1 << 22;

/// What a slot holds. A state is one of these for each slot.
#[derive(Clone, Copy)]
pub struct Held {
    pub piece: u16,
    pub spot: Spot,
}

pub struct Move {
    pub cost: i64,
    /// The slots that it changes, and where it takes each spot.
    pub slots: Vec<usize>,
    pub next: Vec<Spot>,
}

pub struct Tree {
    pub moves: Vec<Move>,
    /// The slot of each spot.
    owners: Vec<usize>,
    words: usize,
    /// Masks of rules: for each spot, those that a piece there allows; and for each rule, those worth trying after it,
    /// with a last for the start.
    allowed: Vec<u64>,
    followers: Vec<u64>,
    is_unconditional: bool,
    /// Whether the anchor alone decides which rules apply, so that `each_rule` need be shown no other piece.
    pub follows_anchor: bool,
    pub work: Work,
}

impl Tree {
    pub fn new(rules: &Rules) -> Tree {
        let owner = |&fact: &u16| rules.slots.owners[usize::from(fact)];
        let moves = rules.all.iter().map(|rule| {
            let mut slots: Vec<usize> = rule.changes.iter().map(|(from, _)| owner(from)).collect();
            slots.dedup();
            Move { cost: rule.cost, slots, next: rules.pieces.carried_by(rule) }
        });
        let moves: Vec<Move> = moves.collect();
        let (count, spots, words) = (moves.len(), rules.pieces.facts.len(), moves.len().div_ceil(64));
        let mask = |keeps: &mut dyn FnMut(usize) -> bool| {
            let mut mask = vec![0u64; words];
            (0..count).filter(|&rule| keeps(rule)).for_each(|rule| mask[rule / 64] |= 1 << (rule % 64));
            mask
        };
        let allowed = (0..spots).flat_map(|spot| mask(&mut |rule| moves[rule].next[spot] != BLOCKED)).collect();
        let is_unconditional = moves.iter().all(|movement| !movement.next.contains(&BLOCKED));
        let follows_anchor = rules.pieces.anchors.first().is_some_and(|&anchor| {
            let asks_no_more = |rule: &Rule| {
                rules
                    .pieces
                    .facts_of(anchor)
                    .any(|fact| rule.guard.contains(fact) && rules.pairs.with(fact).is_subset(&rule.guard))
            };
            rules.all.iter().all(asks_no_more)
        });
        let compares = is_unconditional && count * count * spots <= MOST_COMPARED;
        // What each single rule and each kept pair does, with the least cost of doing it.
        let mut effects = FxHashMap::<Vec<Spot>, i64>::default();
        let mut is_new = |effect: Vec<Spot>, cost: i64| {
            let least = effects.entry(effect).or_insert(i64::MAX);
            std::mem::replace(least, cost.min(*least)) > cost
        };
        moves.iter().filter(|_| compares).for_each(|single| _ = is_new(single.next.clone(), single.cost));
        let mut by_changes = FxHashMap::<_, Vec<usize>>::default();
        rules.all.iter().enumerate().for_each(|(at, rule)| by_changes.entry(&rule.changes).or_default().push(at));
        let every_rule = mask(&mut |_| true);
        let mut followers = Vec::new();
        for (first, rule) in moves.iter().zip(&rules.all) {
            let undoing = by_changes.get(&rule.reversed().changes).map_or(&[][..], Vec::as_slice);
            let mut is_worth_trying = |second: usize| {
                let both = || first.next.iter().map(|&spot| moves[second].next[usize::from(spot)]).collect();
                !undoing.contains(&second) && is_new(both(), first.cost + moves[second].cost)
            };
            let mut own = if compares { mask(&mut is_worth_trying) } else { every_rule.clone() };
            undoing.iter().for_each(|second| own[second / 64] &= !(1 << (second % 64)));
            followers.extend(own);
        }
        followers.extend(every_rule);
        let work = (count * (spots * 6 + if compares { count * spots * 2 } else { words })) as Work;
        Tree {
            moves,
            owners: rules.pieces.facts.iter().map(owner).collect(),
            words,
            allowed,
            followers,
            is_unconditional,
            follows_anchor,
            work,
        }
    }

    /// A state, from the spot of each piece.
    pub fn state(&self, spots: &[Spot]) -> Vec<Held> {
        let mut state: Vec<Held> = spots.iter().zip(0..).map(|(&spot, piece)| Held { piece, spot }).collect();
        state.sort_by_key(|held| self.owners[usize::from(held.spot)]);
        state
    }

    pub fn least_cost(&self) -> i64 {
        self.moves.iter().map(|movement| movement.cost).min().unwrap_or(1)
    }

    /// Visits the rules that are worth trying after `last`, in move order. The first best solution uses no other: a
    /// pair that is skipped does nothing, or does what one rule or an earlier pair does at no more cost.
    #[inline(always)]
    pub fn each_rule(&self, state: &[Held], last: Option<usize>, mut visit: impl FnMut(usize)) {
        let guards = if self.is_unconditional { &[] } else { state };
        for word in 0..self.words {
            let mut rules = self.followers[last.unwrap_or(self.moves.len()) * self.words + word];
            for held in guards {
                rules &= self.allowed[usize::from(held.spot) * self.words + word];
            }
            while rules != 0 {
                visit(word * 64 + rules.trailing_zeros() as usize);
                rules &= rules - 1;
            }
        }
    }

    /// `after` begins as a copy of `before`.
    #[inline(always)]
    pub fn apply(&self, rule: usize, before: &[Held], after: &mut [Held]) {
        let Move { slots, next, .. } = &self.moves[rule];
        for &slot in slots {
            let spot = next[usize::from(before[slot].spot)];
            after[self.owners[usize::from(spot)]] = Held { spot, ..before[slot] };
        }
    }

    fn child(&self, rule: usize, state: &[Held]) -> (Vec<Held>, Option<usize>) {
        let mut child = state.to_vec();
        self.apply(rule, state, &mut child);
        (child, Some(rule))
    }

    /// Whether many of the tree's first nodes are states met before. A search should then remember its states.
    pub fn repeats_often(&self, start: &[Held]) -> bool {
        const NODES: usize = 2000;
        let (mut nodes, mut next) = (vec![(start.to_vec(), None)], 0);
        while let Some((state, last)) = nodes.get(next).filter(|_| nodes.len() < NODES).cloned() {
            self.each_rule(&state, last, |rule| nodes.push(self.child(rule, &state)));
            next += 1;
        }
        nodes.iter().map(|(state, _)| fingerprint(state)).collect::<FxHashSet<_>>().len() * 3 < nodes.len() * 2
    }

    /// About how many states there are, from how often a random walk comes to one that it passed long before.
    pub fn size(&self, start: &[Held]) -> f64 {
        const STEPS: usize = 50_000;
        const LONG_BEFORE: usize = 500;
        let (mut random, mut seen) = (fastrand::Rng::with_seed(0), FxHashMap::default());
        let (mut state, mut last, mut choices, mut returns) = (start.to_vec(), None, Vec::new(), 0);
        for step in 0..STEPS {
            returns += u32::from(*seen.entry(fingerprint(&state)).or_insert(step) + LONG_BEFORE < step);
            choices.clear();
            self.each_rule(&state, last, |rule| choices.push(rule));
            if choices.is_empty() {
                self.each_rule(&state, None, |rule| choices.push(rule));
            }
            (state, last) =
                random.choice(&choices).map_or_else(|| (start.to_vec(), None), |&rule| self.child(rule, &state));
        }
        seen.len().pow(2) as f64 / 2.0 / f64::from(returns)
    }
}

/// The same whichever of two alike pieces is where. One round of the hash is too nearly linear to be summed.
fn fingerprint(state: &[Held]) -> u64 {
    state.iter().fold(0, |sum, held| sum.wrapping_add(hash(&[u64::from(held.spot) + 1, 1, 1])))
}
