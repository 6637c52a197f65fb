//! Spells values as source would.

use std::fmt::Write as _;

use super::{Set, Value, direction};
use crate::limits::MAX_ITEMS;

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    pub values: Vec<String>,
}

/// The enums of a puzzle, by number. A value holds only numbers, so spelling needs these.
#[derive(Clone, Debug)]
pub struct Enums(Vec<Enum>);

impl Default for Enums {
    fn default() -> Self {
        Enums(vec![Enum { name: "Direction".into(), values: direction::NAMES.map(String::from).into() }])
    }
}

impl Enums {
    pub fn add(&mut self, declared: Enum) -> u32 {
        self.0.push(declared);
        self.0.len() as u32 - 1
    }

    pub fn get(&self, id: u32) -> &Enum {
        &self.0[id as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Enum> {
        self.0.iter()
    }

    pub fn all_of(&self, id: u32) -> Set {
        Set::sorted((0..self.get(id).values.len() as u32).map(|index| Value::Enum(id, index)).collect())
    }

    pub fn value(&self, id: u32, name: &str) -> Option<Value> {
        self.get(id).values.iter().position(|value| value == name).map(|index| Value::Enum(id, index as u32))
    }

    /// What the built-in `text` gives. It stops soon after `MAX_ITEMS` bytes.
    pub fn text(&self, value: &Value) -> String {
        value.as_text().map_or_else(|| self.source(value), str::to_owned)
    }

    /// As `text`, but a text is quoted.
    pub fn source(&self, value: &Value) -> String {
        let mut speller = Speller { enums: self, out: String::new(), room: MAX_ITEMS, ranges: false };
        speller.value(value);
        speller.out
    }

    /// For a message: cut short if long, and with ranges as ranges.
    pub fn brief(&self, value: &Value) -> String {
        self.within(value, 120)
    }

    pub fn within(&self, value: &Value, room: usize) -> String {
        let mut speller = Speller { enums: self, out: String::new(), room, ranges: true };
        speller.value(value);
        let mut out = speller.out;
        if out.len() > room {
            out.truncate(out.floor_char_boundary(room));
            out.push('…');
        }
        out
    }
}

struct Speller<'a> {
    enums: &'a Enums,
    out: String,
    room: usize,
    ranges: bool,
}

impl Speller<'_> {
    fn value(&mut self, value: &Value) {
        match value {
            Value::Int(number) => _ = write!(self.out, "{number}"),
            Value::Bool(truth) => _ = write!(self.out, "{truth}"),
            Value::Enum(id, index) => self.out.push_str(&self.enums.get(*id).values[*index as usize]),
            Value::Text(text) => self.quoted(text),
            Value::Pair(row, col) => _ = write!(self.out, "({row}, {col})"),
            Value::Tuple(parts) => self.items('(', parts.iter(), Self::value, ')'),
            Value::List(items) => self.items('[', items.iter(), Self::value, ']'),
            Value::Set(Set::Range(first, last)) if self.ranges && first < last => {
                _ = write!(self.out, "{first}..{last}")
            }
            Value::Set(set) => self.items('{', set.iter(), |this, item| this.value(&item), '}'),
            Value::Table(table) => self.items('{', table.entries(), Self::entry, '}'),
        }
    }

    fn entry(&mut self, (key, value): (Value, &Value)) {
        self.value(&key);
        self.out.push_str(": ");
        self.value(value);
    }

    fn items<T>(&mut self, open: char, items: impl Iterator<Item = T>, spell: impl Fn(&mut Self, T), close: char) {
        self.out.push(open);
        for (index, item) in items.enumerate() {
            if self.out.len() > self.room {
                return;
            }
            if index > 0 {
                self.out.push_str(", ");
            }
            spell(self, item);
        }
        self.out.push(close);
    }

    fn quoted(&mut self, text: &str) {
        self.out.push('"');
        for c in text.chars().take(self.room) {
            match c {
                '\n' => self.out.push_str("\\n"),
                '\t' => self.out.push_str("\\t"),
                '"' | '\\' => self.out.extend(['\\', c]),
                _ => self.out.push(c),
            }
        }
        self.out.push('"');
    }
}
