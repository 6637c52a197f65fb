//! Checks a call of a built-in function, with the rules that their entries are made of.

use super::builtin::Builtin;
use super::tree::{Expr, Gather, Kind, Op, Operator};
use super::types::Type;
use super::{Checker, Typed};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::words::counted;

impl Checker<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, mut arguments: Vec<Typed>, span: Span) -> Typed {
        use Builtin::*;
        let (least, most) = builtin.argument_count().into_inner();
        if !(least..=most).contains(&arguments.len()) {
            let wanted = match most - least {
                0 => counted(least, "argument"),
                1 => format!("{least} or {most} arguments"),
                _ => format!("at least {}", counted(least, "argument")),
            };
            let help = match builtin {
                Set | List if arguments.is_empty() => "an empty set is `{}`, and an empty list `[]`".into(),
                Distances => "write `distances(from, graph)`, or `distances(from, cells, steps)`".into(),
                Distinct | Runs if arguments.len() > 1 => {
                    let items = self.quote(arguments[0].span().to(arguments[arguments.len() - 1].span()));
                    format!("put them in a list: `{}([{items}])`", builtin.name())
                }
                Count => "count conditions: `count(x == value for x in xs)`".into(),
                _ => format!("write `{}`", builtin.usage()),
            };
            let error = Diagnostic::new(Code::WrongArguments, format!("`{}` takes {wanted}", builtin.name()));
            return self.refuse(error.label(span, format!("given {}", arguments.len())).help(help));
        }
        let ty = builtin.result_type(&mut Call { checker: self, builtin, arguments: &arguments });
        let ty = ty.unwrap_or_else(|| self.wrong_argument(builtin, &arguments[0]));
        if builtin == Distances {
            let from = arguments.remove(0);
            arguments.insert(0, self.as_starts(from, &ty));
        }
        let mut operands: Vec<Expr> = arguments.into_iter().map(|argument| argument.expr).collect();
        let kind = match (builtin, &mut operands[0].kind) {
            (Any | All, Kind::Comprehension(inner)) if inner.gather != Gather::Table => {
                inner.gather = if builtin == Any { Gather::Any } else { Gather::All };
                operands.remove(0).kind
            }
            (Any, Kind::Op(Op::List, items)) => Kind::Or(std::mem::take(items)),
            (All, Kind::Op(Op::List, items)) => Kind::And(std::mem::take(items)),
            _ => Kind::Op(Op::Builtin(builtin), operands),
        };
        Typed::new(kind, span, ty)
    }

    fn wrong_argument(&mut self, builtin: Builtin, argument: &Typed) -> Type {
        use Builtin::*;
        let ty = &self.types.resolve(&argument.ty);
        let written = self.quote(argument.span());
        let help = match (builtin, ty) {
            (Rows | Cols | Cells, Type::Text | Type::List(_)) => format!("make it a grid first: `grid({written})`"),
            (Cells, Type::Table(key, _)) if key.is_cell() => {
                format!("write `{{c for c in cells({written}) if {written}[c] == …}}`")
            }
            (Subsets, Type::List(_)) => {
                format!("write `set({written})`, or `keys({written})` to tell equal items apart")
            }
            (Find, Type::Set(_)) => format!("a set has no keys: write `find(list({written}), …)`"),
            (Int, Type::Enum(id)) => {
                format!("for its position, write `find(list({}), {written})`", self.program.enums.get(*id).name)
            }
            (Distinct | Runs, Type::Table(..)) => format!("write `{}(values({written}))`", builtin.name()),
            (Distinct, Type::Set(_)) => "a set has no item twice; give a list: `distinct([a, b, c])`".into(),
            (Distinct, Type::Tuple(_)) => "give a list, in square brackets: `distinct([a, b, c])`".into(),
            (Runs, Type::Set(_)) => format!("say in which order to look: `runs([c in {written} for c in row])`"),
            (Group, _) => "give it pairs of a key and a value: `group((a, b) for (a, b, _) in roads)`".into(),
            (Distances, _) => {
                "steps start from a cell or a number; for other places, write `distances(from, graph)`".into()
            }
            (Values, Type::List(_) | Type::Set(_)) => format!("it is walked as it is: write `{written}`"),
            _ => format!("write `{}`", builtin.usage()),
        };
        let error =
            Diagnostic::new(Code::TypeMismatch, format!("`{}` cannot take `{}` here", builtin.name(), self.spell(ty)));
        self.refuse(error.label(argument.span(), format!("this is `{}`", self.spell(ty))).help(help)).ty
    }
}

/// A call with the right number of arguments. Each rule reports what is wrong with them, and gives the call's type.
pub(super) struct Call<'c, 'a> {
    checker: &'c mut Checker<'a>,
    builtin: Builtin,
    arguments: &'c [Typed],
}

impl Call<'_, '_> {
    pub fn argument(&mut self, index: usize, takes: &Type) {
        self.checker.expect(&self.arguments[index], takes);
    }

    pub fn each(&mut self, takes: Type, gives: Type) -> Type {
        self.argument(0, &takes);
        self.rest(&takes, gives)
    }

    pub fn rest(&mut self, takes: &Type, gives: Type) -> Type {
        (1..self.arguments.len()).for_each(|index| self.argument(index, takes));
        gives
    }

    /// What walking the first argument gives.
    pub fn item(&mut self) -> Type {
        self.checker.item_type(&self.arguments[0])
    }

    pub fn tuple_of_items(&mut self) -> Type {
        Type::Tuple(self.arguments.iter().map(|factor| self.checker.item_type(factor)).collect())
    }

    pub fn same_collection(&mut self) -> Type {
        if self.item() == Type::Error { Type::Error } else { self.arguments[0].ty.clone() }
    }

    pub fn one_of_them(&mut self) -> Type {
        if self.arguments.len() == 1 { self.item() } else { self.checker.common_type(self.arguments.iter(), "values") }
    }

    /// For a built-in whose meaning turns on the kind of its first argument.
    pub fn by_first(&mut self, rule: impl FnOnce(&mut Self, &Type) -> Option<Type>) -> Option<Type> {
        let first = self.checker.known(&self.arguments[0].ty, self.arguments[0].span());
        if first.has_error() { Some(Type::Error) } else { rule(self, &first) }
    }

    /// For one that takes a table, list or text. `rule` is given the types of its keys and values.
    pub fn by_entry(&mut self, rule: impl FnOnce(&mut Self, Type, Type) -> Type) -> Option<Type> {
        self.by_first(|call, first| match first {
            Type::Table(key, value) => Some(rule(call, (**key).clone(), (**value).clone())),
            Type::List(_) | Type::Text => Some(rule(call, Type::Int, first.item()?)),
            _ => None,
        })
    }

    pub fn reduction(&mut self, wanted: Type, gives: Type) -> Type {
        let (item, builtin, checker) = (self.item(), self.builtin, &mut *self.checker);
        if !checker.types.unify(&item, &wanted) {
            let help = match (builtin, &item) {
                (Builtin::Sum, Type::Bool) => "to count the true ones, write `count(…)`".into(),
                (Builtin::Sum, _) => "give it numbers: `sum(weight[x] for x in xs)`".into(),
                (Builtin::Count, _) => {
                    "write `len(…)` for the number of items, or `count(x == value for x in xs)`".into()
                }
                _ => format!("give it conditions: `{}(x > 0 for x in xs)`", builtin.name()),
            };
            let message = format!("`{}` needs items of type `{}`", builtin.name(), checker.spell(&wanted));
            let label = format!("these are `{}`", checker.spell(&item));
            checker
                .report(Diagnostic::new(Code::TypeMismatch, message).label(self.arguments[0].span(), label).help(help));
        }
        gives
    }

    pub fn group(&mut self) -> Option<Type> {
        let item = self.item();
        match self.checker.known(&item, self.arguments[0].span()) {
            Type::Tuple(parts) if parts.len() == 2 => Some(Type::table(parts[0].clone(), Type::list(parts[1].clone()))),
            other => other.has_error().then_some(Type::Error),
        }
    }

    pub fn grid(&mut self, first: &Type) -> Option<Type> {
        match first {
            Type::Text => Some(Type::table(Type::cell(), Type::Text)),
            Type::List(row) if matches!(**row, Type::Text | Type::List(_)) => {
                Some(Type::table(Type::cell(), row.item()?))
            }
            Type::List(row) if row.is_open() => Some(self.checker.known(row, self.arguments[0].span())),
            _ => None,
        }
    }

    pub fn cells(&mut self, first: &Type) -> Option<Type> {
        let second = match (first, self.arguments.len()) {
            (Type::Table(_, value), count) if first.is_grid() && (count == 1 || **value == Type::Text) => Type::Text,
            (Type::Int, 2) => Type::Int,
            _ => return None,
        };
        Some(self.rest(&second, Type::set(Type::cell())))
    }

    pub fn connected(&mut self, places: &Type) -> Option<Type> {
        matches!(places, Type::Set(_) | Type::List(_)).then_some(())?;
        let place = self.item();
        let ways = &self.arguments[1];
        let checker = &mut *self.checker;
        let way = checker.item_type(ways);
        let [place, way] = [place, way].map(|ty| checker.types.resolve(&ty));
        let is_step =
            place.is_open() || checker.operator_type(Operator::Add, &place, &way).is_some_and(|sum| sum == place);
        let is_step = is_step && (place == Type::Int || place.is_vector() || place.is_open());
        let link = Type::Tuple([place.clone(), place.clone()].into_iter().collect());
        if !is_step && !place.has_error() && !way.is_open() && !checker.types.unify(&way, &link) {
            let message =
                format!("`{}` is no step from `{}`, and no pair of those", checker.spell(&way), checker.spell(&place));
            let error = Diagnostic::new(Code::TypeMismatch, message).label(ways.span(), "the steps or links");
            checker.report(error.help("give directions such as `orthogonal`, or pairs of places"));
        }
        Some(Type::Bool)
    }

    pub fn distances(&mut self) -> Option<Type> {
        match self.arguments {
            [from, graph] => Some(self.checker.distances_in_graph(from, graph)),
            _ => self.by_first(Call::distances_by_steps),
        }
    }

    fn distances_by_steps(&mut self, from: &Type) -> Option<Type> {
        let (place, steps) =
            (if let Type::Set(item) = from { (**item).clone() } else { from.clone() }, &self.arguments[2]);
        (place == Type::Int || place.is_vector() || place.is_open()).then_some(())?;
        self.argument(1, &Type::set(place.clone()));
        let (place, checker) = (self.checker.known(&place, self.arguments[0].span()), &mut *self.checker);
        let step = checker.item_type(steps);
        let is_wrong = |sum: Type| sum != place && sum != Type::Error;
        if !step.is_open()
            && !place.has_error()
            && checker.operator_type(Operator::Add, &place, &step).is_none_or(is_wrong)
        {
            let message =
                format!("a step of `{}` cannot be taken from `{}`", checker.spell(&step), checker.spell(&place));
            let error = Diagnostic::new(Code::TypeMismatch, message).label(steps.span(), "the steps");
            checker.report(error.help("give directions such as `orthogonal`, or offsets such as `knight`"));
        }
        Some(Type::table(place, Type::Int))
    }
}

impl Type {
    pub(super) fn is_grid(&self) -> bool {
        matches!(self, Type::Table(key, _) if key.is_cell())
    }
}
