//! Finds the empty fields of `1,,3`, `,4` and `5,`. Passing over one would move every later value up.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::characters::{ends_word, is_closer, is_mark, is_separator, is_space, starts_like_a_number, trimmed, words};
use super::scanner::{Read, Scanner};
use crate::diagnostic::{Code, Diagnostic};

/// How a file uses commas and semicolons. It is looked at only if one stands at the start or end of a line.
#[derive(Default)]
pub struct Fields {
    /// How many values there are on the lines that do not end in a separator.
    full_lines: OnceCell<FxHashSet<usize>>,
    is_first_column_empty: OnceCell<bool>,
}

fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(trimmed).filter(|line| words(line).next().is_some() && !line.starts_with([';', '#']))
}

fn marks(gap: &str) -> usize {
    gap.matches(is_mark).count()
}

impl<'a> Scanner<'a> {
    fn full_lines(&self) -> Option<&'a FxHashSet<usize>> {
        let file = self.file?;
        Some(file.fields.full_lines.get_or_init(|| {
            let is_full =
                |line: &&str| !line.ends_with(is_mark) && (line.contains(is_mark) || starts_like_a_number(line));
            rows(file.text).filter(is_full).map(|line| words(line).count()).filter(|&count| count > 1).collect()
        }))
    }

    fn is_first_column_empty(&self) -> bool {
        self.file.is_some_and(|file| {
            let is_empty = || rows(file.text).all(|line| line.starts_with(is_mark)) && rows(file.text).nth(1).is_some();
            *file.fields.is_first_column_empty.get_or_init(is_empty)
        })
    }

    /// Checks the separators before the value that starts at `at`.
    pub fn refuse_gap_before(&self, at: usize) -> Read<()> {
        let before = self.text[..at].trim_end_matches(is_separator);
        let gap = &self.text[before.len()..at];
        if !before.is_empty() && !before.ends_with('\n') {
            return if gap.len() > 1 && marks(gap) > 1 { Err(self.empty_field(gap)) } else { Ok(()) };
        }
        if marks(gap) > 0 && !self.is_first_column_empty() {
            return Err(self.empty_field(gap));
        }
        if !self.follows_single {
            return Ok(());
        }
        let above = before.trim_end_matches(ends_word);
        let gap = before[above.len()..].lines().next().unwrap_or_default();
        let ends_in_mark = marks(gap) > 0 && !above.ends_with(is_closer);
        let is_empty = ends_in_mark && self.full_lines().is_some_and(|full| !full.is_empty());
        if is_empty { Err(self.empty_field(gap)) } else { Ok(()) }
    }

    /// Checks the end of a line that has just been read whole: `4,5,` lacks a value in a file that has `1,2,3`.
    pub fn refuse_gap_at_end(&self) -> Read<()> {
        let filled = self.text[..self.at].trim_end_matches(is_separator);
        let gap = &self.text[filled.len()..self.at];
        let fields = || words(filled.rsplit('\n').next().unwrap_or_default()).count() + marks(gap);
        let ends_in_mark = marks(gap) > 0 && !filled.ends_with(is_closer);
        let is_empty = ends_in_mark && self.full_lines().is_some_and(|full| full.contains(&fields()));
        if is_empty { Err(self.empty_field(gap)) } else { Ok(()) }
    }

    pub fn empty_field(&self, gap: &str) -> Diagnostic {
        Diagnostic::new(Code::BadInput, format!("a value of `{}` is missing here", self.name))
            .label(self.span(gap.trim_matches(|c| c == '\n' || is_space(c))), "an empty field")
            .help("fill the value in, or remove a separator")
    }
}
