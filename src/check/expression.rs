//! Checks expressions: the dispatch, the literals and comprehensions.

use rustc_hash::FxHashMap;

use super::scope::{Context, Role};
use super::tree::{Binder, Clause, Comprehension, Expr, Gather, Kind, Op};
use super::types::{Parts, Type};
use super::{Checker, Typed};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits::{MAX_DEPTH, MAX_EXPANSION, MAX_TYPE_SIZE};
use crate::syntax::ast::{self, Collection, ExprKind, Operator};
use crate::value::Value;
use crate::words::grouped;

const LONG_LIST: usize = 1_000;

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, expression: &'a ast::Expr) -> Typed {
        let span = expression.span;
        if !self.descend(1, span) {
            return Typed::invalid(span);
        }
        let mut typed = self.unguarded(expression);
        self.body.depth -= 1;
        typed.expr.span = span;
        typed.ty = self.types.resolve(&typed.ty);
        let mut sizes = 1..;
        if typed.ty.any(&mut |_| sizes.next() > Some(MAX_TYPE_SIZE)) {
            let error = Diagnostic::new(
                Code::TooLarge,
                format!("the type of this has more than {} parts", grouped(MAX_TYPE_SIZE)),
            );
            return self
                .refuse(error.label(span, "too large a type").help("use a list in place of a long or deep tuple"));
        }
        // What a broken part was meant to be is anyone's guess, and so is the whole.
        if typed.ty.has_error() && !self.errors.is_empty() {
            typed.ty = Type::Error;
        }
        typed
    }

    /// Books `levels` of depth, unless the program with its functions written out is too deep or too large.
    pub(super) fn descend(&mut self, levels: usize, span: Span) -> bool {
        if self.expansion > MAX_EXPANSION {
            return false;
        }
        self.expansion += usize::from(matches!(self.body.context, Context::Function | Context::Proc));
        let message = if self.expansion > MAX_EXPANSION {
            format!("the functions expand to more than {} expressions", grouped(MAX_EXPANSION))
        } else if self.body.depth + levels > MAX_DEPTH {
            self.expansion = usize::MAX;
            format!("with the functions that it calls, this is more than {} deep", grouped(MAX_DEPTH))
        } else {
            self.body.depth += levels;
            self.body.deepest = self.body.deepest.max(self.body.depth);
            return true;
        };
        // Checking ends here, so no later pass may take this error back.
        self.stuck = None;
        self.report(
            Diagnostic::new(Code::TooLarge, message)
                .label(span, "the limit is reached here")
                .help("use a loop in place of a long chain of calls"),
        );
        false
    }

    pub(super) fn typed(&mut self, expression: &'a ast::Expr, wanted: &Type) -> Expr {
        let typed = self.expression(expression);
        self.expect(&typed, wanted);
        typed.expr
    }

    pub(super) fn condition(&mut self, expression: &'a ast::Expr) -> Expr {
        self.typed(expression, &Type::Bool)
    }

    pub(super) fn expressions(&mut self, expressions: &'a [ast::Expr]) -> Vec<Typed> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    /// Checks the items between brackets. `[x * y (x, y) in pairs]` parses, but what it lacks is one `for`.
    pub(super) fn items(&mut self, items: &'a [ast::Expr]) -> Vec<Typed> {
        let errors = self.errors.len();
        let mut checked = self.expressions(items);
        let Some(ExprKind::Binary(Operator::In, left, range)) = items.last().map(|last| &last.kind) else {
            return checked;
        };
        let is_unbound = |error: &Diagnostic| {
            error.code == Code::UnknownName
                && error.span().is_some_and(|span| span.end <= left.span.end)
                && error.help.as_ref().is_some_and(|help| help.starts_with("declare it"))
        };
        let is_lone_test = items.len() == 1 && matches!(left.kind, ExprKind::Name(_));
        if let Some(first) = self.errors[errors..].iter().find(|error| is_unbound(error) && !is_lone_test).cloned() {
            let (name, range) = (self.quote(first.span().unwrap_or_default()), self.quote(range.span));
            self.errors.truncate(errors);
            self.report(
                first
                    .help(format!("declare it above; or if a comprehension is meant, write `… for {name} in {range}`")),
            );
            checked.iter_mut().for_each(|item| item.ty = Type::Error);
        }
        checked
    }

    fn unguarded(&mut self, expression: &'a ast::Expr) -> Typed {
        let span = expression.span;
        let literal = |value: Value, ty: Type| Typed::new(Kind::Value(value), span, ty);
        match &expression.kind {
            ExprKind::Int(number) => literal(Value::Int(*number), Type::Int),
            ExprKind::Bool(truth) => literal(Value::Bool(*truth), Type::Bool),
            ExprKind::Text(text) => literal(Value::text(text), Type::Text),
            ExprKind::Format(parts) => operation(Op::Format, self.expressions(parts), span, Type::Text),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Tuple(parts) => {
                let parts = self.expressions(parts);
                let ty = Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
                operation(Op::Tuple, parts, span, ty)
            }
            ExprKind::Record(parts, names) => {
                let parts = self.expressions(parts);
                let ty = self.tuple_type(parts.iter().map(|part| part.ty.clone()).collect(), names);
                operation(Op::Tuple, parts, span, ty)
            }
            ExprKind::Collection(collection, items) => self.collection(*collection, items, span),
            ExprKind::Comprehension(collection, item, clauses) => self.comprehension(*collection, item, clauses, span),
            ExprKind::Negate(operand) => {
                let operand = self.expression(operand);
                self.negate(operand, span)
            }
            ExprKind::Not(operand) => Typed::new(Kind::Op(Op::Not, vec![self.condition(operand)]), span, Type::Bool),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            ExprKind::Chain(operands, operators) => self.chain(operands, operators, span),
            ExprKind::If { then, condition, otherwise } => {
                let (then, condition, otherwise) =
                    (self.expression(then), self.condition(condition), self.expression(otherwise));
                let ty = self.common_type([&then, &otherwise].into_iter(), "two choices");
                Typed::new(Kind::If([condition, then.expr, otherwise.expr].into()), span, ty)
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ExprKind::Index(base, index) => self.index(base, index, span),
            ExprKind::Field(base, field) => self.field(base, field, span),
            ExprKind::Invalid => Typed::invalid(span),
        }
    }

    pub(super) fn tuple_type(&mut self, types: Vec<Type>, names: &[ast::Name]) -> Type {
        let mut seen = FxHashMap::default();
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.duplicate(name, first, "give one of the parts another name");
            }
        }
        Type::Tuple(Parts::named(types, names.iter().map(|name| name.text.clone()).collect()))
    }

    fn collection(&mut self, collection: Collection, items: &'a [ast::Expr], span: Span) -> Typed {
        let number =
            |item: &ast::Expr| if let ExprKind::Int(number) = item.kind { Some(Value::Int(number)) } else { None };
        // Pasted data needs no node for each number.
        if collection == Collection::List
            && items.len() > LONG_LIST
            && let Some(numbers) = items.iter().map(number).collect()
        {
            return Typed::new(Kind::Value(Value::list(numbers)), span, Type::list(Type::Int));
        }
        let items = self.items(items);
        if collection == Collection::Table {
            let key = self.common_type(items.iter().step_by(2), "keys");
            let value = self.common_type(items.iter().skip(1).step_by(2), "values");
            return operation(Op::Table, items, span, Type::table(key, value));
        }
        let item = if items.is_empty() {
            self.types.open(self.body.calls, span)
        } else {
            self.common_type(items.iter(), "items")
        };
        match collection {
            Collection::List => operation(Op::List, items, span, Type::list(item)),
            _ => operation(Op::Set, items, span, Type::set(item)),
        }
    }

    fn comprehension(
        &mut self,
        collection: Collection,
        item: &'a ast::Expr,
        clauses: &'a [ast::Clause],
        span: Span,
    ) -> Typed {
        if !self.descend(clauses.len(), span) {
            return Typed::invalid(span);
        }
        let (checked, item) = self.scoped(|this| {
            let clause = |clause: &'a ast::Clause| match clause {
                ast::Clause::For(binder) => Clause::For(this.binder(binder, Role::LoopVariable).0),
                ast::Clause::If(condition) => Clause::If(this.condition(condition)),
            };
            (clauses.iter().map(clause).collect(), this.expression(item))
        });
        self.body.depth -= clauses.len();
        let (gather, ty) = match (collection, item.ty) {
            (Collection::List, ty) => (Gather::List, Type::list(ty)),
            (Collection::Set, ty) => (Gather::Set, Type::set(ty)),
            (Collection::Table, Type::Tuple(entry)) => (Gather::Table, Type::table(entry[0].clone(), entry[1].clone())),
            (Collection::Table, _) => (Gather::Table, Type::Error),
        };
        Typed::new(Kind::Comprehension(Comprehension { gather, item: item.expr, clauses: checked }.into()), span, ty)
    }

    /// Checks `pattern in range`, declares its names, and gives the type of an item.
    pub(super) fn binder(&mut self, binder: &'a ast::Binder, role: Role) -> (Binder, Type) {
        let range = self.expression(&binder.range);
        let item = self.item_type(&range);
        let first = self.body.locals.len();
        let pattern = self.bind(&binder.pattern, &item, role, range.span());
        let names =
            (first..self.body.locals.len()).map(|slot| (self.body.locals[slot].name.to_owned(), slot)).collect();
        (Binder { pattern, range: range.expr, names }, item)
    }
}

fn operation(op: Op, operands: Vec<Typed>, span: Span, ty: Type) -> Typed {
    Typed::new(Kind::Op(op, operands.into_iter().map(|operand| operand.expr).collect()), span, ty)
}
