// Replays the solutions in #data. Whatever a puzzle's author wrote reaches the page only as a text node.

/**
 * @typedef {[cell: number, symbol: string | null]} Change A cell is numbered row by row; null is no cell.
 * @typedef {{say: string, cost?: string, text?: string, changes?: Change[]}} Frame
 * @typedef {{rows: number, cols: number}} Size
 * @typedef {{name: string, verdict: string, solved: boolean, grid: Size | null, frames: Frame[]}} Replay
 * @typedef {{element: HTMLElement, draw: (step: number) => void}} View
 * @typedef {{kind: string, paint: string}} Look
 */

const MOST_TILES = 10_000;
const STEPS_LISTED = 2_000;
const LONGEST_ASIDE = 24;
const STEP_MILLISECONDS = 600;
const HUES = [25, 250, 85, 150, 310, 195, 55, 350, 120, 280, 222, 172];

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function part(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @type {(tag: string, className: string, text?: string) => HTMLElement} */
function make(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** @type {(element: HTMLElement, size: Size) => HTMLElement} */
function sized(element, { rows, cols }) {
  element.style.setProperty("--rows", String(rows));
  element.style.setProperty("--cols", String(cols));
  return element;
}

/** @type {(frames: Frame[]) => View} */
function textView(frames) {
  const linesAt = (/** @type {number} */ step) => (frames[step].text ?? "").split("\n");
  const size = { rows: 1, cols: 1 };
  for (const lines of frames.map((_, step) => linesAt(step))) {
    size.rows = Math.max(size.rows, lines.length);
    size.cols = lines.reduce((most, line) => Math.max(most, line.length), size.cols);
  }
  const element = sized(make("pre", ""), size);
  const draw = (/** @type {number} */ step) => {
    const before = linesAt(Math.max(step - 1, 0));
    element.replaceChildren();
    linesAt(step).forEach((line, row) => element.append(row > 0 ? "\n" : "", markedLine(line, before[row] ?? "")));
  };
  return { element, draw };
}

/** Marks the words and signs that the line did not have before. @type {(line: string, before: string) => Node} */
function markedLine(line, before) {
  const split = (/** @type {string} */ text) => text.match(/[\p{L}\p{N}_]+|\s+|\P{M}\p{M}*|\p{M}+/gu) ?? [];
  const [now, old] = [split(line), split(before)];
  let [head, tail] = [0, 0];
  while (head < now.length && now[head] === old[head]) head++;
  while (head + tail < Math.min(now.length, old.length) && now.at(-1 - tail) === old.at(-1 - tail)) tail++;
  const marked = document.createDocumentFragment();
  now.forEach((word, at) => {
    const isNew = now.length === old.length ? word !== old[at] : at >= head && at < now.length - tail;
    marked.append(isNew && word.trim() ? make("mark", "", word) : word);
  });
  return marked;
}

/** A colour for each symbol, the same in every frame. @type {(frames: Frame[]) => Map<string | null, Look>} */
function palette(frames) {
  const symbolsOf = (/** @type {Frame[]} */ some) =>
    new Set(some.flatMap((frame) => (frame.changes ?? []).flatMap(([, symbol]) => symbol ?? [])));
  const moving = symbolsOf(frames.slice(1));
  /** @type {Map<string | null, Look>} */
  const looks = new Map([[null, { kind: "absent", paint: "transparent" }]]);
  const [symbols, pieces] = [symbolsOf(frames), /** @type {string[]} */ ([])];
  // A dot is drawn only where it must be told from a space.
  const floor = (/** @type {string} */ symbol) => (symbol === "." && !symbols.has(" ") ? "floor bare" : "floor");
  for (const symbol of symbols) {
    if (/^\s*([.·_0]|false)?\s*$/.test(symbol)) looks.set(symbol, { kind: floor(symbol), paint: "var(--floor)" });
    else if (/^[#█]$/.test(symbol) && !moving.has(symbol)) looks.set(symbol, { kind: "wall", paint: "var(--wall)" });
    else pieces.push(symbol);
  }
  // Numbers run along the spectrum, so that order shows. Other symbols get hues that are far apart.
  const areNumbers = pieces.every((symbol) => /^-?\d+$/.test(symbol));
  if (areNumbers) pieces.sort((a, b) => Number(a) - Number(b));
  pieces.forEach((symbol, rank) => {
    const hue = areNumbers ? 25 + (285 * rank) / pieces.length : (HUES[rank] ?? rank * 137.5);
    looks.set(symbol, { kind: "piece", paint: `oklch(79% 0.13 ${hue})` });
  });
  return looks;
}

/** @typedef {{element: HTMLElement, put: (cell: number, symbol: string, look: Look, changed: boolean) => void}} Surface */

/** @type {(size: Size) => Surface} */
function tileSurface(size) {
  const element = sized(make("div", "board"), size);
  const tiles = Array.from({ length: size.rows * size.cols }, () => element.appendChild(make("div", "tile absent")));
  return {
    element,
    put(cell, symbol, look, changed) {
      const tile = tiles[cell];
      tile.className = `tile ${look.kind}${changed ? " changed" : ""}`;
      tile.textContent = symbol;
      tile.style.setProperty("--paint", look.paint);
      tile.style.setProperty("--letters", String(symbol.length || 1));
    },
  };
}

/** A pixel for each cell, where there are too many for an element each. @type {(size: Size) => Surface} */
function pixelSurface({ rows, cols }) {
  const element = Object.assign(document.createElement("canvas"), { width: cols, height: rows });
  const pen = /** @type {CanvasRenderingContext2D} */ (element.getContext("2d"));
  // A canvas cannot follow the colour scheme; translucent greys suit both.
  /** @type {Record<string, string>} */
  const greys = { "var(--floor)": "#8882", "var(--wall)": "#777c" };
  return {
    element,
    put(cell, _, look, changed) {
      const [x, y] = [cell % cols, Math.floor(cell / cols)];
      pen.clearRect(x, y, 1, 1);
      pen.fillStyle = changed ? "#f0f" : (greys[look.paint] ?? look.paint);
      pen.fillRect(x, y, 1, 1);
    },
  };
}

/** Frames hold only what changed, so a step back needs what each change replaced. @type {(frames: Frame[], size: Size) => View} */
function gridView(frames, size) {
  const looks = palette(frames);
  const { element, put } = size.rows * size.cols > MOST_TILES ? pixelSurface(size) : tileSurface(size);
  /** @type {(string | null)[]} */
  const symbols = new Array(size.rows * size.cols).fill(null);
  /** @type {Change[][]} */
  const replaced = [];
  const changesAt = (/** @type {number} */ step) => frames[step]?.changes ?? [];
  let shown = -1;
  const draw = (/** @type {number} */ step) => {
    const stale = new Set(shown > 0 ? changesAt(shown).map(([cell]) => cell) : []);
    const apply = (/** @type {Change} */ [cell, symbol]) => {
      symbols[cell] = symbol;
      stale.add(cell);
    };
    for (; shown > step; shown--) replaced[shown].forEach(apply);
    for (; shown < step; shown++) {
      replaced[shown + 1] ??= changesAt(shown + 1).map(([cell]) => [cell, symbols[cell]]);
      changesAt(shown + 1).forEach(apply);
    }
    const changed = new Set(step > 0 ? changesAt(step).map(([cell]) => cell) : []);
    for (const cell of new Set([...stale, ...changed])) {
      put(cell, symbols[cell] ?? "", /** @type {Look} */ (looks.get(symbols[cell])), changed.has(cell));
    }
  };
  return { element, draw };
}

/** The list of steps. Of a very long solution, it holds the part that the current step is in. */
class StepList {
  element = part("steps", HTMLOListElement);
  first = -1;

  /** @param {Frame[]} frames */
  constructor(frames) {
    this.frames = frames;
    this.hasShortStates = frames.every(({ text }) => text && text.length <= LONGEST_ASIDE && !text.includes("\n"));
    this.element.style.setProperty("--digits", String(String(frames.length - 1).length));
  }

  /** @param {number} step */
  select(step) {
    const first = step - (step % STEPS_LISTED);
    if (first !== this.first) {
      this.first = first;
      const frames = this.frames.slice(first, first + STEPS_LISTED);
      this.element.replaceChildren(...frames.map((frame, at) => this.row(frame, first + at)));
    }
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = /** @type {HTMLElement} */ (this.element.children[step - first]);
    row.setAttribute("aria-current", "step");
    // Not `scrollIntoView`, which would also scroll the board off a small screen.
    const pane = /** @type {HTMLElement} */ (this.element.parentElement);
    const [top, bottom] = [row.offsetTop - row.offsetHeight, row.offsetTop + 2 * row.offsetHeight];
    pane.scrollTop = Math.min(top, Math.max(pane.scrollTop, bottom - pane.clientHeight));
  }

  /** @param {Frame} frame @param {number} step */
  row(frame, step) {
    const row = make("li", "");
    row.append(make("span", "number", String(step)), make("span", "say", frame.say));
    if (frame.cost !== undefined) row.append(make("span", "aside", `cost ${frame.cost}`));
    if (this.hasShortStates) row.append(make("span", "aside", frame.text));
    row.addEventListener("click", () => player.jump(step));
    return row;
  }
}

class Player {
  step = 0;
  timer = 0;

  /** @param {Replay} replay */
  constructor({ frames, grid, verdict, solved }) {
    this.frames = frames;
    this.last = frames.length - 1;
    this.view = grid ? gridView(frames, grid) : textView(frames);
    this.list = new StepList(frames);
    Object.assign(part("verdict", HTMLElement), { textContent: verdict, className: solved ? "solved" : "" });
    part("stage", HTMLElement).replaceChildren(this.view.element);
    slider.max = String(this.last);
    playButton.ariaDisabled = String(this.last === 0);
    this.show(0);
  }

  /** @param {number} step */
  show(step) {
    this.step = Math.max(0, Math.min(step, this.last));
    this.view.draw(this.step);
    this.list.select(this.step);
    slider.value = String(this.step);
    part("caption", HTMLElement).textContent = this.frames[this.step].say;
    const padded = String(this.step).padStart(String(this.last).length, "\u2007");
    part("position", HTMLElement).textContent = `${padded} / ${this.last}`;
    backButton.ariaDisabled = String(this.step === 0);
    nextButton.ariaDisabled = String(this.step === this.last);
  }

  /** @param {number} step */
  jump(step) {
    this.pause();
    this.show(step);
  }

  pause() {
    clearTimeout(this.timer);
    playButton.ariaPressed = "false";
  }

  toggle() {
    if (playButton.ariaPressed === "true") this.pause();
    else this.playFrom(this.step === this.last ? 0 : this.step + 1);
  }

  /** @param {number} step */
  playFrom(step) {
    this.show(step);
    playButton.ariaPressed = String(step < this.last);
    const delay = STEP_MILLISECONDS / Number(part("speed", HTMLSelectElement).value);
    if (step < this.last) this.timer = window.setTimeout(() => this.playFrom(step + 1), delay);
  }
}

/** @type {{title: string, replays: Replay[]}} */
const { title, replays } = JSON.parse(part("data", HTMLScriptElement).text);
const [backButton, playButton, nextButton] = ["back", "play", "next"].map((id) => part(id, HTMLButtonElement));
const slider = part("slider", HTMLInputElement);
const instance = part("instance", HTMLSelectElement);

document.title = part("title", HTMLElement).textContent = title;
for (const { name } of replays) instance.add(new Option(name));
instance.hidden = replays.length < 2;
let player = new Player(replays[0]);

instance.addEventListener("change", () => {
  player.pause();
  player = new Player(replays[instance.selectedIndex]);
});
backButton.addEventListener("click", () => player.jump(player.step - 1));
nextButton.addEventListener("click", () => player.jump(player.step + 1));
playButton.addEventListener("click", () => player.toggle());
slider.addEventListener("input", () => player.jump(slider.valueAsNumber));

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTheBrowsers = event.altKey || event.ctrlKey || event.metaKey || target instanceof HTMLSelectElement;
  if (isTheBrowsers || (key === " " && target instanceof HTMLButtonElement)) return;
  const { step, last } = player;
  /** @type {Record<string, number | undefined>} */
  const targets = { ArrowLeft: step - 1, ArrowUp: step - 1, ArrowRight: step + 1, ArrowDown: step + 1, Home: 0, End: last };
  const wanted = targets[key];
  if (wanted !== undefined) player.jump(wanted);
  else if (key === " ") player.toggle();
  else return;
  event.preventDefault();
});
