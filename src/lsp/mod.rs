//! The language server. It has one thread, which never blocks for long: checking is bounded by the limits, and
//! evaluation by a deadline.

mod completion;
mod constants;
mod diagnostics;
mod document;
mod hover;

use std::collections::HashMap;
use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, DocumentFormattingParams,
    PublishDiagnosticsParams, TextDocumentContentChangeEvent, TextDocumentPositionParams, Uri,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, from_value, json};

use document::Document;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// Serves one editor over standard input and output, until it says to exit.
pub fn serve() -> Fallible {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let capabilities = json!({
        // Each change brings the whole text.
        "textDocumentSync": { "openClose": true, "change": 1 },
        "hoverProvider": true,
        "definitionProvider": true,
        "completionProvider": {},
        "documentFormattingProvider": true,
    });
    let about = json!({ "name": "pz", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities, "serverInfo": about }))?;
    Server { connection, documents: HashMap::new(), unpublished: Vec::new() }.run()?;
    Ok(threads.join()?)
}

struct Server {
    connection: Connection,
    documents: HashMap<Uri, Document>,
    /// The documents that have changed since their diagnostics were sent.
    unpublished: Vec<Uri>,
}

impl Server {
    fn run(mut self) -> Fallible {
        loop {
            // Messages come first, so that a burst of typing is checked once.
            while self.connection.receiver.is_empty()
                && let Some(uri) = self.unpublished.pop()
            {
                self.publish(uri)?;
            }
            match self.connection.receiver.recv().map_err(|_| "the editor left without asking for a shutdown")? {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => return Ok(()),
                Message::Request(request) => self.connection.sender.send(self.respond(request).into())?,
                Message::Notification(notification) => {
                    if let Err(error) = self.take_note(notification) {
                        eprintln!("pz lsp: ignored a malformed notification: {error}");
                    }
                }
                Message::Response(_) => {}
            }
        }
    }

    fn take_note(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        let uri = match method.as_str() {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.documents.insert(opened.uri.clone(), Document::new(&opened.uri, &opened.text, opened.version));
                opened.uri
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                let uri = text_document.text_document_identifier.uri;
                if let Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
                    content_changes.pop()
                {
                    self.documents.insert(uri.clone(), Document::new(&uri, &whole.text, text_document.version));
                }
                uri
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.documents.remove(&uri);
                uri
            }
            _ => return Ok(()),
        };
        if !self.unpublished.contains(&uri) {
            self.unpublished.push(uri);
        }
        Ok(())
    }

    fn publish(&self, uri: Uri) -> Fallible {
        let document = self.documents.get(&uri);
        let diagnostics = document.and_then(|document| surviving(|| diagnostics::of(document))).unwrap_or_default();
        let params = PublishDiagnosticsParams { uri, version: document.map(|document| document.version), diagnostics };
        Ok(self.connection.sender.send(Notification::new("textDocument/publishDiagnostics".into(), params).into())?)
    }

    fn respond(&self, Request { id, method, params }: Request) -> Response {
        let (code, message) = match surviving(|| self.answer(&method, params)) {
            Some(Ok(Some(result))) => return Response::new_ok(id, result),
            Some(Ok(None)) => (ErrorCode::MethodNotFound, format!("pz does not serve {method}")),
            Some(Err(error)) => (ErrorCode::InvalidParams, error.to_string()),
            None => (ErrorCode::InternalError, "this is a bug in pz; the server's log has more".into()),
        };
        Response::new_err(id, code as i32, message)
    }

    /// `None` for an unknown method.
    fn answer(&self, method: &str, params: Json) -> serde_json::Result<Option<Json>> {
        let at_position: fn(&Document, usize) -> Json = match method {
            "textDocument/hover" => |document, at| json!(hover::at(document, at)),
            "textDocument/definition" => |document, at| json!(document.definition(at)),
            "textDocument/completion" => |document, at| json!(completion::at(document, at)),
            "textDocument/formatting" => {
                let uri = from_value::<DocumentFormattingParams>(params)?.text_document.uri;
                return Ok(Some(json!(self.documents.get(&uri).and_then(Document::formatting))));
            }
            _ => return Ok(None),
        };
        let TextDocumentPositionParams { text_document, position } = from_value(params)?;
        let document = self.documents.get(&text_document.uri);
        Ok(Some(document.map_or(Json::Null, |document| at_position(document, document.offset(position)))))
    }
}

/// A bug met in one half-typed file should not end the session. The panic's message still goes to the log.
fn surviving<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
