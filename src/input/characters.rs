//! What separates values, and the many ways in which people type one character.

use std::borrow::Cow;

use crate::diagnostic::Span;
use crate::words::shortened;

/// Takes no room on a page: a zero-width space, a direction mark or a stray BOM.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Any white space but a line's end.
pub fn is_space(c: char) -> bool {
    if c.is_ascii() { matches!(c, ' ' | '\t' | '\x0b'..='\r') } else { c.is_whitespace() || is_invisible(c) }
}

pub fn is_separator(c: char) -> bool {
    is_space(c) || is_mark(c)
}

/// A separator or a line's end.
pub fn ends_word(c: char) -> bool {
    c == '\n' || is_separator(c)
}

pub fn is_quote(c: char) -> bool {
    matches!(narrow(c), '"' | '\'')
}

pub fn is_opener(c: char) -> bool {
    matches!(narrow(c), '(' | '[' | '{')
}

pub fn is_closer(c: char) -> bool {
    matches!(narrow(c), ')' | ']' | '}')
}

/// The ASCII character that `c` is a full-width or typeset form of.
pub fn narrow(c: char) -> char {
    match c {
        '\0'..='\x7f' => c,
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        '−' => '-',
        '、' => ',',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '【' => '[',
        '】' => ']',
        _ => c,
    }
}

pub fn narrowed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.chars().map(narrow).collect() }
}

pub fn trimmed(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|word| !word.is_empty())
}

/// A word without the quotes that a spreadsheet puts round it.
pub fn unquoted(word: &str) -> &str {
    word.strip_prefix(is_quote).and_then(|rest| rest.strip_suffix(is_quote)).unwrap_or(word)
}

pub fn starts_like_a_number(text: &str) -> bool {
    let mut rest = text.chars().map(narrow).peekable();
    rest.next_if(|c| matches!(c, '-' | '+'));
    rest.next().is_some_and(|c| c.is_ascii_digit())
}

/// The name in a leading `name =`, and what follows it.
pub fn assignment(text: &str) -> Option<(&str, &str)> {
    let name = text.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    if name.is_empty() || name.starts_with(char::is_numeric) {
        return None;
    }
    let rest = text[name.len()..].trim_start_matches(is_space).strip_prefix(|c| narrow(c) == '=')?;
    Some((name, rest.trim_start_matches(is_space)))
}

/// Where `part`, a slice of `whole`, lies in it.
pub fn span_in(whole: &str, part: &str) -> Span {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    Span::new(start, start + part.len())
}

/// Users' text in backticks, cut short for a message.
pub fn shown(text: &str) -> String {
    format!("`{}`", shortened(text, 40))
}

/// A separator that can be seen.
pub fn is_mark(c: char) -> bool {
    matches!(narrow(c), ',' | ';')
}

pub fn is_colon(c: char) -> bool {
    narrow(c) == ':'
}

pub fn is_digit(c: char) -> bool {
    narrow(c).is_ascii_digit()
}

/// From `at` to the end of its line.
pub fn line_at(text: &str, at: usize) -> &str {
    text[at..].split('\n').next().unwrap_or_default()
}

/// The lines above and below `line`, a slice of `text`. Each is empty if there is none.
pub fn neighbours<'t>(text: &'t str, line: &str) -> [&'t str; 2] {
    let Span { start, end, .. } = span_in(text, line);
    let above = text[..start].strip_suffix('\n').and_then(|before| before.rsplit('\n').next());
    [above.unwrap_or_default(), line_at(text, (end + 1).min(text.len()))]
}

pub fn opens_remark(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}
