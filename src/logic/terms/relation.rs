//! A proposition about just two inputs, put as a table.
//!
//! `b - a in knight` goes through rows, columns and their differences, where a solver loses track of which cells are
//! left. Its table says directly, for each cell of either, which cells the other may then have. The table is worked out
//! with a bit for each pair of values.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, Node, Prop, Source, Terms};

/// A table has at most so many pairs of values, and is made from at most so many nodes.
const MOST_PAIRS: usize = 4096;
const MOST_NODES: usize = 1500;

struct Tabler<'t> {
    terms: &'t Terms,
    inputs: [Atom; 2],
    pairs: usize,
    truths: FxHashMap<usize, FixedBitSet>,
    /// The place of each atom's value, for each pair.
    places: FxHashMap<Atom, Rc<[u32]>>,
}

impl Terms {
    /// The same proposition, as a table if that is better.
    pub fn as_relation(&mut self, prop: Prop) -> Prop {
        let Some(inputs) = self.two_inputs_behind(prop) else { return prop };
        let [rows, columns] = inputs.map(|input| self.values(input).len());
        if rows * columns > MOST_PAIRS {
            return prop;
        }
        let mut tabler = Tabler {
            terms: self,
            inputs,
            pairs: rows * columns,
            truths: FxHashMap::default(),
            places: FxHashMap::default(),
        };
        let table = tabler.truth(prop);
        let mut holds = Vec::new();
        let mut fails = Vec::new();
        for (own, other, strides) in [(inputs[0], inputs[1], [columns, 1]), (inputs[1], inputs[0], [1, columns])] {
            for (place, &has_value) in self.cases_of(own).iter().enumerate() {
                let is_allowed = |&partner: &u32| table[place * strides[0] + partner as usize * strides[1]];
                let partners = self.among(other, (0..self.values(other).len() as u32).filter(is_allowed).collect());
                holds.push([!has_value, partners]);
                fails.push([!has_value, !partners]);
            }
        }
        self.by_pairs(holds, fails)
    }

    /// `None` too if it speaks of the inputs directly, or is large.
    fn two_inputs_behind(&self, prop: Prop) -> Option<[Atom; 2]> {
        let mut inputs = Vec::new();
        let mut derived = FxHashSet::default();
        let mut seen = FxHashSet::default();
        let mut waiting = vec![prop];
        while let Some(prop) = waiting.pop() {
            if !seen.insert(prop.index()) {
                continue;
            }
            match *self.node(prop) {
                Node::Among(atom, _) | Node::AtLeast(atom, _) if *self.source(atom) == Source::Input => {
                    inputs.extend((!inputs.contains(&atom)).then_some(atom))
                }
                Node::Among(atom, _) | Node::AtLeast(atom, _) if !derived.insert(atom) => {}
                _ => waiting.extend(self.parts(prop)),
            }
            if inputs.len() > 2 || seen.len() > MOST_NODES {
                return None;
            }
        }
        inputs.try_into().ok().filter(|_| !derived.is_empty())
    }
}

impl Tabler<'_> {
    fn truth(&mut self, prop: Prop) -> FixedBitSet {
        if !self.truths.contains_key(&prop.index()) {
            let truth = self.work_out(self.terms.node(prop));
            self.truths.insert(prop.index(), truth);
        }
        let mut truth = self.truths[&prop.index()].clone();
        if prop.is_negated() {
            truth.toggle_range(..);
        }
        truth
    }

    fn work_out(&mut self, node: &Node) -> FixedBitSet {
        let mut truth = FixedBitSet::with_capacity(self.pairs);
        truth.insert_range(..);
        match node {
            Node::True => {}
            Node::And(parts) => parts.iter().for_each(|&part| truth &= self.truth(part)),
            Node::Pairs { holds, .. } => holds.iter().for_each(|&[a, b]| truth &= &self.truth(a) | &self.truth(b)),
            Node::AtMostOne(props) => {
                let mut has_one = FixedBitSet::with_capacity(self.pairs);
                for &prop in props.iter() {
                    let own = self.truth(prop);
                    truth.difference_with(&(&has_one & &own));
                    has_one |= own;
                }
            }
            Node::Among(atom, places) => {
                let is_among = |place: &u32| places.binary_search(place).is_ok();
                self.places(*atom).iter().enumerate().for_each(|(pair, place)| truth.set(pair, is_among(place)));
            }
            Node::AtLeast(atom, least) => {
                self.places(*atom).iter().enumerate().for_each(|(pair, place)| truth.set(pair, place >= least));
            }
        }
        truth
    }

    fn places(&mut self, atom: Atom) -> Rc<[u32]> {
        if let Some(known) = self.places.get(&atom) {
            return known.clone();
        }
        let terms = self.terms;
        let columns = terms.values(self.inputs[1]).len();
        let places: Rc<[u32]> = match terms.source(atom) {
            Source::Input if atom == self.inputs[0] => (0..self.pairs).map(|pair| (pair / columns) as u32).collect(),
            Source::Input => (0..self.pairs).map(|pair| (pair % columns) as u32).collect(),
            Source::Cases(props) | Source::Steps(props) => self.last_that_holds(props.iter().copied()).into(),
            Source::Sum(halves) => {
                let [xs, ys] = halves.each_ref().map(|half| self.last_that_holds(half.iter().map(|step| step.1)));
                let totals = xs.into_iter().zip(ys).map(|(x, y)| halves[0][x as usize].0 + halves[1][y as usize].0);
                totals.map(|total| terms.values(atom).partition_point(|&value| value < total) as u32).collect()
            }
        };
        self.places.insert(atom, places.clone());
        places
    }

    /// For each pair, its place among these.
    fn last_that_holds(&mut self, props: impl Iterator<Item = Prop>) -> Vec<u32> {
        let mut places = vec![0; self.pairs];
        for (place, prop) in (0..).zip(props) {
            self.truth(prop).ones().for_each(|pair| places[pair] = place);
        }
        places
    }
}
