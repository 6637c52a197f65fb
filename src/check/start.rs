//! `start.NAME`: what a state variable was at the start, where its bare name means the end of the solution.

use super::scope::{Context, Meaning, Role};
use super::tree::{Expr, Kind, ResultName};
use super::{Checker, Typed};
use crate::diagnostic::{Code, Diagnostic, Span, closest, listed};
use crate::syntax::ast::Name;

impl Checker<'_> {
    /// Whether `name` is the word `start` in a place that has results. Whatever the file calls `start` hides it.
    pub(super) fn means_the_start(&self, name: &str) -> bool {
        let has_results = matches!(self.body.context, Context::Answer | Context::AnswerUnsolved | Context::Expect);
        name == "start" && has_results && self.local(name).is_none() && !self.ahead.contains_key(name)
    }

    pub(super) fn at_the_start(&mut self, variable: &Name, span: Span) -> Typed {
        if self.find.is_some() {
            return self.result_without_moves("start", span);
        }
        let symbol = self.symbol(&variable.text).cloned();
        match symbol.as_ref().map(|symbol| (symbol, &symbol.meaning)) {
            Some((symbol, &Meaning::State(index))) => {
                self.mention(variable.span, Some(symbol.span), Role::State, &symbol.ty);
                Typed::new(Kind::Result(ResultName::Start(index)), span, symbol.ty.clone())
            }
            Some((_, Meaning::Broken)) => Typed::invalid(span),
            _ => self.refuse(self.not_a_variable(variable)),
        }
    }

    fn not_a_variable(&self, name: &Name) -> Diagnostic {
        let names = || self.program.variables.iter().map(|variable| variable.name.as_str());
        let help = match names().next() {
            Some(_) => format!("the state variables above are {}", listed(names(), "and")),
            None => "declare it above with `state`".into(),
        };
        Diagnostic::new(Code::UnknownName, format!("`start` has no `.{}`", name.text))
            .label(name.span, "not a state variable")
            .help(help)
            .did_you_mean(closest(&name.text, names()))
    }

    /// A condition on a level is most often meant of its start. One that names both ends of a variable is no slip.
    pub(super) fn end_read_by(&self, condition: &Expr) -> Option<Diagnostic> {
        let mut parts = vec![condition];
        let mut next = 0;
        while let Some(part) = parts.get(next) {
            parts.extend(part.parts());
            next += 1;
        }
        let names_start =
            |index| parts.iter().any(|part| matches!(part.kind, Kind::Result(ResultName::Start(own)) if own == index));
        let bare = parts.iter().filter_map(|part| match part.kind {
            Kind::State(index) if !names_start(index) => Some((part.span, &self.program.variables[index].name)),
            _ => None,
        });
        let (span, name) = bare.min()?;
        let help = if self.ahead.contains_key("start") {
            format!("for its value at the start, give the file's own `start` another name, and write `start.{name}`")
        } else {
            format!("for its value at the start, write `start.{name}`")
        };
        let warning = Diagnostic::new(Code::EndState, format!("`{name}` is read at the end of the solution"));
        Some(warning.label(span, "its value after the last move").help(help))
    }
}
