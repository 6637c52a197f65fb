//! The one style of pz source. It settles spaces, indents, blank lines and braces; other line breaks are the author's.
//!
//! Tokens are copied and never rewritten, so comments and texts come through as they were.

mod lines;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Source};
use crate::host::with_deep_stack;
use crate::limits::MAX_PUZZLE_BYTES;
use crate::syntax::tokens::{Token, TokenKind, scan};
use crate::syntax::{Role, parse};

/// The source in the standard style, or its syntax errors.
pub fn format(source: &Arc<Source>) -> Result<String, Vec<Diagnostic>> {
    let located = |errors: Vec<Diagnostic>| errors.into_iter().map(|error| error.within(source)).collect::<Vec<_>>();
    let before = pieces(source).map_err(located)?;
    let formatted = lines::lay_out(&before);
    if formatted.len() > MAX_PUZZLE_BYTES {
        let error = Diagnostic::new(Code::TooLarge, format!("{} would be too large once formatted", source.name));
        return Err(vec![error.help("keep large data in an input file, and read it with `input`")]);
    }
    // The result will replace the user's file, so it must be seen to read the same.
    if pieces(&Source::new("", &formatted)).is_ok_and(|after| meaning(&after).eq(meaning(&before))) {
        return Ok(formatted);
    }
    let error = Diagnostic::new(Code::Internal, format!("formatting would change the meaning of {}", source.name));
    Err(vec![error.help("the file is left as it was; please report this as a bug in pz")])
}

/// How a file ends its lines. Formatting keeps it, since Git may have chosen it for the system.
#[derive(Clone, Copy)]
pub enum LineEnd {
    Unix,
    Windows,
}

impl LineEnd {
    /// The first line decides.
    pub fn of(file: &str) -> LineEnd {
        let first_line = file.split_inclusive('\n').next().unwrap_or_default();
        if first_line.ends_with("\r\n") { LineEnd::Windows } else { LineEnd::Unix }
    }

    pub fn applied_to(self, text: String) -> String {
        match self {
            LineEnd::Unix => text,
            LineEnd::Windows => text.replace('\n', "\r\n"),
        }
    }
}

/// A token, with what the parser made of it.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece<'a> {
    text: &'a str,
    kind: TokenKind,
    role: Option<Role>,
}

fn pieces(source: &Source) -> Result<Vec<Piece<'_>>, Vec<Diagnostic>> {
    let (errors, roles) = with_deep_stack(|| {
        let parsed = parse(source);
        (parsed.errors, parsed.roles)
    });
    if !errors.is_empty() {
        return Err(errors);
    }
    let roles: HashMap<usize, Role> = roles.into_iter().collect();
    let piece = |token: Token| {
        let role = roles.get(&token.span.start).copied();
        Piece { text: token.of(&source.text), kind: token.kind, role }
    };
    Ok(scan(&source.text, source.whole()).into_iter().map(piece).collect())
}

/// Separators matter only through the roles that they give to other tokens.
fn meaning<'a>(pieces: &'a [Piece]) -> impl Iterator<Item = &'a Piece<'a>> {
    pieces.iter().filter(|piece| piece.kind != TokenKind::Newline && piece.text != ";")
}
