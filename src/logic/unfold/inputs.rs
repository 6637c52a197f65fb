//! The unknowns of a puzzle as inputs, such that each value of a variable is just one assignment of them.

use std::rc::Rc;

use super::symbol::Sym;
use crate::budget::{Budget, Limit};
use crate::logic::terms::{Atom, Linear, Prop, TRUE, Terms};
use crate::model::Model;
use crate::model::domain::{Domain, Form, Kind};
use crate::value::{Set, Value};

/// About what the propositions for one value of an input take.
const BYTES_A_VALUE: u64 = 200;

/// How a value is made of inputs.
enum Shape {
    /// An int of a range.
    Number(Linear),
    /// The item at the place of the atom's value.
    OneOf(Set, Atom),
    Subset(Vec<(Value, Atom)>),
    Parts(Kind, Vec<Shape>),
    /// The items, and how many of them count. The others have their first value.
    Stack(Vec<Shape>, Linear),
}

pub struct Unknowns(Vec<Shape>);

impl Unknowns {
    /// Also gives each variable's symbol. No domain is empty.
    pub fn new(model: &Model, budget: &Budget, terms: &mut Terms) -> Result<(Unknowns, Vec<Sym>), Limit> {
        let variables = model.layout.variables.iter().map(|(domain, _)| Shape::new(domain, budget, terms));
        let (shapes, syms) = variables.collect::<Result<_, _>>()?;
        Ok((Unknowns(shapes), syms))
    }

    /// The inputs of a variable; or with a key, only those of that entry of a table or a list.
    pub fn atoms_of(&self, variable: usize, key: Option<&Value>) -> Vec<Atom> {
        match (&self.0[variable], key) {
            (Shape::Parts(Kind::Table(keys), parts), Some(key)) => {
                keys.rank(key).map_or(Vec::new(), |rank| parts[rank as usize].atoms())
            }
            (Shape::Parts(Kind::List, parts), Some(key)) => {
                Set::below(parts.len()).rank(key).map_or(Vec::new(), |rank| parts[rank as usize].atoms())
            }
            (shape, _) => shape.atoms(),
        }
    }

    pub fn atoms(&self) -> Vec<Atom> {
        self.0.iter().flat_map(Shape::atoms).collect()
    }

    /// `place` gives the place of each input's value.
    pub fn values(&self, place: &dyn Fn(Atom) -> u32) -> Vec<Value> {
        self.0.iter().map(|shape| shape.value(place)).collect()
    }
}

impl Shape {
    fn new(domain: &Domain, budget: &Budget, terms: &mut Terms) -> Result<(Shape, Sym), Limit> {
        budget.poll()?;
        Ok(match &domain.form {
            Form::OneOf(Set::Range(first, last)) => {
                let number = terms.unknown(i128::from(*last) - i128::from(*first)).shifted((*first).into());
                (Shape::Number(number.clone()), number.into())
            }
            Form::OneOf(set) => {
                budget.afford(set.len().saturating_mul(BYTES_A_VALUE))?;
                let ints: Option<Vec<i128>> = set.iter().map(|item| item.as_int().map(i128::from)).collect();
                let values = ints.clone().unwrap_or_else(|| (0..set.len().into()).collect());
                let atom = terms.input(values.iter().map(|value| value - values[0]).collect());
                let cases = terms.cases_of(atom);
                let sym = match set.nth(0) {
                    only if set.len() == 1 => Sym::Const(only),
                    Value::Int(first) => Linear::from(atom).shifted(first.into()).into(),
                    Value::Bool(_) => cases[1].into(),
                    _ => Sym::Choice(set.iter().zip(cases.iter().copied()).collect()),
                };
                (Shape::OneOf(set.clone(), atom), sym)
            }
            Form::SubsetOf(set) => {
                let values: Rc<[i128]> = [0, 1].into();
                let members: Vec<(Value, Atom)> = set.iter().map(|item| (item, terms.input(values.clone()))).collect();
                let sym =
                    Sym::set(members.iter().map(|(item, atom)| (item.clone(), terms.among(*atom, vec![1]))).collect());
                (Shape::Subset(members), sym)
            }
            Form::Parts(kind, parts) => {
                let (shapes, syms) =
                    parts.iter().map(|part| Shape::new(part, budget, terms)).collect::<Result<_, _>>()?;
                let sym = match kind {
                    Kind::Tuple => Sym::tuple(syms),
                    Kind::List => Sym::full_list(syms),
                    Kind::Table(keys) => Sym::table(keys.clone(), syms),
                };
                (Shape::Parts(kind.clone(), shapes), sym)
            }
            Form::Stack(item, most) => Shape::stack(item, if item.is_empty() { 0 } else { *most }, budget, terms)?,
        })
    }

    fn stack(item: &Domain, most: usize, budget: &Budget, terms: &mut Terms) -> Result<(Shape, Sym), Limit> {
        let length = terms.unknown(most as i128);
        let mut shapes = Vec::new();
        let mut entries = Vec::new();
        for at in 0..most as i128 {
            let (shape, sym) = Shape::new(item, budget, terms)?;
            let present = terms.less(&at.into(), &length);
            let firsts: Vec<Prop> = shape.atoms().into_iter().map(|atom| terms.among(atom, vec![0])).collect();
            let is_blank = terms.all(firsts);
            let fact = terms.or(present, is_blank);
            terms.facts.extend((fact != TRUE).then_some(fact));
            shapes.push(shape);
            entries.push((sym, present));
        }
        Ok((Shape::Stack(shapes, length), Sym::list(entries)))
    }

    fn atoms(&self) -> Vec<Atom> {
        let digits = |number: &Linear| number.terms.iter().map(|term| term.0).collect::<Vec<_>>();
        match self {
            Shape::Number(number) => digits(number),
            Shape::OneOf(_, atom) => vec![*atom],
            Shape::Subset(members) => members.iter().map(|member| member.1).collect(),
            Shape::Parts(_, parts) => parts.iter().flat_map(Shape::atoms).collect(),
            Shape::Stack(items, length) => items.iter().flat_map(Shape::atoms).chain(digits(length)).collect(),
        }
    }

    fn value(&self, place: &dyn Fn(Atom) -> u32) -> Value {
        let total = |number: &Linear| {
            number.terms.iter().map(|&(digit, weight)| i128::from(place(digit)) * weight).sum::<i128>()
                + number.constant
        };
        match self {
            Shape::Number(number) => Value::Int(total(number) as i64),
            Shape::OneOf(set, atom) => set.nth(place(*atom).into()),
            Shape::Subset(members) => {
                let chosen = members.iter().filter(|member| place(member.1) == 1);
                Value::Set(Set::sorted(chosen.map(|member| member.0.clone()).collect()))
            }
            Shape::Parts(kind, parts) => kind.build(parts.iter().map(|part| part.value(place)).collect()),
            Shape::Stack(items, length) => {
                Value::list(items[..total(length) as usize].iter().map(|item| item.value(place)).collect())
            }
        }
    }
}
