//! Large constant data, which is read from arrays and never written out as choices.
//!
//! A list of values is split into *columns* of numbers. The items of a large set are computed from their ranks and
//! back: cells by their rectangle, and anything else by a perfect hash (`hashed.rs`). The rows of a list of lists lie end to end, so
//! that one of them is a *run* of a column.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::rows::item_count;
use super::symbol::{self, Class, MOST_ITEMS, Sym};
use super::tabulate::FEW_VALUES;
use super::{Lowered, Lowerer, Obstacle, unsupported};
use crate::codegen::ir::Array;
use crate::codegen::ir::graph::{Bin, FALSE, Id, ZERO};
use crate::eval::Index;
use crate::value::{Region, Set, Value};

pub enum Column {
    Ints(Array),
    Bools(Array),
    Parts(Vec<Column>),
    /// Each entry is a place among these few values.
    Coded(Array, Vec<Value>),
    Listed(Vec<Value>),
    /// Each entry is a place in another column.
    Through(Array, Rc<Column>),
}

/// Some consecutive entries of a column.
pub struct Run {
    pub column: Rc<Column>,
    pub begin: Id,
    pub length: Id,
}

/// What has been made of large constants. Every attempt at a kernel shares it.
#[derive(Default)]
pub struct Data {
    columns: Vec<(Arc<Vec<Value>>, Rc<Column>)>,
    pub hashed: Vec<(Set, Rc<super::hashed::Hashed>)>,
}

/// A column while its entries come.
enum Filling {
    Numbers {
        numbers: Vec<i64>,
        are_bools: bool,
    },
    Parts(Vec<Filling>),
    /// A grid of characters is so common that they do without the tree.
    Coded {
        codes: Vec<u8>,
        values: Vec<Value>,
        of_characters: Box<[Option<u8>; 128]>,
        of_others: BTreeMap<Value, u8>,
    },
    Listed(Vec<Value>),
}

impl Filling {
    fn like(value: &Value, count: usize) -> Filling {
        match value {
            Value::Int(_) | Value::Bool(_) => {
                Filling::Numbers { numbers: Vec::with_capacity(count), are_bools: value.as_int().is_none() }
            }
            Value::Pair(..) | Value::Tuple(_) => {
                Filling::Parts(value.parts().iter().map(|part| Filling::like(part, count)).collect())
            }
            _ => Filling::Coded {
                codes: Vec::with_capacity(count),
                values: Vec::new(),
                of_characters: [None; 128].into(),
                of_others: BTreeMap::new(),
            },
        }
    }

    #[inline]
    fn push(&mut self, value: &Value) {
        match (&mut *self, value) {
            (Filling::Numbers { numbers, .. }, _) => numbers.push(value.as_int().unwrap_or(value.is_true().into())),
            (Filling::Coded { codes, of_characters, .. }, Value::Text(text))
                if let &[character] = text.as_bytes()
                    && let Some(code) = of_characters[usize::from(character)] =>
            {
                codes.push(code)
            }
            _ => self.push_other(value),
        }
    }

    fn push_other(&mut self, value: &Value) {
        match (&mut *self, value) {
            (Filling::Parts(parts), Value::Tuple(own)) => {
                parts.iter_mut().zip(own.iter()).for_each(|(part, own)| part.push(own))
            }
            (Filling::Parts(parts), _) => {
                (0..).zip(parts).for_each(|(at, part)| value.part(at).iter().for_each(|own| part.push(own)))
            }
            (Filling::Coded { codes, of_others, .. }, _) if let Some(&code) = of_others.get(value) => codes.push(code),
            (Filling::Coded { codes, values, of_characters, of_others }, _) => {
                let Ok(code) = u8::try_from(values.len()) else {
                    let listed = codes.iter().map(|&code| &values[usize::from(code)]).chain([value]);
                    return *self = Filling::Listed(listed.cloned().collect());
                };
                if let Some(&[character]) = value.as_text().map(str::as_bytes) {
                    of_characters[usize::from(character)] = Some(code);
                }
                of_others.insert(value.clone(), code);
                values.push(value.clone());
                codes.push(code);
            }
            (Filling::Listed(values), _) => values.push(value.clone()),
            (Filling::Numbers { .. }, _) => self.push(value),
        }
    }

    fn finish(self) -> Column {
        match self {
            Filling::Numbers { numbers, are_bools: false } => Column::Ints(Array::of(numbers)),
            Filling::Numbers { numbers, are_bools: true } => Column::Bools(Array::of(numbers)),
            Filling::Parts(parts) => Column::Parts(parts.into_iter().map(Filling::finish).collect()),
            Filling::Coded { codes, values, .. } => Column::Coded(Array::of_bytes(codes), values),
            Filling::Listed(values) => Column::Listed(values),
        }
    }
}

impl Lowerer<'_> {
    /// The column of a constant's entries, made once for a kernel.
    pub(super) fn column(&mut self, values: &Arc<Vec<Value>>) -> Lowered<Rc<Column>> {
        let known =
            self.data.borrow().columns.iter().find(|known| Arc::ptr_eq(&known.0, values)).map(|known| known.1.clone());
        known.map(Ok).unwrap_or_else(|| {
            let column = self.column_of(values)?;
            self.data.borrow_mut().columns.push((values.clone(), column.clone()));
            Ok(column)
        })
    }

    fn column_of(&mut self, values: &[Value]) -> Lowered<Rc<Column>> {
        self.spend(values.len() / 16)?;
        crate::budget::afford(values.len() * 12);
        let Some(mut filling) = values.first().map(|first| Filling::like(first, values.len())) else {
            return self.fail();
        };
        values.iter().for_each(|value| filling.push(value));
        Ok(filling.finish().into())
    }

    /// The entry at `index`, or some entry if there is none.
    pub(super) fn entry(&mut self, column: &Column, index: Id) -> Lowered<Sym> {
        let among = |this: &mut Self, values: &[Value], place: Id| {
            let (least, most) = this.graph.range(place);
            this.spend((most - least) as usize / 4)?;
            this.choice(place, values[least as usize..=most as usize].iter().cloned().map(Some).collect())
        };
        match column {
            Column::Ints(array) => Ok(self.graph.load(array, index)).map(|id| self.int_sym(id)),
            Column::Bools(array) => Ok(self.graph.load(array, index)).map(|id| self.bool_sym(id)),
            Column::Parts(parts) => {
                parts.iter().map(|part| self.entry(part, index)).collect::<Lowered<_>>().map(symbol::tuple)
            }
            Column::Coded(codes, values) => {
                Ok(self.graph.load(codes, index)).and_then(|code| among(self, values, code))
            }
            Column::Through(places, column) => {
                Ok(self.graph.load(places, index)).and_then(|place| self.entry(column, place))
            }
            Column::Listed(values) => {
                let place = self.graph.clamp(index, 0, values.len() as i64 - 1);
                among(self, values, place)
            }
        }
    }

    pub(super) fn run_entry(&mut self, run: &Run, place: Id) -> Lowered<Sym> {
        let index = self.graph.binary(Bin::Add, run.begin, place);
        self.entry(&run.column, index)
    }

    /// What walking a run may give, each with the condition for being there.
    pub(super) fn run_entries(&mut self, run: &Run) -> Lowered<Vec<(Id, Sym)>> {
        let longest = self.graph.range(run.length).1;
        if longest as u64 > MOST_ITEMS {
            return unsupported(Obstacle::ManyItems);
        }
        let entry = |place: i64| {
            let (is_there, place) = (self.is_below(place, run.length), self.graph.int(place));
            Ok((is_there, self.run_entry(run, place)?))
        };
        (0..longest).map(entry).collect()
    }

    /// The group of an index that its probe picks.
    pub(super) fn group(&mut self, index: &Index) -> Lowered<Option<Run>> {
        if index.places.is_empty() {
            return Ok(None);
        }
        let (rank, is_key) = self.value(&index.probe).and_then(|probe| self.rank_in(&probe, &index.keys))?;
        let column =
            Column::Through(Array::shared(&index.places, index.items.len() as u64 - 1), self.column(&index.items)?);
        let run = self.run(column.into(), &index.starts, rank);
        Ok(Some(Run { length: self.graph.select(is_key, run.length, ZERO), ..run }))
    }

    /// The row that a choice among lists, sets or texts picks, as `arranged`. `None` if they are all empty.
    pub(super) fn row(
        &mut self,
        index: Id,
        options: &[Option<Value>],
        arranged: fn(Value) -> Value,
    ) -> Lowered<Option<Run>> {
        let (number, rows) = self.without_copies(index, options);
        self.spend(rows.len().saturating_add(item_count(&rows) / 8))?;
        let (mut starts, mut items) = (vec![0], Vec::new());
        for row in rows {
            crate::budget::afford(row.as_ref().map_or(0, Value::count) as usize * size_of::<Value>());
            items.extend(row.map(arranged).iter().flat_map(Value::walk));
            starts.push(items.len() as u32);
        }
        if items.is_empty() {
            return Ok(None);
        }
        let column = self.column_of(&items)?;
        Ok(Some(self.run(column, &starts.into(), number)))
    }

    fn run(&mut self, column: Rc<Column>, starts: &Arc<Vec<u32>>, rank: Id) -> Run {
        let longest = starts.array_windows().map(|[begin, end]| end - begin).max().unwrap_or(0);
        let (array, next) =
            (Array::shared(starts, starts[starts.len() - 1].into()), self.graph.with(Bin::Add, rank, 1));
        let (begin, end) = (self.graph.load(&array, rank), self.graph.load(&array, next));
        let length = self.graph.binary(Bin::Subtract, end, begin);
        Run { column, begin, length: self.graph.clamp(length, 0, longest.into()) }
    }

    /// The item of a set that has this rank, which is below the set's length wherever it matters.
    pub(super) fn item_at(&mut self, set: &Set, rank: Id) -> Lowered<Sym> {
        let (least, most) = self.graph.range(rank);
        match set {
            Set::Range(first, _) => Ok(self.graph.with(Bin::Add, rank, *first)).map(|id| self.int_sym(id)),
            _ if self.graph.spread(rank) <= FEW_VALUES => {
                let item = |rank: i64| (0..set.len() as i64).contains(&rank).then(|| set.nth(rank as u64));
                self.spend(self.graph.spread(rank) as usize)?;
                self.choice(rank, (least..=most).map(item).collect())
            }
            Set::Cells(region) => Ok(self.cell_at(region, rank)),
            _ => self.column_of(&set.iter().collect::<Vec<_>>()).and_then(|all| self.entry(&all, rank)),
        }
    }

    fn cell_at(&mut self, region: &Region, rank: Id) -> Sym {
        let place = match &region.holes {
            Some(holes) => self.graph.load(&Array::shared(&holes.places, region.rows * region.cols - 1), rank),
            None => self.graph.clamp(rank, 0, region.len() as i64 - 1),
        };
        let [row, col] = [(Bin::Divide, region.top), (Bin::Remainder, region.left)].map(|(op, first)| {
            let offset = self.graph.with(op, place, region.cols as i64);
            let coordinate = self.graph.with(Bin::Add, offset, first);
            self.int_sym(coordinate)
        });
        symbol::tuple(vec![row, col])
    }

    /// A symbol's rank in a set, which is always a valid one, and whether it is in the set.
    pub(super) fn rank_in(&mut self, sym: &Sym, set: &Set) -> Lowered<(Id, Id)> {
        let few = self.rows(std::slice::from_ref(sym), FEW_VALUES, |values| values[0].clone())?;
        let options = match (few, set, sym.class()) {
            (Some(options), ..) => options,
            _ if set.is_empty() => return Ok((ZERO, FALSE)),
            (_, Set::Range(first, last), _) if set.len() < 1 << 62 => {
                let number = self.scalar(sym)?;
                return Ok(self.offset_in(number, *first, last.abs_diff(*first) + 1));
            }
            (_, Set::Cells(region), _) => return self.rank_of_cell(sym, region),
            (.., class) if matches!(class, Class::Int | Class::Tuple | Class::List) || matches!(sym, Sym::Text(_)) => {
                return self.hashed_rank(sym, set);
            }
            _ => self.options(sym)?,
        };
        let rank = self.mapped(&options, |value| set.rank(value).map(|rank| rank as i64));
        Ok((rank, self.mapped(&options, |value| Some(set.contains(value).into()))))
    }

    /// How far a number is past `first`, held below `count`, and whether it needed no holding.
    fn offset_in(&mut self, number: Id, first: i64, count: u64) -> (Id, Id) {
        let last = first.wrapping_add_unsigned(count - 1);
        let held = self.graph.clamp(number, first, last);
        let offset = self.graph.with(Bin::Subtract, held, first);
        (self.graph.clamp(offset, 0, count as i64 - 1), self.graph.within(number, first, last))
    }

    fn rank_of_cell(&mut self, cell: &Sym, region: &Region) -> Lowered<(Id, Id)> {
        let parts = self.parts(cell)?;
        let (row, col) = (self.scalar(&parts[0])?, self.scalar(&parts[1])?);
        let (row, has_row) = self.offset_in(row, region.top, region.rows);
        let (col, has_col) = self.offset_in(col, region.left, region.cols);
        let (above, is_inside) =
            (self.graph.with(Bin::Multiply, row, region.cols as i64), self.graph.and(has_row, has_col));
        let place = self.graph.binary(Bin::Add, above, col);
        let Some(holes) = &region.holes else { return Ok((place, is_inside)) };
        let entry = self.graph.load(&Array::shared(&holes.ranks, region.len()), place);
        let (rank, is_there) = (self.graph.with(Bin::Subtract, entry, 1), self.graph.with(Bin::Unequal, entry, 0));
        Ok((self.graph.with(Bin::Max, rank, 0), self.graph.and(is_inside, is_there)))
    }
}
