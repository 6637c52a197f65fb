//! Checks blocks and statements.

use super::scope::{Context, Meaning, Role};
use super::tree::{Block, Effect, Kind, Op, Operator, Place, Root, Statement, Target};
use super::types::Type;
use super::{Checker, Typed};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::STATEMENT_KEYWORDS;
use crate::syntax::ast::{self, ExprKind, StatementKind};

impl<'a> Checker<'a> {
    fn block(&mut self, block: &'a ast::Block) -> Block {
        self.scoped(|this| this.statements(block))
    }

    /// Checks statements in the current scope.
    pub(super) fn statements(&mut self, block: &'a ast::Block) -> Block {
        if !block.first().is_some_and(|first| self.descend(1, first.span)) {
            return Block::new();
        }
        let mut checked = Block::new();
        let mut once: [Option<Span>; 3] = [None; 3];
        for statement in block {
            let span = statement.span;
            let Some(action) = self.statement(statement) else { continue };
            let single = match action {
                Effect::Cost(_) => Some((0, "cost")),
                Effect::Say(_) => Some((1, "say")),
                Effect::Gain(_) => Some((2, "gain")),
                _ => None,
            };
            if let Some((slot, keyword)) = single
                && let Some(first) = once[slot].replace(span)
            {
                let error = Diagnostic::new(Code::Repeated, format!("`{keyword}` runs twice in one move"));
                self.report(
                    error
                        .label(span, "again here")
                        .label(first, "first here")
                        .help(format!("work the whole value out, then `{keyword}` it once")),
                );
            }
            checked.push(Statement { effect: action, span });
        }
        self.body.depth -= 1;
        checked
    }

    fn statement(&mut self, statement: &'a ast::Statement) -> Option<Effect> {
        let span = statement.span;
        Some(match &statement.kind {
            StatementKind::Let(pattern, value) => {
                let value = self.expression(value);
                Effect::Let(self.bind(pattern, &value.ty, Role::Local, value.span()), value.expr)
            }
            StatementKind::Assign(target, value) => {
                let value = self.expression(value);
                Effect::Assign(self.target(target, &value), value.expr)
            }
            StatementKind::Update(target, operator, value) => return self.update(target, *operator, value),
            StatementKind::Require(condition) => {
                self.only_in_move("require", span);
                Effect::Require(self.condition(condition))
            }
            StatementKind::Cost(amount) => {
                self.only_in_move("cost", span);
                self.program.cost.get_or_insert(span);
                Effect::Cost(self.typed(amount, &Type::Int))
            }
            StatementKind::Gain(amount) => {
                self.only_in_move("gain", span);
                self.program.gain.get_or_insert(span);
                Effect::Gain(self.typed(amount, &Type::Int))
            }
            StatementKind::Call(call) => return self.call_proc(call),
            StatementKind::Say(text) => {
                self.only_in_move("say", span);
                Effect::Say(self.expression(text).expr)
            }
            StatementKind::If(branches, otherwise) => {
                let branches =
                    branches.iter().map(|(condition, block)| (self.condition(condition), self.block(block))).collect();
                Effect::If(branches, otherwise.as_ref().map(|block| self.block(block)).unwrap_or_default())
            }
            StatementKind::For(binder, body) => {
                self.scoped(|this| Effect::For(this.binder(binder, Role::LoopVariable).0, this.loop_body(body)))
            }
            StatementKind::While(condition, body) => Effect::While(self.condition(condition), self.loop_body(body)),
            StatementKind::Break | StatementKind::Continue if self.body.loops == 0 => {
                let error = Diagnostic::new(Code::Misplaced, format!("`{}` is outside any loop", self.quote(span)));
                self.report(error.label(span, "no `for` or `while` round this").help(way_out(self.body.context)));
                return None;
            }
            StatementKind::Break => Effect::Break,
            StatementKind::Continue => Effect::Continue,
            StatementKind::Return(value) => return self.returned(value.as_ref(), span),
            StatementKind::Invalid(names) => {
                self.body.is_damaged = true;
                self.body.locals.assume(names);
                return None;
            }
        })
    }

    fn loop_body(&mut self, body: &'a ast::Block) -> Block {
        self.body.loops += 1;
        let body = self.block(body);
        self.body.loops -= 1;
        body
    }

    pub(super) fn only_in_move(&mut self, keyword: &str, span: Span) {
        let (place, help) = match self.body.context {
            Context::Move | Context::Proc => return,
            Context::Canonical => {
                ("`canonical`", "`canonical` only rewrites a state; move this to a move or to `after`".into())
            }
            _ if !STATEMENT_KEYWORDS.contains(&keyword) => {
                ("a function", "a function changes nothing: declare it with `proc`".into())
            }
            _ if self.find.is_some() && keyword == "require" => {
                ("a function", "return the condition, and `require` the call outside the function".into())
            }
            _ => ("a function", format!("return the value, and `{keyword}` it in the move")),
        };
        let error = Diagnostic::new(Code::Misplaced, format!("`{keyword}` cannot stand in {place}"));
        self.report(error.label(span, "only for a move, `after` or a `proc`").help(help));
    }

    fn returned(&mut self, value: Option<&'a ast::Expr>, span: Span) -> Option<Effect> {
        let misplaced = if value.is_some() { Code::Misplaced } else { Code::Syntax };
        let value = match (self.body.context, value.map(|value| self.expression(value))) {
            (Context::Function, Some(value)) => value,
            (Context::Proc, None) => return Some(Effect::Leave),
            (context, _) => {
                let (code, message, label, help) = match context {
                    Context::Function => (
                        Code::Syntax,
                        "`return` needs a value",
                        "in a function",
                        "a function returns a value; one that only acts is a `proc`",
                    ),
                    Context::Proc => (
                        Code::Misplaced,
                        "a `proc` returns no value",
                        "in a `proc`",
                        "write `return` alone; for a value, declare a function with `fn`",
                    ),
                    _ => (
                        misplaced,
                        "`return` can stand only in a function or a `proc`",
                        "not in either",
                        way_out(context),
                    ),
                };
                self.report(Diagnostic::new(code, message).label(span, label).help(help));
                return None;
            }
        };
        match self.body.returns.clone() {
            Some((ty, first)) if ty != Type::Error => {
                _ = self.expect_because(&value, &ty, Some((first, "the first value returned is")))
            }
            _ => self.body.returns = Some((value.ty.clone(), value.span())),
        }
        Some(Effect::Return(value.expr))
    }

    fn target(&mut self, target: &'a ast::Expr, value: &Typed) -> Target {
        match &target.kind {
            ExprKind::Name(name) if name == "_" => Target::Ignore,
            ExprKind::Tuple(targets) => {
                let types = self.tuple_parts(&value.ty, targets.len(), target.span, value.span());
                let written = if let Kind::Op(Op::Tuple, parts) = &value.expr.kind { &parts[..] } else { &[] };
                let span_of = |index: usize| written.get(index).map_or(value.span(), |part| part.span);
                let parts = targets.iter().zip(types).enumerate();
                Target::Tuple(
                    parts
                        .map(|(index, (target, ty))| self.target(target, &Typed::stand_in(span_of(index), ty)))
                        .collect(),
                )
            }
            _ => self.place(target).map_or(Target::Ignore, |(place, ty)| {
                self.expect_because(value, &ty, Some((target.span, "this holds")));
                Target::Place(place)
            }),
        }
    }

    fn update(&mut self, target: &'a ast::Expr, operator: Operator, value: &'a ast::Expr) -> Option<Effect> {
        let (place, value) = (self.place(target), self.expression(value));
        let (place, ty) = place?;
        let held = Typed::stand_in(target.span, ty);
        let result = Typed::stand_in(value.span(), self.operation(operator, &held, &value));
        self.expect_because(&result, &held.ty, Some((target.span, "this holds")));
        Some(Effect::Update(place, operator, value.expr))
    }

    fn place(&mut self, target: &'a ast::Expr) -> Option<(Place, Type)> {
        let span = target.span;
        let (ExprKind::Index(base, _) | ExprKind::Field(base, _)) = &target.kind else {
            return self.root(target).map(|(root, ty)| (Place { root, path: Vec::new(), span }, ty));
        };
        let (mut place, ty) = self.place(base)?;
        let ty = self.known(&ty, base.span);
        let (key, ty) = match (&target.kind, &ty) {
            (ExprKind::Index(..), Type::Text) => {
                return self.not_assignable(
                    span,
                    "a text's characters cannot be assigned",
                    "build a new text from slices, or keep a list of characters",
                );
            }
            (ExprKind::Index(_, index), Type::List(_))
                if matches!(index.kind, ExprKind::Binary(Operator::Through | Operator::Until, ..)) =>
            {
                return self.not_assignable(
                    span,
                    "a slice cannot be assigned",
                    "join the new list from slices: `xs = xs[0..<a] + middle + xs[b..<len(xs)]`",
                );
            }
            (ExprKind::Index(_, index), _) => self.key(&ty, base.span, index),
            (ExprKind::Field(_, field), _) => self.coordinate(&ty, base.span, field),
            _ => return None,
        };
        place.path.push(key);
        Some((Place { span, ..place }, ty))
    }

    fn not_assignable<T>(&mut self, span: Span, message: &str, help: &str) -> Option<T> {
        self.report(Diagnostic::new(Code::NotAssignable, message).label(span, "assigned here").help(help));
        None
    }

    fn root(&mut self, target: &'a ast::Expr) -> Option<(Root, Type)> {
        let span = target.span;
        let name = match &target.kind {
            ExprKind::Name(name) => name,
            ExprKind::Invalid => return None,
            _ => {
                return self.not_assignable(
                    span,
                    "only one variable can be updated at a time",
                    "write a statement for each",
                );
            }
        };
        let (declared, message, help) = match (self.local(name), self.symbol(name).cloned()) {
            (Some(slot), _) if self.body.locals[slot].role == Role::MoveParameter => (
                self.body.locals[slot].span,
                format!("the move's parameter `{name}` cannot be assigned"),
                "copy it into a local with `let`",
            ),
            (Some(slot), _) => return Some((Root::Local(slot), self.name(name, span).ty)),
            (None, Some(symbol)) => match symbol.meaning {
                Meaning::Broken => return None,
                Meaning::State(_) if self.find.is_some() => (
                    symbol.span,
                    format!("the unknown `{name}` cannot be assigned"),
                    "say with `require` what its value must be, or copy it with `let`",
                ),
                Meaning::State(_) if self.body.context == Context::Function => (
                    symbol.span,
                    "a function cannot change the state".into(),
                    "return the new value, and assign it in the move; or declare it with `proc`",
                ),
                Meaning::State(index) => {
                    self.usage.changed.insert(index);
                    return Some((Root::State(index), self.name(name, span).ty));
                }
                _ => {
                    let message = format!("the {} `{name}` cannot be assigned", self.role_of(&symbol));
                    let help = self.worded(
                        "declare it with `state` if moves change it, or copy it with `let`",
                        "copy it with `let`",
                    );
                    (symbol.span, message, help)
                }
            },
            (None, None) => {
                let errors = self.errors.len();
                self.unknown_name(name, span, false);
                let is_vague = |error: &&mut Diagnostic| {
                    error.code == Code::UnknownName
                        && !error.help.as_ref().is_some_and(|help| help.starts_with("did you"))
                };
                let or_state = self.worded(", or declare it above with `state`", "");
                if let Some(error) = self.errors.get_mut(errors).filter(is_vague) {
                    error.help = Some(match name.as_str() {
                        "cost" | "say" | "gain" => format!("write `{name} value`, without `=`"),
                        _ => format!("write `let {name} = …` for a local{or_state}"),
                    });
                }
                return None;
            }
        };
        self.report(
            Diagnostic::new(Code::NotAssignable, message)
                .label(span, "assigned here")
                .label(declared, "declared here")
                .help(help),
        );
        None
    }
}

pub fn always_returns(block: &ast::Block) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Return(_) => true,
        StatementKind::If(branches, Some(otherwise)) => {
            branches.iter().all(|(_, block)| always_returns(block)) && always_returns(otherwise)
        }
        StatementKind::While(ast::Expr { kind: ExprKind::Bool(true), .. }, body) => !breaks(body),
        _ => false,
    })
}

fn breaks(block: &ast::Block) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::Break => true,
        StatementKind::If(branches, otherwise) => branches.iter().map(|(_, block)| block).chain(otherwise).any(breaks),
        _ => false,
    })
}

/// How to leave a block early. `require false` would not do: it discards the move.
fn way_out(context: Context) -> &'static str {
    match context {
        Context::Function => "to leave a function, write `return value`",
        Context::Proc => "to leave a `proc`, write `return`",
        Context::Canonical => "to skip the rest, put it in the `else` of an `if`",
        _ => {
            "to skip the rest, put it in the `else` of an `if`; or move these lines to a `proc`, which `return` leaves"
        }
    }
}
