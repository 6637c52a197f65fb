//! The built-in functions on grids and cells.

use rustc_hash::FxHashMap;

use super::operator::binary;
use super::{Answer, int, room_for, room_for_list};
use crate::budget::{afford, tick};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{MAX_CELLS, MAX_ITEMS};
use crate::syntax::ast::Operator;
use crate::value::{Set, Table, Value};
use crate::words::{counted, grouped};

/// One more than the last row, or the last column, of these cells.
pub fn extent(cells: &Set, is_rows: bool) -> Answer {
    let last = if is_rows { cells.last().and_then(|cell| Some(cell.as_cell()?.0)) } else { last_column(cells) };
    int(last.map_or(0, |last| i128::from(last) + 1))
}

pub fn cells_with(grid: &Table, wanted: &str) -> Set {
    let mut of_ascii = [false; 256];
    wanted.bytes().for_each(|byte| of_ascii[usize::from(byte)] = true);
    let is_wanted = |value: &Value| match value {
        Value::Text(text) if let &[byte] = text.as_bytes() => of_ascii[usize::from(byte)],
        _ => value.count() == 1 && value.as_text().is_some_and(|text| wanted.contains(text)),
    };
    grid.keys.keeping(&grid.values.iter().map(is_wanted).collect::<Vec<_>>())
}

pub fn rectangle(rows: i64, cols: i64) -> Answer {
    match rows.max(0) as u128 * cols.max(0) as u128 {
        0 => Ok(Value::Set(Set::empty())),
        area if area <= MAX_CELLS.into() => Ok(Value::Set(Set::cells(rows as usize, cols as usize))),
        _ => {
            let message = format!("a rectangle may have at most {} cells", grouped(MAX_CELLS));
            let help = format!("whatever is built from it may hold at most {} items", grouped(MAX_ITEMS));
            Err(Diagnostic::new(Code::TooLarge, message).help(help))
        }
    }
}

pub fn manhattan(a: &Value, b: &Value) -> Answer {
    let gaps = (0..).map_while(|part| Some(a.part(part)?.as_int()?.abs_diff(b.part(part)?.as_int()?)));
    int(gaps.map(u128::from).sum::<u128>())
}

/// Looks only at the end of each row, so that `cols(g)` is cheap enough to call for every cell.
fn last_column(cells: &Set) -> Option<i64> {
    let cells = match cells {
        Set::Cells(region) => return Some(region.last_column()),
        Set::Items(items) => &items.list,
        _ => return cells.iter().filter_map(|cell| Some(cell.as_cell()?.1)).max(),
    };
    let (mut rest, mut last) = (&cells[..], None);
    while let Some(&Value::Pair(row, col)) = rest.last() {
        last = last.max(Some(col));
        rest = &rest[..rest.partition_point(|cell| matches!(cell, Value::Pair(above, _) if *above < row))];
    }
    last
}

pub fn grid(rows: &[Value]) -> Answer {
    let width = rows.first().map_or(0, Value::count);
    if let Some((index, row)) = rows.iter().enumerate().find(|(_, row)| row.count() != width) {
        let message = format!("row {index} of this grid has {}, but row 0 has {width}", counted(row.count(), "cell"));
        let error = Diagnostic::new(Code::BadGrid, message);
        return Err(error.help("make every row the same length"));
    }
    room_for_list(width.saturating_mul(rows.len() as u64))?;
    Ok(Value::grid(width as usize, rows.iter().flat_map(Value::walk).collect()))
}

/// A flood fill from one place, or from a set of them. It marks places in an array over `within`, unless that is far larger than the flood may be.
pub fn distances(from: &Value, within: &Set, steps: &Value) -> Answer {
    room_for_list(steps.count())?;
    let steps: Vec<Value> = steps.walk().collect();
    let starts: Vec<Value> = match from.as_set() {
        Some(set) => room_for_list(set.len()).map(|_| set.iter().collect())?,
        None => vec![from.clone()],
    };
    let mut marks = Marks::Few(FxHashMap::default());
    marks.adapt(starts.len(), within.len());
    let outside: Vec<Value> = starts.iter().filter(|start| !within.contains(start)).cloned().collect();
    let mut reached = starts.iter().filter_map(|start| within.rank(start)).filter(|&rank| marks.mark(rank, 0)).count();
    let (mut level, mut next, mut distance) = (starts, Vec::new(), 0);
    while !level.is_empty() {
        distance += 1;
        for place in level.drain(..) {
            marks.adapt(reached, within.len());
            tick(steps.len());
            // A step that overflows leads to no cell.
            for to in steps.iter().filter_map(|step| binary(Operator::Add, &place, step).ok()) {
                if within.rank(&to).is_some_and(|rank| marks.mark(rank, distance)) {
                    reached = room_for(reached + 1)?;
                    next.push(to);
                }
            }
        }
        std::mem::swap(&mut level, &mut next);
    }
    room_for_list(reached)?;
    let number = |distance: u32| Value::Int(distance.into());
    let inside = match marks {
        Marks::Few(marks) => {
            let mut marks: Vec<_> = marks.into_iter().collect();
            marks.sort_unstable();
            let (keys, values) = marks.into_iter().map(|(rank, distance)| (within.nth(rank), number(distance))).unzip();
            Value::table(Set::sorted(keys), values)
        }
        Marks::Many(marks) => {
            let mut values = Vec::with_capacity(reached);
            values.extend(marks.iter().filter(|&&mark| mark != UNMARKED).map(|&distance| number(distance)));
            Value::table(within.keeping(&marks.iter().map(|&mark| mark != UNMARKED).collect::<Vec<_>>()), values)
        }
    };
    if outside.is_empty() {
        return Ok(inside);
    }
    let zeros = vec![Value::Int(0); outside.len()];
    binary(Operator::Union, &inside, &Value::table(Set::sorted(outside), zeros))
}

const UNMARKED: u32 = u32::MAX;

/// The distances found so far, by rank.
enum Marks {
    Few(FxHashMap<u64, u32>),
    Many(Vec<u32>),
}

impl Marks {
    /// True if the rank had no distance.
    #[inline]
    fn mark(&mut self, rank: u64, distance: u32) -> bool {
        let mark = match self {
            Marks::Few(marks) => marks.entry(rank).or_insert(UNMARKED),
            Marks::Many(marks) => &mut marks[rank as usize],
        };
        let is_new = *mark == UNMARKED;
        *mark = distance.min(*mark);
        is_new
    }

    #[inline]
    fn adapt(&mut self, marked: usize, ranks: u64) {
        if let Marks::Few(few) = self
            && ranks <= (64 * marked as u64 + 256).min(4 * MAX_ITEMS as u64)
        {
            afford(ranks as usize * 4);
            let mut many = vec![UNMARKED; ranks as usize];
            few.iter().for_each(|(&rank, &distance)| many[rank as usize] = distance);
            *self = Marks::Many(many);
        }
    }
}
