//! The values of the language. They are immutable, cheap to clone, and compared by content.

pub mod direction;
mod format;
mod set;
mod spell;

use std::cmp::Ordering;
use std::sync::{Arc, LazyLock};

pub use format::{Cells, Format};
pub use set::Set;
pub use spell::{Enum, Enums};

#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    Bool(bool),
    /// The enum's number, and the value's place in it.
    Enum(u32, u32),
    Text(Arc<str>),
    /// Every tuple of two ints, so that a cell needs no allocation. `Value::tuple` sees to it.
    Pair(i64, i64),
    Tuple(Arc<[Value]>),
    List(Arc<Vec<Value>>),
    Set(Set),
    Table(Arc<Table>),
}

#[derive(Clone, Debug)]
pub struct Table {
    pub keys: Set,
    /// In the order of the keys.
    pub values: Arc<Vec<Value>>,
}

impl Table {
    pub fn get(&self, key: &Value) -> Option<&Value> {
        self.keys.rank(key).map(|rank| &self.values[rank as usize])
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, &Value)> {
        self.keys.iter().zip(self.values.iter())
    }
}

impl Value {
    pub fn text(text: &str) -> Value {
        match text.as_bytes() {
            &[byte] => Value::character(byte.into()),
            _ => Value::Text(text.into()),
        }
    }

    pub fn character(c: char) -> Value {
        static ASCII: LazyLock<Vec<Arc<str>>> =
            LazyLock::new(|| ('\0'..='\x7f').map(|c| c.to_string().into()).collect());
        Value::Text(ASCII.get(c as usize).cloned().unwrap_or_else(|| c.to_string().into()))
    }

    pub fn tuple(parts: Vec<Value>) -> Value {
        match parts[..] {
            [Value::Int(row), Value::Int(col)] => Value::Pair(row, col),
            _ => Value::Tuple(parts.into()),
        }
    }

    pub fn list(items: Vec<Value>) -> Value {
        Value::List(Arc::new(items))
    }

    pub fn table(keys: Set, values: Vec<Value>) -> Value {
        Value::Table(Arc::new(Table { keys, values: Arc::new(values) }))
    }

    /// A grid from its cells' values, row by row.
    pub fn grid(width: usize, values: Vec<Value>) -> Value {
        Value::table(Set::cells(values.len().checked_div(width).unwrap_or(0), width), values)
    }

    /// The parts of a tuple; nothing for any other value.
    pub fn parts(&self) -> Vec<Value> {
        match self {
            Value::Pair(row, col) => vec![Value::Int(*row), Value::Int(*col)],
            Value::Tuple(parts) => parts.to_vec(),
            _ => Vec::new(),
        }
    }

    pub fn part(&self, index: usize) -> Option<Value> {
        match self {
            Value::Pair(row, col) => [row, col].get(index).map(|&&part| Value::Int(part)),
            Value::Tuple(parts) => parts.get(index).cloned(),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Value::Bool(true))
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Value::Int(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_set(&self) -> Option<&Set> {
        if let Value::Set(set) = self { Some(set) } else { None }
    }

    /// The items of a list, set or text, in order; nothing for any other value.
    pub fn walk(&self) -> Walk {
        match self {
            Value::List(items) => Walk::Items(items.clone(), 0),
            Value::Set(set) => set.iter(),
            Value::Text(text) => Walk::Characters(text.clone(), 0),
            _ => Set::empty().iter(),
        }
    }

    /// How many items `walk` gives, or how many keys a table has.
    pub fn count(&self) -> u64 {
        match self {
            Value::List(items) => items.len() as u64,
            Value::Set(set) => set.len(),
            Value::Text(text) => text.chars().count() as u64,
            Value::Table(table) => table.values.len() as u64,
            _ => 0,
        }
    }

    /// How many items or bytes the value itself holds in memory.
    pub fn stored(&self) -> usize {
        match self {
            Value::List(items) | Value::Set(Set::Items(items)) => items.len(),
            Value::Text(text) => text.len(),
            Value::Table(table) => table.values.len(),
            _ => 0,
        }
    }

    /// Only `answer ==` compares values of different types, which are then just unequal.
    fn kind(&self) -> u8 {
        match self {
            Value::Int(_) => 0,
            Value::Bool(_) => 1,
            Value::Enum(..) => 2,
            Value::Text(_) => 3,
            Value::Pair(..) => 4,
            Value::Tuple(_) => 5,
            Value::List(_) => 6,
            Value::Set(_) => 7,
            Value::Table(_) => 8,
        }
    }

    fn cmp_compound(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::Enum(a, i), Value::Enum(b, j)) => (a, i).cmp(&(b, j)),
            (Value::Text(a), Value::Text(b)) => a.cmp(b),
            (Value::Tuple(a), Value::Tuple(b)) => a.cmp(b),
            (Value::List(a), Value::List(b)) if Arc::ptr_eq(a, b) => Ordering::Equal,
            (Value::List(a), Value::List(b)) => a.cmp(b),
            (Value::Set(a), Value::Set(b)) => a.cmp(b),
            (Value::Table(a), Value::Table(b)) if a.keys == b.keys => a.values.cmp(&b.values),
            (Value::Table(a), Value::Table(b)) => a.entries().cmp(b.entries()),
            _ => self.kind().cmp(&other.kind()),
        }
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::Pair(a, b), Value::Pair(c, d)) => (a, b).cmp(&(c, d)),
            _ => self.cmp_compound(other),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

/// Walks a collection as it was when the walk began.
pub enum Walk {
    Range(std::ops::RangeInclusive<i64>),
    Items(Arc<Vec<Value>>, usize),
    Characters(Arc<str>, usize),
}

impl Iterator for Walk {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Walk::Range(range) => range.next().map(Value::Int),
            Walk::Items(items, next) => {
                *next += 1;
                items.get(*next - 1).cloned()
            }
            Walk::Characters(text, offset) => {
                let c = text[*offset..].chars().next()?;
                *offset += c.len_utf8();
                Some(Value::character(c))
            }
        }
    }

    /// Lets `collect` take just the memory that it needs.
    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Walk::Range(range) => range.size_hint(),
            Walk::Items(items, next) => (items.len().saturating_sub(*next), Some(items.len())),
            Walk::Characters(text, _) => (0, Some(text.len())),
        }
    }
}
