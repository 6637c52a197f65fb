//! Lays captioned pictures out: one-line pictures as a list, and boards side by side.

use std::fmt::Write as _;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::picture::{Picture, Pieces};
use crate::diagnostic::printable;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
const CHANGED: Style = AnsiColor::Yellow.on_default().bold();
const GAP: usize = 3;
/// A longer caption does not stand above a narrower board, but in a list before the row.
const LONGEST_HEADING: usize = 24;

pub struct Panel {
    /// `3.`, or nothing.
    number: String,
    caption: String,
    /// Each with its colours, and its width without them.
    lines: Vec<(String, usize)>,
}

/// Users' text on one line of a terminal.
pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

impl Panel {
    /// Marks where `picture` differs from `before`.
    pub fn new(number: Option<usize>, caption: &str, picture: Option<&Picture>, before: Option<&Picture>) -> Panel {
        let before = before.map(Picture::pieces);
        let line = |(index, pieces): (usize, Pieces)| {
            let old = before.as_ref().map(|lines| lines.get(index).map_or(&[][..], |line| line));
            (highlighted(&pieces, old), pieces.concat().width())
        };
        let lines = picture.map(Picture::pieces).unwrap_or_default().into_iter().enumerate().map(line).collect();
        Panel { number: number.map_or(String::new(), |number| format!("{number}.")), caption: one_line(caption), lines }
    }

    fn heading(&self) -> String {
        format!("{} {}", self.number, self.caption).trim().to_owned()
    }
}

pub fn highlighted(pieces: &[String], old: Option<&[String]>) -> String {
    let Some(old) = old else { return pieces.concat() };
    // In a line that has changed its length, what follows the change has only moved.
    let same_end = if old.len() == pieces.len() {
        0
    } else {
        pieces.iter().rev().zip(old.iter().rev()).take_while(|(a, b)| a == b).count()
    };
    let piece = |(index, piece): (usize, &String)| match old.get(index) == Some(piece)
        || index + same_end >= pieces.len()
        || piece.trim().is_empty()
    {
        true => piece.clone(),
        false => format!("{CHANGED}{piece}{CHANGED:#}"),
    };
    pieces.iter().enumerate().map(piece).collect()
}

fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}

fn pad(out: &mut String, text: &str, width: usize, room: usize) {
    _ = write!(out, "{text}{}", " ".repeat(room.saturating_sub(width)));
}

/// Each group begins after a blank line.
pub fn lay_out(panels: &[Panel], width: usize, out: &mut String) {
    let widest = |measure: &dyn Fn(&Panel) -> usize| panels.iter().map(measure).max().unwrap_or(0);
    let (numbers, captions) = (widest(&|panel| panel.number.len()), widest(&|panel| panel.caption.width()));
    let boards = widest(&|panel| panel.lines.iter().map(|line| line.1).max().unwrap_or(0));
    if widest(&|panel| panel.lines.len()) <= 1 {
        out.push('\n');
        for panel in panels {
            let lead = format!("  {FAINT}{:>numbers$}{FAINT:#} {}", panel.number, panel.caption);
            if captions > 0 {
                pad(out, &lead, panel.caption.width(), captions + GAP);
            } else {
                out.push_str("  ");
            }
            if let Some((line, _)) = panel.lines.first() {
                if captions > 0 && 3 + numbers + captions + GAP + boards > width {
                    end_line(out);
                    pad(out, "", 0, numbers + 5);
                }
                out.push_str(line);
            }
            end_line(out);
        }
        return;
    }
    let headings = widest(&|panel| panel.heading().width());
    let is_headed = headings <= boards.max(LONGEST_HEADING);
    let column = boards.max(if is_headed { headings } else { numbers.max("start".len()) }) + GAP;
    for row in panels.chunks(((width + GAP).saturating_sub(2) / column).max(1)) {
        out.push('\n');
        for panel in row.iter().filter(|panel| !is_headed && !panel.number.is_empty()) {
            _ = writeln!(out, "  {FAINT}{:>numbers$}{FAINT:#} {}", panel.number, panel.caption);
        }
        if headings > 0 {
            out.push_str("  ");
            for panel in row {
                let heading = if is_headed || panel.number.is_empty() { panel.heading() } else { panel.number.clone() };
                pad(out, &format!("{STRONG}{heading}{STRONG:#}"), heading.width(), column);
            }
            end_line(out);
        }
        for index in 0..row.iter().map(|panel| panel.lines.len()).max().unwrap_or(0) {
            out.push_str("  ");
            for panel in row {
                let (line, width) = panel.lines.get(index).map_or(("", 0), |(line, width)| (line, *width));
                pad(out, line, width, column);
            }
            end_line(out);
        }
    }
}
