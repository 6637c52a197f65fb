//! Truth values in the graph, and what a guard says about other nodes.

use std::rc::Rc;

use super::graph::{Bin, FALSE, Graph, Id, Node, Profile, TRUE};
use crate::model::domain::mask;

/// How many of a guard's latest conjuncts are consulted.
const MOST_FACTS: usize = 48;
/// The most values of a node that are worked through to learn about a node that depends on it.
const WIDEST_PROFILE: u64 = 1024;

impl Graph {
    pub fn not(&mut self, truth: Id) -> Id {
        match self.node(truth) {
            Node::Const(value) => {
                if value == 0 {
                    TRUE
                } else {
                    FALSE
                }
            }
            Node::Not(inner) => inner,
            Node::Binary(Bin::Equal, a, b) => self.add(Node::Binary(Bin::Unequal, a, b)),
            Node::Binary(Bin::Unequal, a, b) => self.add(Node::Binary(Bin::Equal, a, b)),
            Node::Binary(Bin::Less, a, b) => self.add(Node::Binary(Bin::AtMost, b, a)),
            Node::Binary(Bin::AtMost, a, b) => self.add(Node::Binary(Bin::Less, b, a)),
            _ => self.add(Node::Not(truth)),
        }
    }

    fn are_opposite(&self, a: Id, b: Id) -> bool {
        use Bin::{AtMost, Equal, Less, Unequal};
        match (self.node(a), self.node(b)) {
            (Node::Not(inner), _) if inner == b => true,
            (_, Node::Not(inner)) => inner == a,
            (Node::Binary(p, w, x), Node::Binary(q, y, z)) => match (p, q) {
                (Equal, Unequal) | (Unequal, Equal) => (w, x) == (y, z),
                (Less, AtMost) | (AtMost, Less) => (w, x) == (z, y),
                _ => false,
            },
            _ => false,
        }
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        let (not_a, not_b) = (self.not(a), self.not(b));
        let neither = self.and(not_a, not_b);
        self.not(neither)
    }

    pub fn all(&mut self, truths: impl IntoIterator<Item = Id>) -> Id {
        truths.into_iter().fold(TRUE, |a, b| self.and(a, b))
    }

    pub fn any(&mut self, truths: impl IntoIterator<Item = Id>) -> Id {
        truths.into_iter().fold(FALSE, |a, b| self.or(a, b))
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (FALSE, _) | (_, TRUE) => return a,
            (_, FALSE) | (TRUE, _) => return b,
            _ => {}
        }
        match self.decide(a, b) {
            Some(true) => a,
            Some(false) => FALSE,
            None => match self.node(a) {
                Node::Binary(Bin::Both, rest, last) if let Some(both) = self.merged(last, b) => {
                    self.add(Node::Binary(Bin::Both, rest, both))
                }
                _ => self.merged(a, b).unwrap_or_else(|| self.add(Node::Binary(Bin::Both, a, b))),
            },
        }
    }

    pub fn within(&mut self, id: Id, least: i64, most: i64) -> Id {
        let least = self.int(least);
        let (above, below) = (self.binary(Bin::AtMost, least, id), self.with(Bin::AtMost, id, most));
        self.and(above, below)
    }

    /// Two tests on the bits of one word, as one test.
    fn merged(&mut self, a: Id, b: Id) -> Option<Id> {
        if let Some(((word, first, x), (other, second, y))) = self.bit_test(a).zip(self.bit_test(b))
            && word == other
            && (x ^ y) & first & second == 0
        {
            let bits = self.with(Bin::And, word, (first | second) as i64);
            return Some(self.with(Bin::Equal, bits, (x | y) as i64));
        }
        let (left, right) = (self.disjoint(a)?, self.disjoint(b)?);
        let (shared, x, y) = left
            .into_iter()
            .find_map(|(shared, x)| right.iter().find(|other| other.0 == shared).map(|other| (shared, x, other.1)))?;
        let either = self.binary(Bin::Or, x, y);
        let both = self.binary(Bin::And, shared, either);
        Some(self.with(Bin::Equal, both, 0))
    }

    /// For `a & b == 0`, the two words in both orders.
    fn disjoint(&self, test: Id) -> Option<[(Id, Id); 2]> {
        match self.node(test) {
            Node::Binary(Bin::Equal, both, FALSE) if let Node::Binary(Bin::And, a, b) = self.node(both) => {
                Some([(a, b), (b, a)])
            }
            _ => None,
        }
    }

    /// A guard in fewer instructions. It tells less afterwards, so this is for one that is complete.
    pub fn tightened(&mut self, guard: Id) -> Id {
        let Node::Binary(Bin::Both, test, last) = self.node(guard) else { return guard };
        self.disjoint(last)
            .into_iter()
            .flatten()
            .find_map(|(mask, other)| self.tabulated(test, mask, other))
            .unwrap_or(guard)
    }

    /// `test and mask & other == 0` as one load, if `test` and `mask` depend on one node and `other` is small too.
    fn tabulated(&mut self, test: Id, mask: Id, other: Id) -> Option<Id> {
        let ((subject, passes), (same, masks)) = (self.profile(test)?, self.profile(mask)?);
        let (least, most) = self.range(other);
        let stride = (least >= 0 && most < 64).then(|| (most as u64 + 1).next_power_of_two() as i64)?;
        (subject == same && passes.len() <= 16 && matches!(self.node(mask), Node::Lookup(..))).then_some(())?;
        let row = self.with(Bin::Subtract, subject, self.range(subject).0);
        let row = self.with(Bin::Multiply, row, stride);
        let index = self.binary(Bin::Add, row, other);
        let holds = |at: i64| {
            Some(
                (*passes.get((at / stride) as usize)? != 0 && masks[(at / stride) as usize] & (at % stride) == 0)
                    .into(),
            )
        };
        let values: Vec<Option<i64>> = (self.range(index).0..=self.range(index).1).map(holds).collect();
        Some(self.lookup(index, &values))
    }

    /// A truth value as `word & mask == value`.
    pub fn bit_test(&self, truth: Id) -> Option<(Id, u64, u64)> {
        match self.node(truth) {
            Node::Field { of, shift, bits: 1, .. } => Some((of, 1 << shift, 1 << shift)),
            Node::Not(inner) => self
                .bit_test(inner)
                .filter(|test| test.1.count_ones() == 1)
                .map(|(word, bits, value)| (word, bits, value ^ bits)),
            Node::Binary(Bin::Equal, left, right) => match (self.node(left), self.constant(right)? as u64) {
                (Node::Field { of, shift, bits, .. }, value) if value <= mask(bits) => {
                    Some((of, mask(bits) << shift, value << shift))
                }
                (Node::Binary(Bin::And, word, bits), value) => {
                    Some((word, self.constant(bits)? as u64, value)).filter(|test| value & !test.1 == 0)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn facts(&self, guard: Id) -> Vec<Id> {
        let (mut facts, mut waiting) = (Vec::new(), vec![guard]);
        while let Some(fact) = waiting.pop().filter(|_| facts.len() < 2 * MOST_FACTS) {
            if let Node::Binary(Bin::Both, a, b) = self.node(fact) {
                waiting.extend([a, b]);
            }
            facts.push(fact);
        }
        facts
    }

    /// The value of a test wherever `guard` holds, if that is plain.
    pub fn decide(&mut self, guard: Id, test: Id) -> Option<bool> {
        let facts = self.facts(guard);
        self.work += facts.len() / 16;
        self.decide_by(&facts, test, 4)
    }

    fn decide_by(&mut self, facts: &[Id], test: Id, depth: usize) -> Option<bool> {
        if test == FALSE || test == TRUE || facts.contains(&test) {
            return Some(test != FALSE);
        }
        if facts.iter().any(|&fact| self.are_opposite(fact, test)) {
            return Some(false);
        }
        if let Some((word, bits, value)) = self.bit_test(test) {
            let tests = facts.iter().filter_map(|&fact| self.bit_test(fact)).filter(|known| known.0 == word);
            let (known, set) = tests.fold((0, 0), |(known, set), (_, bits, value)| (known | bits, set | value));
            if (set ^ value) & known & bits != 0 || bits & !known == 0 {
                return Some((set ^ value) & known & bits == 0);
            }
        }
        if let Some((subject, values)) = self.profile(test) {
            let possible = self.possible_by(facts, subject);
            let occurs =
                |wanted: i64| values.iter().zip(&possible).any(|(&value, &possible)| possible && value == wanted);
            return if !occurs(1) { Some(false) } else { (!occurs(0)).then_some(true) };
        }
        match self.node(test) {
            Node::Not(inner) if depth > 0 => self.decide_by(facts, inner, depth - 1).map(|truth| !truth),
            Node::Binary(Bin::Both, a, b) if depth > 0 => {
                match (self.decide_by(facts, a, depth - 1), self.decide_by(facts, b, depth - 1)) {
                    (Some(false), _) | (_, Some(false)) => Some(false),
                    (a, b) => a.and(b),
                }
            }
            _ => None,
        }
    }

    /// For each value of `subject`, from its least: false if `guard` rules it out.
    pub fn possible(&mut self, guard: Id, subject: Id) -> Vec<bool> {
        let facts = self.facts(guard);
        self.possible_by(&facts, subject)
    }

    fn possible_by(&mut self, facts: &[Id], subject: Id) -> Vec<bool> {
        let mut possible = vec![true; self.spread(subject) as usize];
        self.work += possible.len() / 64;
        for &fact in facts {
            if let Some((_, values)) = self.known_profile(fact).filter(|profile| profile.0 == subject) {
                possible.iter_mut().zip(values.iter()).for_each(|(possible, &value)| *possible &= value != 0);
            }
        }
        possible
    }

    /// A node as a function of one node with few values, which may be itself.
    pub fn profile(&mut self, id: Id) -> Option<Profile> {
        self.known_profile(id).cloned()
    }

    #[inline]
    fn known_profile(&mut self, id: Id) -> Option<&Profile> {
        if self.profiles[id.0 as usize].is_none() {
            self.profiles[id.0 as usize] = Some(self.new_profile(id));
        }
        self.profiles[id.0 as usize].as_ref()?.as_ref()
    }

    fn new_profile(&mut self, id: Id) -> Option<Profile> {
        let (least, most) = self.range(id);
        let itself = (self.spread(id) <= WIDEST_PROFILE).then_some(());
        let profile = crate::host::with_more_stack(|| self.derived_profile(id))
            .or_else(|| itself.map(|()| (id, (least..=most).collect())));
        self.work += profile.as_ref().map_or(0, |profile| profile.1.len() / 32);
        profile
    }

    fn derived_profile(&mut self, id: Id) -> Option<Profile> {
        let node = self.node(id);
        match node {
            Node::Lookup(table, index) if self.spread(index) > WIDEST_PROFILE => {
                return Some((index, self.tables[table].clone()));
            }
            // A bit set is not worth working through, and a field of a word is a subject of its own.
            Node::Binary(..) | Node::Not(_) | Node::Select(..) | Node::Lookup(..) => {}
            _ => return None,
        }
        let (mut subject, mut columns) = (None, Vec::new());
        for operand in self.operands(id) {
            columns.push(match self.constant(operand) {
                Some(value) => Rc::from([value]),
                None => self.profile(operand).filter(|profile| *subject.get_or_insert(profile.0) == profile.0)?.1,
            });
        }
        // Long columns are followed through one operand only. Else every node of a hash would get one.
        if columns.iter().filter(|column| column.len() as u64 > WIDEST_PROFILE).count() > 1 {
            return None;
        }
        let value = |row: usize| {
            let at = |column: usize| *columns[column].get(row).unwrap_or(&columns[column][0]);
            match node {
                Node::Binary(op, ..) => op.apply(at(0), at(1)),
                Node::Select(..) => at(if at(0) != 0 { 1 } else { 2 }),
                Node::Lookup(table, index) => self.tables[table][at(0).abs_diff(self.range(index).0) as usize],
                _ => 1 - at(0),
            }
        };
        Some((subject?, (0..self.spread(subject?) as usize).map(value).collect()))
    }
}
