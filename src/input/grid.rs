//! Finds the rows of a grid in an input text.

use super::characters::{is_digit, is_mark, is_opener, is_quote, is_space, narrow, opens_remark, trimmed, words};
use super::lead::Lead;
use super::rows::{Alphabet, Row, grid_of, rows_of_text};
use super::scanner::{Read, Scanner, cut_short, mismatch};
use crate::value::{Cells, Format, Grid, Value};
use crate::words::counted;

impl<'a> Scanner<'a> {
    pub fn plain_grid(&mut self, grid: &Grid<usize>) -> Read<Value> {
        let mut rows = Vec::new();
        self.follows_single = false;
        let value = self.gather_rows(Alphabet::of(grid), &mut rows).and_then(|()| grid_of(self.name, &rows, grid));
        let is_run = |row: &Row| row.text.trim().len() > 1 && row.text.trim().chars().all(is_digit);
        if grid.cells != Cells::Ints || !rows.first().is_some_and(is_run) {
            return value;
        }
        let advice = "if each digit is a cell, declare `grid of digit`";
        if rows.len() > 1 && rows.iter().all(|row| is_run(row) && row.text.trim().len() == rows[0].text.trim().len()) {
            self.note = Some(format!("`{}` was read as one column of numbers; {advice}", self.name));
        }
        value.map_err(|error| {
            if error.help.as_ref().is_some_and(|help| help.contains("of digit")) { error } else { error.help(advice) }
        })
    }

    fn gather_rows(&mut self, alphabet: Alphabet, rows: &mut Vec<Row<'a>>) -> Read<()> {
        let (lead, mut wanted) = (Lead::of_grid(alphabet), alphabet.grid.rows.unwrap_or(1));
        if alphabet.area() == Some(0) {
            return Ok(());
        }
        while rows.len() < wanted {
            let Some(line) = self.next_row(alphabet) else { return self.too_few_rows(alphabet.grid, rows.len()) };
            match (rows.len(), alphabet.area()) {
                (0, None) if holds_all_rows(alphabet, line) => {
                    alphabet.pieces(line).take(wanted).try_for_each(|piece| self.push_row(alphabet, rows, piece))?
                }
                _ => self.push_row(alphabet, rows, line)?,
            }
            // The first line says how many there are. If they do not add up, that is `grid_of`'s error.
            if let ([first], Some(area)) = (&rows[..], alphabet.area()) {
                let mut cells = 0;
                alphabet.each_cell(first, 0, |_| {
                    cells += 1;
                    Ok(())
                })?;
                if !alphabet.is_padded() || cells == area {
                    wanted = if area.is_multiple_of(cells) { area / cells } else { 1 };
                }
            }
        }
        while let Some(line) = self.next_line().filter(|_| !rows.is_empty()) {
            if alphabet.is_decoration(line) {
                self.at = self.span(line).end;
            } else if alphabet.grid.rows.is_none() && self.carries_on(lead, line) {
                self.push_row(alphabet, rows, line)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// The rest of this line if any is left, or else the next line that is not blank, with its indent.
    fn next_row(&mut self, alphabet: Alphabet) -> Option<&'a str> {
        if self.is_at_line_start() {
            self.at = self.text[..self.at].trim_end_matches(is_space).len();
        } else {
            let rest = trimmed(self.rest_of_line());
            let is_prose =
                rest.contains(' ') && words(rest).any(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
            let is_row = match alphabet.grid.cells {
                Cells::Characters => !is_prose,
                _ => rest.chars().all(|c| alphabet.allows(c)),
            };
            if opens_remark(rest) && !is_row {
                self.skip_remark();
            }
            self.take_while(|c| is_space(c) || is_mark(c) && !alphabet.has(c));
        }
        loop {
            let line = self.rest_of_line();
            if !Lead::of_grid(alphabet).is_blank(line) {
                return Some(line);
            }
            self.at += line.len();
            self.peek()?;
            self.advance();
        }
    }

    fn push_row(&mut self, alphabet: Alphabet, rows: &mut Vec<Row<'a>>, line: &'a str) -> Read<()> {
        self.reserve(1)?;
        let cells = alphabet.without_remark(line);
        if !alphabet.is_padded()
            && cells.contains(|c| is_mark(c) && alphabet.is_gap(c))
            && !cells.contains(|c| is_mark(c) && alphabet.has(c))
        {
            words(cells).try_for_each(|word| self.refuse_gap_before(self.span(word).start))?;
            self.at = self.span(cells).end;
            self.refuse_gap_at_end()?;
        }
        rows.push(Row::line(line, self.span(line)));
        self.at = self.span(line).end;
        Ok(())
    }

    /// With `size R by C`, the rows so far say more exactly what is wrong.
    fn too_few_rows(&self, grid: &Grid<usize>, found: usize) -> Read<()> {
        match grid.rows.filter(|_| found > 0) {
            None => Err(self.unexpected("a grid")),
            Some(_) if grid.columns.is_some() => Ok(()),
            Some(size) => {
                let message =
                    format!("the input ends after {found} of the {} of `{}`", counted(size, "row"), self.name);
                Err(cut_short(self.text, message).help("add the missing rows, or correct the size"))
            }
        }
    }

    /// Whether the bracket or quote at `opening` cannot be a cell, or the start of a single row.
    pub fn is_surely_grid_literal(&self, cells: &Cells, opening: usize) -> bool {
        let mut marks = self.text[opening..].chars().filter(|&c| c != '\n' && !is_space(c)).map(narrow);
        let first = marks.next().unwrap_or_default();
        match cells {
            Cells::Ints => marks.next().is_some_and(is_opener),
            Cells::Digits => true,
            Cells::Alphabet(alphabet) if !alphabet.contains(first) => true,
            _ => is_opener(first) && marks.take(2).any(is_quote),
        }
    }

    pub fn literal_grid(&mut self, grid: &Grid<usize>) -> Read<Value> {
        let (start, cells, size) = (self.at, &grid.cells, grid.rows);
        if !self.peek().is_some_and(is_quote) {
            let rows = self.bracketed("a grid", |this| this.literal_row(cells))?;
            if rows.is_empty() && size != Some(0) {
                return Err(mismatch(self.name, "a grid", self.since(start).of(self.text), self.since(start))
                    .help("a grid has at least one row"));
            }
            return grid_of(self.name, &rows, grid);
        }
        let text = self.quoted()?;
        if text.contains('\n') {
            let span = self.since(start);
            let rows: Vec<Row> = rows_of_text(&text, grid).into_iter().map(|row| Row { span, ..row }).collect();
            return grid_of(self.name, &rows, grid);
        }
        // A spreadsheet quotes each row, or each cell.
        self.at = start;
        let mut rows = Vec::new();
        loop {
            let (start, mut row) = (self.at, self.quoted()?);
            while row.chars().next().is_some() && self.enters_quoted(false) {
                row.extend(matches!(cells, Cells::Ints).then_some(' '));
                row += &self.quoted()?;
            }
            self.reserve(1)?;
            rows.push(Row::exact(row.into(), self.since(start)));
            if size == Some(rows.len())
                || grid.columns.is_some() && grid_of(self.name, &rows[..1], grid).is_ok()
                || !self.enters_quoted(true)
            {
                return grid_of(self.name, &rows, grid);
            }
        }
    }

    /// Moves to a quoted cell that follows on this line, or to a quote that starts the next.
    fn enters_quoted(&mut self, on_next_line: bool) -> bool {
        let start = self.at;
        let is_there = if self.finishes_line() {
            self.advance();
            self.take_while(is_space);
            on_next_line && self.peek().is_some_and(is_quote)
        } else {
            let mut next = self.rest().chars();
            !on_next_line && next.next().is_some_and(is_quote) && next.take(3).skip(1).any(is_quote)
        };
        if !is_there {
            self.at = start;
        }
        is_there
    }

    /// A quoted row, or a list of its cells.
    fn literal_row(&mut self, cells: &Cells) -> Read<Row<'a>> {
        let start = self.at;
        if self.peek().is_some_and(is_quote) {
            let text = self.quoted()?;
            return Ok(Row::exact(text.into(), self.since(start)));
        }
        let mut row = String::new();
        self.bracketed("a row in quotes or brackets", |this| {
            let start = this.at;
            let cell = this.literal(if *cells == Cells::Ints { &Format::Int } else { &Format::Text })?;
            match cell.as_text() {
                None => row.extend([this.enums.text(&cell).as_str(), " "]),
                Some(text) if text.chars().count() == 1 => row += text,
                Some(_) => {
                    let span = this.since(start);
                    return Err(mismatch(this.name, "one character", span.of(this.text), span)
                        .help("each cell of this grid is one character; for numbers, declare a `grid of int`"));
                }
            }
            Ok(())
        })?;
        Ok(Row::exact(row.into(), self.since(start)))
    }
}

/// With a size and no space among the cells, all the rows can share a line.
fn holds_all_rows(alphabet: Alphabet, line: &str) -> bool {
    let (Lead::Cells(_), Some(rows @ 2..)) = (Lead::of_grid(alphabet), alphabet.grid.rows) else { return false };
    let widths: Vec<usize> = alphabet.pieces(line).take(rows).map(|piece| piece.chars().count()).collect();
    !alphabet.is_padded() && widths.len() == rows && widths[0] > 1 && widths[1] == widths[0]
}
