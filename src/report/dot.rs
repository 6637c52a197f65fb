//! The state graph for Graphviz.

use std::fmt::Write as _;

use super::Picture;
use super::text::one_line;
use crate::run::{Drawing, Failure, Instance};

/// The time of `dot`'s layered layout explodes past about this many moves. `sfdp` takes any number.
const MOST_LAYERED_MOVES: usize = 150;
/// More labels than this cannot be read, and take most of Graphviz's time. They become tooltips.
const MOST_LABELLED_MOVES: usize = 2_000;
/// Graphviz refuses a string of 16,384 bytes, and `dot` a node much wider or taller than these.
const LONGEST_LABEL: usize = 16_000;
const LONGEST_LINE: usize = 500;

/// Users' text inside a DOT string, where a backslash starts an escape and `&` an entity.
fn escaped(text: &str) -> String {
    let line: String = text.chars().take(LONGEST_LINE).chain(text.chars().nth(LONGEST_LINE).map(|_| '…')).collect();
    one_line(&line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// As many of the lines as fit a label, each set flush left.
fn label(lines: &[String]) -> String {
    let mut label = String::new();
    for (index, line) in lines.iter().map(|line| escaped(line)).enumerate() {
        if index == LONGEST_LINE || label.len() + line.len() > LONGEST_LABEL {
            return label + "…\\l";
        }
        label += &(line + "\\l");
    }
    label
}

pub fn graph(instance: Instance, drawing: &Drawing) -> Result<String, Failure> {
    let title = escaped(instance.model.program.title.as_deref().unwrap_or("states"));
    let mut out = format!(
        "digraph \"{title}\" {{\n  node [shape=box, fontname=\"monospace\"];\n  edge [color=gray55, fontsize=10];\n"
    );
    if drawing.moves.len() > MOST_LAYERED_MOVES {
        out +=
            "  graph [layout=sfdp, overlap=scale, outputorder=edgesfirst];\n  node [style=filled, fillcolor=white];\n";
    }
    let is_crowded = drawing.moves.len() > MOST_LABELLED_MOVES;
    for (number, (state, is_goal)) in drawing.states.iter().enumerate() {
        let picture = Picture::of(instance.model, state, instance.budget).map_err(|fault| instance.failure(fault))?;
        let label = label(&picture.lines());
        let marks = match (number < drawing.starts, is_goal) {
            (true, true) => ", style=\"filled,bold\", fillcolor=palegreen, peripheries=2, xlabel=\"start, goal\"",
            (true, false) => ", style=\"filled,bold\", fillcolor=lightblue, xlabel=\"start\"",
            (false, true) => ", style=filled, fillcolor=palegreen, peripheries=2, xlabel=\"goal\"",
            (false, false) => "",
        };
        _ = writeln!(out, "  s{number} [label=\"{label}\"{marks}];");
    }
    for arrow in &drawing.moves {
        let marks = if arrow.is_on_solution { ", color=red, penwidth=2.5" } else { "" };
        let key = if is_crowded && !arrow.is_on_solution { "tooltip" } else { "label" };
        _ = writeln!(out, "  s{} -> s{} [{key}=\"{}\"{marks}];", arrow.from, arrow.to, escaped(&arrow.text));
    }
    Ok(out + "}\n")
}
