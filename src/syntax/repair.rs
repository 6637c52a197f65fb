//! Mistakes of spelling that have one obvious mend: another keyboard's punctuation, another language's comments.
//!
//! Each is reported, then mended in a copy of the source that keeps every offset, so that parsing goes on as if
//! it had not been made.

use super::RESERVED;
use super::ast::Operator;
use super::tokens::{Token, TokenKind, scan};
use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::limits::MAX_DIAGNOSTICS;

const MOST_RESCANNED: usize = 200_000;

pub fn repaired(source: &Source) -> (String, Vec<Token>, Vec<Diagnostic>) {
    let (mut text, mut errors) = (source.text.clone(), Vec::<Diagnostic>::new());
    let mut tokens = scan(&source.text, source.whole());
    let (mut index, mut depth, mut rescanned) = (0, 0usize, 0);
    while let Some(&token) = tokens.get(index).filter(|_| errors.len() <= MAX_DIAGNOSTICS) {
        let Some((span, mended, error)) = mend(&text, &tokens, index, depth) else {
            match token.of(&text) {
                "(" | "[" => depth += 1,
                ")" | "]" => depth = depth.saturating_sub(1),
                _ => {}
            }
            index += 1;
            continue;
        };
        let padding = " ".repeat(span.end - span.start - mended.len());
        text.replace_range(span.start..span.end, &(mended + &padding));
        // Only the lines that were touched are scanned again.
        let end = text[span.end..].find('\n').map_or(text.len(), |at| span.end + at);
        let stale = tokens.partition_point(|token| token.span.start < end);
        let end = end.max(tokens[stale - 1].span.end);
        rescanned += end - span.start;
        tokens.splice(index..stale, scan(&text, source.whole().moved(span.start, end)));
        let same_line = |last: &Diagnostic| last.span().is_some_and(|at| !text[at.start..span.start].contains('\n'));
        match errors.last_mut().filter(|last| last.message == error.message && same_line(last)) {
            Some(last) if last.labels.len() < 8 => last.labels.extend(error.labels.iter().cloned()),
            _ => errors.push(error),
        }
        // A long line full of such mistakes would take quadratic time. What was found is enough to go on with.
        if rescanned > MOST_RESCANNED {
            return (text, Vec::new(), errors);
        }
    }
    (text, tokens, errors)
}

/// The span to replace, its replacement (which is no longer), and the error.
fn mend(text: &str, tokens: &[Token], index: usize, depth: usize) -> Option<(Span, String, Diagnostic)> {
    let token = tokens[index];
    let (start, rest) = (token.span.start, &text[token.span.start..]);
    if !matches!(token.kind, TokenKind::Symbol | TokenKind::OpenText) {
        return None;
    }
    // Most symbols need no mending, and finding each one's line end would be quadratic in a long line.
    if token.kind == TokenKind::Symbol
        && rest.starts_with(|c| curly_quote(c).is_none() && plain_form(c).is_none())
        && !["/*", "//", "-- ", "```"].iter().any(|opener| rest.starts_with(opener))
    {
        return None;
    }
    if rest.starts_with("//") && !is_comment(text, tokens, index, depth) {
        return None;
    }
    let line = rest.lines().next().unwrap_or_default();
    let comment = |opener: &str| {
        let error = Diagnostic::new(Code::ForeignSyntax, format!("`{opener}` does not start a comment"));
        error.label(Span::new(start, start + 2), "not a comment").help("start each line of a comment with `#`")
    };
    if let Some(inside) = rest.strip_prefix("/*") {
        let length = inside.find("*/").map_or(line.len(), |at| at + 4);
        let blank = rest[..length].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        return Some((Span::new(start, start + length), blank, comment("/*")));
    }
    let whole_line = Span::new(start, start + line.len());
    if rest.starts_with("//") {
        return Some((whole_line, String::new(), comment("//").help("start a comment with `#`; `//` divides")));
    }
    let starts_line = index == 0 || tokens[index - 1].kind == TokenKind::Newline;
    if starts_line && rest.starts_with("-- ") && !is_operand_due(text, &tokens[..index], depth) {
        return Some((whole_line, String::new(), comment("--")));
    }
    if starts_line && rest.starts_with("```") {
        let error = Diagnostic::new(Code::ForeignSyntax, "this Markdown fence is not part of the puzzle");
        return Some((
            whole_line,
            String::new(),
            error.label(whole_line, "copied with the code").help("delete the line"),
        ));
    }
    let first = rest.chars().next()?;
    if let Some((quote, closers)) = curly_quote(first) {
        let inside = &line[first.len_utf8()..];
        let (length, closer) = inside.char_indices().find(|(_, c)| closers.contains(*c))?;
        let span = Span::new(start, start + first.len_utf8() + length + closer.len_utf8());
        // Curly quotes are longer in bytes, so the text inside moves left and the padding falls outside it.
        return Some((span, format!("{quote}{}{quote}", &inside[..length]), curly_error(span)));
    }
    if token.kind == TokenKind::OpenText && !line.trim_start_matches('f').starts_with("\"\"\"") {
        let (length, closer) = line.char_indices().find(|(_, c)| "”’".contains(*c))?;
        let span = Span::new(start, start + length + closer.len_utf8());
        return Some((span, format!("{}{}", &line[..length], &line.trim_start_matches('f')[..1]), curly_error(span)));
    }
    let (mut mended, mut end) = (String::new(), start);
    for (c, plain) in line.chars().map_while(|c| Some((c, plain_form(c)?))) {
        mended += &plain;
        end += c.len_utf8();
    }
    let span = Span::new(start, end);
    let error = Diagnostic::new(Code::StrayCharacter, "this punctuation only looks like pz's")
        .label(span, format!("write `{mended}`"))
        .help("pz uses plain ASCII punctuation: switch the keyboard to English, or to half-width");
    (end > start).then_some((span, mended, error))
}

/// Whether an expression may go on at the start of the next line.
fn is_operand_due(text: &str, before: &[Token], depth: usize) -> bool {
    let last = before.iter().rfind(|token| !token.is_layout()).map_or("", |token| token.of(text));
    depth > 0 || Operator::written(last).is_some() || last.ends_with('=') || matches!(last, "," | ":" | "else")
}

/// Whether the `//` at `index` cannot be a division: it has no left operand, or words follow it as in a sentence.
fn is_comment(text: &str, tokens: &[Token], index: usize, depth: usize) -> bool {
    let before = tokens[..index].iter().rev().find(|token| depth == 0 || !token.is_layout());
    let has_operand = before.is_some_and(|token| match token.kind {
        TokenKind::Word | TokenKind::Number => true,
        _ => matches!(token.of(text), ")" | "]"),
    });
    let is_plain = |token: &Token| {
        matches!(token.kind, TokenKind::Word | TokenKind::Number)
            && !["if", "else", "and", "or", "in", "not", "for", "size", "max", "by", "like", "ignoring", "expect"]
                .contains(&token.of(text))
    };
    let is_sentence = tokens.get(index + 1..index + 3).is_some_and(|next| next.iter().all(is_plain));
    let is_no_divisor = |next: &Token| {
        next.kind == TokenKind::Word && RESERVED.contains(&next.of(text)) && !matches!(next.of(text), "true" | "false")
    };
    tokens[index].of(text) == "//" && (!has_operand || is_sentence || tokens.get(index + 1).is_some_and(is_no_divisor))
}

fn curly_quote(c: char) -> Option<(char, &'static str)> {
    match c {
        '“' | '”' | '„' | '＂' | '「' => Some(('"', "”“\"＂」")),
        '‘' | '’' => Some(('\'', "’‘'")),
        _ => None,
    }
}

fn curly_error(span: Span) -> Diagnostic {
    Diagnostic::new(Code::StrayCharacter, "curly quotes do not make a text")
        .label(span, "write straight quotes around this")
        .help("use `\"` at both ends; a word processor or a chat program may have replaced them")
}

fn plain_form(c: char) -> Option<String> {
    let plain = match c {
        '！'..='～' if !c.is_alphabetic() && !"＂＇".contains(c) => {
            return char::from_u32(c as u32 - 0xfee0).map(String::from);
        }
        '、' => ",",
        '。' => ".",
        '【' => "[",
        '】' => "]",
        '《' => "<",
        '》' => ">",
        '−' | '–' | '—' => "-",
        '×' => "*",
        '÷' => "//",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '…' => "..",
        _ => return None,
    };
    Some(plain.to_owned())
}
