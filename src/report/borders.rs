//! The lines that a legend's `border` draws round regions of a grid.
//!
//! They run between the cells' corners, and the corner `(row, col)` is the top left one of that cell. A terminal has no
//! room between its characters, so it gets a row or a column more wherever some line runs:
//!
//! ```text
//! ┌─────┬───┐
//! │ 1 2 │ 3 │     the regions {(0, 0), (0, 1)} and {(0, 2)}
//! └─────┴───┘
//! ```

use std::collections::{BTreeMap, BTreeSet};

use unicode_width::UnicodeWidthStr;

use super::picture::Pieces;
use crate::value::Value;

/// By the lines that meet in a corner: 1 for up, 2 for down, 4 for left and 8 for right.
const JUNCTIONS: [char; 16] = [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];

/// A row and a column, counted from the picture's top left.
pub type Spot = (usize, usize);

/// Lines of one cell's length, each given by the corner where it begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Borders {
    pub across: BTreeSet<Spot>,
    pub down: BTreeSet<Spot>,
}

impl Borders {
    /// `regions` is what `border` gives. `spot` tells where a cell is drawn, if it is.
    pub fn round(regions: &Value, spot: impl Fn(&Value) -> Option<Spot>) -> Borders {
        let mut borders = Borders::default();
        if let Value::Table(table) = regions {
            let mut named: BTreeMap<&Value, BTreeSet<Spot>> = BTreeMap::new();
            for (cell, name) in table.entries() {
                named.entry(name).or_default().extend(spot(&cell));
            }
            named.values().for_each(|region| borders.add(region));
        } else {
            for region in regions.walk() {
                borders.add(&region.walk().filter_map(|cell| spot(&cell)).collect());
            }
        }
        borders
    }

    fn add(&mut self, region: &BTreeSet<Spot>) {
        for &(row, col) in region {
            if row == 0 || !region.contains(&(row - 1, col)) {
                self.across.insert((row, col));
            }
            if !region.contains(&(row + 1, col)) {
                self.across.insert((row + 1, col));
            }
            if col == 0 || !region.contains(&(row, col - 1)) {
                self.down.insert((row, col));
            }
            if !region.contains(&(row, col + 1)) {
                self.down.insert((row, col + 1));
            }
        }
    }

    pub fn count(&self) -> usize {
        self.across.len() + self.down.len()
    }

    /// A rectangle of equally wide cells, spaced, with the lines among them.
    pub fn among(&self, cells: &[Pieces]) -> Vec<Pieces> {
        let ruled_rows: BTreeSet<usize> = self.across.iter().map(|&(row, _)| row).collect();
        let ruled_cols: BTreeSet<usize> = self.down.iter().map(|&(_, col)| col).collect();
        let cols = cells[0].len();
        let width = cells[0][0].width();
        let line = |corner: &dyn Fn(usize) -> char, gap: &dyn Fn(usize) -> char, cell: &dyn Fn(usize) -> String| {
            let mut pieces = Pieces::new();
            for col in 0..=cols {
                let mut between = String::new();
                if col > 0 {
                    between.push(gap(col - 1));
                }
                if ruled_cols.contains(&col) {
                    between.push(corner(col));
                    between.extend((col < cols).then(|| gap(col)));
                }
                pieces.push(between);
                pieces.extend((col < cols).then(|| cell(col)));
            }
            pieces
        };
        let mut lines = Vec::new();
        for row in 0..=cells.len() {
            if ruled_rows.contains(&row) {
                let stroke = |col| if self.across.contains(&(row, col)) { '─' } else { ' ' };
                lines.push(line(&|col| self.junction(row, col), &stroke, &|col| stroke(col).to_string().repeat(width)));
            }
            if let Some(cells) = cells.get(row) {
                let stroke = |col| if self.down.contains(&(row, col)) { '│' } else { ' ' };
                lines.push(line(&stroke, &|_| ' ', &|col| cells[col].clone()));
            }
        }
        lines
    }

    fn junction(&self, row: usize, col: usize) -> char {
        let up = row > 0 && self.down.contains(&(row - 1, col));
        let down = self.down.contains(&(row, col));
        let left = col > 0 && self.across.contains(&(row, col - 1));
        let right = self.across.contains(&(row, col));
        JUNCTIONS[usize::from(up) + 2 * usize::from(down) + 4 * usize::from(left) + 8 * usize::from(right)]
    }
}

/// Whether a piece of a line is nothing but border.
pub fn is_border(piece: &str) -> bool {
    piece.chars().all(|character| JUNCTIONS.contains(&character))
}
