//! The rank of a symbol in a large constant set. Both are spelled as a few words; a perfect hash finds the one item that
//! the symbol could be, and their words are compared.

use std::rc::Rc;

use super::symbol::Sym;
use super::text::code_points;
use super::{Lowered, Lowerer, Obstacle, unsupported};
use crate::codegen::ir::graph::{Bin, Id, TRUE, ZERO};
use crate::codegen::ir::{Array, PerfectHash};
use crate::value::{Set, Value};

pub struct Hashed {
    spelling: Spelling,
    /// For each word, that of every item.
    words: Vec<Array>,
    hash: PerfectHash,
}

/// Where the parts of a value go in the words. A part that is past the end of its list is all zeros.
enum Spelling {
    Number {
        least: i64,
        most: i64,
        word: usize,
        shift: u32,
    },
    /// By its rank among these.
    Among(Set, Box<Spelling>),
    Tuple(Vec<Spelling>),
    /// The length, and each item. A text is the list of its code points.
    List(Box<Spelling>, Vec<Spelling>),
}

/// The words of every item, as they fill up.
struct Words {
    all: Vec<Vec<i64>>,
    used: u32,
    items: usize,
}

/// A longer list is spelled by its rank.
const LONGEST: u64 = 64;

impl Words {
    /// Spells one part of every item that has it, given with the item's rank.
    fn spell(&mut self, parts: Vec<(usize, Value)>) -> Spelling {
        let each = |part: &dyn Fn(&Value) -> Option<Value>| {
            parts.iter().filter_map(|(item, value)| Some((*item, part(value)?))).collect::<Vec<_>>()
        };
        let longest = parts.iter().map(|(_, value)| value.count()).max().unwrap_or(0);
        match &parts[0].1 {
            Value::Int(_) | Value::Bool(_) => self.numbers(&parts),
            first @ (Value::Pair(..) | Value::Tuple(_)) => {
                Spelling::Tuple((0..first.parts().len()).map(|at| self.spell(each(&|value| value.part(at)))).collect())
            }
            Value::Text(_) if longest <= LONGEST => self.spell(each(&|text| Some(code_points(text)))),
            Value::List(_) if longest <= LONGEST => {
                let length = self.spell(each(&|list| Some(Value::Int(list.count() as i64))));
                let item = |at: u64| self.spell(each(&|list| list.at(&Value::Int(at as i64)).cloned()));
                Spelling::List(length.into(), (0..longest).map(item).collect())
            }
            _ => {
                let known = Set::of(parts.iter().map(|(_, value)| value.clone()).collect());
                let ranks = self.numbers(&each(&|value| Some(Value::Int(known.rank(value)? as i64))));
                Spelling::Among(known, ranks.into())
            }
        }
    }

    fn numbers(&mut self, parts: &[(usize, Value)]) -> Spelling {
        let number = |value: &Value| value.as_int().unwrap_or(value.is_true().into());
        let all = || parts.iter().map(|(_, value)| number(value));
        let (least, most) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
        let bits = 64 - most.abs_diff(least).leading_zeros();
        if self.all.is_empty() || self.used + bits >= 64 {
            self.all.push(vec![0; self.items]);
            self.used = 0;
        }
        let (word, shift) = (self.all.len() - 1, self.used);
        parts.iter().for_each(|(item, value)| self.all[word][*item] |= number(value).wrapping_sub(least) << shift);
        self.used += bits;
        Spelling::Number { least, most, word, shift }
    }
}

impl Lowerer<'_> {
    /// As `rank_in`, for a set that is not empty.
    pub(super) fn hashed_rank(&mut self, sym: &Sym, set: &Set) -> Lowered<(Id, Id)> {
        let hashed = self.hashed(set)?;
        let mut words = vec![ZERO; hashed.words.len()];
        let mut is_same = self.spell(sym, &hashed.spelling, TRUE, &mut words)?;
        let rank = hashed.hash.place(&words, &mut self.graph);
        for (word, of_items) in words.into_iter().zip(&hashed.words) {
            let stored = self.graph.load(of_items, rank);
            let agrees = self.graph.binary(Bin::Equal, word, stored);
            is_same = self.graph.and(is_same, agrees);
        }
        Ok((rank, is_same))
    }

    fn hashed(&mut self, set: &Set) -> Lowered<Rc<Hashed>> {
        if let Some((_, hashed)) = self.data.borrow().hashed.iter().find(|(known, _)| known == set) {
            return Ok(hashed.clone());
        }
        self.spend(set.len() as usize)?;
        let mut words = Words { all: Vec::new(), used: 0, items: set.len() as usize };
        let spelling = words.spell(set.iter().enumerate().collect());
        let Some(hash) = PerfectHash::new(&words.all) else { return unsupported(Obstacle::Internal) };
        let hashed = Rc::new(Hashed { spelling, words: words.all.into_iter().map(Array::of).collect(), hash });
        self.data.borrow_mut().hashed.push((set.clone(), hashed.clone()));
        Ok(hashed)
    }

    /// Adds a part to the words where it `is_there`, and says whether it fits them.
    fn spell(&mut self, sym: &Sym, spelling: &Spelling, is_there: Id, words: &mut [Id]) -> Lowered<Id> {
        let fits = match spelling {
            &Spelling::Number { least, most, word, shift } => {
                let number = self.scalar(sym)?;
                let offset = self.graph.with(Bin::Subtract, number, least);
                let offset = self.graph.select(is_there, offset, ZERO);
                let piece = self.graph.shifted(offset, shift as i32);
                words[word] = self.graph.binary(Bin::Or, words[word], piece);
                vec![self.graph.within(number, least, most)]
            }
            Spelling::Among(known, ranks) => {
                let options = self.options(sym)?;
                let rank = self.mapped(&options, |value| Some(known.rank(value).map_or(-1, |rank| rank as i64)));
                vec![self.spell(&Sym::Int(rank), ranks, is_there, words)?]
            }
            Spelling::Tuple(spellings) => {
                let parts = self.parts(sym)?;
                parts
                    .iter()
                    .zip(spellings)
                    .map(|(part, own)| self.spell(part, own, is_there, words))
                    .collect::<Lowered<_>>()?
            }
            Spelling::List(of_length, spellings) => {
                let list = if sym.is_text() { self.codes(sym)? } else { sym.clone() };
                let (items, length) = self.items(&list)?;
                let mut fits = vec![self.spell(&Sym::Int(length), of_length, is_there, words)?];
                for (at, (item, own)) in (0..).zip(items.iter().zip(spellings)) {
                    let is_below = self.is_below(at, length);
                    let is_there = self.graph.and(is_there, is_below);
                    fits.push(self.spell(item, own, is_there, words)?);
                }
                fits
            }
        };
        let (fits, is_absent) = (self.graph.all(fits), self.graph.not(is_there));
        Ok(self.graph.or(is_absent, fits))
    }
}
