//! A graph of pure operations on 64-bit words, in which equal nodes are one node.
//!
//! Every node is total, and may be computed whether or not its move is legal. So its interval must hold always, not
//! only under some guard: table loads rely on that to stay in bounds.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Array;
pub use super::node::*;
use crate::model::domain::mask;

/// A node's value for each value of the one node that it depends on.
pub type Profile = (Id, Rc<[i64]>);

#[derive(Clone)]
pub struct Graph {
    nodes: Vec<(Node, i64, i64)>,
    known: FxHashMap<Node, Id>,
    pub tables: Vec<Rc<[i64]>>,
    table_numbers: FxHashMap<Rc<[i64]>, usize>,
    pub arrays: Vec<Array>,
    pub floods: Vec<Flood>,
    /// For each node, once it has been asked for.
    pub(super) profiles: Vec<Option<Option<Profile>>>,
    /// About how many instructions the nodes are.
    pub weight: usize,
    /// The effort that has gone into reasoning about them, in the lowering's units.
    pub work: usize,
}

impl Graph {
    pub fn new() -> Graph {
        let (nodes, known, tables, table_numbers, floods, profiles) = Default::default();
        let mut graph =
            Graph { nodes, known, tables, table_numbers, floods, profiles, arrays: Vec::new(), weight: 0, work: 0 };
        graph.int(0);
        graph.int(1);
        graph
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, id: Id) -> Node {
        self.nodes[id.0 as usize].0
    }

    pub fn range(&self, id: Id) -> (i64, i64) {
        let (_, least, most) = self.nodes[id.0 as usize];
        (least, most)
    }

    /// How many values a node can have.
    pub fn spread(&self, id: Id) -> u64 {
        let (least, most) = self.range(id);
        most.abs_diff(least).saturating_add(1)
    }

    pub fn constant(&self, id: Id) -> Option<i64> {
        if let Node::Const(value) = self.node(id) { Some(value) } else { None }
    }

    pub fn operands(&self, id: Id) -> Vec<Id> {
        match self.node(id) {
            Node::Const(_) | Node::Word(..) | Node::Counter(..) => Vec::new(),
            Node::Not(a)
            | Node::Field { of: a, .. }
            | Node::Bits(_, a)
            | Node::Lookup(_, a)
            | Node::Load(_, a)
            | Node::Output(a, _) => {
                vec![a]
            }
            Node::Binary(_, a, b) => vec![a, b],
            Node::Select(a, b, c) => vec![a, b, c],
            Node::Flood(number) => [&self.floods[number].start[..], &self.floods[number].within].concat(),
        }
    }

    /// Adds a node as it is.
    pub fn add(&mut self, node: Node) -> Id {
        if let Some(&id) = self.known.get(&node) {
            return id;
        }
        let (least, most) = match node {
            Node::Const(value) => (value, value),
            Node::Word(_, 64) | Node::Flood(_) | Node::Output(..) => ANY,
            Node::Word(_, bits) => (0, mask(bits) as i64),
            Node::Counter(_, least, most) => (least, most),
            Node::Binary(op, a, b) => op.range(self.range(a), self.range(b)),
            Node::Not(_) => (0, 1),
            Node::Select(_, a, b) => (self.range(a).0.min(self.range(b).0), self.range(a).1.max(self.range(b).1)),
            Node::Field { most, .. } => (0, most),
            Node::Bits(scan, a) => match self.range(a) {
                (0.., most) => (0, (i64::from(64 - most.leading_zeros()) - i64::from(scan != Scan::Count)).max(0)),
                _ => (0, 63 + i64::from(scan == Scan::Count)),
            },
            Node::Load(array, _) => (self.arrays[array].least, self.arrays[array].most),
            Node::Lookup(table, _) => self.tables[table]
                .iter()
                .fold((i64::MAX, i64::MIN), |(least, most), &value| (least.min(value), most.max(value))),
        };
        if least == most && !matches!(node, Node::Const(_) | Node::Counter(..)) {
            return self.int(least);
        }
        self.weight += node.weight();
        let id = Id(self.nodes.len() as u32);
        self.nodes.push((node, least, most));
        self.profiles.push(None);
        self.known.insert(node, id);
        id
    }

    pub fn int(&mut self, value: i64) -> Id {
        self.add(Node::Const(value))
    }

    pub fn binary(&mut self, op: Bin, a: Id, b: Id) -> Id {
        use Bin::*;
        let commutes = matches!(op, Add | Multiply | Min | Max | And | Or | Xor | Equal | Unequal);
        let is_swapped = commutes && self.constant(b).is_none() && (self.constant(a).is_some() || a > b);
        let (a, b) = if is_swapped { (b, a) } else { (a, b) };
        let ((least, most), other) = (self.range(a), self.range(b));
        let inner = match self.node(a) {
            Node::Binary(inner, x, c) => self.constant(c).map(|c| (inner, x, c)),
            _ => None,
        };
        match (op, self.constant(a), self.constant(b), inner) {
            (_, Some(a), Some(b), _) => self.int(op.apply(a, b)),
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, _, Some(0), _)
            | (Multiply | Divide, _, Some(1), _)
            | (And, _, Some(-1), _) => a,
            (And, _, Some(bits), _) if least >= 0 && mask(64 - most.leading_zeros()) & !bits as u64 == 0 => a,
            (Subtract, _, Some(c), _) => self.with(Add, a, c.wrapping_neg()),
            (Multiply, _, Some(c @ 2..), _) if c.count_ones() == 1 && least >= 0 => {
                self.with(ShiftLeft, a, c.ilog2().into())
            }
            (Divide, _, Some(c @ 2..), _) if c.count_ones() == 1 && least >= 0 => {
                self.with(ShiftRight, a, c.ilog2().into())
            }
            (Remainder, _, Some(c @ 1..), _) if least >= 0 && most < c => a,
            (Remainder, _, Some(c @ 1..), _) if c.count_ones() == 1 && least >= 0 => self.with(And, a, c - 1),
            (Add | And | Or | Xor, _, Some(c), Some((inner, x, d))) if inner == op => self.with(op, x, op.apply(c, d)),
            (Equal | Unequal, _, Some(c), Some((Add, x, d))) => self.with(op, x, c.wrapping_sub(d)),
            (Equal | Unequal, _, Some(c @ 0..=1), _) if (least, most) == (0, 1) => {
                if (op == Equal) == (c == 1) {
                    a
                } else {
                    self.not(a)
                }
            }
            (Min, ..) if most <= other.0 => a,
            (Min, ..) if other.1 <= least => b,
            (Max, ..) if least >= other.1 => a,
            (Max, ..) if other.0 >= most => b,
            (Min | Max | And | Or, ..) if a == b => a,
            (Subtract | Xor | Unequal | Less, ..) if a == b => ZERO,
            (Equal | AtMost, ..) if a == b => TRUE,
            _ => self.add(Node::Binary(op, a, b)),
        }
    }

    pub fn with(&mut self, op: Bin, a: Id, constant: i64) -> Id {
        let b = self.int(constant);
        self.binary(op, a, b)
    }

    pub fn fold(&mut self, op: Bin, ids: impl IntoIterator<Item = Id>) -> Id {
        ids.into_iter().reduce(|a, b| self.binary(op, a, b)).unwrap_or(ZERO)
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        let is_truth = |id: Id| self.range(id).0 >= 0 && self.range(id).1 <= 1;
        match (condition, self.node(condition)) {
            (TRUE, _) => then,
            (FALSE, _) => otherwise,
            _ if then == otherwise => then,
            _ if otherwise == FALSE && is_truth(then) => self.and(condition, then),
            _ if then == TRUE && is_truth(otherwise) => self.or(condition, otherwise),
            (_, Node::Not(inner)) => self.select(inner, otherwise, then),
            _ => self.add(Node::Select(condition, then, otherwise)),
        }
    }

    pub fn clamp(&mut self, id: Id, least: i64, most: i64) -> Id {
        let capped = self.with(Bin::Min, id, most);
        self.with(Bin::Max, capped, least)
    }

    pub fn shifted(&mut self, id: Id, by: i32) -> Id {
        self.with(if by < 0 { Bin::ShiftRight } else { Bin::ShiftLeft }, id, by.abs().into())
    }

    pub fn bit(&mut self, of: Id, place: u32) -> Id {
        self.field(of, place, 1, 1)
    }

    /// `most` must bound the field whatever the state.
    pub fn field(&mut self, of: Id, shift: u32, bits: u32, most: u64) -> Id {
        let (all, (least, highest)) = (mask(bits), self.range(of));
        if bits == 0 || least >= 0 && highest >> shift == 0 {
            return ZERO;
        }
        if bits == 64 || shift == 0 && least >= 0 && highest as u64 <= most.min(all) {
            return of;
        }
        match self.node(of) {
            Node::Const(value) => return self.int((value as u64 >> shift & all) as i64),
            Node::Field { of, shift: below, bits: width, .. } if shift + bits <= width => {
                return self.field(of, below + shift, bits, most);
            }
            Node::Binary(op @ (Bin::And | Bin::Or | Bin::Xor), inner, other) => {
                match (op, self.constant(other).map(|c| c as u64 >> shift & all)) {
                    (Bin::And, Some(0)) => return ZERO,
                    (Bin::Or | Bin::Xor, Some(0)) => return self.field(inner, shift, bits, most),
                    (Bin::And, Some(c)) if c == all => return self.field(inner, shift, bits, most),
                    (Bin::Or, Some(1)) if bits == 1 => return TRUE,
                    (Bin::Xor, Some(1)) if bits == 1 => {
                        let bit = self.bit(inner, shift);
                        return self.not(bit);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        self.add(Node::Field { of, shift, bits, most: most.min(all) as i64 })
    }

    /// A word from pieces, each with its shift and width. Fields that move together are moved at once.
    pub fn assemble(&mut self, pieces: impl IntoIterator<Item = (Id, u32, u32)>) -> Id {
        let (mut groups, mut loose, mut fixed) = (Vec::<(Id, i32, u64)>::new(), Vec::new(), 0);
        for (id, place, width) in pieces.into_iter().filter(|&(_, _, width)| width > 0) {
            match self.node(id) {
                Node::Const(value) => fixed |= value << place,
                Node::Field { of, shift, bits, .. } => {
                    let by = place as i32 - shift as i32;
                    let at = groups.iter().position(|group| (group.0, group.1) == (of, by)).unwrap_or(groups.len());
                    groups.resize(groups.len().max(at + 1), (of, by, 0));
                    groups[at].2 |= mask(bits.min(width)) << shift;
                }
                _ => loose.push(self.shifted(id, place as i32)),
            }
        }
        let moved = groups.into_iter().map(|(of, by, bits)| {
            let kept = self.with(Bin::And, of, bits as i64);
            self.shifted(kept, by)
        });
        let all: Vec<Id> = moved.chain(loose).collect();
        let word = self.fold(Bin::Or, all);
        self.with(Bin::Or, word, fixed)
    }

    pub fn scan(&mut self, scan: Scan, word: Id) -> Id {
        match (self.constant(word), scan) {
            (Some(0), _) => ZERO,
            (Some(value), Scan::Count) => self.int(value.count_ones().into()),
            (Some(value), Scan::Lowest) => self.int(value.trailing_zeros().into()),
            (Some(value), Scan::Highest) => self.int((value as u64).ilog2().into()),
            (None, _) => self.add(Node::Bits(scan, word)),
        }
    }

    /// The value for each value of `index`, from its least. For a `None` it is any one of the others.
    pub fn lookup(&mut self, index: Id, values: &[Option<i64>]) -> Id {
        assert_eq!(values.len() as u64, self.spread(index), "a table covers its index");
        self.work += values.len() / 16;
        let mut last = values.iter().flatten().next().copied().unwrap_or(0);
        let filled: Rc<[i64]> = values
            .iter()
            .map(|value| {
                last = value.unwrap_or(last);
                last
            })
            .collect();
        let (first, base) = (filled[0], self.range(index).0);
        if filled.iter().all(|&value| value == first) {
            return self.int(first);
        }
        if filled.array_windows().all(|[a, b]| a.checked_add(1) == Some(*b))
            && let Some(offset) = first.checked_sub(base)
        {
            return self.with(Bin::Add, index, offset);
        }
        if let Some(test) = self.simple_test(index, values) {
            return test;
        }
        let next = self.tables.len();
        let number = *self.table_numbers.entry(filled.clone()).or_insert(next);
        if number == next {
            self.tables.push(filled);
        }
        self.add(Node::Lookup(number, index))
    }

    /// The entry at `index`, or some entry if there is none.
    pub fn load(&mut self, array: &Array, index: Id) -> Id {
        let index = self.clamp(index, 0, array.len as i64 - 1);
        if let Some(index) = self.constant(index) {
            return self.int(array.get(index as usize));
        }
        let number = self.arrays.iter().position(|known| known.place() == array.place()).unwrap_or(self.arrays.len());
        if number == self.arrays.len() {
            self.arrays.push(array.clone());
        }
        self.add(Node::Load(number, index))
    }

    /// A table of truth values as one comparison, if it is one.
    fn simple_test(&mut self, index: Id, values: &[Option<i64>]) -> Option<Id> {
        values.iter().flatten().all(|value| matches!(value, 0 | 1)).then_some(())?;
        let base = self.range(index).0;
        let span_of = |wanted: i64| {
            let is_wanted = |value: &Option<i64>| *value == Some(wanted);
            Some((base + values.iter().position(is_wanted)? as i64, base + values.iter().rposition(is_wanted)? as i64))
        };
        let (yes, no) = (span_of(1)?, span_of(0)?);
        Some(match () {
            _ if yes.0 == yes.1 => self.with(Bin::Equal, index, yes.0),
            _ if no.0 == no.1 => self.with(Bin::Unequal, index, no.0),
            _ if yes.1 < no.0 => self.with(Bin::AtMost, index, yes.1),
            _ if no.1 < yes.0 => {
                let is_low = self.with(Bin::AtMost, index, no.1);
                self.not(is_low)
            }
            _ => return None,
        })
    }

    pub fn flood(&mut self, flood: Flood) -> Id {
        let number = self.floods.iter().position(|known| *known == flood).unwrap_or(self.floods.len());
        if number == self.floods.len() {
            self.floods.push(flood);
        }
        self.add(Node::Flood(number))
    }
}
