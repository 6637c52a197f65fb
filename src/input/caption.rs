//! Tells captions (`; 12`, `Title: Easy`, `Level 3`) from data.

use super::characters::{
    assignment, is_closer, is_opener, is_quote, is_separator, is_space, narrow, starts_like_a_number, trimmed,
    unquoted, words,
};
use super::rows::pieces;
use crate::value::{Cells, Format};

/// What the first line of a value is made of.
#[derive(Clone, Copy)]
pub enum Lead<'a> {
    Numbers,
    NumberRows,
    Alphabet(&'a str),
    Characters,
    Words,
    /// Enum values or bools.
    Names,
}

impl<'a> Lead<'a> {
    pub fn of(format: &'a Format<usize>) -> Self {
        match format {
            Format::Int => Lead::Numbers,
            Format::Text => Lead::Words,
            Format::Bool | Format::Enum(_) | Format::Table(_) => Lead::Names,
            Format::Tuple(parts) => parts.first().map_or(Lead::Names, Lead::of),
            Format::List(item, _) | Format::Set(item, _) => Lead::of(item),
            Format::Grid(cells, _) => Lead::of_cells(cells),
        }
    }

    pub fn of_cells(cells: &'a Cells) -> Self {
        match cells {
            Cells::Ints => Lead::NumberRows,
            Cells::Characters => Lead::Characters,
            Cells::Alphabet(alphabet) => Lead::Alphabet(alphabet),
        }
    }

    /// Whether an instance that starts so may have captions.
    pub fn allows_captions(self) -> bool {
        matches!(self, Lead::Numbers | Lead::NumberRows | Lead::Alphabet(_))
    }

    pub fn is_padded(self) -> bool {
        matches!(self, Lead::Alphabet(alphabet) if alphabet.contains(' '))
    }

    /// A spreadsheet's empty row, `,,,`, is blank wherever it could not be data.
    pub fn is_blank(self, line: &str) -> bool {
        line.chars().all(|c| match self {
            Lead::Characters | Lead::Words => is_space(c),
            Lead::Alphabet(alphabet) => is_space(c) || is_separator(c) && !alphabet.contains(c),
            _ => is_separator(c),
        })
    }

    /// How many cells the line would have as a row of an unpadded grid.
    pub fn width(self, line: &str) -> Option<usize> {
        match self {
            Lead::NumberRows => Some(words(line).count()),
            Lead::Alphabet(alphabet)
                if !self.is_padded() && pieces(line, alphabet).all(|piece| piece.chars().count() == 1) =>
            {
                Some(pieces(line, alphabet).count())
            }
            Lead::Alphabet(_) | Lead::Characters if !self.is_padded() => Some(trimmed(line).chars().count()),
            _ => None,
        }
    }

    /// Judges a line that is not blank by itself, without the lines that it touches.
    pub fn is_caption(self, line: &str) -> bool {
        let line = trimmed(line);
        match self {
            Lead::Alphabet(alphabet) if line.chars().all(|c| is_space(c) || alphabet.contains(c)) => false,
            _ if is_comment(line) => true,
            Lead::Numbers | Lead::NumberRows => {
                let is_data = |c| narrow(c).is_ascii_digit() || is_separator(c) || is_opener(c) || is_closer(c);
                let value = assignment(line).map_or(line, |(_, value)| value);
                let is_value = value.is_empty()
                    || value.starts_with(is_opener)
                    || starts_like_a_number(value.trim_start_matches(is_quote));
                !is_value && is_mostly_not(line, is_data)
            }
            Lead::Alphabet(alphabet) => {
                let is_data = |c| alphabet.contains(c) || alphabet.contains(narrow(c));
                let is_named = assignment(line).is_some_and(|(_, value)| {
                    value.chars().next().is_none_or(|c| is_opener(c) || is_quote(c) || is_data(c))
                });
                let is_literal = line.starts_with(|c| narrow(c) == '[') || line.starts_with("\"\"\"");
                let is_quoted_row = line.starts_with(is_quote)
                    && unquoted(line).replace("\\n", "").chars().all(|c| is_data(c) || is_quote(c) || is_separator(c));
                !is_named && !is_literal && !is_quoted_row && is_mostly_not(line, is_data)
            }
            _ => false,
        }
    }
}

pub fn is_comment(line: &str) -> bool {
    trimmed(line).starts_with(|c| narrow(c) == ';')
}

fn is_mostly_not(line: &str, is_data: impl Fn(char) -> bool) -> bool {
    let visible = || line.chars().filter(|&c| !is_space(c));
    2 * visible().filter(|&c| is_data(c)).count() < visible().count()
}

/// What a caption says, without its `;`.
pub fn wording(caption: &str) -> &str {
    caption.trim_matches(is_separator)
}

/// The name in a `Title:` caption.
pub fn title(caption: &str) -> Option<&str> {
    let (key, name) = wording(caption).split_once(|c| narrow(c) == ':')?;
    Some(trimmed(name)).filter(|name| trimmed(key).eq_ignore_ascii_case("title") && !name.is_empty())
}
