//! The SAT solver, which is batsat: fed the clauses as they come, and stopped by counted work.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};

use super::{Clauses, Kind, Lit};
use crate::budget::{Account, Budget, Limit};
use crate::search::Work;

/// What one propagated literal and one conflict cost, in about nanoseconds.
const PROPAGATION: Work = 100;
const CONFLICT: Work = 5_000;
/// About what the solver keeps for a clause, apart from its literals; and for a variable.
const CLAUSE_BYTES: usize = 32;
const VARIABLE_BYTES: usize = 100;
/// An "at most one" of no more than so many is written pair by pair.
const MOST_PAIRED: usize = 9;

/// How a search for the next candidate ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Found,
    Exhausted,
    Paused,
}

struct Brake<'a> {
    budget: &'a Budget,
    conflicts_left: u64,
    turns: Cell<usize>,
    limit: Cell<Option<Limit>>,
}

impl Callbacks for Brake<'_> {
    fn on_new_clause(&mut self, _: &[batsat::Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.conflicts_left = self.conflicts_left.saturating_sub(1);
        }
    }

    fn stop(&self) -> bool {
        if self.turns.replace(self.turns.get() + 1).is_multiple_of(64) && self.limit.get().is_none() {
            self.limit.set(self.budget.poll().err());
        }
        self.conflicts_left == 0 || self.limit.get().is_some()
    }
}

pub struct Sat<'a> {
    solver: Solver<Brake<'a>>,
    /// The solver's literal for each variable. It has others of its own.
    variables: Vec<batsat::Lit>,
    /// How many of the constraints it has been given.
    fed: usize,
    /// While this holds, so do the clauses that were added for the present question.
    question: batsat::Lit,
    calls: Work,
    account: Account,
}

impl<'a> Sat<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let brake = Brake { budget, conflicts_left: 0, turns: Cell::new(0), limit: Cell::new(None) };
        let mut solver = Solver::new(SolverOpts { min_learnts_lim: 2_000, ..SolverOpts::default() }, brake);
        let question = batsat::Lit::new(solver.new_var_default(), true);
        Sat { solver, variables: Vec::new(), fed: 0, question, calls: 0, account: budget.account() }
    }

    pub fn work(&self) -> Work {
        let calls = self.calls * Work::from(self.solver.num_vars());
        self.solver.num_propagations() * PROPAGATION + self.solver.num_conflicts() * CONFLICT + calls
    }

    fn own(&self, literal: Lit) -> batsat::Lit {
        let variable = self.variables[literal.index() / 2];
        if literal.index() % 2 == 1 { !variable } else { variable }
    }

    fn variable(&mut self) -> batsat::Lit {
        batsat::Lit::new(self.solver.new_var_default(), true)
    }

    /// Takes in the constraints that are new.
    pub fn feed(&mut self, clauses: &Clauses, budget: &Budget) -> Result<(), Limit> {
        self.account.charge((clauses.variables() - self.variables.len()) * VARIABLE_BYTES)?;
        while self.variables.len() < clauses.variables() {
            let variable = self.variable();
            self.variables.push(variable);
        }
        let new = std::mem::replace(&mut self.fed, clauses.len())..clauses.len();
        // Clues come first, so that what they settle is never stored.
        let is_unit = |index: &usize| clauses.get(*index).1.len() == 1;
        let mut own = Vec::new();
        for index in new.clone().filter(is_unit).chain(new.filter(|index| !is_unit(index))) {
            budget.poll_seldom(index)?;
            let (kind, literals) = clauses.get(index);
            own.clear();
            own.extend(literals.iter().map(|&literal| self.own(literal)));
            if kind == Kind::AtMostOne {
                self.account.charge(3 * CLAUSE_BYTES * own.len())?;
                own.retain(|&literal| self.solver.value_lvl_0(literal) != lbool::FALSE);
                self.at_most_one(&own);
            } else {
                self.account.charge(CLAUSE_BYTES + 4 * own.len())?;
                self.solver.add_clause_reuse(&mut own);
            }
        }
        Ok(())
    }

    /// Many are laid out in a square, of which at most one row and one column may hold any.
    fn at_most_one(&mut self, literals: &[batsat::Lit]) {
        if literals.len() <= MOST_PAIRED {
            for (at, &a) in literals.iter().enumerate() {
                for &b in &literals[..at] {
                    self.solver.add_clause_reuse(&mut vec![!a, !b]);
                }
            }
            return;
        }
        let side = literals.len().isqrt();
        let rows: Vec<_> = (0..literals.len().div_ceil(side)).map(|_| self.variable()).collect();
        let columns: Vec<_> = (0..side).map(|_| self.variable()).collect();
        for (at, &literal) in literals.iter().enumerate() {
            self.solver.add_clause_reuse(&mut vec![!literal, rows[at / side]]);
            self.solver.add_clause_reuse(&mut vec![!literal, columns[at % side]]);
        }
        self.at_most_one(&rows);
        self.at_most_one(&columns);
    }

    /// Adds a clause that always holds.
    pub fn learn(&mut self, clause: &[Lit]) {
        let mut own = clause.iter().map(|&literal| self.own(literal)).collect();
        self.solver.add_clause_reuse(&mut own);
    }

    /// Rules out, for the present question, that all of these hold.
    pub fn forbid(&mut self, literals: &[Lit]) {
        let mut own = literals.iter().map(|&literal| !self.own(literal)).chain([!self.question]).collect();
        self.solver.add_clause_reuse(&mut own);
    }

    /// Drops what was forbidden.
    pub fn begin_question(&mut self) {
        self.solver.add_clause_reuse(&mut vec![!self.question]);
        self.question = self.variable();
    }

    /// Looks for an assignment in which `assumed` hold, until its work has about reached `allowance`.
    pub fn advance(&mut self, assumed: &[Lit], allowance: Work) -> Result<Step, Limit> {
        let per_conflict = self.work() / (self.solver.num_conflicts() + 100) + CONFLICT;
        let Some(left) = allowance.checked_sub(self.work()) else { return Ok(Step::Paused) };
        self.solver.cb_mut().conflicts_left = (left / per_conflict).max(100);
        self.calls += 1;
        let assumed: Vec<_> =
            [self.question].into_iter().chain(assumed.iter().map(|&literal| self.own(literal))).collect();
        match self.solver.solve_limited(&assumed) {
            outcome if outcome == lbool::TRUE => Ok(Step::Found),
            outcome if outcome == lbool::FALSE => Ok(Step::Exhausted),
            _ => self.solver.cb_mut().limit.take().map_or(Ok(Step::Paused), Err),
        }
    }

    /// In the assignment that was found.
    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(self.own(literal)) == lbool::TRUE
    }

    /// Whether the proof that there is no assignment rests on this assumption.
    pub fn has_used(&self, assumed: Lit) -> bool {
        self.solver.unsat_core_contains_var(self.own(assumed).var())
    }
}
