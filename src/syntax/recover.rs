//! What happens after a failure: how much is skipped, which names it still declares, and what is not said twice.

use pest::Parser as _;
use pest::error::Error;

use super::ast::{Declaration, DeclarationKind, Name, Statement, StatementKind};
use super::grammar::Grammar;
use super::tokens::{Kind, Token, closer_of, indent, is_closer};
use super::wording::Failure;
use super::{Builder, DECLARATION_KEYWORDS, Node, RESERVED, Rule, STATEMENT_KEYWORDS};
use crate::diagnostic::{Code, Diagnostic, Span, closest};
use crate::limits::MAX_DIAGNOSTICS;

impl<'a> Builder<'a> {
    pub(super) fn failed_declaration(&mut self, error: &Error<Rule>) -> Declaration {
        let tokens = self.tokens_from(self.base);
        let failure = Failure::new(self.text, tokens, self.base, error);
        let mut depth = 0;
        let length = (1..tokens.len()).find(|&index| {
            let passed = tokens[index - 1].of(self.text);
            depth += i32::from(closer_of(passed).is_some()) - i32::from(is_closer(passed));
            self.resumes_at(tokens, index, failure.offset, depth == 0)
        });
        let length = length.unwrap_or(tokens.len());
        let skipped = &tokens[..length];
        let span = Span::new(self.base, skipped[length - 1].span.end);
        if !self.follows_from_last_error(tokens[0]) {
            self.report(failure.in_declaration());
        }
        // After a `}` too many, this is the rest of the function above, which may well hold its `return`.
        if let Some(Declaration { kind: DeclarationKind::Function(above), .. }) = self.parsed.declarations.last_mut()
            && STATEMENT_KEYWORDS.contains(&tokens[0].of(self.text))
        {
            above.body.push(Statement { kind: StatementKind::Invalid(Vec::new()), span });
        }
        self.errors_in_body(skipped, failure.offset);
        Declaration { kind: DeclarationKind::Invalid(self.declared_names(skipped)), keyword: tokens[0].span, span }
    }

    /// Whether a new declaration seems to start at `tokens[index]`.
    fn resumes_at(&self, tokens: &[Token], index: usize, failed_at: usize, is_outside_brackets: bool) -> bool {
        let (token, before) = (tokens[index], tokens[index - 1]);
        if token.kind != Kind::Word || !(before.kind == Kind::Newline || before.of(self.text) == ";") {
            return false;
        }
        // A misspelt keyword in the first column starts a declaration too, and gets its own error.
        let is_misspelt = before.span.end == token.span.start
            && token.span.start >= failed_at
            && tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Word)
            && closest(token.of(self.text), DECLARATION_KEYWORDS).is_some();
        // So does a line there that is laid out like one: `var n = 3`, or `n = 3`.
        let is_foreign = is_outside_brackets
            && before.kind == Kind::Newline
            && before.span.end == token.span.start
            && token.span.start > failed_at
            && tokens[index..].iter().take(3).any(|next| next.of(self.text) == "=");
        is_misspelt || is_foreign || Grammar::parse(Rule::declaration_start, &self.text[token.span.start..]).is_ok()
    }

    /// Whether this is the rest of a block that a mistake in the last declaration closed too early.
    fn follows_from_last_error(&self, first: Token) -> bool {
        let (Some(last), Some(error)) = (self.parsed.declarations.last(), self.parsed.errors.last()) else {
            return false;
        };
        let is_inside = first.of(self.text) == "}" || !self.text[..first.span.start].ends_with('\n');
        is_inside
            && error.span().is_some_and(|at| at.start >= last.span.start)
            && !DECLARATION_KEYWORDS.contains(&first.of(self.text))
    }

    /// Reports the syntax errors in the block of a declaration whose head is broken.
    fn errors_in_body(&mut self, tokens: &[Token], failed_at: usize) {
        let head = tokens.iter().take_while(|token| token.kind != Kind::Newline).filter(|token| !token.is_layout());
        let Some(opener) = head.last().filter(|last| last.of(self.text) == "{" && last.span.start > failed_at) else {
            return;
        };
        if matches!(tokens[0].of(self.text), "move" | "fn" | "def") {
            self.base = opener.span.start;
            if let Some(block) =
                Grammar::parse(Rule::block, &self.text[self.base..]).ok().and_then(|mut nodes| nodes.next())
            {
                self.block(block);
            }
        }
    }

    /// A guess at what a broken declaration or statement would have declared.
    fn declared_names(&self, tokens: &[Token]) -> Vec<Name> {
        let keyword = tokens.first().map_or("", |first| first.of(self.text));
        if ["move", "goal", "avoid", "assert", "show", "test", "answer", "require", "if", "while"].contains(&keyword) {
            return Vec::new();
        }
        let starts_with = |count, word| tokens.iter().take(count).any(|token| token.of(self.text) == word);
        // An enum, or several declarations in one pair of braces: any word may be a name.
        let is_group =
            starts_with(2, "enum") || starts_with(2, "{") || starts_with(3, "{") && !starts_with(tokens.len(), "=");
        let head = tokens.iter().enumerate().take_while(|&(index, token)| {
            is_group || index < 3 || !matches!(token.of(self.text), "=" | ":" | "\n" | "{" | "in" | "[")
        });
        let is_name =
            |word: &str| !RESERVED.contains(&word) && (!DECLARATION_KEYWORDS.contains(&word) || word != keyword);
        head.filter(|(_, token)| token.kind == Kind::Word && is_name(token.of(self.text)))
            .map(|(_, token)| Name { text: token.of(self.text).to_owned(), span: token.span })
            .collect()
    }

    /// `parsed` is the part before `skipped` that read as a whole statement, if any did.
    pub(super) fn failed_statement(
        &mut self,
        span: Span,
        parsed: Option<Node<'a>>,
        skipped: Node<'a>,
    ) -> StatementKind {
        let tokens = self.tokens_from(span.start);
        if let Some(statement) =
            parsed.filter(|node| matches!(node.as_rule(), Rule::if_stmt | Rule::for_stmt | Rule::while_stmt))
        {
            self.statement(statement);
        }
        if span.start >= self.quiet_until && self.parsed.errors.len() <= MAX_DIAGNOSTICS {
            let error = match Grammar::parse(Rule::lone_statement, &self.text[span.start..]) {
                Err(error) => {
                    let failure = Failure::new(self.text, tokens, span.start, &error);
                    self.quiet_until = failure.reach();
                    failure.in_statement()
                }
                // Only a line that cannot start a statement, such as a stray `else`, is joined to a whole one.
                Ok(_) => {
                    let rest = self.tokens_from(self.span(&skipped).start);
                    let stray = rest.iter().find(|token| !token.is_layout()).map_or(span, |token| token.span);
                    let word = stray.of(self.text);
                    let help = match word {
                        "elif" => "write `else if`, after the `}` of an `if`",
                        "else" => "`else` must follow the `}` of an `if`",
                        _ => "join it to a condition on the line above",
                    };
                    let code = if word == "elif" { Code::ForeignSyntax } else { Code::Syntax };
                    let error = Diagnostic::new(code, format!("`{word}` does not start a statement"));
                    error.label(stray, "nothing above goes on here").help(help)
                }
            };
            self.report(error);
        }
        for inner in skipped.into_inner().filter(|node| node.as_rule() == Rule::inner_block) {
            inner.into_inner().for_each(|block| drop(self.block(block)));
        }
        let own = &tokens[..tokens.partition_point(|token| token.span.start < span.end)];
        let inner_lets = (1..own.len()).filter(|&index| own[index].of(self.text) == "let");
        let starts = [0].into_iter().chain(inner_lets);
        StatementKind::Invalid(
            starts.flat_map(|start| self.declared_names(&own[start..own.len().min(start + 64)])).collect(),
        )
    }

    pub(super) fn unclosed_block(&mut self, opener: Span, end: usize) {
        let inside = self.tokens_from(opener.start);
        let inside = &inside[..inside.partition_point(|token| token.span.start < end)];
        // The brace that lacks a partner is the first whose `}` is less indented than its own line.
        let (mut open, mut culprit) = (Vec::new(), None);
        for token in inside {
            match token.of(self.text) {
                "{" => open.push(token.span),
                "}" => {
                    let outdented = |brace: &Span| indent(self.text, token.span.start) < indent(self.text, brace.start);
                    culprit = culprit.or(open.pop().filter(outdented).map(|brace| (brace, token.span)));
                }
                _ => {}
            }
        }
        let last = inside.iter().rfind(|token| !token.is_layout()).map_or(opener, |token| token.span);
        let (brace, at, text) = match culprit {
            Some((brace, closer)) => (brace, closer, "by its indent, this closes an outer block"),
            None => (opener, last, "expected `}` after this"),
        };
        let mut error = Diagnostic::new(Code::Unclosed, "this `{` is never closed").label(brace, "opened here");
        if at != brace {
            error = error.label(at, text);
        }
        self.report(error.help("add a `}` where the block ends"));
    }
}
