//! How BFS remembers paths in about a byte a state.
//!
//! The states of a level are in the order of their parents, so each needs only how far its parent is past the
//! previous one's, and which of that parent's successors it is. A path is found backwards as successor numbers,
//! then walked forwards from the start.

use crate::budget::{Account, Limit};

/// Where a state came from.
#[derive(Clone, Copy)]
pub struct Origin {
    /// The parent's place in its level.
    pub parent: usize,
    /// The state's place among the parent's successors.
    pub number: usize,
}

/// A field that holds its largest value is followed by the true one, seven bits to a byte.
const LARGEST_ADVANCE: usize = 7;
const LARGEST_NUMBER: usize = 31;

#[derive(Default)]
pub struct Trail {
    bytes: Vec<u8>,
    /// Where each level after the start's begins.
    levels: Vec<usize>,
    last_parent: usize,
}

impl Trail {
    pub fn begin_level(&mut self, account: &mut Account) -> Result<(), Limit> {
        self.last_parent = 0;
        account.push(&mut self.levels, self.bytes.len())
    }

    pub fn extend(&mut self, origins: &[Origin], account: &mut Account) -> Result<(), Limit> {
        const LONGEST_ENTRY: usize = 21;
        for block in origins.chunks(256) {
            account.reserve(&mut self.bytes, block.len() * LONGEST_ENTRY)?;
            for &Origin { parent, number } in block {
                let advance = parent - std::mem::replace(&mut self.last_parent, parent);
                self.bytes.push((advance.min(LARGEST_ADVANCE) << 5 | number.min(LARGEST_NUMBER)) as u8);
                if advance >= LARGEST_ADVANCE {
                    self.push_long(advance);
                }
                if number >= LARGEST_NUMBER {
                    self.push_long(number);
                }
            }
        }
        Ok(())
    }

    fn push_long(&mut self, mut value: usize) {
        while value >= 128 {
            self.bytes.push(value as u8 | 128);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    fn field(&self, short: usize, largest: usize, at: &mut usize) -> usize {
        if short < largest {
            return short;
        }
        let long = &self.bytes[*at..];
        let length = long.iter().take_while(|&&byte| byte >= 128).count() + 1;
        *at += length;
        long[..length].iter().rev().fold(0, |value, &byte| value << 7 | usize::from(byte & 127))
    }

    /// A place in the first level, and the successor numbers that lead from there to the state at `index` in level `depth`.
    pub fn numbers(&self, depth: usize, mut index: usize) -> (usize, Vec<usize>) {
        let mut numbers = vec![0; depth];
        for level in (0..depth).rev() {
            let (mut at, mut parent) = (self.levels[level], 0);
            for _ in 0..=index {
                let byte = usize::from(self.bytes[at]);
                at += 1;
                parent += self.field(byte >> 5, LARGEST_ADVANCE, &mut at);
                numbers[level] = self.field(byte & 31, LARGEST_NUMBER, &mut at);
            }
            index = parent;
        }
        (index, numbers)
    }
}
