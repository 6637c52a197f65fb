//! Levels, as `pz generate` prints them.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::puzzle::with_level;
use super::search::sample;
use super::{Reply, number};
use crate::budget::Budget;
use crate::check::tree::Program;
use crate::diagnostic::Source;
use crate::report::html::film;
use crate::report::{Picture, text};
use crate::run::{Cases, Failure, Instance, Order, Solution, Solver};

pub fn levels(request: &Json) -> Reply {
    with_level(request, |instance, options| {
        let Instance { model, budget } = instance;
        let seed = request["seed"].as_u64().unwrap_or(0);
        let order = if request["hardest"] == true { Order::Hardest } else { Order::Random { seed } };
        let (wanted, mut levels, mut pictures, mut pack) =
            (number(request, "count"), Vec::new(), Vec::new(), String::new());
        let mut take = |solution: &Solution| {
            let picture = Picture::of(model, &solution.start, budget).map_err(|fault| instance.failure(fault))?;
            let (caption, mut level) = (text::length(instance, solution), sample(instance, &solution.start)?);
            pack += &format!("; {caption}\n{}\n\n", picture.lines().join("\n"));
            level["caption"] = caption.into();
            levels.push(level);
            pictures.push(picture);
            Ok(if levels.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        };
        let shortfall = match Solver::without_starts(instance, order.command(), &options)?.generate(order, &mut take) {
            Ok(()) if levels.len() == wanted => None,
            Ok(()) if model.has_choice_of_start() => Some("The starts ran out.".into()),
            Ok(()) => Some("This puzzle has one start; “any of” gives it many.".into()),
            Err(Failure::Limit(progress)) => Some(format!("Then {}.", progress.limit)),
            Err(error) => return Err(error),
        };
        let is_read_back = !levels.is_empty() && is_read_back(&model.program, &pack, &pictures, budget);
        Ok(
            json!({"levels": levels, "pack": pack.trim_end_matches('\n'), "isReadBack": is_read_back, "shortfall": shortfall, "legend": film::legend(model)}),
        )
    })
}

/// Whether the puzzle, with the pack as its input, has just these starts.
fn is_read_back(program: &Arc<Program>, pack: &str, pictures: &[Picture], budget: &Budget) -> bool {
    let cases = Cases::new(program.clone(), Vec::new(), Some(Source::new("input", pack)), budget.limits().clone());
    let only_starts = cases.map(|case| {
        let (model, mut starts) = (case.ok()?.model(budget).ok()?, Vec::new());
        let listed = model.each_start(budget, |start| {
            starts.push(Picture::of(&model, start, budget)?);
            Ok(if starts.len() > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        starts.pop().filter(|_| listed.is_ok() && starts.is_empty())
    });
    only_starts.collect::<Option<Vec<Picture>>>().is_some_and(|starts| starts == pictures)
}
