//! Recognises how people first try to write a logic puzzle, and says how pz writes it.

use super::habits::foreign;
use super::wording::Mistake;
use super::{Genre, Rule};
use crate::diagnostic::{Code, Diagnostic};

const ONE_SET_OF_KEYS: (&str, &str) = (
    "a table of unknowns has one set of keys",
    "take pairs apart: `[(r, c) in cells(3, 3)]`, or `[(a, b) in product(xs, ys)]`",
);

impl Mistake<'_> {
    pub(super) fn logic_habit(&self, genre: Genre) -> Option<Diagnostic> {
        let (keyword, first) = (self.keyword(), self.first()?.span);
        let instead = |help: &str| foreign(first, &format!("`{keyword}` does not start a declaration"), help);
        let is_logic = genre == Genre::Logic;
        let has_on_its_line = |symbol: &str| {
            self.after.iter().take_while(|token| !token.is_layout()).any(|token| token.of(self.text) == symbol)
        };
        match keyword {
            "find" => self.find_habit(),
            "require" => self.rule_habit(),
            _ if genre == Genre::Moves || self.ahead(1) == "=" => None,
            "unknown" | "unknowns" | "variable" | "variables" => instead("write `find name: 0..9`"),
            "var" if is_logic || !has_on_its_line("=") => {
                instead("write `find name: 0..9` for an unknown, or `const` for a fixed value")
            }
            "constraint" | "constraints" | "subject" | "such" => instead("write `require condition`"),
            "rule" if is_logic || !has_on_its_line("{") => instead("write `require condition`"),
            _ if !is_logic => None,
            "let" | "val" | "int" | "bool" => {
                instead("write `const` for a fixed value, or `find name: 0..9` for an unknown")
            }
            "alldifferent" | "all_different" => instead("write `require distinct([a, b, c])`"),
            "solve" => {
                instead("pz seeks a solution unasked; for the best one, write `minimise value` or `maximise value`")
            }
            "for" | "forall" => instead("write `require all(condition for item in items)`"),
            "if" => instead("write `require not condition or consequence`"),
            _ => None,
        }
    }

    fn find_habit(&self) -> Option<Diagnostic> {
        let is_in_head = self.expects(Rule::colon) && self.open.is_empty();
        let (message, help) = match self.ahead(0) {
            "=" | ":" if self.before.len() == 1 => return None,
            "in" if is_in_head => ("a domain follows `:`", "write `find name: 0..9`"),
            "[" if is_in_head && self.behind(1) == "]" => ONE_SET_OF_KEYS,
            "," | "[" if is_in_head => {
                ("a table of unknowns has a `find` of its own", "start a line with `find` for each")
            }
            found if is_in_head && (found == "=" || self.found().is_none()) => {
                ("this unknown has no domain", "say which values it can take: `find name: 0..9`")
            }
            "," if self.is_state_index() && self.expects(Rule::operator) => ONE_SET_OF_KEYS,
            _ if self.is_state_index() && !self.expects(Rule::operator) && !self.expects_value() => {
                ("a table of unknowns names its keys", "write `find name[i in 0..<3]: 0..9`")
            }
            _ if self.expects(Rule::kw_max) && self.follows("list") => {
                ("a list of unknowns needs a length", "add `size n` for exactly n items, or `max n` for up to n")
            }
            "=" if self.expects(Rule::end) => {
                ("an unknown has no start value", "delete it; to fix the value, add a rule: `require name == value`")
            }
            "," if self.expects(Rule::end) => (
                "the unknowns of one `find` share one domain",
                "write `find a, b: 0..9`, or start a line with `find` for each",
            ),
            _ => return None,
        };
        Some(Diagnostic::new(Code::Syntax, message).label(self.here(), "here").help(help))
    }

    fn rule_habit(&self) -> Option<Diagnostic> {
        let (message, help) = match self.ahead(0) {
            _ if self.behind(1) == "," && self.open.is_empty() && self.expects(Rule::text) => {
                ("only a rule's name, in quotes, can follow its comma", "join conditions with `and`")
            }
            found if found.starts_with(['"', '\'']) && self.expects(Rule::end) && self.expects(Rule::comma) => {
                ("a comma stands before a rule's name", "write `require condition, \"name\"`")
            }
            "for" if self.expects(Rule::end) => {
                ("a rule for each item needs `all`", "write `require all(condition for item in items)`")
            }
            "->" | "implies" => ("pz has no operator for \"a implies b\"", "write `not a or b`"),
            _ => return None,
        };
        Some(Diagnostic::new(Code::Syntax, message).label(self.here(), "here").help(help))
    }
}
