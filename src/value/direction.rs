//! The built-in enum `Direction`, and the sets of steps that go with it.

use super::{Set, Value};

/// `Direction` is the first enum of every puzzle.
pub const ENUM: u32 = 0;

pub const NAMES: [&str; 9] = ["up", "down", "left", "right", "up_left", "up_right", "down_left", "down_right", "stay"];
const OFFSETS: [(i64, i64); 9] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1), (0, 0)];

/// The rows and columns that a direction or a pair goes.
#[inline]
pub fn offset(step: &Value) -> Option<(i64, i64)> {
    match *step {
        Value::Enum(ENUM, index) => Some(OFFSETS[index as usize]),
        Value::Pair(rows, cols) => Some((rows, cols)),
        _ => None,
    }
}

/// The direction whose offset is `turn` of this one's.
pub fn turned(index: u32, turn: impl Fn(i64, i64) -> (i64, i64)) -> Value {
    let (rows, cols) = OFFSETS[index as usize];
    Value::Enum(ENUM, OFFSETS.iter().position(|&offset| offset == turn(rows, cols)).map_or(index, |at| at as u32))
}

pub fn orthogonal() -> Set {
    Set::sorted((0..4).map(|index| Value::Enum(ENUM, index)).collect())
}

pub fn diagonal() -> Set {
    Set::sorted((4..8).map(|index| Value::Enum(ENUM, index)).collect())
}

pub fn knight() -> Set {
    let leaps = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
    Set::sorted(leaps.map(|(rows, cols)| Value::Pair(rows, cols)).into())
}
