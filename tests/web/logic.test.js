// Logic puzzles in the playground.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, assertOnScreen, eventually, names } from "./board.js";
import { example } from "./browser.js";
import { editor, follow, press, result, tab, type } from "./site.js";

/** @typedef {import("playwright-core").Page} Page */

const PAIR = "find a, b: 1..3\nrequire a + b == 4\n";
const chosenTab = (/** @type {Page} */ page) => page.getByRole("tab", { selected: true }).innerText();
const marked = (/** @type {Page} */ page) => page.locator(".puzzle .clash").allTextContents();

test("a logic puzzle opens on Solve, with its solution drawn and no steps", async () => {
  const page = await follow(example("sudoku_rules"));
  await eventually(() => result(page), /^Solved\..*The solution is unique\.$/s);
  assert.equal(await chosenTab(page), "Solve");
  assert.deepEqual((await names(page))[0].slice(1, 3), ["digit  9 ", "clue [5]"]);
  assert.doesNotMatch(await result(page), /step|state/);
  assert.equal(await page.locator(".controls:visible").count(), 0);
  await assertAccessible(page);
});

test("it opens there from the library and after a reload too, and one with moves still opens on Play", async () => {
  const page = await follow(example("jugs"), "", { viewport: { width: 390, height: 700 } });
  await press(page, "Puzzles");
  await press(page, /^Slitherlink/);
  await eventually(() => result(page), /The solution is unique/);
  await assertOnScreen(page, ".board", ".remark");
  await page.reload();
  await eventually(() => chosenTab(page), "Solve");
  await press(page, "Puzzles");
  await press(page, /^Klotski/);
  await page.locator(".game .board").waitFor();
  assert.equal(await chosenTab(page), "Play");
});

test("a second solution is told, and so is the best value", async () => {
  const page = await follow(PAIR);
  await eventually(() => result(page), /The solution is not unique\. In another, a is \d, not \d/);
  await editor(page).fill(`${PAIR}maximise a`);
  await type(page, "Control+Enter");
  await eventually(() => result(page), /^Solved, with a value of 3\..*a = 3, b = 1.*The best solution is unique/s);
});

test("the rules that clash are listed, and marked in the editor until it changes", async () => {
  const page = await follow(`# 🦓\n${PAIR}require a > 0\nrequire a > 2, "large"\nrequire b > 1`);
  await eventually(() => result(page), /^No solution: these 3 rules clash.*a > 2.*large/s);
  assert.deepEqual(await marked(page), ["a + b == 4", "a > 2", "b > 1"]);
  assert.equal(await page.locator(".clash").nth(1).getAttribute("title"), "In the clash: large");
  await assertAccessible(page);
  await editor(page).press("End");
  await type(page, "Space");
  assert.deepEqual(await marked(page), []);
});

test("a rule of a used file is listed, but not marked in this one", async () => {
  const page = await follow('use "zebra.pz"\nrequire kept[llama] == 2');
  await eventually(() => result(page), /the llama leads the way/);
  assert.deepEqual(await marked(page), ["kept[llama] == 2"]);
});

test("every level is answered, and the marks are those of the chosen one", async () => {
  const page = await follow(example("alphametic"), "A + A = AA\nTWO + TWO = FOUR\nSEND + MORE = MONEY");
  await eventually(() => result(page), /^No solution/);
  assert.notDeepEqual(await marked(page), []);
  await press(page, "Next level");
  await eventually(() => result(page), /not unique/);
  assert.deepEqual(await marked(page), []);
  await press(page, "Solve every level");
  await eventually(() => result(page), /No solution.*not unique.*is unique.*9567/s);
});

test("the solution is drawn while the check for a second one runs, and stays if that is stopped", async () => {
  // A second solution would put 16 pigeons into 15 holes.
  const page = await follow(`find hole[p in 0..15]: 0..14
require all(hole[p] == 0 for p in 0..15) or all(hole[p] != hole[q] for p in 0..15 for q in 0..<p)`);
  await eventually(() => result(page), /^Solved\..*not known yet/s);
  await press(page, "Stop");
  await eventually(() => result(page), /^Solved\..*not known yet.*Stopped/s);
});

test("Play, Explore and Generate say that they are not for logic puzzles", async () => {
  const page = await follow(PAIR);
  await eventually(() => chosenTab(page), "Solve");
  for (const name of ["Explore", "Generate", "Play"]) {
    await tab(page, name);
    assert.match(await page.innerText(".bench"), new RegExp(`^${name} is not for logic puzzles`));
  }
  await assertAccessible(page);
  await editor(page).fill(example("jugs"));
  await page.locator(".game .board").waitFor();
  await editor(page).fill(PAIR);
  await press(page, "Solve it");
  await eventually(() => result(page), /^Solved/);
});

test("`find` is a keyword where it declares, and not where it is called", async () => {
  const page = await follow("find a: 0..1\nrequire a == [\n  find([5, 6], 6)\n][0]");
  const boldWords = () =>
    page
      .locator(".puzzle .cm-line span")
      .evaluateAll((all) =>
        all.filter((word) => getComputedStyle(word).fontWeight === "600").map((word) => word.textContent),
      );
  await eventually(boldWords, ["find", "a", "require"]);
});
