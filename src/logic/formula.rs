//! A puzzle's rules as propositions, and as clauses with the checks that each candidate must still pass.

use std::rc::Rc;

use super::clauses::{Encoder, Lit};
use super::parts::Rules;
use super::terms::{Atom, FALSE, Prop};
use super::unfold::{Stop, Sym, Unfolder, Unknowns};
use crate::budget::Limit;
use crate::diagnostic::Span;
use crate::eval::Fallible;
use crate::value::Value;

/// A part that could not be unfolded. Whether it holds and whether it has an error are free, and checked by the evaluator.
struct Opaque {
    part: usize,
    holds: Prop,
    has_error: Prop,
    reads: Vec<Atom>,
}

pub struct Formula<'a> {
    pub rules: Rc<Rules<'a>>,
    pub unfolder: Unfolder<'a>,
    unknowns: Unknowns,
    /// For each part: that it holds, and that it or an earlier part of its rule has an error, which excuses it.
    parts: Vec<(Prop, Prop)>,
    opaque: Vec<Opaque>,
    /// `None` without one, or if it could not be unfolded.
    pub objective: Option<Sym>,
    /// That some rule, or the objective, has an error.
    pub has_error: Prop,
    /// What is left to the evaluator, and why.
    pub left_out: Vec<(Span, &'static str)>,
}

impl<'a> Formula<'a> {
    pub fn new(rules: Rc<Rules<'a>>) -> Result<Self, Limit> {
        let (unfolder, unknowns) = Unfolder::new(rules.model, rules.budget)?;
        let mut this = Formula {
            rules: rules.clone(),
            unfolder,
            unknowns,
            parts: Vec::new(),
            opaque: Vec::new(),
            objective: None,
            has_error: FALSE,
            left_out: Vec::new(),
        };
        let mut errors = Vec::new();
        for rule in rules.parts.chunk_by(|a, b| a.is_of_the_same_rule(b)) {
            let mut is_excused = FALSE;
            for _ in rule {
                let (holds, has_error) = this.unfold_part(this.parts.len())?;
                is_excused = this.unfolder.terms.or(is_excused, has_error);
                this.parts.push((holds, is_excused));
            }
            errors.push(is_excused);
        }
        if let Some(objective) = &rules.model.program.objective {
            match this.unfolder.unfold(&objective.value, &[]) {
                Ok((value, has_error)) => {
                    this.objective = value;
                    errors.push(has_error);
                }
                Err(stop) => this.leave_out(stop, objective.value.span)?,
            }
        }
        this.has_error = this.unfolder.terms.any(errors);
        Ok(this)
    }

    fn unfold_part(&mut self, index: usize) -> Result<(Prop, Prop), Limit> {
        let rules = self.rules.clone();
        let part = &rules.parts[index];
        match self.unfolder.unfold(part.condition, &part.locals) {
            Ok((truth, has_error)) => {
                rules.budget.poll()?;
                return Ok((self.unfolder.terms.as_relation(truth.map_or(FALSE, |truth| truth.prop())), has_error));
            }
            Err(stop) => self.leave_out(stop, part.condition.span)?,
        }
        let reads = part.reads(&rules);
        let reads = reads.iter().flat_map(|(variable, key)| self.unknowns.atoms_of(*variable, key.as_ref())).collect();
        let [holds, has_error] = [(); 2].map(|()| self.unfolder.terms.bit());
        self.opaque.push(Opaque { part: index, holds, has_error, reads });
        Ok((holds, has_error))
    }

    fn leave_out(&mut self, stop: Stop, whole: Span) -> Result<(), Limit> {
        match stop {
            Stop::Limit(limit) => return Err(limit),
            Stop::Unsupported(reason, span) if !self.left_out.contains(&(span.unwrap_or(whole), reason)) => {
                self.left_out.push((span.unwrap_or(whole), reason))
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether an assignment that passes the checks is sure to be a solution.
    pub fn is_exact(&self) -> bool {
        self.has_error == FALSE && self.left_out.is_empty()
    }

    /// That the variables have just these values.
    pub fn has_values(&mut self, values: &[Value]) -> Result<Prop, Stop> {
        Ok(self.unfolder.afresh(|unfolder| unfolder.has_values(values))?.0.unwrap_or(FALSE))
    }
}

/// The formula as clauses.
pub struct Encoding<'a> {
    pub encoder: Encoder<'a>,
    /// For each input of the variables, by its number: the literal of each value.
    inputs: Vec<Rc<[Lit]>>,
    /// How many of the facts have been required.
    facts: usize,
}

impl<'a> Encoding<'a> {
    /// `switch` gives the literal that a part hangs on.
    pub fn new(formula: &Formula<'a>, mut switch: impl FnMut(&mut Encoder) -> Lit) -> Result<Self, Limit> {
        let terms = &formula.unfolder.terms;
        let mut encoder = Encoder::new(formula.rules.budget);
        let mut atoms = formula.unknowns.atoms();
        atoms.sort_unstable();
        let mut inputs = vec![Rc::default(); atoms.last().map_or(0, |last| last.0 as usize + 1)];
        for atom in atoms {
            inputs[atom.0 as usize] = encoder.values(terms, atom)?;
        }
        for &(holds, is_excused) in &formula.parts {
            let is_off = !switch(&mut encoder);
            let is_excused = encoder.literal(terms, is_excused)?;
            let unless = encoder.either(is_off, is_excused)?;
            encoder.require(terms, holds, unless)?;
        }
        let mut this = Encoding { encoder, inputs, facts: 0 };
        this.literal(formula, FALSE)?;
        Ok(this)
    }

    /// Also encodes all that the checks will look at.
    pub fn literal(&mut self, formula: &Formula, prop: Prop) -> Result<Lit, Limit> {
        let terms = &formula.unfolder.terms;
        for &fact in &terms.facts[std::mem::replace(&mut self.facts, terms.facts.len())..] {
            self.encoder.require(terms, fact, Lit::FALSE)?;
        }
        let networks = formula.unfolder.networks.iter().flat_map(|network| network.props().chain([network.holds]));
        for prop in networks.chain(formula.opaque.iter().flat_map(|opaque| [opaque.holds, opaque.has_error])) {
            self.encoder.literal(terms, prop)?;
        }
        self.encoder.literal(terms, prop)
    }

    fn chosen(&self, atom: Atom, holds: &dyn Fn(Lit) -> bool) -> usize {
        self.inputs[atom.0 as usize].iter().position(|&value| holds(value)).expect("an input has a value")
    }

    pub fn values(&self, formula: &Formula, holds: &dyn Fn(Lit) -> bool) -> Vec<Value> {
        formula.unknowns.values(&|atom| self.chosen(atom, holds) as u32)
    }

    /// The literals that tell an assignment's variables.
    pub fn choices(&self, holds: &dyn Fn(Lit) -> bool) -> Vec<Lit> {
        self.inputs.iter().flat_map(|values| values.iter().copied()).filter(|&value| holds(value)).collect()
    }

    /// Clauses that always hold, and that this assignment breaks. There are none if it has the free truth values right.
    pub fn lemmas(&self, formula: &Formula, holds: &dyn Fn(Lit) -> bool) -> Fallible<Vec<Vec<Lit>>> {
        let literal = |prop| self.encoder.encoded(prop);
        let cuts = formula.unfolder.networks.iter().flat_map(|network| network.lemmas(&|prop| holds(literal(prop))));
        let mut lemmas: Vec<Vec<Lit>> = cuts.map(|lemma| lemma.into_iter().map(literal).collect()).collect();
        if formula.opaque.is_empty() {
            return Ok(lemmas);
        }
        let mut evaluator = formula.rules.evaluator(self.values(formula, holds));
        for opaque in &formula.opaque {
            let truth = formula.rules.parts[opaque.part].holds(&mut evaluator)?;
            for (prop, is_so) in [(opaque.holds, truth == Some(true)), (opaque.has_error, truth.is_none())] {
                let right = literal(if is_so { prop } else { !prop });
                if !holds(right) {
                    let changes =
                        opaque.reads.iter().map(|&atom| !self.inputs[atom.0 as usize][self.chosen(atom, holds)]);
                    lemmas.push(changes.chain([right]).collect());
                }
            }
        }
        Ok(lemmas)
    }
}
