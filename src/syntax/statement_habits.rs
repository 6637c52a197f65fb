//! The habits of other languages that show in a whole statement.

use pest::Parser as _;

use super::grammar::Grammar;
use super::habits::foreign;
use super::wording::Mistake;
use super::{Rule, STATEMENT_KEYWORDS};
use crate::diagnostic::{Code, Diagnostic};

impl Mistake<'_> {
    /// A declaration inside a block, or a statement that lacks a part or has one too many.
    fn misused_statement(&self) -> Option<Diagnostic> {
        let (keyword, first, found) = (self.keyword(), self.first()?.span, self.ahead(0));
        let (message, help) = match keyword {
            "say" if found == "," && self.open.is_empty() => {
                ("`say` takes one text", "interpolate: `say f\"up to {x}\"`")
            }
            "require" if found == "," && self.open.is_empty() => (
                "`require` takes one condition, and no message",
                "join conditions with `and`; say why in a `#` comment",
            ),
            "say" | "cost" | "gain" | "require" if found == ":" && self.before.len() == 1 => {
                return foreign(self.here(), &format!("`{keyword}` takes no `:`"), "delete the `:`");
            }
            _ if self.before.len() == 1
                && Grammar::parse(Rule::declaration_start, &self.text[first.start..]).is_ok() =>
            {
                let help = match keyword {
                    "const" => "inside a block, write `let`",
                    "assert" | "avoid" => "inside a move, write `require`; or move this line out of the block",
                    _ => "move it out of the block, or close the block with `}` before it",
                };
                let error = Diagnostic::new(Code::Misplaced, format!("`{keyword}` cannot stand inside a block"));
                return Some(error.label(first, "a declaration").help(help));
            }
            _ if self.is_bare_value() => {
                let error = Diagnostic::new(Code::Syntax, "a value by itself is not a statement");
                let help = "in a function, start the line with `return`; in a move, assign it or `require` it";
                return Some(error.label(first, "nothing is done with this").help(help));
            }
            _ => return None,
        };
        Some(Diagnostic::new(Code::Syntax, message).label(self.here(), "here").help(help))
    }

    /// Whether the whole statement reads as an expression.
    fn is_bare_value(&self) -> bool {
        let rest = self.after.iter().take_while(|token| !token.is_separator(self.text) && token.of(self.text) != "}");
        let (first, last) = (self.first(), self.before.iter().chain(rest).last());
        let line = first.zip(last).map_or("", |(first, last)| first.span.to(last.span).of(self.text));
        !STATEMENT_KEYWORDS.contains(&self.keyword())
            && self.ahead(0) != "=="
            && Grammar::parse(Rule::lone_expression, line).is_ok()
    }

    pub fn statement_habit(&self) -> Option<Diagnostic> {
        let (keyword, first) = (self.keyword(), self.first()?.span);
        let is_elif = |word: &str| matches!(word, "elif" | "elsif" | "elseif");
        if is_elif(keyword) || is_elif(self.ahead(0)) {
            let at = if is_elif(keyword) { first } else { self.after[0].span };
            return foreign(at, &format!("pz has no `{}`", at.of(self.text)), "write `else if`");
        }
        if matches!(keyword, "let" | "for") && self.behind(1) == "mut" {
            let help = "delete it: every local may be assigned again";
            return foreign(self.before.last()?.span, "pz has no `mut`", help);
        }
        if keyword == "let" && self.ahead(0) == ":" && self.open.is_empty() {
            return foreign(self.here(), "a local takes no type", "write `let name = value`");
        }
        let second = self.before.get(1).map_or("", |token| token.of(self.text));
        if keyword == "for" && second == "(" && self.before.len() <= 4 {
            let help = "write `for i in 0..<n { … }`, without parentheses";
            return foreign(self.here(), "this is not how pz writes a loop", help);
        }
        if self.ahead(0) == "(" && self.behind(2) == "." && self.expects(Rule::equals) {
            let help = match self.behind(1) {
                "append" | "push" | "push_back" => "write `xs += [x]`",
                "add" | "insert" => "write `s |= {x}`",
                "remove" | "discard" | "erase" => "write `s -= {x}`",
                "pop" => "write `xs = drop_last(xs)`; `last(xs)` is the item",
                "sort" => "write `xs = sorted(xs)`",
                "reverse" => "write `xs = reversed(xs)`",
                _ => "values never change: assign a new one, as in `xs = xs + [x]`",
            };
            return foreign(self.before.last()?.span, "pz has no methods", help);
        }
        let instead = |help: &str| foreign(first, &format!("`{keyword}` does not start a statement"), help);
        match keyword {
            _ if self.before.len() > 1 => self.misused_statement(),
            "var" | "int" | "auto" | "val" | "bool" => instead("write `let name = value`"),
            "print" | "println" | "printf" => instead("give the step a text with `say`"),
            "pass" | "skip" => instead("leave the block empty: `{ }`"),
            "when" | "guard" | "requires" | "assume" => instead("write `require condition`"),
            "loop" => instead("write `while true { … }`"),
            "match" | "switch" => instead("use `if … else if …`, or look the value up in a table"),
            "swap" => instead("write `a, b = b, a`"),
            "else" => instead("`else` must follow the `}` of an `if`"),
            _ => self.misused_statement().or_else(|| self.misspelt_statement()),
        }
    }
}
