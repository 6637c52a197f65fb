//! Checks the domains of state variables, and the declared types of params.

use super::scope::Meaning;
use super::tree::{Domain, Expr, Kind};
use super::types::Type;
use super::{Checker, Typed};
use crate::diagnostic::{Code, Diagnostic, Span, closest};
use crate::syntax::ast::{self, DomainKind, ExprKind, GridCells, Operator, TypeKind};
use crate::value::{Cells, Format, Grid, Set, Value, direction};

impl<'a> Checker<'a> {
    pub(super) fn domain(&mut self, domain: &'a ast::Domain) -> (Domain, Type) {
        match &domain.kind {
            DomainKind::Values(ast::Expr { kind: ExprKind::Name(name), span })
                if name == "int" && !self.ahead.contains_key("int") && self.local(name).is_none() =>
            {
                let every_int = Kind::Value(Value::Set(Set::range(i64::MIN, i64::MAX)));
                (Domain::Values(Expr::new(every_int, *span, Type::set(Type::Int))), Type::Int)
            }
            DomainKind::Values(values) => {
                let (values, item) = self.constant_set(values);
                (Domain::Values(values), item)
            }
            DomainKind::SetOf(values) => {
                let (values, item) = self.constant_set(values);
                (Domain::SetOf(values), Type::set(item))
            }
            DomainKind::Tuple(parts, names) => {
                let (parts, types): (Vec<Domain>, Vec<Type>) = parts.iter().map(|part| self.domain(part)).unzip();
                (Domain::Tuple(parts), self.tuple_type(types, names))
            }
            DomainKind::ListOf { item, length, is_fixed } => {
                let (item, ty) = self.domain(item);
                let length = self.constant("a list's length", |this| this.typed(length, &Type::Int));
                (Domain::ListOf { item: item.into(), length, is_fixed: *is_fixed }, Type::list(ty))
            }
        }
    }

    fn constant_set(&mut self, values: &'a ast::Expr) -> (Expr, Type) {
        let advice = match &values.kind {
            ExprKind::Name(name) if !self.ahead.contains_key(name.as_str()) && self.local(name).is_none() => {
                match name.as_str() {
                    "int" => {
                        Some("a set takes a bit for each possible item: give the least and the greatest, as in `0..9`")
                    }
                    "integer" | "i32" | "i64" | "u8" | "nat" => {
                        Some("give the least and the greatest value, as in `0..9`; or write `int` for all 64 bits")
                    }
                    "text" | "string" | "str" | "char" => {
                        Some("list the texts: `{\"a\", \"b\"}`; or use a list of characters")
                    }
                    "cell" => Some("give the cells: `cells(board)` or `cells(rows, cols)`"),
                    "grid" => Some(self.worded(
                        "declare a table: `state name[c in cells(board)]: 0..9 = 0`",
                        "declare a table: `find name[c in cells(board)]: 0..9`",
                    )),
                    "list" | "set" => Some("write `set of 0..9`, `list of 0..9 size 3` or `list of 0..9 max 3`"),
                    _ => None,
                }
            }
            ExprKind::Collection(ast::Collection::List, items)
                if matches!(
                    items[..],
                    [ast::Expr { kind: ExprKind::Binary(Operator::Through | Operator::Until, ..), .. }]
                ) =>
            {
                let error = Diagnostic::new(Code::TypeMismatch, "a range is a set already")
                    .label(values.span, "a list that holds one range");
                return (self.refuse(error.help(format!("write `{}`", self.quote(items[0].span)))).expr, Type::Error);
            }
            _ => None,
        };
        if let Some(help) = advice {
            let error =
                Diagnostic::new(Code::TypeMismatch, format!("{} needs a finite set of values", self.a_variable()));
            return (self.refuse(error.label(values.span, "a type, not a set of values").help(help)).expr, Type::Error);
        }
        let values = self.constant("a domain", |this| this.expression(values));
        let item = self.set_item(&values, "a domain");
        (values.expr, item)
    }

    /// The item type of something that must be a set, and which the message calls `what`.
    pub(super) fn set_item(&mut self, values: &Typed, what: &str) -> Type {
        let (ty, it) = (self.known(&values.ty, values.span()), self.quote(values.span()));
        let help = match &ty {
            Type::Set(item) => return (**item).clone(),
            Type::Error => return Type::Error,
            Type::Int => format!("write a range: `0..{it}`"),
            Type::List(_) if it.starts_with('[') => "a set has braces, `{0, 3}`, and a range is `0..3`".into(),
            Type::List(_) | Type::Text => format!("write `set({it})` for its items, or `keys({it})` for its indexes"),
            Type::Table(..) => format!("write `keys({it})`"),
            _ => "write a set such as `0..9`, `bool` or `{a, b}`".into(),
        };
        let error = Diagnostic::new(Code::TypeMismatch, format!("{what} must be a set"));
        self.refuse(error.label(values.span(), format!("this is `{}`", self.spell(&ty))).help(help)).ty
    }

    pub(super) fn format(&mut self, spec: &'a ast::TypeSpec) -> (Format<Expr>, Type) {
        let size = spec.size.as_ref().map(|size| self.constant("a size", |this| this.typed(size, &Type::Int)));
        match &spec.kind {
            TypeKind::Named(name) => self.named_format(name),
            TypeKind::Tuple(parts, names) => {
                let (parts, types): (Vec<_>, Vec<Type>) = parts.iter().map(|part| self.format(part)).unzip();
                (Format::Tuple(parts), self.tuple_type(types, names))
            }
            TypeKind::List(item) => {
                let (item, ty) = self.format(item);
                (Format::List(item.into(), size), Type::list(ty))
            }
            TypeKind::Set(item) => {
                let (item, ty) = self.format(item);
                (Format::Set(item.into(), size), Type::set(ty))
            }
            TypeKind::Grid { cells, columns, ignored } => {
                let columns = columns.as_ref().map(|size| self.constant("a size", |this| this.typed(size, &Type::Int)));
                let (cells, ty) = self.grid_cells(cells.as_ref());
                if let (Cells::Alphabet(alphabet), Some(ignored)) = (&cells, ignored)
                    && let Some(both) = ignored.text.chars().find(|&c| alphabet.contains(c))
                {
                    let error = Diagnostic::new(Code::BadGrid, format!("`{both}` is both a cell and a decoration"));
                    self.report(error.label(ignored.span, "ignored here").help("remove it from one of the two texts"));
                }
                let ignored = ignored.as_ref().map_or(String::new(), |ignored| ignored.text.clone());
                let ty = if ty == Type::Error { ty } else { Type::table(Type::cell(), ty) };
                (Format::Grid(Grid { cells, rows: size, columns, ignored }), ty)
            }
        }
    }

    fn grid_cells(&mut self, cells: Option<&GridCells>) -> (Cells, Type) {
        match cells {
            None => (Cells::Characters, Type::Text),
            Some(GridCells::Alphabet(alphabet)) => (Cells::Alphabet(alphabet.clone()), Type::Text),
            Some(GridCells::Named(name)) if name.text == "int" => (Cells::Ints, Type::Int),
            Some(GridCells::Named(name)) if name.text == "digit" => (Cells::Digits, Type::Int),
            Some(GridCells::Named(name)) => {
                let error = Diagnostic::new(Code::UnknownType, format!("there is no `grid of {}`", name.text));
                let help =
                    "write `grid`, `grid of int`, `grid of digit`, or the characters themselves: `grid of \"#.\"`";
                (Cells::Characters, self.refuse(error.label(name.span, "not what a grid holds").help(help)).ty)
            }
        }
    }

    fn named_format(&mut self, name: &'a ast::Name) -> (Format<Expr>, Type) {
        let symbol = self.symbol(&name.text).cloned();
        symbol
            .iter()
            .filter(|symbol| matches!(symbol.meaning, Meaning::Enum(_)))
            .for_each(|symbol| self.mention_symbol(name.span, symbol));
        let help = match (name.text.as_str(), symbol.map(|symbol| symbol.meaning)) {
            (_, Some(Meaning::Enum(id))) => return (Format::Enum(id), Type::Enum(id)),
            ("int", _) => return (Format::Int, Type::Int),
            ("bool", _) => return (Format::Bool, Type::Bool),
            ("text", _) => return (Format::Text, Type::Text),
            ("Direction", _) => return (Format::Enum(direction::ENUM), Type::DIRECTION),
            (_, Some(Meaning::Broken)) => return (Format::Int, Type::Error),
            (_, Some(_)) => {
                "a param takes a type, not a set of values: write `int`, and check the range with `assert`".into()
            }
            (text, None) if self.ahead.contains_key(text) => {
                return (Format::Int, self.unknown_name(text, name.span, false).ty);
            }
            ("str" | "string" | "String" | "char", _) => "write `text`".into(),
            ("integer" | "i32" | "i64" | "long" | "number", _) => "write `int`".into(),
            ("list" | "set", _) => format!("say what it holds: `{} of int`", name.text),
            ("digit", _) => "only a grid has digits: write `grid of digit`, or `int`".into(),
            ("cell", _) => "write `(int, int)`".into(),
            (text, _) => match closest(
                text,
                ["int", "bool", "text", "grid"]
                    .into_iter()
                    .chain(self.program.enums.iter().map(|declared| declared.name.as_str())),
            ) {
                Some(near) => format!("did you mean `{near}`?"),
                None => {
                    "the types are `int`, `bool`, `text`, an enum, a tuple, `list of …`, `set of …` and `grid`".into()
                }
            },
        };
        let error = Diagnostic::new(Code::UnknownType, format!("`{}` is not a type", name.text));
        (Format::Int, self.refuse(error.label(name.span, "unknown type").help(help)).ty)
    }

    /// Holds a param's value to its type. A grid may be given as a text or as rows.
    pub(super) fn expect_param(&mut self, value: &Typed, ty: &Type, declared: Span) {
        if !self.converts(&self.types.resolve(&value.ty), ty) {
            self.expect_because(value, ty, Some((declared, "declared as")));
        }
    }

    fn converts(&mut self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Text, Type::Table(key, cell)) => key.is_cell() && matches!(**cell, Type::Text | Type::Int),
            (Type::List(row), Type::Table(key, cell)) if key.is_cell() && matches!(**cell, Type::Text | Type::Int) => {
                **row == Type::Text || self.types.unify(row, &Type::List(cell.clone()))
            }
            (Type::List(from), Type::List(to)) | (Type::Set(from), Type::Set(to)) => self.converts(from, to),
            (Type::Tuple(from), Type::Tuple(to)) => {
                (from.names().is_empty() || to.names().is_empty() || from.names() == to.names())
                    && from.len() == to.len()
                    && from.iter().zip(to.iter()).all(|(from, to)| self.converts(from, to))
            }
            _ => self.types.unify(from, to),
        }
    }
}

/// How a value of this type is read when no type was declared. Unless `grids`, a grid is a table like any other.
pub fn format_of<Size>(ty: &Type, grids: bool) -> Format<Size> {
    let inner = |ty: &Type| format_of(ty, grids);
    match ty {
        Type::Int | Type::Open(_) | Type::Error => Format::Int,
        Type::Bool => Format::Bool,
        Type::Text => Format::Text,
        Type::Enum(id) => Format::Enum(*id),
        Type::Tuple(parts) => Format::Tuple(parts.iter().map(inner).collect()),
        Type::List(item) => Format::List(inner(item).into(), None),
        Type::Set(item) => Format::Set(inner(item).into(), None),
        Type::Table(key, value) if grids && key.is_cell() && **value == Type::Text => {
            Format::Grid(Grid::of(Cells::Characters))
        }
        Type::Table(key, value) if grids && key.is_cell() && **value == Type::Int => {
            Format::Grid(Grid::of(Cells::Ints))
        }
        Type::Table(key, value) => Format::Table([inner(key), inner(value)].into()),
    }
}
