//! Sources, spans, and the diagnostics that point into them.

mod advice;
mod code;
mod render;
mod source;
mod suggest;

use std::sync::Arc;

pub use advice::Advice;
pub use code::Code;
pub use render::{Style, printable};
pub use source::{FileId, Source, Span};
pub use suggest::{closest, listed};

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// An error or a warning. Boxed, so that a `Result` that may hold one stays small.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub code: Code,
    pub message: String,
    /// The first is on the fault itself.
    pub labels: Vec<Label>,
    pub help: Option<String>,
    /// Context below the help: a state, or the moves that led to it.
    pub notes: Vec<String>,
    /// What the first label points into.
    pub source: Option<Arc<Source>>,
    /// What other labels point into.
    other_sources: Vec<Arc<Source>>,
    /// The help in terms of pz's options, which only the command line has.
    command_line_help: Option<String>,
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Diagnostic(Box::new(Details {
            code,
            message: message.into(),
            labels: Vec::new(),
            help: None,
            notes: Vec::new(),
            source: None,
            other_sources: Vec::new(),
            command_line_help: None,
        }))
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds a wording of the help that names options. `help` itself must suit any front end.
    pub fn command_line_help(mut self, help: impl Into<String>) -> Self {
        self.0.command_line_help = Some(help.into());
        self
    }

    pub fn for_command_line(mut self) -> Self {
        self.help = self.0.command_line_help.take().or(self.0.help.take());
        self
    }

    /// Replaces the help with a suggestion, if there is one.
    pub fn did_you_mean(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Supplies the text for the labels that lie in `source` or its companions, and for those whose file is not known yet.
    pub fn within(mut self, source: &Arc<Source>) -> Self {
        let Details { source: first, other_sources, labels, .. } = &mut *self;
        if labels.is_empty() {
            first.get_or_insert_with(|| source.clone());
        }
        for (index, Label { span, .. }) in labels.iter_mut().enumerate() {
            let Some(holder) = source.holder(*span) else { continue };
            // The parser reads a mended copy, in which one wide character can be several narrow ones.
            let text = &holder.text;
            *span = holder.whole().moved(text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
            if index == 0 {
                *first = Some(holder.clone());
            } else if !first.iter().chain(&*other_sources).any(|known| Arc::ptr_eq(known, holder)) {
                other_sources.push(holder.clone());
            }
        }
        self
    }

    pub fn source_of(&self, label: &Label) -> Option<&Arc<Source>> {
        self.source.iter().chain(&self.other_sources).find_map(|source| source.holder(label.span))
    }

    pub fn is_error(&self) -> bool {
        !self.code.is_warning()
    }

    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    /// The line and column of the fault, from 1, in characters.
    pub fn position(&self) -> Option<(usize, usize)> {
        Some(self.source.as_ref()?.position(self.span()?.start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_drawn_each_in_its_own_file() {
        let (puzzle, used) = (Source::new("main.pz", "goal done"), Source::new("used.pz", "\nconst done = 1"));
        puzzle.companions.set(vec![used.clone()]).unwrap();
        let error = Diagnostic::new(Code::BadInput, "wrong").label(Span::new(0, 1), "first").help("mend it");
        let error = error.within(&Source::new("in.txt", "7")).label(used.whole().moved(7, 11), "second");
        let drawn = error.label(puzzle.whole().moved(5, 9), "third").within(&puzzle).render(Style::default());
        let parts = ["wrong", "[in.txt:1:1]", "first", "[used.pz:2:7]", "second", "[main.pz:1:6]", "third", "mend it"];
        let places = parts.map(|part| drawn.find(part).expect(part));
        assert!(places.is_sorted() && drawn.matches("wrong").count() == 1, "{drawn}");
        assert_eq!(puzzle.quote(used.whole().moved(7, 11)), "done");
    }
}
