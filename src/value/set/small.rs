//! Sets of small things as 128 bits, which need no memory of their own and combine in one instruction.

use crate::value::Value;

/// What the bits stand for. Their order is always the order of the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family(u32);

const INTS: Family = Family(0);
const CELLS: Family = Family(1);
const CHARACTERS: Family = Family(2);
const FIRST_ENUM: u32 = 3;
/// Cells lie in a square of this side that begins at (-1, -1), so that a step off a small board stays inside.
const SIDE: u32 = 11;

/// The family that a value may belong to, and its bit there.
#[inline(always)]
fn place(value: &Value) -> Option<(Family, u32)> {
    let below = |number: i64, end: u32| u32::try_from(number).ok().filter(|&number| number < end);
    Some(match value {
        Value::Int(number) => (INTS, below(*number, 128)?),
        Value::Pair(row, col) => (CELLS, below(row.wrapping_add(1), SIDE)? * SIDE + below(col.wrapping_add(1), SIDE)?),
        Value::Enum(id, index @ ..128) => (Family(FIRST_ENUM + id), *index),
        Value::Text(text) if let [byte] = text.as_bytes() => (CHARACTERS, (*byte).into()),
        _ => return None,
    })
}

impl Family {
    #[inline]
    pub fn item(self, bit: u32) -> Value {
        match self {
            INTS => Value::Int(bit.into()),
            CELLS => Value::Pair(i64::from(bit / SIDE) - 1, i64::from(bit % SIDE) - 1),
            CHARACTERS => Value::character((bit as u8).into()),
            Family(family) => Value::Enum(family - FIRST_ENUM, bit),
        }
    }
}

/// The two halves of the bits; as a `u128` they would make every value larger.
pub type Halves = [u64; 2];

#[derive(Clone, Copy)]
pub struct Small {
    /// Any, if there are no bits.
    pub family: Family,
    pub bits: u128,
}

impl Small {
    pub const EMPTY: Small = Small { family: INTS, bits: 0 };

    #[inline]
    pub fn range(first: i64, last: i64) -> Option<Small> {
        (first >= 0 && last < 128).then(|| Small { family: INTS, bits: u128::MAX >> (127 - last + first) << first })
    }

    /// Adds an item, unless it does not fit.
    #[inline]
    pub fn insert(&mut self, item: &Value) -> bool {
        let Some((family, bit)) = place(item) else { return false };
        (self.family, self.bits) = (family, self.bits | 1 << bit);
        true
    }

    #[inline]
    pub fn contains(self, item: &Value) -> bool {
        place(item).is_some_and(|(_, bit)| self.bits >> bit & 1 == 1)
    }

    #[inline(always)]
    pub fn rank(self, item: &Value) -> Option<u64> {
        let (_, bit) = place(item).filter(|(_, bit)| self.bits >> bit & 1 == 1)?;
        // A whole enum is so common that it is spared the counting.
        let has_no_gap = self.bits & self.bits.wrapping_add(1) == 0;
        let rank = if has_no_gap { bit } else { (self.bits & !(u128::MAX << bit)).count_ones() };
        Some(rank.into())
    }

    pub fn nth(self, rank: u64) -> Value {
        let (mut bits, mut rank, mut skipped) = (self.bits, rank as u32, 0);
        for width in [64, 32, 16] {
            let below = (bits as u64 & u64::MAX >> (64 - width)).count_ones();
            if rank >= below {
                (bits, rank, skipped) = (bits >> width, rank - below, skipped + width);
            }
        }
        let rest = (0..rank).fold(bits as u32, |bits, _| bits & bits.wrapping_sub(1));
        self.family.item(skipped + rest.trailing_zeros())
    }

    /// The bit of each item, lowest first.
    #[inline]
    fn each_bit(self) -> impl Iterator<Item = u128> {
        let rests = std::iter::successors(Some(self.bits), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest & rest.wrapping_neg())
    }

    /// A bit for the rank of each item of a subset. There are at most 64 ranks.
    pub fn code_of(self, subset: Small) -> Option<u64> {
        let rank = |bit: u128| (self.bits & (bit - 1)).count_ones();
        (subset.bits & !self.bits == 0).then(|| subset.each_bit().fold(0, |code, bit| code | 1 << rank(bit)))
    }
}

impl Iterator for Small {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        let bit = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
        self.bits &= self.bits - 1;
        Some(self.family.item(bit))
    }
}
