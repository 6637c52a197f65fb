//! The literals of an atom: one for each value, and one for each bound. Either kind is made from the other when needed.

use std::rc::Rc;

use super::{Encoder, Kind, Lit};
use crate::budget::Limit;
use crate::logic::terms::{Atom, Source, Steps, Terms};

/// Up to so many values, a set of them also rules the others out one by one.
const MOST_RULED_OUT: usize = 256;

#[derive(Clone)]
pub struct AtomLits {
    values: Option<Rc<[Lit]>>,
    /// For each value, that it is at least that.
    bounds: Option<Rc<[Lit]>>,
}

impl Encoder<'_> {
    pub(super) fn has_atom(&self, atom: Atom) -> bool {
        self.atoms.get(atom.0 as usize).is_some_and(Option::is_some)
    }

    /// The propositions that it is made of have been encoded.
    fn atom(&mut self, terms: &Terms, atom: Atom) -> Result<&mut AtomLits, Limit> {
        let index = atom.0 as usize;
        if !self.has_atom(atom) {
            let encoded = |props: &[_]| Some(props.iter().map(|&prop| self.encoded(prop)).collect());
            let literals = match terms.source(atom) {
                Source::Cases(props) => AtomLits { values: encoded(props), bounds: None },
                Source::Steps(props) => AtomLits { values: None, bounds: encoded(props) },
                Source::Input => AtomLits { values: Some(self.input(terms.values(atom).len())?), bounds: None },
                Source::Sum(halves) => AtomLits { values: None, bounds: Some(self.sum(terms.values(atom), halves)?) },
            };
            self.atoms.resize(self.atoms.len().max(index + 1), None);
            self.atoms[index] = Some(literals);
        }
        Ok(self.atoms[index].as_mut().expect("it has just been made"))
    }

    fn input(&mut self, count: usize) -> Result<Rc<[Lit]>, Limit> {
        if count == 2 {
            let is_second = self.clauses.variable();
            return Ok([!is_second, is_second].into());
        }
        let values: Rc<[Lit]> = (0..count).map(|_| self.clauses.variable()).collect();
        self.clauses.add(Kind::Choice, &values)?;
        self.clauses.add(Kind::AtMostOne, &values)?;
        Ok(values)
    }

    /// Lower bounds of the halves give one of the sum, and so do upper bounds.
    fn sum(&mut self, values: &[i128], halves: &[Steps; 2]) -> Result<Rc<[Lit]>, Limit> {
        self.budget.poll()?;
        let mut bounds = vec![Lit::TRUE];
        for place in 1..values.len() {
            bounds.push(self.clauses.variable());
            self.clauses.clause(&[!bounds[place], bounds[place - 1]])?;
        }
        let [xs, ys] = halves.each_ref().map(|half| half.iter().map(|step| self.encoded(step.1)).collect::<Vec<_>>());
        let above = |bounds: &[Lit], place: usize| bounds.get(place + 1).copied().unwrap_or(Lit::FALSE);
        for (i, (x, _)) in halves[0].iter().enumerate() {
            for (j, (y, _)) in halves[1].iter().enumerate() {
                let place = values.partition_point(|&value| value < x + y);
                self.clauses.clause(&[!xs[i], !ys[j], bounds[place]])?;
                self.clauses.clause(&[above(&xs, i), above(&ys, j), !above(&bounds, place)])?;
            }
        }
        Ok(bounds.into())
    }

    pub fn values(&mut self, terms: &Terms, atom: Atom) -> Result<Rc<[Lit]>, Limit> {
        let bounds = match self.atom(terms, atom)?.clone() {
            AtomLits { values: Some(values), .. } => return Ok(values),
            AtomLits { bounds, .. } => bounds.unwrap_or_default(),
        };
        let is_exactly =
            |place: usize| self.clauses.all(&[bounds[place], !bounds.get(place + 1).copied().unwrap_or(Lit::FALSE)]);
        let values: Rc<[Lit]> = (0..bounds.len()).map(is_exactly).collect::<Result<_, _>>()?;
        self.clauses.clause(&values)?;
        self.atom(terms, atom)?.values = Some(values.clone());
        Ok(values)
    }

    pub(super) fn at_least(&mut self, terms: &Terms, atom: Atom, place: usize) -> Result<Lit, Limit> {
        if let Some(bounds) = &self.atom(terms, atom)?.bounds {
            return Ok(bounds[place]);
        }
        let values = self.values(terms, atom)?;
        let mut bounds = vec![Lit::TRUE; values.len()];
        let mut above = Lit::FALSE;
        for place in (1..values.len()).rev() {
            self.clauses.clause(&[!values[place], !above])?;
            above = self.clauses.any(&[values[place], above])?;
            bounds[place] = above;
        }
        self.clauses.clause(&[values[0], above])?;
        self.clauses.clause(&[!values[0], !above])?;
        Ok(self.atom(terms, atom)?.bounds.insert(bounds.into())[place])
    }

    pub(super) fn among(&mut self, terms: &Terms, atom: Atom, places: &[u32]) -> Result<Lit, Limit> {
        let values = self.values(terms, atom)?;
        let is_among = self.clauses.any(&places.iter().map(|&place| values[place as usize]).collect::<Vec<_>>())?;
        if places.len() > 1 && values.len() <= MOST_RULED_OUT {
            for (_, &other) in (0..).zip(values.iter()).filter(|(place, _)| places.binary_search(place).is_err()) {
                self.clauses.clause(&[!is_among, !other])?;
            }
        }
        Ok(is_among)
    }
}
