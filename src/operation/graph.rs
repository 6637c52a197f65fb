//! `distances` in a graph: a table from each place to its ways on.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::operator::binary;
use super::{Answer, bad_value, ill_typed, room_for, room_for_list};
use crate::budget::{afford, tick};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::ast::Operator;
use crate::value::{Enums, Set, Table, Value};

/// No sum of two ints is this large.
const UNREACHED: u64 = u64::MAX;

/// Dijkstra's search from one place, or from a set of them.
pub fn distances(from: &Value, graph: &Table, enums: &Enums) -> Answer {
    afford(graph.values.len() * size_of::<u64>());
    let mut search = Search {
        keys: &graph.keys,
        by_rank: vec![UNREACHED; graph.values.len()],
        ends: BTreeMap::new(),
        queue: BinaryHeap::new(),
    };
    match from.as_set() {
        Some(starts) => {
            room_for_list(starts.len())?;
            starts.iter().try_for_each(|start| search.reach(start, 0))?;
        }
        None => search.reach(from.clone(), 0)?,
    }
    while let Some(Reverse((distance, rank))) = search.queue.pop() {
        if distance > search.by_rank[rank] {
            continue;
        }
        let place = graph.keys.nth(rank as u64);
        as_int(distance, &place, enums)?;
        for way in ways(&place, &graph.values[rank]) {
            let (to, length) = way.ok_or_else(ill_typed)?;
            let length = u64::try_from(length).map_err(|_| negative(&place, &to, length, enums))?;
            search.reach(to, distance + length)?;
        }
    }
    search.into_table(enums)
}

/// The least distances so far. They have no sign, so that a way too long for an int is no error if there is a shorter.
struct Search<'a> {
    keys: &'a Set,
    by_rank: Vec<u64>,
    /// The places that are no keys, and so have no way on.
    ends: BTreeMap<Value, u64>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Search<'_> {
    fn reach(&mut self, place: Value, distance: u64) -> Result<(), Diagnostic> {
        tick(4);
        match self.keys.rank(&place).map(|rank| rank as usize) {
            Some(rank) if distance < self.by_rank[rank] => {
                self.by_rank[rank] = distance;
                self.queue.push(Reverse((distance, rank)));
            }
            Some(_) => {}
            None => {
                let least = self.ends.entry(place).or_insert(distance);
                *least = distance.min(*least);
                room_for(self.ends.len())?;
            }
        }
        Ok(())
    }

    fn into_table(self, enums: &Enums) -> Answer {
        let is_reached: Vec<bool> = self.by_rank.iter().map(|&distance| distance != UNREACHED).collect();
        let keys = self.keys.keeping(&is_reached);
        room_for_list(keys.len() + self.ends.len() as u64)?;
        // Each was seen to fit when it left the queue.
        let reached = self.by_rank.into_iter().filter(|&distance| distance != UNREACHED);
        let of_keys = Value::table(keys, reached.map(|distance| Value::Int(distance as i64)).collect());
        if self.ends.is_empty() {
            return Ok(of_keys);
        }
        let distances = self.ends.iter().map(|(place, &distance)| as_int(distance, place, enums));
        let distances = distances.collect::<Result<_, _>>()?;
        binary(Operator::Union, &of_keys, &Value::table(Set::sorted(self.ends.into_keys().collect()), distances))
    }
}

/// Each neighbour of a place, with the length of the way there.
fn ways<'a>(place: &Value, entry: &'a Value) -> Box<dyn Iterator<Item = Option<(Value, i64)>> + 'a> {
    if let Value::Table(lengths) = entry {
        let ways = lengths.keys.iter().zip(lengths.values.iter());
        return Box::new(ways.map(|(to, length)| Some((to, length.as_int()?))));
    }
    let of_a_place = tuple_depth(place);
    Box::new(entry.walk().map(move |item| {
        let has_length = tuple_depth(&item) > of_a_place;
        if has_length { item.part(0).zip(item.part(1)?.as_int()) } else { Some((item, 1)) }
    }))
}

/// How many `(` a value begins with. That tells the cell `(1, 2)` from a way to it, `((1, 2), 5)`.
fn tuple_depth(value: &Value) -> usize {
    match value {
        Value::Pair(..) => 1,
        Value::Tuple(parts) => 1 + parts.first().map_or(0, tuple_depth),
        _ => 0,
    }
}

fn as_int(distance: u64, place: &Value, enums: &Enums) -> Answer {
    distance.try_into().map(Value::Int).map_err(|_| {
        Diagnostic::new(Code::Overflow, format!("the distance to {} is too large for an int", enums.brief(place)))
            .help("where there is no way, leave it out of the graph rather than give it a huge length")
    })
}

fn negative(from: &Value, to: &Value, length: i64, enums: &Enums) -> Diagnostic {
    let message = format!("the way from {} to {} has the negative length {length}", enums.brief(from), enums.brief(to));
    bad_value(message, "`distances` needs lengths of 0 or more")
}
