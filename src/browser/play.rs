//! One position of a game, and what lies ahead of it. The page keeps the history.

use serde_json::{Value as Json, json};

use super::Reply;
use super::puzzle::{state, state_key, with_level};
use crate::limits::MAX_DRAWN_CELLS;
use crate::model::Played;
use crate::report::Shown;
use crate::report::html::film;
use crate::run::{Choice, Command, Instance, Options, Outlook, Position, Solver};
use crate::value::{Format, Value, direction};

const MOST_MOVES: usize = 5_000;

/// The picture of `state` as a change from `since`, and the legal moves, each with the picture that it leads to.
pub fn look(request: &Json) -> Reply {
    with_level(request, |instance, mut options| {
        let Instance { model, budget } = instance;
        // The request's time is for the whole look. Choosing among many starts has a shorter limit of its own.
        options.limits.timeout = None;
        let solver = match state(request, "state") {
            Some(state) => Solver::starting_at(instance, &state, Command::Look, &options)?,
            None => Solver::for_playing(instance, &options)?,
        };
        let (program, here) = (&model.program, solver.origin().to_vec());
        let failure = |fault| solver.failure(fault);
        let shown = |state: &[u64]| Shown::of(model, state, budget).map_err(failure);
        let (now, before) = (shown(&here)?, state(request, "since").map(|since| shown(&since)).transpose()?);
        let Position { mut moves, is_won, value } = solver.position()?;
        let count = moves.len();
        moves.truncate(MOST_MOVES);
        let has_previews = now.size().saturating_mul(moves.len()) <= MAX_DRAWN_CELLS;
        let described = |played: &Played| {
            let mut step = film::step(model, played);
            step["state"] = state_key(&played.state).into();
            step["paid"] = played.weight(program).to_string().into();
            let mut directions = played.arguments.iter().filter(|argument| matches!(argument, Value::Enum(..)));
            step["heading"] = json!(directions.find_map(direction::offset));
            step["arguments"] = played.arguments.len().into();
            // A `show` that fails there is reported if the player goes there.
            if let Some(Ok(next)) = has_previews.then(|| shown(&played.state)) {
                step["frame"] = film::frame(model, &next, Some(&now)).json;
            }
            step
        };
        let mut formats = program.moves.iter().flat_map(|movement| &movement.formats);
        let mut position = json!({
            "state": state_key(&here), "isWon": is_won, "moveCount": count, "legend": film::legend(model),
            "hasGoal": program.aim.seeks_a_state(),
            "value": value.map(|value| program.enums.brief(&value)),
            "weight": film::weight(model), "hasDirections": formats.any(|format| matches!(format, Format::Enum(direction::ENUM))),
        });
        position["frame"] = film::frame(model, &now, before.as_ref()).json;
        position["moves"] = moves.iter().map(described).collect();
        Ok(position)
    })
}

/// What a search from `state` tells, of that state and of others.
pub fn advice(request: &Json) -> Reply {
    with_level(request, |instance, options| {
        let strategy = if request["best"] == true { Choice::Auto } else { Choice::File };
        let options = Options { strategy, ..options };
        let here = state(request, "state").unwrap_or_default();
        let verdict = Solver::starting_at(instance, &here, Command::Replay, &options)?.solve()?;
        let outlooks = Outlook::along(&instance.model.program, here, &verdict);
        Ok(outlooks.iter().map(|(state, outlook)| json!([state_key(state), described(outlook)])).collect())
    })
}

fn described(outlook: &Outlook) -> Json {
    let mut object = match outlook {
        Outlook::Lost => json!({"kind": "lost"}),
        Outlook::Best => json!({"kind": "best"}),
        Outlook::Open { next, steps, weight, is_best } => json!({
            "kind": "open", "state": state_key(&next.state), "say": next.text,
            "steps": steps, "weight": weight.to_string(), "isBest": is_best,
        }),
    };
    object["rank"] = outlook.rank().into();
    object
}
