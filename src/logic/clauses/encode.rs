//! Writes propositions as clauses.
//!
//! A proposition gets a literal that is true just if it is. One that is *required* needs none: `a and b` requires each
//! part, `a or b` is one clause, and "at most one" stays whole for the searches.

use super::numbers::AtomLits;
use super::{Clauses, Kind, Lit};
use crate::budget::{Budget, Limit};
use crate::logic::terms::{Node, Prop, Source, Terms};

/// A guarded "at most one" of no more than so many is written pair by pair.
const MOST_PAIRED: usize = 12;

pub struct Encoder<'a> {
    pub(super) budget: &'a Budget,
    pub clauses: Clauses,
    /// For each node that has one.
    literals: Vec<Option<Lit>>,
    pub(super) atoms: Vec<Option<AtomLits>>,
    turns: usize,
}

impl<'a> Encoder<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Encoder { budget, clauses: Clauses::new(budget), literals: vec![Some(Lit::TRUE)], atoms: Vec::new(), turns: 0 }
    }

    /// A literal that nothing defines. It spoils counting.
    pub fn switch(&mut self) -> Lit {
        self.clauses.variable()
    }

    pub fn either(&mut self, a: Lit, b: Lit) -> Result<Lit, Limit> {
        self.clauses.any(&[a, b])
    }

    pub fn known(&self, prop: Prop) -> Option<Lit> {
        let literal = (*self.literals.get(prop.index())?)?;
        Some(if prop.is_negated() { !literal } else { literal })
    }

    /// Of a proposition that has been encoded.
    pub fn encoded(&self, prop: Prop) -> Lit {
        self.known(prop).expect("a proposition is encoded before what needs it")
    }

    pub fn literal(&mut self, terms: &Terms, prop: Prop) -> Result<Lit, Limit> {
        // A chain of propositions may be as long as a loop, so this does not recurse.
        let mut waiting = vec![prop];
        while let Some(&next) = waiting.last() {
            let before = waiting.len();
            if self.known(next).is_some() {
                waiting.pop();
                continue;
            }
            waiting.extend(self.needs(terms, next).into_iter().filter(|&need| self.known(need).is_none()));
            if waiting.len() == before {
                self.poll()?;
                let literal = self.define(terms, terms.node(next))?;
                self.literals.resize(self.literals.len().max(next.index() + 1), None);
                self.literals[next.index()] = Some(literal);
            }
        }
        Ok(self.encoded(prop))
    }

    fn poll(&mut self) -> Result<(), Limit> {
        self.turns += 1;
        self.budget.poll_seldom(self.turns)
    }

    /// The propositions that must have literals before this one can.
    fn needs(&self, terms: &Terms, prop: Prop) -> Vec<Prop> {
        match terms.node(prop) {
            Node::Among(atom, _) | Node::AtLeast(atom, _) if self.has_atom(*atom) => Vec::new(),
            _ => terms.parts(prop),
        }
    }

    fn define(&mut self, terms: &Terms, node: &Node) -> Result<Lit, Limit> {
        let literals = |props: &[Prop]| props.iter().map(|&prop| self.encoded(prop)).collect::<Vec<_>>();
        match node {
            Node::True => Ok(Lit::TRUE),
            Node::And(props) => self.clauses.all(&literals(props)),
            Node::Among(atom, places) => self.among(terms, *atom, places),
            Node::AtLeast(atom, place) => self.at_least(terms, *atom, *place as usize),
            Node::AtMostOne(props) => {
                let mut has_one = Lit::FALSE;
                let mut seconds = Vec::new();
                for literal in literals(props) {
                    seconds.push(self.clauses.all(&[has_one, literal])?);
                    has_one = self.clauses.any(&[has_one, literal])?;
                }
                Ok(!self.clauses.any(&seconds)?)
            }
            Node::Pairs { holds, fails } => {
                let gate = self.clauses.variable();
                for (pairs, unless) in [(holds, !gate), (fails, gate)] {
                    for &[a, b] in pairs.iter() {
                        self.clauses.clause(&[unless, self.encoded(a), self.encoded(b)])?;
                    }
                }
                Ok(gate)
            }
        }
    }

    /// Requires a proposition, unless the literal `unless` holds.
    pub fn require(&mut self, terms: &Terms, prop: Prop, unless: Lit) -> Result<(), Limit> {
        let mut waiting = vec![prop];
        while let Some(prop) = waiting.pop() {
            self.poll()?;
            match (terms.node(prop), prop.is_negated()) {
                (Node::And(parts), false) => waiting.extend(parts.iter().rev()),
                (Node::And(parts), true) => {
                    self.require_one(terms, &parts.iter().map(|&part| !part).collect::<Vec<_>>(), unless)?
                }
                (Node::Pairs { holds: pairs, .. }, false) | (Node::Pairs { fails: pairs, .. }, true) => {
                    for &[a, b] in pairs.iter() {
                        match (a.constant(), b.constant()) {
                            (Some(false), _) => waiting.push(b),
                            (_, Some(false)) => waiting.push(a),
                            _ => {
                                let clause = [self.literal(terms, a)?, self.literal(terms, b)?, unless];
                                self.clauses.clause(&clause)?;
                            }
                        }
                    }
                }
                (Node::AtMostOne(props), false) if unless == Lit::FALSE || props.len() <= MOST_PAIRED => {
                    self.require_at_most_one(terms, props, unless)?
                }
                _ => {
                    let literal = self.literal(terms, prop)?;
                    self.clauses.clause(&[literal, unless])?;
                }
            }
        }
        Ok(())
    }

    fn require_one(&mut self, terms: &Terms, props: &[Prop], unless: Lit) -> Result<(), Limit> {
        if unless == Lit::FALSE && props.len() > 2 && props.iter().all(|&prop| is_of_an_input(terms, prop)) {
            let values = self.spread(terms, props)?;
            return self.clauses.add(Kind::Choice, &values);
        }
        let mut clause = props.iter().map(|&prop| self.literal(terms, prop)).collect::<Result<Vec<_>, _>>()?;
        clause.push(unless);
        self.clauses.clause(&clause)
    }

    fn require_at_most_one(&mut self, terms: &Terms, props: &[Prop], unless: Lit) -> Result<(), Limit> {
        if unless == Lit::FALSE {
            let mut values = self.spread(terms, props)?;
            values.sort_unstable();
            for &[repeated, _] in values.array_windows().filter(|[a, b]| a == b) {
                self.clauses.clause(&[!repeated])?;
            }
            values.dedup();
            return self.clauses.add(Kind::AtMostOne, &values);
        }
        let literals = props.iter().map(|&prop| self.literal(terms, prop)).collect::<Result<Vec<_>, _>>()?;
        for (at, &a) in literals.iter().enumerate() {
            literals[..at].iter().try_for_each(|&b| self.clauses.clause(&[!a, !b, unless]))?;
        }
        Ok(())
    }

    /// Literals of which as many hold as of `props`. One that allows an input several values gives a literal for each,
    /// so that a tiling becomes an exact cover.
    fn spread(&mut self, terms: &Terms, props: &[Prop]) -> Result<Vec<Lit>, Limit> {
        let mut literals = Vec::new();
        for &prop in props {
            match terms.places(prop).filter(|_| is_of_an_input(terms, prop)) {
                Some((atom, places)) => {
                    let values = self.values(terms, atom)?;
                    literals.extend(places.iter().map(|&place| values[place as usize]));
                }
                None => literals.push(self.literal(terms, prop)?),
            }
        }
        Ok(literals)
    }
}

/// Whether it only names some values of an input, and not all but one of many.
fn is_of_an_input(terms: &Terms, prop: Prop) -> bool {
    let Node::Among(atom, places) = terms.node(prop) else { return false };
    *terms.source(*atom) == Source::Input && (!prop.is_negated() || places.len() > 1 || terms.values(*atom).len() == 2)
}
