//! Sets: a range of integers that takes no memory, or sorted items.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Value, Walk};

#[derive(Clone, Debug)]
pub enum Set {
    /// Both ends included, and never empty.
    Range(i64, i64),
    /// Sorted, without repeats.
    Items(Arc<Vec<Value>>),
}

impl Set {
    pub fn empty() -> Set {
        Set::sorted(Vec::new())
    }

    pub fn range(first: i64, last: i64) -> Set {
        if first <= last { Set::Range(first, last) } else { Set::empty() }
    }

    pub fn below(count: usize) -> Set {
        Set::range(0, count as i64 - 1)
    }

    pub fn sorted(items: Vec<Value>) -> Set {
        Set::Items(Arc::new(items))
    }

    pub fn of(mut items: Vec<Value>) -> Set {
        items.sort_unstable();
        items.dedup();
        Set::sorted(items)
    }

    pub fn cells(rows: usize, cols: usize) -> Set {
        Set::sorted((0..rows * cols).map(|at| Value::Pair((at / cols) as i64, (at % cols) as i64)).collect())
    }

    /// The range of every int, which has one more, counts as `u64::MAX`.
    pub fn len(&self) -> u64 {
        match self {
            Set::Range(first, last) => last.abs_diff(*first).saturating_add(1),
            Set::Items(items) => items.len() as u64,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> Walk {
        match self {
            Set::Range(first, last) => Walk::Range(*first..=*last),
            Set::Items(items) => Walk::Items(items.clone(), 0),
        }
    }

    /// The item with this rank, which must be below `len`.
    #[inline]
    pub fn nth(&self, rank: u64) -> Value {
        match self {
            Set::Range(first, _) => Value::Int(first.wrapping_add_unsigned(rank)),
            Set::Items(items) => items[rank as usize].clone(),
        }
    }

    pub fn last(&self) -> Option<Value> {
        match self {
            Set::Range(_, last) => Some(Value::Int(*last)),
            Set::Items(items) => items.last().cloned(),
        }
    }

    /// How many items come before `value`, if it is one.
    #[inline]
    pub fn rank(&self, value: &Value) -> Option<u64> {
        match (self, value) {
            (Set::Range(first, last), Value::Int(number)) => {
                (first..=last).contains(&number).then(|| number.abs_diff(*first))
            }
            (Set::Range(..), _) => None,
            (Set::Items(items), _) => {
                // In a full rectangle or a whole enum, an item's place can be worked out.
                let guess = match (value, items.last()?) {
                    (Value::Pair(row, col), Value::Pair(_, last)) => {
                        row.wrapping_mul(last.wrapping_add(1)).wrapping_add(*col) as usize
                    }
                    (Value::Enum(_, index), _) => *index as usize,
                    _ => usize::MAX,
                };
                if items.get(guess) == Some(value) {
                    Some(guess as u64)
                } else {
                    items.binary_search(value).ok().map(|rank| rank as u64)
                }
            }
        }
    }

    #[inline]
    pub fn contains(&self, value: &Value) -> bool {
        self.rank(value).is_some()
    }

    pub fn is_subset(&self, other: &Set) -> bool {
        match (self, other) {
            (Set::Range(a, b), Set::Range(c, d)) => c <= a && b <= d,
            _ => self.len() <= other.len() && self.iter().all(|item| other.contains(&item)),
        }
    }

    pub fn filter(&self, keep: impl FnMut(&Value) -> bool) -> Set {
        Set::sorted(self.iter().filter(keep).collect())
    }

    /// The items that `keep` accepts, given whether each is in `self` and in `other`.
    pub fn merge(&self, other: &Set, keep: impl Fn(bool, bool) -> bool) -> Set {
        let (mut left, mut right, mut items) = (self.iter().peekable(), other.iter().peekable(), Vec::new());
        loop {
            let order = match (left.peek(), right.peek()) {
                (Some(a), Some(b)) => a.cmp(b),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return Set::sorted(items),
            };
            let (a, b) = (left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge()));
            if keep(a.is_some(), b.is_some()) {
                items.extend(a.or(b));
            }
        }
    }
}

impl Ord for Set {
    fn cmp(&self, other: &Set) -> Ordering {
        match (self, other) {
            (Set::Range(a, b), Set::Range(c, d)) => (a, b).cmp(&(c, d)),
            (Set::Items(a), Set::Items(b)) if Arc::ptr_eq(a, b) => Ordering::Equal,
            (Set::Items(a), Set::Items(b)) => a.cmp(b),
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
    fn eq(&self, other: &Set) -> bool {
        self.len() == other.len() && self.cmp(other).is_eq()
    }
}

impl Eq for Set {}
