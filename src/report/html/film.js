// Pictures as `film.rs` writes them. A cell is numbered row by row, and one whose symbol is empty does not exist.

/**
 * @typedef {{across: number[][], down: number[][]}} Borders Lines of one cell's length, by the corner where each begins.
 * @typedef {{kind: "grid", top: number, left: number, rows: number, cols: number, cells: string[], pieces: number[][], borders?: Borders}} Grid
 * @typedef {{kind: "text", lines: string[]}} Lines
 * @typedef {{label: string, amount?: string, items?: string[], max?: number}} Bar
 * @typedef {{kind: "bars", bars: Bar[]}} Bars
 * @typedef {Grid | Lines | Bars} Picture
 * @typedef {{kind: "changes", changes: [cell: number, symbol: string][], pieces: number[][], borders?: Borders}} Changes
 * @typedef {Picture | Changes} Frame A picture, or how a grid differs from the one before.
 */

const MOST_CHARACTER_CELLS = 50_000;

/**
 * The picture of a step, and the cells that have changed on the way to it. A step may have no frame.
 * @type {(frames: (Frame | undefined)[], step: number) => {picture: Picture | undefined, trail: number[]}}
 */
export function pictureAt(frames, step) {
  let first = step;
  while (frames[first]?.kind === "changes") first--;
  const whole = /** @type {Picture | undefined} */ (frames[first]);
  if (whole?.kind !== "grid") return { picture: whole, trail: [] };
  const picture = { ...whole, cells: whole.cells.slice() };
  const trail = [];
  for (const { changes, pieces, borders } of /** @type {Changes[]} */ (frames.slice(first + 1, step + 1))) {
    picture.pieces = pieces;
    picture.borders = borders;
    for (const [cell, symbol] of changes) {
      picture.cells[cell] = symbol;
      trail.push(cell);
    }
  }
  return { picture, trail };
}

/**
 * A text as a board of its characters, unless it is vast.
 * @type {(text: Lines, keepsSpaces: boolean) => Grid | Lines}
 */
export function gridOfText(text, keepsSpaces) {
  const { lines } = text;
  if (lines.some((line) => line.length * lines.length > MOST_CHARACTER_CELLS)) return text;
  const segmenter = new Intl.Segmenter();
  const rows = lines.map((line) => Array.from(segmenter.segment(line), ({ segment }) => segment));
  const cols = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const symbol = (letter = "") => (letter === " " && !keepsSpaces ? "" : letter);
  const cells = rows.flatMap((row) => Array.from({ length: cols }, (_, col) => symbol(row[col])));
  return { kind: "grid", top: 0, left: 0, rows: rows.length, cols, cells, pieces: [] };
}

/**
 * The number of the cell at these coordinates of the puzzle's, if it is on the grid.
 * @type {(grid: Grid, at: number[]) => number | undefined}
 */
export function cellAt({ top, left, rows, cols }, [row, col]) {
  const isInside = row >= top && row < top + rows && col >= left && col < left + cols;
  return isInside ? (row - top) * cols + col - left : undefined;
}

/** @type {(grid: Grid, cell: number) => [row: number, col: number]} */
export function coordinates({ top, left, cols }, cell) {
  return [top + Math.floor(cell / cols), left + (cell % cols)];
}
