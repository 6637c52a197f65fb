//! Builds expressions, and gives the grammar's flat chains their precedence.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::ast::{Clause, Collection, Expr, ExprKind, Operator};
use super::tokens::{Token, TokenKind, is_closer, scan};
use super::{Builder, Children, Phrase, Role, Rule};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits::{MAX_CHAIN, MAX_DEPTH};
use crate::words::grouped;

/// What is left of a chain.
type Rest<'a> = IntoIter<Phrase<'a>>;

fn next_if<'a>(rest: &mut Rest<'a>, is_wanted: impl Fn(&Phrase) -> bool) -> Option<Phrase<'a>> {
    if is_wanted(rest.as_slice().first()?) { rest.next() } else { None }
}

impl<'a> Builder<'a> {
    /// Builds an `expression` or a `chain`.
    pub(super) fn expression(&mut self, node: Phrase<'a>) -> Expr {
        let span = self.span(&node);
        if node.as_rule() == Rule::chain {
            return self.chain(node, span);
        }
        let chains = Children::of(node).all(&[Rule::chain]);
        let levels = chains.len() / 2;
        if !self.deepen(levels, span) {
            return Expr { kind: ExprKind::Invalid, span };
        }
        let mut parts: Vec<Expr> = chains.into_iter().map(|chain| self.expression(chain)).collect();
        self.depth -= levels;
        let mut result = parts.pop().expect("an expression has a chain");
        while let (Some(condition), Some(then)) = (parts.pop(), parts.pop()) {
            let span = then.span.to(result.span);
            let kind = ExprKind::If { then: then.into(), condition: condition.into(), otherwise: result.into() };
            result = Expr { kind, span };
        }
        result
    }

    fn chain(&mut self, node: Phrase<'a>, span: Span) -> Expr {
        let nodes: Vec<Phrase> = node.into_inner().collect();
        let links = [Rule::operator, Rule::prefix, Rule::call, Rule::index, Rule::field];
        let levels = nodes.iter().filter(|node| links.contains(&node.as_rule())).count();
        if !self.deepen(levels, span) {
            return Expr { kind: ExprKind::Invalid, span };
        }
        let result = self.binary(&mut nodes.into_iter(), 0);
        self.depth -= levels;
        result
    }

    /// Books the depth that a chain may add to the tree, or refuses it.
    fn deepen(&mut self, levels: usize, span: Span) -> bool {
        if levels > MAX_CHAIN || self.depth + levels > MAX_DEPTH {
            self.too_long(span, "operators");
            return false;
        }
        self.depth += levels;
        true
    }

    pub(super) fn within_chain_limit(&mut self, mut nodes: Vec<Phrase<'a>>, what: &str) -> Vec<Phrase<'a>> {
        if let Some(extra) = nodes.get(MAX_CHAIN) {
            self.too_long(self.span(extra), what);
            nodes.truncate(MAX_CHAIN);
        }
        nodes
    }

    fn too_long(&mut self, span: Span, what: &str) {
        self.report(
            Diagnostic::new(Code::TooLarge, format!("this has more than {} {what} in a row", grouped(MAX_CHAIN)))
                .label(span, "too long")
                .help("put the values in a list or a table, and use `sum`, `any`, `all` or an index"),
        );
    }

    fn binary(&mut self, rest: &mut Rest<'a>, least: u8) -> Expr {
        let mut left = self.unary(rest);
        while let Some(node) = next_if(rest, |node| meaning(node).level() >= least) {
            let operator = self.operator(&node, left.span);
            let right_level = if operator == Operator::Power { Operator::NEGATE_LEVEL } else { operator.level() + 1 };
            let right = self.binary(rest, right_level);
            if operator.is_comparison() && rest.as_slice().first().is_some_and(|next| meaning(next).is_comparison()) {
                left = self.comparisons(vec![left, right], vec![operator], rest);
                continue;
            }
            let span = left.span.to(right.span);
            left = Expr { kind: ExprKind::Binary(operator, left.into(), right.into()), span };
        }
        left
    }

    fn comparisons(&mut self, mut operands: Vec<Expr>, mut operators: Vec<Operator>, rest: &mut Rest<'a>) -> Expr {
        while let Some(node) = next_if(rest, |node| meaning(node).is_comparison()) {
            operators.push(self.operator(&node, operands[operands.len() - 1].span));
            operands.push(self.binary(rest, Operator::Equal.level() + 1));
        }
        let span = operands[0].span.to(operands[operands.len() - 1].span);
        if operators.iter().any(|operator| matches!(operator, Operator::In | Operator::NotIn)) {
            self.report(
                Diagnostic::new(Code::Syntax, "`in` does not chain with another comparison")
                    .label(span, "which comes first?")
                    .help("add parentheses, as in `(a in s) == b`, or join two tests with `and`"),
            );
            return Expr { kind: ExprKind::Invalid, span };
        }
        Expr { kind: ExprKind::Chain(operands, operators), span }
    }

    fn operator(&mut self, node: &Phrase<'a>, left: Span) -> Operator {
        let span = self.span(node);
        let is_sign = node.as_str() == "-" && !self.text[span.end..].starts_with(char::is_whitespace);
        if is_sign && self.text[left.end..span.start].contains('\n') {
            self.missing_comma(left, span, "add a comma; to subtract, put a space after the `-`");
        }
        match Operator::written(node.as_str()) {
            Some(operator) => operator,
            None if node.as_str().starts_with("not") => Operator::NotIn,
            None => self.foreign_operator(node),
        }
    }

    fn missing_comma(&mut self, before: Span, at: Span, help: &str) {
        let error = Diagnostic::new(Code::MissingComma, "missing comma?").label(at, "this starts a new line");
        self.report(error.label(before, "no comma after this").help(help));
    }

    /// Reports another language's operator, and gives the one that was meant.
    pub(super) fn foreign_operator(&mut self, node: &Phrase<'a>) -> Operator {
        let symbol = node.as_str();
        let help = match symbol {
            "/" => "pz has only integers: write `//`, which rounds down".to_owned(),
            "/=" => "pz has only integers: write `//=`, which rounds down".to_owned(),
            "..=" | "..." => "write `a..b`, which includes b; `a..<b` leaves it out".to_owned(),
            _ => format!("write `{}`", meaning(node).symbol()),
        };
        let error = Diagnostic::new(Code::ForeignSyntax, format!("pz has no `{symbol}`"));
        self.report(error.label(self.span(node), "not an operator of pz").help(help));
        meaning(node)
    }

    fn unary(&mut self, rest: &mut Rest<'a>) -> Expr {
        let node = rest.next().expect("an operator has an operand");
        if node.as_rule() != Rule::prefix {
            let mut result = self.atom(node);
            while let Some(suffix) = next_if(rest, |node| node.as_rule() != Rule::operator) {
                result = self.suffix(result, suffix);
            }
            return result;
        }
        let span = self.span(&node);
        self.mark(&node, Role::Prefix);
        if node.as_str() == "!" {
            let error = Diagnostic::new(Code::ForeignSyntax, "pz has no `!`");
            self.report(error.label(span, "not an operator of pz").help("write `not`"));
        }
        let is_not = node.as_str() != "-";
        // The least int is the one whose digits are not an int themselves.
        let is_least = |next: &Phrase| next.as_str().replace('_', "").parse() == Ok(i64::MIN.unsigned_abs());
        if let [digits, after @ ..] = rest.as_slice()
            && !is_not
            && digits.as_rule() == Rule::integer
            && is_least(digits)
            && after.first().is_none_or(|next| next.as_rule() == Rule::operator && next.as_str() != "**")
        {
            let span = span.to(self.span(digits));
            rest.next();
            return Expr { kind: ExprKind::Int(i64::MIN), span };
        }
        let level = if node.as_str() == "not" { Operator::NOT_LEVEL } else { Operator::NEGATE_LEVEL };
        let operand = Box::new(self.binary(rest, level));
        let span = span.to(operand.span);
        let kind = if is_not { ExprKind::Not(operand) } else { ExprKind::Negate(operand) };
        Expr { kind, span }
    }

    pub(super) fn suffix(&mut self, base: Expr, node: Phrase<'a>) -> Expr {
        let (rule, own) = (node.as_rule(), self.span(&node));
        let span = base.span.to(own);
        if rule == Rule::field {
            return Expr { kind: ExprKind::Field(base.into(), self.name(&Children::of(node).one(Rule::name))), span };
        }
        if self.text[base.span.end..own.start].contains('\n') {
            self.missing_comma(base.span, own, "add a comma; a call or an index must start on the line of its operand");
            return Expr { kind: ExprKind::Invalid, span };
        }
        self.mark(&node, Role::Attached);
        let kind = if rule == Rule::index {
            ExprKind::Index(base.into(), self.values(node).into())
        } else {
            let inside = own.moved(own.start + 1, own.end - 1);
            match self.collection(Collection::List, Children::of(node), inside) {
                ExprKind::Collection(_, arguments) => ExprKind::Call(base.into(), arguments),
                kind => ExprKind::Call(base.into(), vec![Expr { kind, span: inside }]),
            }
        };
        Expr { kind, span }
    }

    pub(super) fn atom(&mut self, node: Phrase<'a>) -> Expr {
        let span = self.span(&node);
        let kind = match node.as_rule() {
            Rule::integer => self.integer(node.as_str(), span),
            Rule::text => self.text_literal(span),
            Rule::kw_true => ExprKind::Bool(true),
            Rule::kw_false => ExprKind::Bool(false),
            Rule::name => ExprKind::Name(node.as_str().to_owned()),
            Rule::plain_data => return self.plain_item(&mut scan(self.text, span).into_iter().peekable()),
            Rule::squares => self.collection(Collection::List, Children::of(node), span),
            Rule::braces => {
                let parts = Children::of(node);
                self.collection(if parts.has(Rule::colon) { Collection::Table } else { Collection::Set }, parts, span)
            }
            Rule::parens => {
                let mut parts = Children::of(node);
                let has_comma = parts.has(Rule::comma);
                let count = parts.0.iter().filter(|part| part.as_rule() == Rule::expression).count();
                let names = self.labels(&mut parts, count, span);
                match self.collection(Collection::List, parts, span) {
                    ExprKind::Collection(_, items) if !names.is_empty() => ExprKind::Record(items, names),
                    ExprKind::Collection(_, items) if items.len() > 1 => ExprKind::Tuple(items),
                    ExprKind::Collection(_, mut items) if !has_comma => items.remove(0).kind,
                    ExprKind::Collection(..) => {
                        self.refuse(span, "a tuple has at least two parts", "drop the comma, or write a list: `[x]`")
                    }
                    _ => self.refuse(
                        span,
                        "a comprehension needs square brackets",
                        "write `[… for …]`; only as a call's one argument may they go",
                    ),
                }
            }
            other => unreachable!("{other:?} is not an atom"),
        };
        Expr { kind, span }
    }

    /// Builds one literal of `plain_data` from its tokens.
    fn plain_item(&mut self, tokens: &mut Peekable<IntoIter<Token>>) -> Expr {
        const IS_WHOLE: &str = "the grammar has matched the literal";
        let (first, text) = (tokens.next().expect(IS_WHOLE), self.text);
        let mut span = first.span;
        let kind = match (first.kind, first.of(text)) {
            (TokenKind::Number, digits) => self.integer(digits, span),
            (TokenKind::Text, _) => self.text_literal(span),
            (_, "-") => {
                self.parsed.roles.push((span.start, Role::Prefix));
                span = span.to(tokens.next().expect(IS_WHOLE).span);
                self.integer(span.of(text), span)
            }
            (_, opener) => {
                let mut items = Vec::new();
                while tokens.peek().is_some_and(|next| !is_closer(next.of(text))) {
                    if tokens.next_if(|next| next.is_layout() || next.of(text) == ",").is_none() {
                        items.push(self.plain_item(tokens));
                    }
                }
                span = span.to(tokens.next().expect(IS_WHOLE).span);
                match opener {
                    "(" => ExprKind::Tuple(items),
                    "[" => ExprKind::Collection(Collection::List, items),
                    _ => ExprKind::Collection(Collection::Set, items),
                }
            }
        };
        Expr { kind, span }
    }

    fn refuse(&mut self, span: Span, message: &str, help: &str) -> ExprKind {
        self.report(Diagnostic::new(Code::Syntax, message).label(span, "in parentheses").help(help));
        ExprKind::Invalid
    }

    fn collection(&mut self, collection: Collection, mut parts: Children<'a>, span: Span) -> ExprKind {
        let mut items = self.expressions(&mut parts);
        let clauses = parts.all(&[Rule::for_clause, Rule::if_clause]);
        if clauses.is_empty() {
            return ExprKind::Collection(collection, items);
        }
        let levels = clauses.len();
        if !self.deepen(levels, span) {
            return ExprKind::Invalid;
        }
        let clauses = clauses.into_iter().map(|clause| match clause.as_rule() {
            Rule::for_clause => Clause::For(self.binder(clause)),
            _ => Clause::If(self.expression(Children::of(clause).one(Rule::chain))),
        });
        let clauses = clauses.collect();
        self.depth -= levels;
        let item = match collection {
            Collection::Table => Expr { span: items[0].span.to(items[1].span), kind: ExprKind::Tuple(items) },
            _ => items.remove(0),
        };
        ExprKind::Comprehension(collection, item.into(), clauses)
    }

    fn integer(&mut self, digits: &str, span: Span) -> ExprKind {
        if let Ok(value) = digits.parse().or_else(|_| digits.replace('_', "").parse()) {
            return ExprKind::Int(value);
        }
        let plain = digits.replace('_', "");
        let (message, help) = if plain.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') {
            ("this number is too large", "an int is at most 9223372036854775807")
        } else if plain.contains('.') {
            ("pz has no fractions", "use whole numbers, in a smaller unit; a range is `a..b`")
        } else if plain.starts_with("0x") || plain.starts_with("0b") {
            ("numbers are decimal", "write it with the digits 0 to 9")
        } else {
            let help = "write `2 * n` to multiply and `10 ** 6` for a power; a name starts with a letter";
            ("this is neither a number nor a name", help)
        };
        self.report(Diagnostic::new(Code::BadNumber, message).label(span, "not an int").help(help));
        ExprKind::Invalid
    }
}

/// The operator that a node is, or stands for.
fn meaning(node: &Phrase) -> Operator {
    Operator::written(node.as_str()).unwrap_or_else(|| match node.as_str() {
        "&&" => Operator::And,
        "||" => Operator::Or,
        "===" => Operator::Equal,
        "!==" | "<>" => Operator::NotEqual,
        "..=" | "..." => Operator::Through,
        "/" | "/=" => Operator::Divide,
        _ => Operator::NotIn,
    })
}
