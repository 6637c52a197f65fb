// The page that `pz solve --html` writes, in headless Chromium. PZ and CHROMIUM name the programs to use.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const root = fileURLToPath(new URL("../..", import.meta.url));
const pz = process.env.PZ ?? join(root, "target/debug/pz");
const folder = mkdtempSync(join(tmpdir(), "pz-replay-"));
const onPath = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  chromiumSandbox: process.getuid?.() !== 0,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
/** @type {string[]} Script errors, and requests for anything but the page itself. */
const faults = [];

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(faults, []);
});

/** @type {(name: string, text: string) => string} */
function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** @type {(args: string[], options?: import("playwright-core").BrowserContextOptions) => Promise<Page>} */
async function replay(args, options = {}) {
  const path = join(folder, "replay.html");
  execFileSync(pz, ["solve", ...args, "--html", path], { cwd: root, stdio: ["ignore", "ignore", "inherit"] });
  const [page, url] = [await browser.newPage(options), pathToFileURL(path).href];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  return page;
}

/** A walk along a corridor, and back along the next. @type {(rows: number, cols: number, show?: string) => string} */
function snake(rows, cols, show = `{c: "@" if c == at else "." for c in field}`) {
  return saved(
    "snake.pz",
    `const field = cells(${rows}, ${cols})
     state at: field = (0, 0)
     move walk { let d = right if at.row % 2 == 0 else left; at += d if at + d in field else down; require at in field }
     goal at == (${rows - 1}, ${rows % 2 === 0 ? 0 : cols - 1})
     show ${show}`,
  );
}

const board = async (/** @type {Page} */ page) => (await page.locator(".tile").allTextContents()).join("");
const position = async (/** @type {Page} */ page) => (await page.textContent("#position"))?.trim();

test("the buttons step through a text state, and mark what changed", async () => {
  const page = await replay(["puzzles/wine.pz", "--set", "target=7,2,0,0"]);
  assert.equal(await page.title(), "Sharing the wine");
  assert.match(await page.innerText("#verdict"), /2 steps/);
  assert.equal(await page.innerText("#stage"), "[9, 0, 0, 0]");
  await page.click("#next");
  assert.equal(await page.innerText("#stage"), "[7, 0, 0, 2]");
  assert.deepEqual(await page.locator("mark").allTextContents(), ["7", "2"]);
  assert.match(await page.innerText("#caption"), /^pour 2 L/);
  await page.click("#back");
  assert.equal(await page.innerText("#stage"), "[9, 0, 0, 0]");
});

test("the keys, the slider and the list move the pieces of a grid", async () => {
  const page = await replay([snake(2, 3)]);
  assert.equal(await board(page), "@.....");
  assert.equal(await page.locator(".changed").count(), 0);
  for (const [key, expected] of [
    ["ArrowRight", ".@...."],
    ["End", "...@.."],
    ["ArrowRight", "...@.."],
    ["ArrowLeft", "....@."],
    ["Home", "@....."],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await board(page), expected);
  }
  await page.locator("#slider").fill("3");
  assert.equal(await board(page), ".....@");
  assert.deepEqual(await page.locator(".changed").allTextContents(), [".", "@"]);
  await page.keyboard.press("ArrowRight");
  assert.equal(await position(page), "4 / 5", "a key moves one step, even when the slider has the focus");
  await page.locator("li").nth(2).click();
  assert.equal(await board(page), "..@...");
});

test("play runs to the end and stops", async () => {
  const page = await replay([snake(2, 3)]);
  await page.selectOption("#speed", "30");
  await page.click("#play");
  await page.getByText("5 / 5").waitFor();
  assert.equal(await board(page), "...@..");
  assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
});

const MARKUP = `</script><img src=x onerror=window.ran=1><!--<script>@DATA@@SCRIPT@&amp;`;
for (const show of ["markup", `[markup, text(n)]`, `{(0, 0): markup, (0, 1): text(n)}`]) {
  test(`markup stays text in the title, a step and show ${show}`, async () => {
    const source = `puzzle "${MARKUP}"; const markup = "${MARKUP}"; state n: 0..1 = 0
      move m { n = 1; say markup }; goal n == 1; show ${show}`;
    const page = await replay([saved("markup.pz", source)]);
    await page.click("#next");
    assert.equal(await page.title(), MARKUP);
    for (const place of ["h1", "#caption", "#steps", "#stage"]) assert.ok((await page.textContent(place))?.includes(MARKUP), place);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.evaluate(() => "ran" in window), false);
  });
}

test("a long solution fits a phone, and the list follows the step", async () => {
  const page = await replay([snake(46, 46)], { viewport: { width: 360, height: 640 } });
  await page.keyboard.press("End");
  assert.equal(await position(page), "2115 / 2115");
  assert.equal((await board(page)).indexOf("@"), 45 * 46);
  assert.match(await page.innerText("li[aria-current]"), /^2115/);
  for (const part of [".board", "#next", "#speed", "li[aria-current]"]) {
    const box = await page.locator(part).boundingBox();
    assert.ok(box && box.x >= 0 && box.y >= 0 && box.x + box.width <= 360 && box.y + box.height <= 640, part);
  }
});

test("a grid too large for tiles is drawn, and changes", async () => {
  const page = await replay([snake(1, 3, `{c: "@" if c == at else "." for c in cells(150, 150)}`)]);
  const pixels = () => page.locator("canvas").evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  const start = await pixels();
  await page.click("#next");
  assert.notEqual(await pixels(), start);
  await page.click("#back");
  assert.equal(await pixels(), start);
});

test("the colours follow the reader's scheme", async () => {
  const page = await replay(["puzzles/rescue.pz"]);
  const red = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await red()) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await red()) < 50);
});

test("each instance of an input can be chosen, solved or not", async () => {
  const page = await replay(["puzzles/wine.pz", saved("targets.txt", "7 2 0 0\n6 0 0 3\n2 4 1 2\n")]);
  await page.selectOption("#instance", { index: 2 });
  await page.keyboard.press("End");
  assert.equal(await page.innerText("#stage"), "[2, 4, 1, 2]");
  await page.selectOption("#instance", { index: 1 });
  assert.match(await page.innerText("#verdict"), /no solution/i);
  assert.equal(await position(page), "0 / 0");
});
