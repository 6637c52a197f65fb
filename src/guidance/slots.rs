//! A state as slots and facts.
//!
//! A *slot* is a scalar variable, an entry of a table or list, a small tuple, or one bit of a set. A *fact* is a slot
//! with one of its values. The facts of all slots are numbered together, so a set of facts says what each slot may hold.
//!
//! A *derived* slot is a function of other slots. It has no bits in a state, so writing it does nothing.

use std::ops::Range;
use std::slice::Iter;

use fixedbitset::FixedBitSet;

use super::misfit::Misfit;
use crate::model::Model;
use crate::model::domain::{Domain, Form, Kind, mask};
use crate::model::layout::Field;
use crate::value::Value;
use crate::words::grouped;

pub type Fact = u16;
pub type Facts = FixedBitSet;

pub const MOST_VALUES: usize = 1024;
const MOST_FACTS: usize = 8192;
/// A tuple of more values than this has a slot for each part.
const MOST_TUPLES: usize = 256;
/// The most values among which a slot for the vacant one is derived.
pub const MOST_PLACES: usize = u128::BITS as usize;

#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// `None` if it is derived.
    pub variable: Option<usize>,
    pub derivation: Option<Derivation>,
    /// Whether a derived tuple has it as a part, and so says all that it does.
    pub is_part: bool,
    pub facts: Range<usize>,
    /// In order. A bit of a set has `false` and `true`.
    pub values: Vec<Value>,
    pub word: usize,
    pub shift: u32,
    pub mask: u64,
    /// The fact that each code stands for.
    pub by_code: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Derivation {
    Tuple(Vec<Slot>),
    /// The first value, of those in the mask, that none of these slots has. They are fewer than the values.
    Vacancy(Vec<Slot>, u128),
}

/// How a variable is made of slots.
#[derive(Debug, PartialEq)]
pub enum Shape {
    Constant(Value),
    Slot(usize),
    /// The possible items, whose slots follow one another from this one.
    Set(Vec<Value>, usize),
    Parts(Kind, Vec<Shape>),
}

#[derive(Debug, Default, PartialEq)]
pub struct Slots {
    pub all: Vec<Slot>,
    pub shapes: Vec<Shape>,
    /// For each fact, its slot, and its code where that lies in the slot's word.
    pub owners: Vec<usize>,
    pub bits: Vec<u64>,
    pub width: usize,
}

impl Slot {
    #[inline(always)]
    pub fn read(&self, state: &[u64]) -> Fact {
        match &self.derivation {
            None => self.by_code[(state[self.word] >> self.shift & self.mask) as usize],
            Some(derivation) => self.derive(derivation, state),
        }
    }

    #[inline(never)]
    fn derive(&self, derivation: &Derivation, state: &[u64]) -> Fact {
        match derivation {
            Derivation::Tuple(parts) => self.tuple_of(parts.iter().map(|part| part.read(state))),
            Derivation::Vacancy(holders, places) => {
                let held = holders.iter().map(|holder| 1 << (usize::from(holder.read(state)) - holder.facts.start));
                let vacant = held.fold(*places, |vacant, place: u128| vacant & !place);
                (self.facts.start + vacant.trailing_zeros() as usize) as Fact
            }
        }
    }

    /// The fact of a derived tuple whose parts have these.
    pub fn tuple_of(&self, facts: impl Iterator<Item = Fact>) -> Fact {
        let Some(Derivation::Tuple(parts)) = &self.derivation else { unreachable!("the slot is a tuple") };
        let digits = parts.iter().zip(facts);
        let number =
            digits.fold(0, |high, (part, fact)| high * part.values.len() + usize::from(fact) - part.facts.start);
        (self.facts.start + number) as Fact
    }
}

impl Slots {
    pub fn of(model: &Model) -> Result<Slots, Misfit> {
        let mut slots = Slots { width: model.layout.width(), ..Slots::default() };
        for ((domain, fields), variable) in model.layout.variables.iter().zip(&model.program.variables) {
            let shape = slots.add_fields(domain, &mut fields.iter()).map_err(|(problem, advice)| {
                let advice = if model.program.estimate.is_some() { "only the `estimate` can guide it" } else { advice };
                Misfit::because(format!("`{}` {problem}", variable.name), variable.span, advice)
            })?;
            slots.shapes.push(shape);
        }
        Ok(slots)
    }

    pub fn fact_count(&self) -> usize {
        self.owners.len()
    }

    pub fn owner(&self, fact: Fact) -> &Slot {
        &self.all[self.owners[usize::from(fact)]]
    }

    pub fn value(&self, fact: Fact) -> &Value {
        &self.owner(fact).values[usize::from(fact) - self.owner(fact).facts.start]
    }

    pub fn no_facts(&self) -> Facts {
        Facts::with_capacity(self.fact_count())
    }

    pub fn every_fact(&self) -> Facts {
        let mut facts = self.no_facts();
        facts.insert_range(..);
        facts
    }

    pub fn facts_of(&self, state: &[u64]) -> Facts {
        let mut facts = self.no_facts();
        facts.extend(self.all.iter().map(|slot| usize::from(slot.read(state))));
        facts
    }

    /// Makes a fact true.
    #[inline(always)]
    pub fn write(&self, fact: Fact, state: &mut [u64]) {
        let slot = self.owner(fact);
        state[slot.word] = state[slot.word] & !(slot.mask << slot.shift) | self.bits[usize::from(fact)];
    }

    /// Those of a slot's facts that are among `facts`.
    pub fn among<'a>(&self, slot: usize, facts: &'a Facts) -> impl Iterator<Item = usize> + use<'a> {
        const BITS: usize = usize::BITS as usize;
        let Range { start: mut next, end } = self.all[slot].facts;
        let blocks = facts.as_slice();
        std::iter::from_fn(move || {
            while next < end {
                let ahead = blocks[next / BITS] >> (next % BITS);
                if ahead != 0 {
                    next += ahead.trailing_zeros() as usize + 1;
                    return (next <= end).then_some(next - 1);
                }
                next = (next / BITS + 1) * BITS;
            }
            None
        })
    }

    /// The one fact that `facts` leave a slot, if there is just one.
    pub fn only(&self, slot: usize, facts: &Facts) -> Option<usize> {
        let mut left = self.among(slot, facts);
        left.next().filter(|_| left.next().is_none())
    }

    /// Leaves the slot of `fact` no other.
    pub fn fix(&self, fact: usize, facts: &mut Facts) {
        facts.remove_range(self.all[self.owners[fact]].facts.clone());
        facts.insert(fact);
    }

    /// Derives a slot that holds the values of these together. `None` if it would have too many.
    pub fn add_tuple(&mut self, parts: &[usize]) -> Option<usize> {
        let values = tuples(parts.iter().map(|&part| Some(self.all[part].values.clone())))?;
        let tuple = self.add_derived(values, Derivation::Tuple(self.copies(parts)))?;
        parts.iter().for_each(|&part| self.all[part].is_part = true);
        Some(tuple)
    }

    /// Derives a slot for the place that none of these holds. They all have the same values.
    pub fn add_vacancy(&mut self, holders: &[usize], places: u128) -> Option<usize> {
        self.add_derived(self.all[holders[0]].values.clone(), Derivation::Vacancy(self.copies(holders), places))
    }

    /// Makes a set of facts that says nothing of the derived slots allow the same states with them.
    pub fn extend_to_derived(&self, facts: &mut Facts) {
        let known = facts.len();
        facts.grow(self.fact_count());
        facts.insert_range(known..);
        for slot in &self.all {
            let Some(Derivation::Tuple(parts)) = &slot.derivation else { continue };
            for fact in slot.facts.clone() {
                let mut digits = fact - slot.facts.start;
                for part in parts.iter().rev() {
                    if !facts.contains(part.facts.start + digits % part.values.len()) {
                        facts.remove(fact);
                    }
                    digits /= part.values.len();
                }
            }
        }
    }

    fn copies(&self, slots: &[usize]) -> Vec<Slot> {
        slots.iter().map(|&slot| self.all[slot].clone()).collect()
    }

    fn add_derived(&mut self, values: Vec<Value>, derivation: Derivation) -> Option<usize> {
        let codes = vec![0; values.len()];
        let slot = self.add_slot(values, &codes, 0, 0, 0).ok()?;
        self.all[slot].variable = None;
        self.all[slot].derivation = Some(derivation);
        Some(slot)
    }

    fn add_fields(&mut self, domain: &Domain, fields: &mut Iter<Field>) -> Result<Shape, Refusal> {
        match &domain.form {
            _ if domain.is_narrow() => {
                let field = fields.next().expect("a narrow domain has a field");
                self.add_bits(domain, field.word, field.shift)
            }
            Form::SubsetOf(items) => {
                let first = self.all.len();
                for field in fields.take(domain.bits.div_ceil(64) as usize) {
                    (0..field.bits).try_for_each(|bit| self.add_bit(field.word, field.shift + bit))?;
                }
                Ok(Shape::Set(items.iter().collect(), first))
            }
            Form::Parts(kind, parts) => {
                let parts = parts.iter().map(|part| self.add_fields(part, fields));
                Ok(Shape::Parts(kind.clone(), parts.collect::<Result<_, _>>()?))
            }
            _ => Err(varying_length()),
        }
    }

    fn add_bits(&mut self, domain: &Domain, word: usize, shift: u32) -> Result<Shape, Refusal> {
        if let Some(mut values) = listed(domain) {
            if values.len() == 1 {
                return Ok(Shape::Constant(values.remove(0)));
            }
            let codes: Vec<u64> = values.iter().filter_map(|value| domain.encode(value)).collect();
            return self.add_slot(values, &codes, word, shift, domain.bits as u32).map(Shape::Slot);
        }
        match &domain.form {
            Form::OneOf(set) => {
                // A bound on a number is often a guess, but the cells of a maze are given.
                let advice = if set.nth(0).as_int().is_some() { NARROW_OR_ESTIMATE } else { ESTIMATE };
                Err((format!("has more than {} values", grouped(MOST_VALUES)), advice))
            }
            Form::SubsetOf(items) => {
                let first = self.all.len();
                (0..domain.bits as u32).try_for_each(|bit| self.add_bit(word, shift + bit))?;
                Ok(Shape::Set(items.iter().collect(), first))
            }
            Form::Parts(kind, parts) => {
                let mut below = shift + domain.bits as u32;
                let parts = parts.iter().map(|part| {
                    below -= part.bits as u32;
                    self.add_bits(part, word, below)
                });
                Ok(Shape::Parts(kind.clone(), parts.collect::<Result<_, _>>()?))
            }
            Form::Stack(..) => Err(varying_length()),
        }
    }

    fn add_bit(&mut self, word: usize, shift: u32) -> Result<(), Refusal> {
        self.add_slot(vec![Value::Bool(false), Value::Bool(true)], &[0, 1], word, shift, 1).map(drop)
    }

    fn add_slot(
        &mut self,
        values: Vec<Value>,
        codes: &[u64],
        word: usize,
        shift: u32,
        bits: u32,
    ) -> Result<usize, Refusal> {
        let facts = self.fact_count()..self.fact_count() + values.len();
        if facts.end > MOST_FACTS {
            let problem = format!("takes the entries of the state past {} values in all", grouped(MOST_FACTS));
            return Err((problem, NARROW_OR_ESTIMATE));
        }
        let mut by_code = vec![facts.start as Fact; 1 << bits];
        for (fact, &code) in facts.clone().zip(codes) {
            by_code[code as usize] = fact as Fact;
            self.owners.push(self.all.len());
            self.bits.push(code << shift);
        }
        let variable = Some(self.shapes.len());
        let mask = mask(bits);
        self.all.push(Slot { variable, derivation: None, is_part: false, facts, values, word, shift, mask, by_code });
        Ok(self.all.len() - 1)
    }
}

/// What is wrong with a variable, and what to change.
type Refusal = (String, &'static str);

const ESTIMATE: &str = "write an `estimate` of the cost that is left, such as the `manhattan` distance to the goal";
const NARROW_OR_ESTIMATE: &str =
    "leave out of the domains any values that cannot occur, or else write an `estimate` of the cost that is left";

fn varying_length() -> Refusal {
    (
        "holds a list whose length varies".into(),
        "keep the place of each piece in a table, or use a list of fixed `size`",
    )
}

/// The values of a domain that makes one slot, in order.
fn listed(domain: &Domain) -> Option<Vec<Value>> {
    match &domain.form {
        Form::OneOf(set) if set.len() <= MOST_VALUES as u64 => Some(set.iter().collect()),
        Form::Parts(Kind::Tuple, parts) => tuples(parts.iter().map(|part| listed(part))),
        _ => None,
    }
}

/// Every tuple with one of each part's values, in order. `None` if they are too many, or a part's are not listed.
fn tuples(parts: impl Iterator<Item = Option<Vec<Value>>>) -> Option<Vec<Value>> {
    let mut tuples = vec![Vec::new()];
    for values in parts {
        let values = values.filter(|values| values.len() * tuples.len() <= MOST_TUPLES)?;
        let longer = |head: &Vec<Value>, value: &Value| [&head[..], std::slice::from_ref(value)].concat();
        tuples = tuples.iter().flat_map(|head| values.iter().map(move |value| longer(head, value))).collect();
    }
    Some(tuples.into_iter().map(Value::tuple).collect())
}
