//! Recognises what people bring from other languages, and says how pz writes it.

use super::tokens::Kind;
use super::wording::Failure;
use super::{DECLARATION_KEYWORDS, Rule, STATEMENT_KEYWORDS};
use crate::diagnostic::{Code, Diagnostic, Span};

fn foreign(span: Span, message: &str, help: &str) -> Option<Diagnostic> {
    Some(Diagnostic::new(Code::ForeignSyntax, message).label(span, "not pz").help(help))
}

impl Failure<'_> {
    /// Habits that can show anywhere.
    pub fn habit(&self) -> Option<Diagnostic> {
        let (found, here) = (self.ahead(0), self.found()?.span);
        let bracket = self.open.last().map_or("", |opener| opener.of(self.text));
        let after_value = self.expects(Rule::operator);
        match found {
            "=" if after_value && !self.expects(Rule::equals) => {
                let help = match (self.keyword(), bracket) {
                    (_, "(") if !matches!(self.keyword(), "if" | "while" | "require" | "goal" | "avoid") => {
                        "write `==` to compare; arguments are given by position, not by name"
                    }
                    _ => "write `==` to compare",
                };
                Some(
                    Diagnostic::new(Code::ForeignSyntax, "`=` assigns, and cannot stand in an expression")
                        .label(here, "not a comparison")
                        .help(help),
                )
            }
            "==" if self.expects(Rule::equals) && !after_value => Some(
                Diagnostic::new(Code::Syntax, "`==` compares, and gives nothing a value")
                    .label(here, "expected `=`")
                    .help("write `=` to assign, or start the line with `require` to test"),
            ),
            "=>" if after_value => {
                foreign(here, "pz has no `=>`", "write `>=` to compare, or `not a or b` for \"a implies b\"")
            }
            ":=" => foreign(here, "pz has no `:=`", "write `=`; a new local is `let name = value`"),
            "::" if bracket != "[" => foreign(here, "pz has no `::`", "write `Bank.near`, or just `near`"),
            "++" if self.after.get(1).is_some_and(|next| next.is_layout())
                || matches!(self.ahead(1), "" | "}" | ";")
                || self.before.is_empty() =>
            {
                foreign(here, "pz has no `++`", "write `x += 1`")
            }
            "++" => foreign(here, "pz has no `++`", "join lists and texts with `+`; to count up, write `x += 1`"),
            "-" if self.ahead(1) == "-" && !after_value => foreign(here, "pz has no `--`", "write `x -= 1`"),
            ":" | "::" if bracket == "[" && !self.is_state_index() => foreign(
                here,
                "a slice is not written with `:`",
                "write `xs[a..<b]` with both ends, as in `xs[1..<len(xs)]`; see also `drop_first`, `drop_last` and `reversed`",
            ),
            ".." | "..<" if bracket == "[" => foreign(here, "a slice needs both of its ends", "write `xs[0..<n]`"),
            "]" if matches!(self.behind(1), ".." | "..<") => {
                foreign(here, "a slice needs both of its ends", "write `xs[i..<len(xs)]`")
            }
            ":" if self.expects_block() && !self.expects(Rule::equals) || self.behind(1) == "else" => {
                self.python_block(here)
            }
            "?" => foreign(here, "pz has no `? :`", "write `a if condition else b`"),
            "\\" => foreign(
                here,
                "a line is not continued with `\\`",
                "end the line with an operator, or put the expression in parentheses",
            ),
            "is" if after_value => foreign(here, "pz has no `is`", "write `==` or `!=`"),
            "mod" if after_value => foreign(here, "pz has no `mod`", "write `%`"),
            "div" if after_value => foreign(here, "pz has no `div`", "write `//`"),
            "xor" if after_value => foreign(here, "pz has no `xor`", "write `!=` for conditions, or `^` for sets"),
            "to" if after_value => foreign(here, "a range is not written with `to`", "write `a..b`"),
            "then" | "do" if self.expects_block() => {
                foreign(here, &format!("pz has no `{found}`"), "put the statements between `{` and `}`")
            }
            "if" if self.expects_value() => {
                foreign(here, "a choice between values starts with the first value", "write `a if condition else b`")
            }
            "if" | "when" | "where" if self.keyword() == "move" && self.open.is_empty() => {
                foreign(here, "a move's condition goes inside it", "start its block with `require condition`")
            }
            _ if self.behind(1) == "lambda" => {
                foreign(here, "pz has no `lambda`", "use a comprehension, or declare a function with `fn`")
            }
            _ if self.behind(1) == "." && self.after[0].kind == Kind::Number => foreign(
                here,
                "a tuple's parts are not numbered with `.`",
                "write `t[0]`, or `.row` and `.col` for a cell",
            ),
            _ => None,
        }
    }

    fn is_state_index(&self) -> bool {
        self.keyword() == "state"
            && self.before.get(2).map(|token| token.span) == self.open.last().map(|token| token.span)
    }

    fn python_block(&self, here: Span) -> Option<Diagnostic> {
        foreign(here, "a block is not started with `:`", "put its statements between `{` and `}`")
    }

    pub fn declaration_habit(&self) -> Option<Diagnostic> {
        let (keyword, first, found, here) = (self.keyword(), self.first()?.span, self.ahead(0), self.here());
        let instead = |help: &str| foreign(first, &format!("`{keyword}` does not start a declaration"), help);
        let missing =
            |message: &str, help: &str| Some(Diagnostic::new(Code::Syntax, message).label(here, "here").help(help));
        match keyword {
            "def" | "func" | "function" | "fun" => {
                instead("write `fn name(a, b) = value`, or `fn name(a, b) { … return value }`")
            }
            "let" | "var" | "val" | "int" | "bool" => {
                instead("write `const` for a fixed value, or `state name: 0..9 = 0` for one that moves change")
            }
            "action" | "rule" | "transition" => instead("write `move name { … }`"),
            "init" | "start" | "initial" => instead("each `state` has its start value: `state name: 0..9 = 0`"),
            "import" | "use" | "include" | "from" => {
                instead("a puzzle is one file, and every built-in is always there")
            }
            "print" => instead("draw a state with `show`, and choose the result with `answer`"),
            "title" => instead("write `puzzle \"Title\"`"),
            "invariant" => instead("write `avoid` for states to keep out of, or `assert` for what must always hold"),
            "expect" => instead("start the line with `test`"),
            _ if STATEMENT_KEYWORDS.contains(&keyword) => Some(
                Diagnostic::new(Code::Misplaced, format!("`{keyword}` can stand only inside a move or a function"))
                    .label(first, "outside any block")
                    .help("put it between the braces of a `move`; if it is there, a `}` above it is one too many"),
            ),
            _ if self.before.len() == 1
                && matches!(found, ":" | "=")
                && DECLARATION_KEYWORDS.contains(&keyword)
                && self.found().is_some() =>
            {
                match keyword {
                    "goal" | "avoid" | "show" | "estimate" | "answer" | "puzzle" | "search" | "assert" | "test"
                    | "cases" => {
                        foreign(here, &format!("`{keyword}` takes no `{found}`"), &format!("delete the `{found}`"))
                    }
                    _ => None,
                }
            }
            "fn" if found == ":" && !self.open.is_empty() || found == "->" && keyword == "fn" => {
                foreign(here, "a function's types are not written", "leave them out: they come from each call")
            }
            "fn" if found == ":" => self.python_block(here),
            "const" if found == ":" && self.before.len() == 2 => {
                foreign(here, "a `const` takes no type", "leave it out, or make this a `param`")
            }
            "state" if found == "=" && self.expects(Rule::colon) && self.open.is_empty() => {
                missing("this state variable has no domain", "say which values it can take: `state name: 0..9 = 0`")
            }
            "state"
                if self.expects(Rule::kw_max)
                    && matches!(found, "=" | ")")
                    && self.before.iter().any(|token| token.of(self.text) == "list") =>
            {
                missing(
                    "a list in the state needs a length",
                    "add `size n` for exactly n items, or `max n` for a stack or queue",
                )
            }
            "state" if self.found().is_none() && self.expects(Rule::equals) && self.open.is_empty() => {
                missing("this state variable has no start value", "add `= value`")
            }
            "state" if found == "in" && self.before.len() == 2 => {
                missing("a domain follows `:`", "write `state name: 0..9 = 0`")
            }
            "move" if self.expects(Rule::kw_in) && matches!(found, ":" | "," | ")") => missing(
                "a move's parameter needs its choices",
                "write `name in choices`, as in `move step(d in orthogonal)`",
            ),
            _ => None,
        }
    }

    pub fn statement_habit(&self) -> Option<Diagnostic> {
        let (keyword, first) = (self.keyword(), self.first()?.span);
        let is_elif = |word: &str| matches!(word, "elif" | "elsif" | "elseif");
        if is_elif(keyword) || is_elif(self.ahead(0)) {
            let at = if is_elif(keyword) { first } else { self.after[0].span };
            return foreign(at, &format!("pz has no `{}`", at.of(self.text)), "write `else if`");
        }
        if matches!(keyword, "let" | "for") && self.behind(1) == "mut" {
            return foreign(
                self.before.last()?.span,
                "pz has no `mut`",
                "delete it: every local may be assigned again",
            );
        }
        if keyword == "let" && self.ahead(0) == ":" && self.open.is_empty() {
            return foreign(self.here(), "a local takes no type", "write `let name = value`");
        }
        if keyword == "for"
            && self.before.get(1).is_some_and(|token| token.of(self.text) == "(")
            && self.before.len() <= 4
        {
            return foreign(
                self.here(),
                "this is not how pz writes a loop",
                "write `for i in 0..<n { … }`, without parentheses",
            );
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
            _ if self.before.len() > 1 => None,
            "var" | "int" | "auto" | "val" | "bool" => instead("write `let name = value`"),
            "print" | "println" | "printf" => instead("give the step a text with `say`"),
            "pass" | "skip" => instead("leave the block empty: `{ }`"),
            "when" | "guard" | "requires" | "assume" | "assert" => instead("write `require condition`"),
            "loop" => instead("write `while true { … }`"),
            "match" | "switch" => instead("use `if … else if …`, or look the value up in a table"),
            "swap" => instead("write `a, b = b, a`"),
            "else" => instead("`else` must follow the `}` of an `if`"),
            _ if self.before.len() == 1 && self.ahead(0) == "(" && self.expects(Rule::equals) => {
                self.misspelt_statement().or_else(|| {
                    let error = Diagnostic::new(Code::Syntax, "a call is not a statement")
                        .label(first, "its value is not used");
                    Some(error.help("a function changes nothing: assign its value, `require` it, or `return` it"))
                })
            }
            _ => self.misspelt_statement(),
        }
    }
}
