//! Clauses, the encoding of propositions as them, and the two searches over them.

mod backtrack;
mod encode;
mod numbers;
mod sat;

use std::ops::Not;

use crate::budget::{Account, Budget, Limit};
pub use backtrack::Backtracker;
pub use encode::Encoder;
pub use sat::{Sat, Step};

/// A variable, or with the lowest bit set its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(u32);

impl Lit {
    pub const TRUE: Lit = Lit(0);
    pub const FALSE: Lit = Lit(1);

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// One of its literals holds.
    Clause,
    /// The same, where they are values of unknowns, and so worth branching on.
    Choice,
    AtMostOne,
}

/// Every variable is a function of the inputs, so the assignments that satisfy these are the solutions, one for one.
pub struct Clauses {
    variables: u32,
    literals: Vec<Lit>,
    /// Each constraint's kind, and where its literals end.
    ends: Vec<(Kind, u32)>,
    account: Account,
}

impl Clauses {
    fn new(budget: &Budget) -> Clauses {
        Clauses { variables: 1, literals: vec![Lit::TRUE], ends: vec![(Kind::Clause, 1)], account: budget.account() }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn variables(&self) -> usize {
        self.variables as usize
    }

    fn variable(&mut self) -> Lit {
        self.variables += 1;
        Lit(2 * (self.variables - 1))
    }

    fn get(&self, index: usize) -> (Kind, &[Lit]) {
        let begin = index.checked_sub(1).map_or(0, |before| self.ends[before].1);
        (self.ends[index].0, &self.literals[begin as usize..self.ends[index].1 as usize])
    }

    fn clause(&mut self, literals: &[Lit]) -> Result<(), Limit> {
        self.add(Kind::Clause, literals)
    }

    fn add(&mut self, kind: Kind, literals: &[Lit]) -> Result<(), Limit> {
        if kind != Kind::AtMostOne && literals.contains(&Lit::TRUE) {
            return Ok(());
        }
        self.account.reserve(&mut self.literals, literals.len())?;
        self.literals.extend(literals.iter().filter(|&&literal| literal != Lit::FALSE));
        let end = self.literals.len().try_into().map_err(|_| Limit::Memory(4 << 32))?;
        self.account.push(&mut self.ends, (kind, end))
    }

    /// A literal that holds just if all of these do.
    fn all(&mut self, literals: &[Lit]) -> Result<Lit, Limit> {
        let open: Vec<Lit> = literals.iter().copied().filter(|&literal| literal != Lit::TRUE).collect();
        match open[..] {
            _ if open.contains(&Lit::FALSE) => Ok(Lit::FALSE),
            [] => Ok(Lit::TRUE),
            [only] => Ok(only),
            _ => {
                let gate = self.variable();
                open.iter().try_for_each(|&literal| self.clause(&[!gate, literal]))?;
                self.clause(&open.iter().map(|&literal| !literal).chain([gate]).collect::<Vec<_>>())?;
                Ok(gate)
            }
        }
    }

    fn any(&mut self, literals: &[Lit]) -> Result<Lit, Limit> {
        Ok(!self.all(&literals.iter().map(|&literal| !literal).collect::<Vec<_>>())?)
    }
}
