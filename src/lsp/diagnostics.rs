//! pz's diagnostics in the protocol's form.

use gen_lsp_types::{self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag};

use super::constants;
use super::document::Document;
use crate::diagnostic::{Code, Diagnostic};

pub fn of(document: &Document) -> Vec<lsp::Diagnostic> {
    let checked = document.checked();
    let evaluated = checked.program.as_ref().and_then(constants::first_error);
    checked.diagnostics.iter().chain(&evaluated).map(|diagnostic| converted(document, diagnostic)).collect()
}

fn converted(document: &Document, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let mut message = diagnostic.message.clone();
    if let Some(label) = diagnostic.labels.first().filter(|label| !label.text.is_empty()) {
        message += &format!("\n{}", label.text);
    }
    message.extend(diagnostic.help.iter().map(|help| format!("\nhelp: {help}")));
    message.extend(diagnostic.notes.iter().map(|note| format!("\n{note}")));
    let related = diagnostic.labels.iter().skip(1).map(|label| DiagnosticRelatedInformation {
        location: document.location(label.span),
        message: label.text.clone(),
    });
    lsp::Diagnostic {
        range: document.range(diagnostic.span().unwrap_or_default()),
        severity: Some(if diagnostic.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        code: Some(lsp::Code::String(diagnostic.code.name().into())),
        code_description: None,
        source: Some("pz".into()),
        message: message.into(),
        tags: (diagnostic.code == Code::Unused).then(|| vec![DiagnosticTag::Unnecessary]),
        related_information: Some(related.collect()),
        data: None,
    }
}
