//! Sources, spans, and the diagnostics that point into them.

mod code;
mod render;
mod source;
mod suggest;

use std::sync::Arc;

pub use code::Code;
pub use render::{Style, printable};
pub use source::{Source, Span};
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
    /// What the labels point into.
    pub source: Option<Arc<Source>>,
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
        let message = message.into();
        Diagnostic(Box::new(Details { code, message, labels: Vec::new(), help: None, notes: Vec::new(), source: None }))
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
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

    /// Says what the labels point into, unless that is known.
    pub fn within(mut self, source: &Arc<Source>) -> Self {
        let Details { source: own, labels, .. } = &mut *self;
        let text = &own.get_or_insert_with(|| source.clone()).text;
        // The parser reads a mended copy, in which one wide character can be several narrow ones.
        for Label { span, .. } in labels {
            *span = Span::new(text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
        }
        self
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
