//! What an expression comes to while the state is unknown.

use std::rc::Rc;

use crate::check::tree::Operator;
use crate::guidance::slots::{Shape, Slots};
use crate::model::domain::Kind;
use crate::value::Value;

/// A value for each of a slot's own. It may have none for those that the path has ruled out.
pub type Cases = Rc<[Option<Value>]>;

#[derive(Clone)]
pub enum Symbol {
    Known(Value),
    /// A function of one slot.
    Of(usize, Cases),
    /// A tuple, list or table whose keys are known.
    Parts(Kind, Rc<Vec<Symbol>>),
    Truth(Test),
    /// Each possible item, in order, with the test for its being there.
    Set(Rc<Vec<(Value, Test)>>),
    /// A list in which each item is there only if its test holds.
    Sieved(Rc<Vec<(Symbol, Test)>>),
    /// The total of integers that are `Known` or `Of`, and of truths, which count 1. It cannot overflow.
    Sum(Rc<Vec<Symbol>>),
    /// These items in order.
    Sorted(Rc<Vec<Symbol>>),
    /// A short text, of stretches that are `Known` or `Of`.
    Text(Rc<Vec<Symbol>>),
    /// The table that `distances` gives.
    Distances(Rc<Flood>),
}

/// A condition that has not been decided yet, since deciding it forks the path.
#[derive(Clone)]
pub enum Test {
    Always(bool),
    /// That the truth for the slot's value is this one.
    Slot(usize, Cases, bool),
    /// That whether all of these hold is as given.
    All(Rc<[Test]>, bool),
    /// That whether the comparison holds is as given.
    Compares(Rc<Comparison>, bool),
    /// That whether the flood gets to the cell, a value of its slot by number, is as given.
    Reaches(Rc<Flood>, usize, bool),
}

/// Of a function of one slot with a function of another.
pub struct Comparison {
    pub operator: Operator,
    pub sides: [(usize, Cases); 2],
}

/// The arguments of a `distances` that starts from the value of a slot, and gets only to other values of it.
pub struct Flood {
    pub slot: usize,
    pub within: Rc<Vec<(Value, Test)>>,
    pub steps: Value,
}

impl Symbol {
    /// A variable before the move.
    pub fn unknown(shape: &Shape, slots: &Slots) -> Symbol {
        let cases = |slot: usize| slots.all[slot].values.iter().cloned().map(Some).collect::<Cases>();
        match shape {
            Shape::Constant(value) => Symbol::Known(value.clone()),
            Shape::Slot(slot) => Symbol::Of(*slot, cases(*slot)),
            Shape::Set(items, first) => {
                let entry = |(item, slot): (&Value, usize)| (item.clone(), Test::Slot(slot, cases(slot), true));
                Symbol::Set(Rc::new(items.iter().zip(*first..).map(entry).collect()))
            }
            Shape::Parts(kind, parts) => {
                Symbol::built(kind.clone(), parts.iter().map(|part| Symbol::unknown(part, slots)).collect())
            }
        }
    }

    pub fn built(kind: Kind, parts: Vec<Symbol>) -> Symbol {
        match parts.iter().all(|part| part.as_known().is_some()) {
            true => Symbol::Known(kind.build(parts.iter().filter_map(Symbol::as_known).cloned().collect())),
            false => Symbol::Parts(kind, Rc::new(parts)),
        }
    }

    pub fn as_known(&self) -> Option<&Value> {
        if let Symbol::Known(value) = self { Some(value) } else { None }
    }

    /// False if that is not plain to see.
    pub fn is_same(&self, other: &Symbol) -> bool {
        match (self, other) {
            (Symbol::Known(a), Symbol::Known(b)) => a == b,
            (Symbol::Of(a, left), Symbol::Of(b, right)) => a == b && left == right,
            _ => false,
        }
    }

    pub fn is_set(&self) -> bool {
        match self {
            Symbol::Known(value) => value.as_set().is_some(),
            Symbol::Of(_, cases) => cases.iter().flatten().any(|value| value.as_set().is_some()),
            other => matches!(other, Symbol::Set(_)),
        }
    }

    pub fn is_text(&self) -> bool {
        match self {
            Symbol::Known(value) => value.as_text().is_some(),
            Symbol::Of(_, cases) => cases.iter().flatten().any(|value| value.as_text().is_some()),
            other => matches!(other, Symbol::Text(_)),
        }
    }

    /// A symbol of type `bool`, as a test.
    pub fn test(&self) -> Test {
        match self {
            Symbol::Known(value) => Test::Always(value.is_true()),
            Symbol::Of(slot, cases) => Test::Slot(*slot, cases.clone(), true),
            Symbol::Truth(test) => test.clone(),
            _ => unreachable!("the checker has seen that this is a bool"),
        }
    }
}

impl Test {
    pub fn not(&self) -> Test {
        match self.clone() {
            Test::Always(truth) => Test::Always(!truth),
            Test::Slot(slot, cases, wanted) => Test::Slot(slot, cases, !wanted),
            Test::All(parts, wanted) => Test::All(parts, !wanted),
            Test::Compares(comparison, wanted) => Test::Compares(comparison, !wanted),
            Test::Reaches(flood, cell, wanted) => Test::Reaches(flood, cell, !wanted),
        }
    }

    pub fn and(&self, other: &Test) -> Test {
        match (self, other) {
            (Test::Always(false), _) | (_, Test::Always(false)) => Test::Always(false),
            (Test::Always(true), test) | (test, Test::Always(true)) => test.clone(),
            (Test::Slot(slot, a, want_a), Test::Slot(same, b, want_b)) if slot == same => {
                let both = a.iter().zip(b.iter()).map(|(a, b)| {
                    Some(Value::Bool((a.as_ref()?.is_true() == *want_a) & (b.as_ref()?.is_true() == *want_b)))
                });
                Test::Slot(*slot, both.collect(), true)
            }
            _ => Test::All([self.clone(), other.clone()].into(), true),
        }
    }

    pub fn or(&self, other: &Test) -> Test {
        self.not().and(&other.not()).not()
    }

    pub fn differs(&self, other: &Test) -> Test {
        self.and(&other.not()).or(&self.not().and(other))
    }

    pub fn all(tests: impl IntoIterator<Item = Test>) -> Test {
        let open: Vec<Test> = tests.into_iter().filter(|test| !matches!(test, Test::Always(true))).collect();
        match &open[..] {
            _ if open.iter().any(|test| matches!(test, Test::Always(false))) => Test::Always(false),
            [] => Test::Always(true),
            [only] => only.clone(),
            [first, second] => first.and(second),
            _ => Test::All(open.into(), true),
        }
    }

    pub fn any(tests: impl IntoIterator<Item = Test>) -> Test {
        Test::all(tests.into_iter().map(|test| test.not())).not()
    }

    pub fn symbol(self) -> Symbol {
        match self {
            Test::Always(truth) => Symbol::Known(Value::Bool(truth)),
            Test::Slot(slot, cases, true) => Symbol::Of(slot, cases),
            Test::Slot(slot, cases, false) => {
                Symbol::Of(slot, cases.iter().map(|case| Some(Value::Bool(!case.as_ref()?.is_true()))).collect())
            }
            test => Symbol::Truth(test),
        }
    }
}
