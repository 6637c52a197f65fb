//! The source as flat tokens, for the jobs that cannot wait for a tree or that need the comments.

use pest::Parser as _;

use super::grammar::{Grammar, Rule};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits::MAX_NESTING;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Text,
    /// A text that is never closed.
    OpenText,
    Symbol,
    Comment,
    Newline,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

impl Token {
    pub fn of(self, text: &str) -> &str {
        self.span.of(text)
    }

    pub fn is_layout(self) -> bool {
        matches!(self.kind, TokenKind::Comment | TokenKind::Newline)
    }

    pub fn is_separator(self, text: &str) -> bool {
        self.is_layout() || self.of(text) == ";"
    }
}

pub fn scan(text: &str, span: Span) -> Vec<Token> {
    let (mut tokens, mut offset) = (Vec::new(), span.start);
    while let rest = &text[offset..span.end]
        && let Some((kind, length)) = obvious(rest).or_else(|| by_grammar(rest))
    {
        let shown = if kind == Some(TokenKind::Comment) { rest[..length].trim_end().len() } else { length };
        tokens.extend(kind.map(|kind| Token { kind, span: span.moved(offset, offset + shown) }));
        offset += length;
    }
    tokens
}

/// The kind and length of the first token. Space has no kind.
fn by_grammar(text: &str) -> Option<(Option<TokenKind>, usize)> {
    let token = Grammar::parse(Rule::token, text).ok()?.next()?;
    let length = token.as_str().len();
    let kind = token.into_inner().next().map(|inner| match inner.as_rule() {
        Rule::word => TokenKind::Word,
        Rule::integer => TokenKind::Number,
        Rule::text => TokenKind::Text,
        Rule::open_text => TokenKind::OpenText,
        Rule::comment => TokenKind::Comment,
        Rule::newline => TokenKind::Newline,
        Rule::symbol => TokenKind::Symbol,
        other => unreachable!("{other:?} is not a token"),
    });
    Some((kind, length))
}

/// What `by_grammar` gives for the commonest tokens, many times faster.
fn obvious(text: &str) -> Option<(Option<TokenKind>, usize)> {
    let word = text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    match text.as_bytes() {
        [b' ', ..] => Some((None, 1)),
        [b'\n', ..] => Some((Some(TokenKind::Newline), 1)),
        [b',' | b'(' | b')' | b'[' | b']' | b'{' | b'}', ..] | [b'=' | b'+' | b'-' | b'*', b' ' | b'0'..=b'9', ..] => {
            Some((Some(TokenKind::Symbol), 1))
        }
        [b'"', rest @ ..] => {
            let length = rest.iter().position(|byte| b"\"\\\n".contains(byte))?;
            (length > 0 && rest[length] == b'"').then_some((Some(TokenKind::Text), length + 2))
        }
        [first, ..] if word > 0 && text[word..].starts_with([' ', '\n', ',', '(', ')', '[', ']']) => {
            Some((Some(if first.is_ascii_digit() { TokenKind::Number } else { TokenKind::Word }), word))
        }
        _ => None,
    }
}

pub fn closer_of(opener: &str) -> Option<&'static str> {
    match opener {
        "(" => Some(")"),
        "[" => Some("]"),
        "{" => Some("}"),
        _ => None,
    }
}

pub fn is_closer(symbol: &str) -> bool {
    matches!(symbol, ")" | "]" | "}")
}

/// How a symbol changes the number of open brackets.
pub fn nesting(symbol: &str) -> i32 {
    i32::from(closer_of(symbol).is_some()) - i32::from(is_closer(symbol))
}

/// The error for a bracket without a partner, whose lack shows at `noticed`.
pub fn unclosed(bracket: &str, opened: Span, noticed: Span, why: &str) -> Diagnostic {
    let error =
        Diagnostic::new(Code::Unclosed, format!("this `{bracket}` is never closed")).label(opened, "opened here");
    if noticed == opened { error } else { error.label(noticed, why) }
}

/// Refuses nesting that would overflow the stack of the parser or a later pass.
pub fn too_deep(text: &str, tokens: &[Token]) -> Option<Diagnostic> {
    // For each open bracket, and for the level outside them all: the `of`s that the current type has stacked up.
    let (mut open, mut depth) = (vec![("", 0)], 0);
    for token in tokens {
        let symbol = token.of(text);
        let innermost = open.len() - 1;
        if let Some(closer) = closer_of(symbol) {
            open.push((closer, 0));
            depth += 1;
        } else if symbol == open[innermost].0 {
            depth -= 1 + open.pop()?.1;
        } else if symbol == "of" {
            open[innermost].1 += 1;
            depth += 1;
        } else if matches!(symbol, "," | "=" | ";") || token.kind == TokenKind::Newline && innermost == 0 {
            depth -= std::mem::take(&mut open[innermost].1);
        }
        if depth > MAX_NESTING {
            let error = Diagnostic::new(Code::TooLarge, format!("this is nested more than {MAX_NESTING} deep"));
            let help = "name the inner parts with `const`, `let` or `fn`";
            return Some(error.label(token.span, "one level too many").help(help));
        }
    }
    None
}

/// How far the line that holds `offset` is indented.
pub fn indent(text: &str, offset: usize) -> usize {
    let line = &text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..offset];
    line.len() - line.trim_start().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_agrees_with_the_grammar() {
        let (characters, mut random) = ("  \n,()[]{}=+-*>.01f_a\"\"'\\#é", fastrand::Rng::with_seed(1));
        let characters: Vec<char> = characters.chars().collect();
        for _ in 0..20_000 {
            let text: String = (0..random.usize(1..7)).map(|_| characters[random.usize(..characters.len())]).collect();
            assert!(obvious(&text).is_none() || obvious(&text) == by_grammar(&text), "{text:?}");
        }
    }
}
