//! Checks `t[k]`, slices, `.row`, `Enum.value` and `start.NAME`.

use super::builtin;
use super::scope::{Meaning, Role};
use super::tree::{Expr, Kind, Op, Operator};
use super::types::Type;
use super::{Checker, Typed};
use crate::diagnostic::{Code, Diagnostic, Span, closest, listed};
use crate::syntax::ast::{self, ExprKind};
use crate::value::{Value, direction};
use crate::words::counted;

impl<'a> Checker<'a> {
    pub(super) fn index(&mut self, base: &'a ast::Expr, index: &'a ast::Expr, span: Span) -> Typed {
        let base = self.expression(base);
        let ty = self.known(&base.ty, base.span());
        if let (
            Type::List(_) | Type::Text,
            ExprKind::Binary(operator @ (Operator::Through | Operator::Until), from, to),
        ) = (&ty, &index.kind)
        {
            let ends = [from, to].map(|end| self.position(base.span(), end));
            let op = Op::Slice { inclusive: *operator == Operator::Through };
            return Typed::new(Kind::Op(op, [base.expr].into_iter().chain(ends).collect()), span, ty);
        }
        let (index, ty) = self.key(&ty, base.span(), index);
        Typed::new(Kind::Op(Op::Index, vec![base.expr, index]), span, ty)
    }

    /// An index into a list or text.
    fn position(&mut self, base: Span, index: &'a ast::Expr) -> Expr {
        if let ExprKind::Negate(inner) = &index.kind
            && let ExprKind::Int(back @ 1..) = inner.kind
        {
            let it = self.quote(base);
            let help = if back == 1 {
                format!("the last item is `last({it})`, at `len({it}) - 1`")
            } else {
                format!("write `len({it}) - {back}`")
            };
            self.report(
                Diagnostic::new(Code::OutOfRange, "an index does not count from the end")
                    .label(index.span, "negative")
                    .help(help),
            );
        }
        self.typed(index, &Type::Int)
    }

    /// Checks an index into `base`, which has the known type `ty`, and gives the type of that part.
    pub(super) fn key(&mut self, ty: &Type, base: Span, index: &'a ast::Expr) -> (Expr, Type) {
        if let (Type::List(_) | Type::Text, Some(item)) = (ty, ty.item()) {
            if matches!(index.kind, ExprKind::Tuple(_)) {
                let error = Diagnostic::new(Code::TypeMismatch, "a list takes one index").label(index.span, "several");
                return (
                    self.refuse(error.help("write `xs[r][c]`, or make it a grid with `grid(xs)`")).expr,
                    Type::Error,
                );
            }
            return (self.position(base, index), item);
        }
        let key = self.expression(index);
        let part = match ty {
            Type::Table(wanted, _) if wanted.is_cell() && key.ty == Type::Int => {
                let error =
                    Diagnostic::new(Code::TypeMismatch, "a grid is indexed by a cell").label(key.span(), "one number");
                self.refuse(error.help(format!("write `{}[row, col]`", self.quote(base)))).ty
            }
            Type::Table(wanted, value) => {
                self.expect_because(&key, wanted, Some((base, "the keys of this are")));
                (**value).clone()
            }
            Type::Tuple(parts) => self.tuple_part(parts, &key),
            Type::Error => Type::Error,
            _ => {
                let help = match ty {
                    Type::Set(_) => format!("test with `in`, or index `list({})`", self.quote(base)),
                    _ => "only a list, a text, a table or a tuple has parts".into(),
                };
                let error = Diagnostic::new(Code::TypeMismatch, format!("`{}` cannot be indexed", self.spell(ty)));
                self.refuse(error.label(base, format!("this is `{}`", self.spell(ty))).help(help)).ty
            }
        };
        (key.expr, part)
    }

    fn tuple_part(&mut self, parts: &[Type], index: &Typed) -> Type {
        if !self.expect(index, &Type::Int) || index.ty == Type::Error {
            return Type::Error;
        }
        let error = match self.literal_int(&index.expr) {
            Some(at) => match usize::try_from(at).ok().and_then(|at| parts.get(at)) {
                Some(part) => return part.clone(),
                None => Diagnostic::new(Code::OutOfRange, format!("this tuple has {}", counted(parts.len(), "part")))
                    .label(index.span(), format!("there is no part {at}"))
                    .help(format!("its parts are numbered 0 to {}", parts.len() - 1)),
            },
            None if is_global(&index.expr) && parts.iter().all(|part| *part == parts[0]) => return parts[0].clone(),
            None => Diagnostic::new(Code::TypeMismatch, "a tuple's index must be a constant")
                .label(index.span(), "not a plain number")
                .help("write `t[0]` or `t[1]`; for an index that varies, use a list"),
        };
        self.refuse(error).ty
    }

    fn literal_int(&self, expression: &Expr) -> Option<i64> {
        match &expression.kind {
            Kind::Value(value) => value.as_int(),
            Kind::Op(Op::Negate, operand) => self.literal_int(&operand[0])?.checked_neg(),
            Kind::Global(index) => {
                let global = Some(&self.program.globals[*index]).filter(|global| global.format.is_none())?;
                if let Kind::Value(value) = &global.default.as_ref()?.kind { value.as_int() } else { None }
            }
            _ => None,
        }
    }

    pub(super) fn field(&mut self, base: &'a ast::Expr, field: &ast::Name, span: Span) -> Typed {
        if matches!(&base.kind, ExprKind::Name(name) if self.means_the_start(name)) {
            return self.at_the_start(field, span);
        }
        let named_enum = match &base.kind {
            ExprKind::Name(name) if self.local(name).is_none() => match self.symbol(name).map(|symbol| &symbol.meaning)
            {
                Some(Meaning::Enum(id)) => Some(*id),
                None if name == "Direction" => Some(direction::ENUM),
                _ => None,
            },
            _ => None,
        };
        let base = self.expression(base);
        if let Some(id) = named_enum {
            return self.enum_value(id, field);
        }
        let ty = self.known(&base.ty, base.span());
        let (index, ty) = self.coordinate(&ty, base.span(), field);
        Typed::new(Kind::Op(Op::Index, vec![base.expr, index]), span, ty)
    }

    /// A named part, or else `.row` or `.col`, as an index and the type of that part.
    pub(super) fn coordinate(&mut self, ty: &Type, base: Span, field: &ast::Name) -> (Expr, Type) {
        let names = if let Type::Tuple(parts) = ty { parts.names() } else { &[] };
        let named = names.iter().position(|name| *name == field.text);
        let at = named.or_else(|| ["row", "col"].iter().position(|name| *name == field.text));
        if let (Type::Tuple(parts), Some(at)) = (ty, at) {
            return (Expr::new(Kind::Value(Value::Int(at as i64)), field.span, Type::Int), parts[at].clone());
        }
        let it = self.quote(base);
        let help = match (ty, at) {
            (Type::Error, _) => return (Typed::invalid(field.span).expr, Type::Error),
            (Type::Tuple(_), _) if !names.is_empty() => match closest(&field.text, names.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `.{near}`?"),
                None => format!("its parts are {}", listed(names, "and")),
            },
            (Type::Tuple(_), _) => format!(
                "a tuple's parts are `.row` and `.col`, or `{it}[0]`, `{it}[1]` and so on, unless it is made with names: `({}: …, …)`",
                field.text
            ),
            (_, Some(_)) if *ty == Type::DIRECTION => format!("take its offset first: `({it} * 1).{}`", field.text),
            (_, Some(_)) => "only a cell, or another tuple, has `.row` and `.col`".into(),
            (_, None) => builtin::method(&field.text, &it, false),
        };
        let error = Diagnostic::new(Code::TypeMismatch, format!("`{}` has no `.{}`", self.spell(ty), field.text));
        let error = error.label(field.span, "no such part").label(base, format!("this is `{}`", self.spell(ty)));
        (self.refuse(error.help(help)).expr, Type::Error)
    }

    fn enum_value(&mut self, id: u32, field: &ast::Name) -> Typed {
        let declared = self.program.enums.get(id);
        let Some(value) = self.program.enums.value(id, &field.text) else {
            let error =
                Diagnostic::new(Code::UnknownName, format!("`{}` has no value `{}`", declared.name, field.text))
                    .label(field.span, "not one of its values")
                    .help(format!("its values are {}", listed(&declared.values, "and")))
                    .did_you_mean(closest(&field.text, declared.values.iter().map(String::as_str)));
            return self.refuse(error);
        };
        let declared = self.symbol(&field.text).filter(|symbol| symbol.ty == Type::Enum(id)).map(|symbol| symbol.span);
        self.mention(field.span, declared, Role::EnumValue, &Type::Enum(id));
        Typed::new(Kind::Value(value), field.span, Type::Enum(id))
    }
}

/// Whether an expression is made only of literals, constants and params.
fn is_global(expression: &Expr) -> bool {
    match &expression.kind {
        Kind::Value(_) | Kind::Global(_) => true,
        Kind::Op(_, operands) => operands.iter().all(is_global),
        _ => false,
    }
}
