//! What the editor asks. The answers are the language server's.

use gen_lsp_types::{Position, Uri};
use serde_json::{Value as Json, json};

use super::puzzle::PUZZLE_NAME;
use super::{Reply, number, text};
use crate::diagnostic::{Source, Span};
use crate::format::format;
use crate::library::PUZZLES;
use crate::lsp::{self, document::Document};
use crate::run::Failure;
use crate::syntax::{DECLARATION_KEYWORDS, RESERVED, STATEMENT_KEYWORDS};

/// The bundled puzzles, and the words to highlight.
pub fn library() -> Json {
    let puzzles: Json = PUZZLES.iter().map(|(name, source)| json!({"name": name, "source": source})).collect();
    let leading = [&DECLARATION_KEYWORDS[..], &STATEMENT_KEYWORDS].concat();
    json!({"puzzles": puzzles, "words": {"leading": leading, "reserved": &RESERVED[..]}})
}

fn document(request: &Json) -> Document {
    Document::new(&Uri(PUZZLE_NAME.into()), text(request, "source"), 0)
}

fn at_cursor(request: &Json) -> (Document, usize) {
    let (line, character) = (number(request, "line") as u32, number(request, "character") as u32);
    let document = document(request);
    let offset = document.offset(Position { line, character });
    (document, offset)
}

pub fn diagnostics(request: &Json) -> Json {
    json!(lsp::diagnostics::of(&document(request)))
}

/// The labels that lie in the editor's text, and not in a file that it uses.
pub fn marks(source: &Source, labels: &[(Span, String)]) -> Json {
    let document = Document::new(&Uri(PUZZLE_NAME.into()), &source.text, 0);
    let own = labels.iter().filter(|(span, _)| span.file == source.whole().file);
    own.map(|(span, label)| json!({"range": document.range(*span), "label": label})).collect()
}

pub fn hover(request: &Json) -> Json {
    let (document, offset) = at_cursor(request);
    json!(lsp::hover::at(&document, offset))
}

pub fn completion(request: &Json) -> Json {
    let (document, offset) = at_cursor(request);
    json!(lsp::completion::at(&document, offset))
}

pub fn formatting(request: &Json) -> Reply {
    let formatted = format(&Source::new(PUZZLE_NAME, text(request, "source")));
    formatted.map(Json::from).map_err(|mut errors| Failure::Error(errors.swap_remove(0)))
}
