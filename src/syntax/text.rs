//! Builds text literals: escapes, `"""` blocks and interpolation.

use pest::Parser as _;

use super::ast::{Expr, ExprKind};
use super::grammar::Grammar;
use super::tokens::{scan, too_deep};
use super::wording::Mistake;
use super::{Builder, Phrase, Rule};
use crate::diagnostic::{Code, Diagnostic, Span};

impl<'a> Builder<'a> {
    /// A text where no interpolation is allowed.
    pub(super) fn plain_text(&mut self, node: &Phrase<'a>) -> String {
        let span = self.span(node);
        match self.text_literal(span) {
            ExprKind::Text(text) => return text,
            ExprKind::Invalid => {}
            _ => self.report(
                Diagnostic::new(Code::BadText, "this must be a plain text")
                    .label(span, "interpolated")
                    .help("drop the `f`"),
            ),
        }
        String::new()
    }

    pub(super) fn text_literal(&mut self, span: Span) -> ExprKind {
        let written = span.of(self.text);
        if written.starts_with("\"\"\"") {
            return ExprKind::Text(dedent(&written[3..written.len() - 3]));
        }
        let is_format = written.starts_with('f');
        let (mut at, end) = (span.start + 1 + usize::from(is_format), span.end - 1);
        let (mut parts, mut plain) = (Vec::new(), String::new());
        while let Some(c) = self.text[at..end].chars().next() {
            let next = self.text[at + c.len_utf8()..end].chars().next();
            let mut length = c.len_utf8();
            match (c, next) {
                ('\\', Some(escaped)) => {
                    length += escaped.len_utf8();
                    plain.push(self.escape(escaped, Span::new(at, at + length)));
                }
                ('{', Some('{')) | ('}', Some('}')) if is_format => {
                    length = 2;
                    plain.push(c);
                }
                ('{' | '}', _) if is_format => {
                    let Ok(hole) = Grammar::parse(Rule::hole, &self.text[at..end]) else {
                        let error = Diagnostic::new(Code::BadText, format!("this `{c}` has no partner"));
                        let help =
                            format!("put an expression between `{{` and `}}`, or write `{c}{c}` for the brace itself");
                        self.report(error.label(Span::new(at, at + 1), "unmatched").help(help));
                        return ExprKind::Invalid;
                    };
                    length = hole.as_str().len();
                    parts.push(Expr { kind: ExprKind::Text(std::mem::take(&mut plain)), span });
                    parts.push(self.embedded_expression(span.moved(at + 1, at + length - 1)));
                }
                _ => plain.push(c),
            }
            at += length;
        }
        if parts.is_empty() {
            return ExprKind::Text(plain);
        }
        parts.push(Expr { kind: ExprKind::Text(plain), span });
        ExprKind::Format(parts)
    }

    fn escape(&mut self, escaped: char, span: Span) -> char {
        unescaped(escaped).unwrap_or_else(|| {
            let error = Diagnostic::new(Code::BadText, format!("`\\{escaped}` is not an escape"));
            self.report(error.label(span, "unknown escape").help(ESCAPES));
            escaped
        })
    }

    pub(super) fn embedded_expression(&mut self, span: Span) -> Expr {
        let tokens = scan(self.text, span);
        let error = match too_deep(self.text, &tokens) {
            Some(error) => error,
            None if tokens.is_empty() => Diagnostic::new(Code::BadText, "there is nothing between these braces")
                .label(Span::new(span.start.saturating_sub(1), span.end + 1), "empty")
                .help("put the expression inside, as in `f\"{n} moves\"`"),
            None => match Grammar::parse(Rule::lone_expression, span.of(self.text)) {
                Ok(mut nodes) => {
                    let outer = std::mem::replace(&mut self.base, span.start);
                    let expression = self.expression(nodes.next().expect("the rule holds an expression"));
                    self.base = outer;
                    return expression;
                }
                Err(error) => Mistake::new(self.text, &tokens, span.start, &error).embedded(),
            },
        };
        self.report(error);
        Expr { kind: ExprKind::Invalid, span }
    }
}

pub const ESCAPES: &str = r#"the escapes are \n \t \\ \" and \'; write `\\` for a backslash"#;

/// What a character means after a backslash.
pub fn unescaped(escaped: char) -> Option<char> {
    match escaped {
        'n' => Some('\n'),
        't' => Some('\t'),
        '\\' | '"' | '\'' => Some(escaped),
        _ => None,
    }
}

/// Drops a blank first and last line, and the indent that the other lines share.
pub fn dedent(raw: &str) -> String {
    let is_blank = |line: &str| line.trim().is_empty();
    let mut lines: Vec<&str> = raw.split('\n').collect();
    if lines.len() > 1 && is_blank(lines[0]) {
        lines.remove(0);
    }
    if lines.last().is_some_and(|line| is_blank(line)) {
        lines.pop();
    }
    let indent_of = |line: &&str| line.chars().take_while(|c| c.is_whitespace()).count();
    let indent = lines.iter().filter(|line| !is_blank(line)).map(indent_of).min().unwrap_or(0);
    lines.iter().map(|line| line.chars().skip(indent).collect::<String>()).collect::<Vec<_>>().join("\n")
}
