//! Sets. The constructors pick the representation that suits the items; equal sets need not have the same one.

mod items;
mod region;
mod small;

use std::cmp::Ordering;
use std::sync::Arc;

use items::{Growing, Items};
pub use region::Region;
use small::{Family, Halves, Small};

use super::{Value, Walk, sort};
use crate::budget::{afford, tick};

#[derive(Clone, Debug)]
pub enum Set {
    /// Both ends included, and never empty.
    Range(i64, i64),
    /// The empty set is one of these.
    Small(Family, Halves),
    Cells(Arc<Region>),
    Items(Arc<Items>),
    Growing(Arc<Growing>),
}

/// From this many items on, a set is worth a form that takes longer to build.
const LARGE: usize = 128;

impl From<Small> for Set {
    #[inline]
    fn from(Small { family, bits }: Small) -> Set {
        Set::Small(family, [bits as u64, (bits >> 64) as u64])
    }
}

impl Set {
    pub fn empty() -> Set {
        Small::EMPTY.into()
    }

    pub fn range(first: i64, last: i64) -> Set {
        if first <= last { Set::Range(first, last) } else { Set::empty() }
    }

    pub fn below(count: usize) -> Set {
        Set::range(0, count as i64 - 1)
    }

    /// Of items that are in order, without repeats.
    pub fn sorted(items: Vec<Value>) -> Set {
        let mut small = Small::EMPTY;
        match (items.first(), items.last()) {
            _ if items.len() <= 128 && items.iter().all(|item| small.insert(item)) => small.into(),
            _ if items.len() < LARGE => Set::Items(Items::new(items).into()),
            (Some(&Value::Int(first)), Some(&Value::Int(last))) if last.abs_diff(first) == items.len() as u64 - 1 => {
                Set::Range(first, last)
            }
            _ if let Some(region) = Region::of(&items) => Set::Cells(region.into()),
            _ => Set::Items(Items::new(items).into()),
        }
    }

    pub fn of(mut items: Vec<Value>) -> Set {
        sort(&mut items, Value::cmp);
        items.dedup();
        Set::sorted(items)
    }

    pub fn cells(rows: usize, cols: usize) -> Set {
        let region = Region { top: 0, left: 0, rows: rows as u64, cols: cols as u64, holes: None };
        match region.len() {
            count if count < LARGE as u64 => Set::sorted((0..count).map(|rank| region.nth(rank)).collect()),
            _ => Set::Cells(region.into()),
        }
    }

    #[inline]
    fn as_small(&self) -> Option<Small> {
        match *self {
            Set::Small(family, [low, high]) => Some(Small { family, bits: u128::from(high) << 64 | u128::from(low) }),
            Set::Range(first, last) => Small::range(first, last),
            _ => None,
        }
    }

    /// The range of every int, which has one more, counts as `u64::MAX`.
    #[inline]
    pub fn len(&self) -> u64 {
        match self {
            Set::Range(first, last) => last.abs_diff(*first).saturating_add(1),
            Set::Small(_, [low, high]) => (low.count_ones() + high.count_ones()).into(),
            Set::Cells(region) => region.len(),
            Set::Items(items) => items.list.len() as u64,
            Set::Growing(growing) => growing.tree.len() as u64,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many items it keeps in memory.
    #[inline]
    pub fn stored(&self) -> usize {
        match self {
            Set::Range(..) | Set::Small(..) => 0,
            Set::Cells(region) if region.holes.is_none() => 0,
            _ => self.len() as usize,
        }
    }

    #[inline]
    pub fn iter(&self) -> SetWalk {
        match (self, self.as_small()) {
            (Set::Range(first, last), _) => SetWalk::Range(*first..=*last),
            (Set::Growing(growing), _) => SetWalk::Ranks(growing.frozen().clone(), 0..self.len()),
            (_, Some(small)) => SetWalk::Small(small),
            (_, None) => SetWalk::Ranks(self.clone(), 0..self.len()),
        }
    }

    /// The item with this rank, which must be below `len`.
    #[inline]
    pub fn nth(&self, rank: u64) -> Value {
        match self {
            Set::Range(first, _) => Value::Int(first.wrapping_add_unsigned(rank)),
            Set::Small(..) => self.as_small().unwrap_or(Small::EMPTY).nth(rank),
            Set::Cells(region) => region.nth(rank),
            Set::Items(items) => items.list[rank as usize].clone(),
            Set::Growing(growing) => growing.frozen().nth(rank),
        }
    }

    pub fn first(&self) -> Option<Value> {
        match self {
            Set::Growing(growing) => growing.tree.first().cloned(),
            _ => self.iter().next(),
        }
    }

    pub fn last(&self) -> Option<Value> {
        match self {
            Set::Range(_, last) => Some(Value::Int(*last)),
            Set::Growing(growing) => growing.tree.last().cloned(),
            _ => self.len().checked_sub(1).map(|rank| self.nth(rank)),
        }
    }

    /// How many items come before `value`, if it is one.
    #[inline(always)]
    pub fn rank(&self, value: &Value) -> Option<u64> {
        match self {
            Set::Range(first, last) => {
                value.as_int().filter(|number| (first..=last).contains(&number)).map(|number| number.abs_diff(*first))
            }
            Set::Small(..) => self.as_small()?.rank(value),
            Set::Cells(region) => region.rank(value),
            Set::Items(items) => items.rank(value),
            Set::Growing(growing) => growing.frozen().rank(value),
        }
    }

    #[inline]
    pub fn contains(&self, value: &Value) -> bool {
        match self {
            Set::Small(..) => self.as_small().is_some_and(|small| small.contains(value)),
            Set::Growing(growing) => growing.tree.contains(value),
            _ => self.rank(value).is_some(),
        }
    }

    #[inline]
    pub fn is_subset(&self, other: &Set) -> bool {
        match (self, other, self.as_small().zip(other.as_small())) {
            (.., Some((a, b))) => a.bits & !b.bits == 0,
            (Set::Range(a, b), Set::Range(c, d), _) => c <= a && b <= d,
            _ => self.len() <= other.len() && self.iter().all(|item| other.contains(&item)),
        }
    }

    /// The rank of the tuple of these parts, without building it.
    #[inline]
    pub fn rank_of_tuple(&self, parts: &[Value]) -> Option<u64> {
        match self {
            Set::Items(items) => items.rank_of_tuple(parts),
            _ => self.rank(&Value::tuple(parts.to_vec())),
        }
    }

    /// A bit for the rank of each item of a subset. There are at most 64 ranks.
    pub fn code_of(&self, subset: &Set) -> Option<u64> {
        match self.as_small().zip(subset.as_small()) {
            Some((small, subset)) => small.code_of(subset),
            None => subset.iter().try_fold(0, |code, item| Some(code | 1 << self.rank(&item)?)),
        }
    }

    pub fn filter(&self, keep: impl FnMut(&Value) -> bool) -> Set {
        Set::sorted(self.iter().filter(keep).collect())
    }

    /// The items whose ranks are marked.
    pub fn keeping(&self, is_kept: &[bool]) -> Set {
        match self {
            _ if !is_kept.contains(&false) => self.clone(),
            Set::Cells(region) if let Some(part) = region.keeping(is_kept) => Set::Cells(part.into()),
            _ => {
                let ranks = (0..).zip(is_kept).filter(|(_, is_kept)| **is_kept);
                Set::sorted(ranks.map(|(rank, _)| self.nth(rank)).collect())
            }
        }
    }

    /// The result of a bitwise operation on two small sets.
    #[inline]
    pub fn bitwise(&self, other: &Set, operation: impl Fn(u128, u128) -> u128) -> Option<Set> {
        let (a, b) = self.as_small().zip(other.as_small())?;
        Some(Small { family: if a.bits == 0 { b.family } else { a.family }, bits: operation(a.bits, b.bits) }.into())
    }

    /// The items that `keep` accepts, given whether each is in `self` and in `other`.
    pub fn merge(&self, other: &Set, keep: impl Fn(bool, bool) -> bool) -> Set {
        let (mut left, mut right) = (self.iter(), other.iter());
        let (mut a, mut b, mut items) =
            (left.next(), right.next(), Vec::with_capacity(self.len().min(64) as usize + 2));
        loop {
            let order = match (&a, &b) {
                (Some(a), Some(b)) => a.cmp(b),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) if keep(false, true) => Ordering::Greater,
                (None, _) => return Set::sorted(items),
            };
            let from_left = if order.is_le() { std::mem::replace(&mut a, left.next()) } else { None };
            let from_right = if order.is_ge() { std::mem::replace(&mut b, right.next()) } else { None };
            if keep(order.is_le(), order.is_ge()) {
                items.extend(from_left.or(from_right));
            }
        }
    }

    /// Changes a large set in place: each of a few items is kept if `keep` accepts whether it was there.
    /// False if a new set is as quick to build.
    pub fn update(&mut self, few: &Set, keep: impl Fn(bool) -> bool) -> bool {
        if self.stored() < LARGE || few.len() > self.len() / 16 {
            return false;
        }
        if !matches!(self, Set::Growing(_)) {
            // A shared set would be copied anyway, and a list is the quicker to copy.
            let is_shared = match self {
                Set::Items(items) => Arc::strong_count(items) > 1,
                Set::Cells(region) => Arc::strong_count(region) > 1,
                _ => true,
            };
            if is_shared {
                return false;
            }
            afford(self.stored() * size_of::<Value>() * 2);
            *self = Set::Growing(Growing::new(self.iter().collect()).into());
        }
        let Set::Growing(growing) = self else { return false };
        let tree = Arc::make_mut(growing).tree_mut();
        for item in few.iter() {
            match keep(tree.contains(&item)) {
                true => tree.insert(item),
                false => tree.remove(&item),
            };
        }
        true
    }
}

/// Gathers items in any order into a set, without a list while they are small.
pub struct SetBuilder(Small, Vec<Value>);

impl SetBuilder {
    pub fn new() -> SetBuilder {
        SetBuilder(Small::EMPTY, Vec::new())
    }

    #[inline]
    pub fn insert(&mut self, item: Value) {
        if !self.0.insert(&item) {
            self.push(item);
        }
    }

    /// Repeats are dropped whenever the list is full, so that memory follows the set and not the items that came.
    fn push(&mut self, item: Value) {
        let list = &mut self.1;
        if list.last() == Some(&item) {
            return;
        }
        if list.len() == list.capacity() && list.len() >= 1024 {
            sort(list, Value::cmp);
            list.dedup();
            list.reserve(list.len());
        }
        list.push(item);
    }

    /// Inserts all these, if that takes no time.
    #[inline]
    pub fn absorb(&mut self, items: &Walk) -> bool {
        let Walk::Set(SetWalk::Small(small)) = *items else { return false };
        if small.bits != 0 {
            self.0 = Small { bits: self.0.bits | small.bits, ..small };
        }
        true
    }

    /// How many items it keeps in memory, repeats included.
    pub fn stored(&self) -> usize {
        self.1.len()
    }

    #[inline]
    pub fn finish(mut self) -> Set {
        if self.1.is_empty() {
            return self.0.into();
        }
        self.1.splice(0..0, self.0);
        Set::of(self.1)
    }
}

/// The items of a set, in order.
pub enum SetWalk {
    Range(std::ops::RangeInclusive<i64>),
    Small(Small),
    Ranks(Set, std::ops::Range<u64>),
}

impl Iterator for SetWalk {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            SetWalk::Range(range) => range.next().map(Value::Int),
            SetWalk::Small(small) => small.next(),
            SetWalk::Ranks(set, ranks) => {
                let rank = ranks.next()?;
                if rank % 1024 == 1023 {
                    tick(1024);
                }
                Some(set.nth(rank))
            }
        }
    }

    /// Lets `collect` take just the memory that it needs.
    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            SetWalk::Range(range) => range.size_hint(),
            SetWalk::Small(small) => (small.bits.count_ones() as usize, Some(128)),
            SetWalk::Ranks(_, ranks) => ranks.size_hint(),
        }
    }
}

impl Ord for Set {
    fn cmp(&self, other: &Set) -> Ordering {
        // Only `answer ==` compares sets of different types.
        match (self, other, self.as_small().zip(other.as_small()).filter(|(a, b)| a.family == b.family)) {
            (.., Some((a, b))) if a.bits == b.bits => Ordering::Equal,
            (.., Some((a, b))) => {
                // Whichever has the first item that they do not share comes first, unless the other ends there.
                let bit = (a.bits ^ b.bits).trailing_zeros();
                let (is_in_a, other) = if a.bits >> bit & 1 == 1 { (true, b) } else { (false, a) };
                if is_in_a == (other.bits >> bit != 0) { Ordering::Less } else { Ordering::Greater }
            }
            (Set::Range(a, b), Set::Range(c, d), _) => (a, b).cmp(&(c, d)),
            (Set::Cells(a), Set::Cells(b), _) if Arc::ptr_eq(a, b) || a == b => Ordering::Equal,
            (Set::Items(a), Set::Items(b), _) => super::cmp_items(&a.list, &b.list),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for Set {
    fn partial_cmp(&self, other: &Set) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Set {
    #[inline]
    fn eq(&self, other: &Set) -> bool {
        match (self, other) {
            (Set::Small(p, a), Set::Small(q, b)) => a == b && (p == q || *a == [0; 2]),
            (Set::Range(a, b), Set::Range(c, d)) => (a, b) == (c, d),
            _ => self.len() == other.len() && self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Set {}
