//! Checks `distances(from, graph)`.

use super::tree::{Kind, Op};
use super::types::Type;
use super::{Checker, Typed};
use crate::diagnostic::{Code, Diagnostic};

const ON_A_GRID: &str = "on a grid, give its cells and the steps: `distances(from, cells, orthogonal)`";

impl Checker<'_> {
    /// The type of the call.
    pub(super) fn distances_in_graph(&mut self, from: &Typed, graph: &Typed) -> Type {
        let (place, entry) = match self.known(&graph.ty, graph.span()) {
            ty if ty.has_error() => return Type::Error,
            Type::Table(place, entry) => ((*place).clone(), self.known(&entry, graph.span())),
            other => return self.not_a_graph(graph, &other),
        };
        let are_ways = match &entry {
            Type::Error => return Type::Error,
            Type::Table(..) => self.types.unify(&entry, &Type::table(place.clone(), Type::Int)),
            Type::List(way) | Type::Set(way) if tuple_depth(way) > tuple_depth(&place) => {
                self.types.unify(way, &Type::Tuple([place.clone(), Type::Int].into_iter().collect()))
            }
            Type::List(way) | Type::Set(way) => self.types.unify(way, &place),
            _ => false,
        };
        if !are_ways {
            return self.not_ways(graph, &place, &entry);
        }
        let place = self.types.resolve(&place);
        let is_many = set_depth(&self.known(&from.ty, from.span())) > set_depth(&place);
        let wanted = if is_many { Type::set(place.clone()) } else { place.clone() };
        self.expect_because(from, &wanted, Some((graph.span(), "for this graph, it must be")));
        Type::table(place, Type::Int)
    }

    /// Where places are sets themselves, one start is put in a set: the evaluator takes any set for many starts.
    pub(super) fn as_starts(&self, from: Typed, distances: &Type) -> Typed {
        match self.types.resolve(distances) {
            Type::Table(place, _) if matches!(*place, Type::Set(_)) && self.types.resolve(&from.ty) == *place => {
                let span = from.span();
                Typed::new(Kind::Op(Op::Set, vec![from.expr]), span, Type::Set(place))
            }
            _ => from,
        }
    }

    fn not_a_graph(&mut self, graph: &Typed, ty: &Type) -> Type {
        let written = self.quote(graph.span());
        let help = match (ty, ty.item()) {
            (Type::Set(_), Some(item)) if item.is_cell() => {
                format!("{ON_A_GRID}; if these are one-way roads, write `group({written})`")
            }
            (_, Some(Type::Tuple(parts))) if parts.len() == 2 => {
                format!("for one-way roads, write `group({written})`")
            }
            (_, Some(Type::Tuple(parts))) if parts.len() == 3 => {
                format!("for one-way roads, write `group((a, (b, length)) for (a, b, length) in {written})`")
            }
            (Type::List(_), Some(Type::List(_) | Type::Set(_) | Type::Table(..))) => {
                format!("if it lists each place's neighbours, write `{{i: {written}[i] for i in keys({written})}}`")
            }
            _ => format!("give a table from each place to its neighbours; {ON_A_GRID}"),
        };
        let error = Diagnostic::new(Code::TypeMismatch, "with two arguments, `distances` needs a table for its graph");
        self.refuse(error.label(graph.span(), format!("this is `{}`", self.spell(ty))).help(help)).ty
    }

    fn not_ways(&mut self, graph: &Typed, place: &Type, entry: &Type) -> Type {
        let spelled = self.spell(place);
        let help = match entry {
            Type::Text | Type::Int | Type::Bool if place.is_cell() => ON_A_GRID.into(),
            _ => format!(
                "give each place a set or list of `{spelled}`; with lengths, of `({spelled}, int)`, \
                 or a table from `{spelled}` to `int`"
            ),
        };
        let label = format!("it has `{}` for each `{spelled}`", self.spell(entry));
        let error = Diagnostic::new(Code::TypeMismatch, "this table does not give the neighbours of its keys");
        self.refuse(error.label(graph.span(), label).help(help)).ty
    }
}

/// How many `(` a type begins with. A way with a length has one more than a place, even if places are pairs.
fn tuple_depth(ty: &Type) -> usize {
    if let Type::Tuple(parts) = ty { 1 + parts.first().map_or(0, tuple_depth) } else { 0 }
}

fn set_depth(ty: &Type) -> usize {
    if let Type::Set(item) = ty { 1 + set_depth(item) } else { 0 }
}
