// The solution of a logic puzzle: a board with no steps, and a remark on it.

import { Board } from "./board.js";
import { make } from "./dom.js";
import { Replay } from "./replay.js";

/** @import {Outcome} from "./replay.js" */

/** What draws an outcome, if it has anything to draw. @type {(outcome: Outcome) => Replay | Still | undefined} */
export function viewOf(outcome) {
  if (outcome.picture) return new Still(outcome);
  return outcome.steps.length > 0 ? new Replay(outcome) : undefined;
}

export class Still {
  #board;

  /** @param {Outcome} outcome */
  constructor({ picture, legend, remark }) {
    this.#board = new Board(legend);
    const words = make("p", { className: "remark", role: "status", tabIndex: 0 }, remark);
    this.element = make("div", { className: "still" }, this.#board.element, words);
    this.#board.show(picture);
  }

  /** @param {KeyboardEvent} event */
  takeKey({ key, type, altKey, ctrlKey, metaKey }) {
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[key];
    if (factor && type === "keydown" && !(altKey || ctrlKey || metaKey)) this.#board.zoom(factor);
  }

  /** Nothing moves here. */
  pause() {}
}
