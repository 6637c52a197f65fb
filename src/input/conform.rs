//! Holds a value written in the puzzle file to the type declared for it, as input would be.

use super::rows::{Alphabet, Row, grid_of, rows_of_text};
use super::scanner::{Read, check_size, too_large};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits::MAX_ITEMS;
use crate::value::{Cells, Enums, Format, Grid, Set, Table, Value};

/// Converts a text or a list of rows where a grid is declared, and checks sizes and alphabets. An error has no label.
pub fn conform(value: Value, name: &str, format: &Format<usize>, enums: &Enums) -> Read<Value> {
    Conformer { name, enums, items: 0 }.value(value, format.plain()).map_err(|mut error| {
        error.labels.clear();
        error
    })
}

struct Conformer<'a> {
    name: &'a str,
    enums: &'a Enums,
    /// A list may hold one large row many times over, at no cost until it is converted.
    items: usize,
}

impl Conformer<'_> {
    fn value(&mut self, value: Value, format: &Format<usize>) -> Read<Value> {
        match format {
            _ if !is_constrained(format) => Ok(value),
            Format::Tuple(formats) => {
                let parts = value.parts().into_iter().zip(formats);
                parts.map(|(part, format)| self.value(part, format)).collect::<Read<_>>().map(Value::tuple)
            }
            Format::List(item, size) | Format::Set(item, size) => {
                check_size(self.name, *size, value.count(), "item", Span::default())?;
                if !is_constrained(item) {
                    return Ok(value);
                }
                self.reserve(value.stored())?;
                let items = value.walk().map(|own| self.value(own, item)).collect::<Read<_>>()?;
                Ok(if matches!(format, Format::Set(..)) { Value::Set(Set::of(items)) } else { Value::list(items) })
            }
            Format::Grid(grid) => self.grid(value, grid),
            _ => Ok(value),
        }
    }

    fn reserve(&mut self, items: usize) -> Read<()> {
        self.items += items;
        if self.items > MAX_ITEMS { Err(too_large(self.name, Span::default())) } else { Ok(()) }
    }

    fn grid(&mut self, value: Value, grid: &Grid<usize>) -> Read<Value> {
        self.reserve(value.stored())?;
        let rows = match &value {
            Value::Table(table) => return self.check_table(table, grid).map(|()| value.clone()),
            Value::Text(text) => rows_of_text(text, grid),
            _ => value.walk().map(|row| self.row(&row, &grid.cells)).collect::<Read<Vec<_>>>()?,
        };
        grid_of(self.name, &rows, grid)
    }

    fn row(&mut self, row: &Value, cells: &Cells) -> Read<Row<'static>> {
        self.reserve(row.stored())?;
        let mut text = String::new();
        for cell in row.walk() {
            if *cells == Cells::Digits {
                self.digit(&cell)?;
            }
            if matches!(cells, Cells::Ints | Cells::Digits) {
                text += &self.enums.text(&cell);
                text.extend(cell.as_int().map(|_| ' '));
            } else {
                text.push(self.character(&cell)?);
            }
        }
        Ok(Row::exact(text.into(), Span::default()))
    }

    fn character(&self, cell: &Value) -> Read<char> {
        cell.as_text().and_then(|text| text.parse().ok()).ok_or_else(|| {
            let message =
                format!("`{}` has the cell {}, which is not one character", self.name, self.enums.brief(cell));
            Diagnostic::new(Code::BadGrid, message)
                .help("give each cell one character; for numbers, declare a `grid of int`")
        })
    }

    fn digit(&self, cell: &Value) -> Read<()> {
        let Some(number) = cell.as_int().filter(|number| !(0..10).contains(number)) else { return Ok(()) };
        let error =
            Diagnostic::new(Code::BadGrid, format!("`{}` has the cell {number}, which is not a digit", self.name));
        Err(error.help("declare a `grid of int`"))
    }

    fn check_table(&self, table: &Table, grid: &Grid<usize>) -> Read<()> {
        let row_of = |key: Value| key.part(0).and_then(|row| usize::try_from(row.as_int()?).ok()).unwrap_or(0);
        let rows = table.keys.last().map_or(0, |key| row_of(key) + 1);
        check_size(self.name, grid.rows, rows as u64, "row", Span::default())?;
        check_size(self.name, Alphabet::of(grid).area(), table.keys.len(), "cell", Span::default())?;
        for (key, cell) in table.entries() {
            match &grid.cells {
                Cells::Digits => self.digit(cell)?,
                Cells::Alphabet(alphabet) if !alphabet.contains(self.character(cell)?) => {
                    return Err(Alphabet::of(grid).foreign_cell(self.name, self.character(cell)?, row_of(key)));
                }
                Cells::Alphabet(_) | Cells::Characters | Cells::Ints => {}
            }
        }
        Ok(())
    }
}

/// Whether the format says more than the value's type does.
fn is_constrained(format: &Format<usize>) -> bool {
    match format {
        Format::Tuple(parts) => parts.iter().any(is_constrained),
        Format::List(item, size) | Format::Set(item, size) => size.is_some() || is_constrained(item),
        _ => matches!(format, Format::Grid(..)),
    }
}
