//! What is most likely to help a run that a limit has stopped.

use super::Span;

#[derive(Clone, Debug)]
pub struct Advice {
    /// What made the run slow, as a clause: "the move `put` was left on the evaluator, because …".
    pub cause: String,
    pub span: Option<Span>,
    /// A rewrite that works.
    pub remedy: String,
}
