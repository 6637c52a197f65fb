//! What happens after a failure: how much is skipped, which names it still declares, and what is not said twice.

use pest::Parser as _;
use pest::error::Error;

use super::ast::{Declaration, DeclarationKind, Name, StatementKind};
use super::grammar::Grammar;
use super::tokens::{Kind, Token};
use super::wording::Failure;
use super::{Builder, DECLARATION_KEYWORDS, Node, RESERVED, Rule};
use crate::diagnostic::{Code, Diagnostic, Span, closest};
use crate::limits::MAX_DIAGNOSTICS;

impl<'a> Builder<'a> {
    pub(super) fn failed_declaration(&mut self, error: &Error<Rule>) -> Declaration {
        let tokens = self.tokens_from(self.base);
        let failure = Failure::new(self.text, tokens, self.base, error);
        let length =
            (1..tokens.len()).find(|&index| self.resumes_at(tokens, index, failure.offset)).unwrap_or(tokens.len());
        let skipped = &tokens[..length];
        let span = Span::new(self.base, skipped[length - 1].span.end);
        if !self.follows_from_last_error(tokens[0]) {
            self.report(failure.in_declaration());
        }
        self.errors_in_body(skipped, failure.offset);
        Declaration { kind: DeclarationKind::Invalid(self.declared_names(skipped)), keyword: tokens[0].span, span }
    }

    /// Whether a new declaration seems to start at `tokens[index]`.
    fn resumes_at(&self, tokens: &[Token], index: usize, failed_at: usize) -> bool {
        let (token, before) = (tokens[index], tokens[index - 1]);
        if token.kind != Kind::Word || !(before.kind == Kind::Newline || before.of(self.text) == ";") {
            return false;
        }
        // A misspelt keyword in the first column starts a declaration too, and gets its own error.
        let is_misspelt = before.span.end == token.span.start
            && token.span.start >= failed_at
            && tokens.get(index + 1).is_some_and(|next| next.kind == Kind::Word)
            && closest(token.of(self.text), DECLARATION_KEYWORDS).is_some();
        is_misspelt || Grammar::parse(Rule::declaration_start, &self.text[token.span.start..]).is_ok()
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
        let is_enum = tokens.iter().take(2).any(|token| token.of(self.text) == "enum")
            || tokens.iter().take(3).any(|token| token.of(self.text) == "{")
                && !tokens.iter().any(|t| t.of(self.text) == "=");
        let head = tokens.iter().enumerate().take_while(|&(index, token)| {
            is_enum || index < 3 || !matches!(token.of(self.text), "=" | ":" | "\n" | "{" | "in" | "[")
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
                Ok(_) => Diagnostic::new(Code::Syntax, "this cannot be read as a statement").label(span, "here"),
            };
            self.report(error);
        }
        for inner in skipped.into_inner().filter(|node| node.as_rule() == Rule::inner_block) {
            inner.into_inner().for_each(|block| drop(self.block(block)));
        }
        StatementKind::Invalid(
            self.declared_names(&tokens[..tokens.partition_point(|token| token.span.start < span.end)]),
        )
    }

    pub(super) fn unclosed_block(&mut self, opener: Span, end: usize) {
        let inside = self.tokens_from(opener.start);
        let inside = &inside[..inside.partition_point(|token| token.span.start < end)];
        let next = self.tokens_from(end).iter().find(|token| !token.is_separator(self.text));
        if let Some(next) = next.filter(|next| self.indent(next.span.start) > self.indent(opener.start)) {
            let keyword = next.of(self.text);
            let help = match keyword {
                "const" => "inside a block, write `let`",
                "assert" | "avoid" => "inside a move, write `require`",
                _ => "move it out of the block, or close the block with `}` before it",
            };
            let error = Diagnostic::new(Code::Misplaced, format!("`{keyword}` cannot stand inside a block"));
            return self
                .report(error.label(next.span, "a declaration").label(opener, "the block opens here").help(help));
        }
        // The brace that lacks a partner is the first whose `}` is less indented than its own line.
        let (mut open, mut culprit) = (Vec::new(), None);
        for token in inside {
            match token.of(self.text) {
                "{" => open.push(token.span),
                "}" => {
                    let outdented = |brace: &Span| self.indent(token.span.start) < self.indent(brace.start);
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

    fn indent(&self, offset: usize) -> usize {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |at| at + 1)..offset];
        line.len() - line.trim_start().len()
    }
}
