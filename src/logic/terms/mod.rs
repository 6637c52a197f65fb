//! Propositions and small numbers over the unknowns, in a graph in which equal nodes are one node.
//!
//! An *atom* is a number with a few values, the least of which is 0. It is an input, or a function of propositions. A
//! *proposition* says something of an atom, or joins other propositions. Larger numbers are sums (`linear.rs`).
//! Nothing here knows of the language, or of clauses.

mod arithmetic;
mod global;
mod linear;
mod relation;

use std::ops::Not;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::budget::tick;
pub use linear::Linear;

/// A node, or with the lowest bit set its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Prop(u32);

pub const TRUE: Prop = Prop(0);
pub const FALSE: Prop = Prop(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom(pub u32);

/// An atom's values are named by their places among them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    True,
    And(Rc<[Prop]>),
    /// Never more than half of the places.
    Among(Atom, Rc<[u32]>),
    AtLeast(Atom, u32),
    AtMostOne(Rc<[Prop]>),
    /// It is true just if one of each pair of `holds` is, and false just if one of each pair of `fails` is.
    Pairs {
        holds: Rc<[[Prop; 2]]>,
        fails: Rc<[[Prop; 2]]>,
    },
}

/// Each value of a number, least first, with the proposition that the number is at least that.
pub type Steps = Vec<(i128, Prop)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Input,
    /// For each value, that it has it.
    Cases(Rc<[Prop]>),
    /// For each value, that it is at least that.
    Steps(Rc<[Prop]>),
    Sum(Rc<[Steps; 2]>),
}

pub struct Terms {
    nodes: Vec<Node>,
    numbers: FxHashMap<Node, Prop>,
    atoms: Vec<(Rc<[i128]>, Source)>,
    derived: FxHashMap<(Rc<[i128]>, Source), Atom>,
    /// For each atom that has been asked, that it has each of its values.
    cases: FxHashMap<Atom, Rc<[Prop]>>,
    sums: FxHashMap<Linear, Linear>,
    /// What defines the inputs that stand for results, such as a quotient. These hold whatever the rules say.
    pub facts: Vec<Prop>,
    /// About how many steps all this has taken.
    pub work: u64,
}

impl Not for Prop {
    type Output = Prop;

    fn not(self) -> Prop {
        Prop(self.0 ^ 1)
    }
}

impl From<bool> for Prop {
    fn from(truth: bool) -> Prop {
        if truth { TRUE } else { FALSE }
    }
}

impl Prop {
    pub fn index(self) -> usize {
        self.0 as usize >> 1
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn constant(self) -> Option<bool> {
        (self.index() == 0).then_some(self == TRUE)
    }
}

impl Terms {
    pub fn new() -> Terms {
        Terms {
            nodes: vec![Node::True],
            numbers: FxHashMap::default(),
            atoms: Vec::new(),
            derived: FxHashMap::default(),
            cases: FxHashMap::default(),
            sums: FxHashMap::default(),
            facts: Vec::new(),
            work: 0,
        }
    }

    pub fn node(&self, prop: Prop) -> &Node {
        &self.nodes[prop.index()]
    }

    pub fn values(&self, atom: Atom) -> &Rc<[i128]> {
        &self.atoms[atom.0 as usize].0
    }

    pub fn source(&self, atom: Atom) -> &Source {
        &self.atoms[atom.0 as usize].1
    }

    /// The propositions that one is made of, or that its atom is.
    pub fn parts(&self, prop: Prop) -> Vec<Prop> {
        match self.node(prop) {
            Node::True => Vec::new(),
            Node::And(props) | Node::AtMostOne(props) => props.to_vec(),
            Node::Pairs { holds, fails } => [holds.as_flattened(), fails.as_flattened()].concat(),
            Node::Among(atom, _) | Node::AtLeast(atom, _) => match self.source(*atom) {
                Source::Input => Vec::new(),
                Source::Cases(props) | Source::Steps(props) => props.to_vec(),
                Source::Sum(halves) => halves.iter().flatten().map(|step| step.1).collect(),
            },
        }
    }

    fn add(&mut self, node: Node) -> Prop {
        self.work += 4;
        tick(8);
        *self.numbers.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Prop(2 * (self.nodes.len() as u32 - 1))
        })
    }

    /// A new unknown with these values.
    pub fn input(&mut self, values: Rc<[i128]>) -> Atom {
        self.work += values.len() as u64;
        self.atoms.push((values, Source::Input));
        Atom(self.atoms.len() as u32 - 1)
    }

    /// A new unknown truth value.
    pub fn bit(&mut self) -> Prop {
        let atom = self.input([0, 1].into());
        self.among(atom, vec![1])
    }

    fn derive(&mut self, values: Rc<[i128]>, source: Source) -> Atom {
        self.work += values.len() as u64;
        *self.derived.entry((values, source)).or_insert_with_key(|atom| {
            self.atoms.push(atom.clone());
            Atom(self.atoms.len() as u32 - 1)
        })
    }

    /// That an atom has the value at one of these places, which are in order.
    pub fn among(&mut self, atom: Atom, places: Vec<u32>) -> Prop {
        let count = self.values(atom).len();
        self.work += places.len() as u64;
        if places.is_empty() {
            return FALSE;
        }
        if 2 * places.len() > count || 2 * places.len() == count && places[0] == 0 {
            return !self.among(atom, self.others(atom, &places));
        }
        match self.source(atom).clone() {
            Source::Cases(cases) => self.any(places.iter().map(|&place| cases[place as usize])),
            Source::Steps(steps) if count == 2 => steps[1],
            _ => self.add(Node::Among(atom, places.into())),
        }
    }

    fn others(&self, atom: Atom, places: &[u32]) -> Vec<u32> {
        (0..self.values(atom).len() as u32).filter(|place| places.binary_search(place).is_err()).collect()
    }

    /// The atom and the places that a proposition allows, if that is all it says.
    pub fn places(&self, prop: Prop) -> Option<(Atom, Vec<u32>)> {
        let Node::Among(atom, places) = self.node(prop) else { return None };
        Some((*atom, if prop.is_negated() { self.others(*atom, places) } else { places.to_vec() }))
    }

    /// For each of an atom's values, that it has it.
    pub fn cases_of(&mut self, atom: Atom) -> Rc<[Prop]> {
        if let Some(known) = self.cases.get(&atom) {
            return known.clone();
        }
        let cases: Rc<[Prop]> =
            (0..self.values(atom).len() as u32).map(|place| self.among(atom, vec![place])).collect();
        self.cases.insert(atom, cases.clone());
        cases
    }

    fn at_least_place(&mut self, atom: Atom, place: usize) -> Prop {
        match (self.source(atom), self.values(atom).len()) {
            _ if place == 0 => TRUE,
            (_, count) if place >= count => FALSE,
            (Source::Steps(steps), _) => steps[place],
            (_, 2) => self.among(atom, vec![1]),
            _ => self.add(Node::AtLeast(atom, place as u32)),
        }
    }

    pub fn and(&mut self, a: Prop, b: Prop) -> Prop {
        match (a, b) {
            (FALSE, _) | (_, FALSE) => FALSE,
            (TRUE, only) | (only, TRUE) => only,
            _ => self.all([a, b]),
        }
    }

    pub fn or(&mut self, a: Prop, b: Prop) -> Prop {
        !self.and(!a, !b)
    }

    pub fn any(&mut self, props: impl IntoIterator<Item = Prop>) -> Prop {
        !self.all(props.into_iter().map(Not::not))
    }

    pub fn all(&mut self, props: impl IntoIterator<Item = Prop>) -> Prop {
        let mut props: Vec<Prop> = props.into_iter().filter(|&prop| prop != TRUE).collect();
        self.work += props.len() as u64;
        let atom_of =
            |terms: &Terms, prop| if let Node::Among(atom, _) = terms.node(prop) { Some(*atom) } else { None };
        props.sort_unstable_by_key(|&prop| (atom_of(self, prop), prop));
        props.dedup();
        if props.first() == Some(&FALSE) || props.array_windows().any(|[a, b]| *a == !*b) {
            return FALSE;
        }
        let atoms: Vec<Option<Atom>> = props.iter().map(|&prop| atom_of(self, prop)).collect();
        let mut merged = Vec::with_capacity(props.len());
        let mut rest = &props[..];
        for run in atoms.chunk_by(|a, b| a.is_some() && a == b) {
            let group = rest.split_off(..run.len()).unwrap_or_default();
            merged.push(run[0].filter(|_| run.len() > 1).map_or(group[0], |atom| self.shared_places(atom, group)));
        }
        match merged[..] {
            _ if merged.contains(&FALSE) => FALSE,
            [] => TRUE,
            [only] => only,
            _ => self.add(Node::And(merged.into())),
        }
    }

    /// That all of these hold, each of which allows some places of one atom.
    fn shared_places(&mut self, atom: Atom, props: &[Prop]) -> Prop {
        let listed = |prop: &Prop| if let Node::Among(_, places) = self.node(*prop) { &places[..] } else { &[] };
        let Some(first) = props.iter().find(|prop| !prop.is_negated()) else {
            let mut excluded: Vec<u32> = props.iter().flat_map(listed).copied().collect();
            excluded.sort_unstable();
            excluded.dedup();
            return !self.among(atom, excluded);
        };
        let is_allowed =
            |place: &u32| props.iter().all(|prop| listed(prop).binary_search(place).is_ok() != prop.is_negated());
        let allowed = listed(first).iter().copied().filter(is_allowed).collect();
        self.among(atom, allowed)
    }

    pub fn at_most_one(&mut self, props: impl IntoIterator<Item = Prop>) -> Prop {
        let mut props: Vec<Prop> = props.into_iter().filter(|&prop| prop != FALSE).collect();
        self.work += props.len() as u64;
        props.sort_unstable();
        match props[..] {
            [] | [_] => TRUE,
            [a, b] => !self.and(a, b),
            [TRUE, ref rest @ ..] => !self.any(rest.iter().copied()),
            _ => self.add(Node::AtMostOne(props.into())),
        }
    }

    /// A proposition from what follows if it holds, and from what follows if it does not.
    fn by_pairs(&mut self, mut holds: Vec<[Prop; 2]>, mut fails: Vec<[Prop; 2]>) -> Prop {
        self.work += (holds.len() + fails.len()) as u64;
        for pairs in [&mut holds, &mut fails] {
            pairs.retain(|&[a, b]| a != TRUE && b != TRUE && a != !b);
        }
        match (&holds[..], &fails[..]) {
            ([], _) => TRUE,
            (_, []) => FALSE,
            (&[[a, b]], _) => self.or(a, b),
            (_, &[[a, b]]) => !self.or(a, b),
            _ => self.add(Node::Pairs { holds: holds.into(), fails: fails.into() }),
        }
    }

    /// That two things are in the same case. Each has just one of the cases that are paired here.
    pub fn same(&mut self, cases: &[[Prop; 2]]) -> Prop {
        let holds = cases.iter().flat_map(|&[a, b]| [[!a, b], [a, !b]]).collect();
        self.by_pairs(holds, cases.iter().map(|&[a, b]| [!a, !b]).collect())
    }

    pub fn agree(&mut self, a: Prop, b: Prop) -> Prop {
        match (a, b) {
            (TRUE, other) | (other, TRUE) => other,
            (FALSE, other) | (other, FALSE) => !other,
            _ => self.by_pairs(vec![[!a, b], [a, !b]], vec![[a, b], [!a, !b]]),
        }
    }

    pub fn select(&mut self, condition: Prop, then: Prop, otherwise: Prop) -> Prop {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (FALSE, _) => self.and(!condition, otherwise),
            (_, FALSE) => self.and(condition, then),
            _ => self.by_pairs(
                vec![[!condition, then], [condition, otherwise]],
                vec![[!condition, !then], [condition, !otherwise]],
            ),
        }
    }
}
