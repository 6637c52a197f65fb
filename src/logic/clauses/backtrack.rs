//! Plain backtracking over the clauses, which branches where the options are fewest.
//!
//! It learns nothing, so each step is cheap. That wins on small puzzles, and where solutions are many, as tilings are.

use super::{Clauses, Kind, Lit, Step};
use crate::budget::{Account, Budget, Limit};
use crate::search::Work;

/// What looking at one literal costs, in about nanoseconds.
const VISIT: Work = 2;
/// Is added to a choice's count of open options for each that holds, which takes it out of the running.
const SETTLED: i64 = 1 << 32;

/// What to look at when a literal becomes true.
#[derive(Clone, Default)]
struct Effects {
    /// The "at most one" constraints and the choices that have it.
    groups: Vec<u32>,
    choices: Vec<u32>,
    /// The clauses that watch its negation, each with another of its literals.
    watches: Vec<(u32, Lit)>,
}

pub struct Backtracker {
    /// For each literal.
    is_true: Vec<bool>,
    effects: Vec<Effects>,
    /// The constraints end to end, each after its length. A clause has the two literals that it watches first.
    store: Vec<Lit>,
    /// Where each choice is in the store, and how many of its options are not false.
    choices: Vec<u32>,
    open: Vec<i64>,
    units: Vec<Lit>,
    fed: usize,
    trail: Vec<Lit>,
    propagated: usize,
    /// Where on the trail each decision stands whose opposite is yet to be tried, and the first variable then open.
    decisions: Vec<(usize, usize)>,
    first_open: usize,
    /// Whether the present assignment is done with, as a conflict or as a candidate.
    is_spent: bool,
    visits: Work,
    account: Account,
}

impl Backtracker {
    pub fn new(budget: &Budget) -> Backtracker {
        Backtracker {
            is_true: Vec::new(),
            effects: Vec::new(),
            store: Vec::new(),
            choices: Vec::new(),
            open: Vec::new(),
            units: Vec::new(),
            fed: 0,
            trail: Vec::new(),
            propagated: 0,
            decisions: Vec::new(),
            first_open: 0,
            is_spent: false,
            visits: 0,
            account: budget.account(),
        }
    }

    /// On the present question.
    pub fn work(&self) -> Work {
        self.visits * VISIT
    }

    pub fn holds(&self, literal: Lit) -> bool {
        self.is_true[literal.index()]
    }

    /// Takes in the constraints that are new, and begins on the assignments in which `assumed` holds.
    pub fn begin_question(&mut self, clauses: &Clauses, assumed: Lit, budget: &Budget) -> Result<(), Limit> {
        self.undo_to(0);
        self.decisions.clear();
        self.first_open = 0;
        self.visits = 0;
        self.account.charge((2 * clauses.variables() - self.effects.len()) * size_of::<Effects>())?;
        self.is_true.resize(2 * clauses.variables(), false);
        self.effects.resize(2 * clauses.variables(), Effects::default());
        for index in std::mem::replace(&mut self.fed, clauses.len())..clauses.len() {
            budget.poll_seldom(index)?;
            self.add(clauses.get(index))?;
        }
        self.is_spent = ![&self.units[..], &[assumed]].concat().into_iter().all(|unit| self.assign(unit));
        Ok(())
    }

    fn add(&mut self, (kind, literals): (Kind, &[Lit])) -> Result<(), Limit> {
        let mut literals = literals.to_vec();
        literals.sort_unstable();
        literals.dedup();
        let place = self.store.len() as u32;
        self.account.charge(16 + 8 * literals.len())?;
        match (kind, &literals[..]) {
            (Kind::AtMostOne, _) => {
                literals.iter().for_each(|literal| self.effects[literal.index()].groups.push(place))
            }
            (_, [] | [_]) => self.units.push(literals.first().copied().unwrap_or(Lit::FALSE)),
            (Kind::Choice, _) => {
                literals
                    .iter()
                    .for_each(|literal| self.effects[literal.index()].choices.push(self.choices.len() as u32));
                self.choices.push(place);
                self.open.push(literals.len() as i64);
            }
            (Kind::Clause, &[a, b, ..]) => {
                self.effects[(!a).index()].watches.push((place, b));
                self.effects[(!b).index()].watches.push((place, a));
            }
        }
        self.store.push(Lit(literals.len() as u32));
        self.store.extend(literals);
        Ok(())
    }

    fn places(&self, constraint: u32) -> std::ops::Range<usize> {
        let first = constraint as usize + 1;
        first..first + self.store[constraint as usize].index()
    }

    /// False if its negation holds.
    #[inline(always)]
    fn assign(&mut self, literal: Lit) -> bool {
        if !self.holds(literal) && !self.holds(!literal) {
            self.is_true[literal.index()] = true;
            self.trail.push(literal);
        }
        self.holds(literal)
    }

    fn undo_to(&mut self, length: usize) {
        for (at, literal) in self.trail.drain(length..).enumerate() {
            self.is_true[literal.index()] = false;
            if length + at < self.propagated {
                self.effects[literal.index()].choices.iter().for_each(|&choice| self.open[choice as usize] -= SETTLED);
                self.effects[(!literal).index()].choices.iter().for_each(|&choice| self.open[choice as usize] += 1);
            }
        }
        self.propagated = self.propagated.min(length);
    }

    /// False at a conflict.
    fn propagate(&mut self) -> bool {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            if !(self.count_options(literal) && self.exclude_rivals(literal) && self.visit_clauses(literal)) {
                return false;
            }
        }
        true
    }

    #[inline]
    fn count_options(&mut self, literal: Lit) -> bool {
        self.effects[literal.index()].choices.iter().for_each(|&choice| self.open[choice as usize] += SETTLED);
        let lost = &self.effects[(!literal).index()].choices;
        let mut fewest = i64::MAX;
        for &choice in lost {
            self.open[choice as usize] -= 1;
            fewest = fewest.min(self.open[choice as usize]);
        }
        self.visits += 4 + 2 * lost.len() as Work;
        if fewest == 1 {
            for at in 0..lost.len() {
                let choice = self.effects[(!literal).index()].choices[at] as usize;
                if self.open[choice] == 1 && !self.first_option(choice).is_some_and(|last| self.assign(last)) {
                    return false;
                }
            }
        }
        fewest > 0
    }

    fn first_option(&mut self, choice: usize) -> Option<Lit> {
        let options = &self.store[self.places(self.choices[choice])];
        self.visits += options.len() as Work / 2;
        options.iter().copied().find(|&option| !self.holds(!option))
    }

    #[inline]
    fn exclude_rivals(&mut self, literal: Lit) -> bool {
        for &group in &self.effects[literal.index()].groups {
            let rivals = &self.store[self.places(group)];
            self.visits += rivals.len() as Work;
            for &rival in rivals {
                if self.is_true[(!rival).index()] || rival == literal {
                    continue;
                } else if self.is_true[rival.index()] {
                    return false;
                }
                self.is_true[(!rival).index()] = true;
                self.trail.push(!rival);
            }
        }
        true
    }

    #[inline]
    fn visit_clauses(&mut self, literal: Lit) -> bool {
        if self.effects[literal.index()].watches.is_empty() {
            return true;
        }
        let mut watches = std::mem::take(&mut self.effects[literal.index()].watches);
        let mut is_consistent = true;
        self.visits += 3 * watches.len() as Work;
        watches.retain_mut(|(clause, other)| {
            if !is_consistent || self.holds(*other) {
                return true;
            }
            let places = self.places(*clause);
            if self.store[places.start] == !literal {
                self.store.swap(places.start, places.start + 1);
            }
            *other = self.store[places.start];
            let Some(spare) = places.clone().skip(2).find(|&at| !self.holds(!self.store[at])) else {
                is_consistent = self.assign(*other);
                return true;
            };
            self.store.swap(places.start + 1, spare);
            self.effects[(!self.store[places.start + 1]).index()].watches.push((*clause, *other));
            false
        });
        self.effects[literal.index()].watches = watches;
        is_consistent
    }

    /// An option of the tightest choice, or else the first open variable.
    fn next_decision(&mut self) -> Option<Lit> {
        self.visits += self.open.len() as Work;
        if let Some((choice, _)) =
            self.open.iter().enumerate().min_by_key(|entry| *entry.1).filter(|entry| *entry.1 < SETTLED)
        {
            return self.first_option(choice);
        }
        self.first_open += self.is_true[2 * self.first_open..].chunks(2).position(|sides| sides == [false; 2])?;
        Some(!Lit(2 * self.first_open as u32))
    }

    /// Goes on to the next assignment that satisfies every constraint, until its work has reached `allowance`.
    pub fn advance(&mut self, allowance: Work, budget: &Budget) -> Result<Step, Limit> {
        let mut polled_at = self.visits;
        while self.work() <= allowance {
            if self.visits > polled_at + (1 << 18) {
                polled_at = self.visits;
                budget.poll()?;
            }
            if self.is_spent {
                let Some((length, first_open)) = self.decisions.pop() else { return Ok(Step::Exhausted) };
                let tried = self.trail[length];
                self.undo_to(length);
                self.first_open = first_open;
                self.assign(!tried);
            }
            self.is_spent = !self.propagate();
            if self.is_spent {
                continue;
            }
            let Some(decision) = self.next_decision() else {
                self.is_spent = true;
                return Ok(Step::Found);
            };
            self.decisions.push((self.trail.len(), self.first_open));
            self.assign(decision);
        }
        Ok(Step::Paused)
    }
}
