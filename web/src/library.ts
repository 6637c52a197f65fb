// The dialog that opens a puzzle: a new one, a file, one of the reader's own, or one of the library.

import type { Example, Work } from "./core.ts";
import { dialog, notify } from "./notices.ts";
import { iconButton, make } from "./shared.ts";
import { type Draft, drafts, newDraft, remove, save } from "./shelf.ts";
import { button } from "./widgets.ts";
import firstLevels from "./first_levels.txt";
import newPuzzle from "./new_puzzle.txt";

const LARGEST_FILE = 4 << 20;

export function titleOf(source: string): string {
  return /^puzzle +(["'])(.{1,200}?)\1 *(#.*)?$/m.exec(source)?.[2] ?? "Untitled";
}

/** The comment that a file begins with. */
export function aboutOf(source: string): string {
  return (/^(#.*\n)+/.exec(source.slice(0, 2000))?.[0] ?? "").replaceAll(/^# ?/gm, "").replaceAll("\n", " ").trim();
}

export function exampleWork({ name, source }: Example): Work {
  return { source, input: name.startsWith("sokoban") ? firstLevels : "" };
}

export function showLibrary(examples: Example[], current: Draft, open: (draft: Draft) => void): void {
  const choose = (draft: Draft) => {
    box.close();
    open(draft);
  };
  const card = (title: string, detail: string, onclick: () => void) =>
    make(
      "button",
      { className: "card", onclick },
      make("strong", {}, title),
      make("span", { className: "faint" }, detail),
    );
  const ownItem = (draft: Draft) => {
    const [title, isOpen] = [titleOf(draft.source), draft.id === current.id];
    const when = new Date(draft.saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const opener = card(title, isOpen ? "Open now" : when, () => choose(draft));
    const bringBack = button(
      "undo",
      `Bring back ${title}`,
      () => save(draft) && save(current) && item.replaceWith(ownItem(draft)),
      "card",
    );
    const discard = iconButton("close", `Delete ${title}`, () => {
      remove(draft);
      item.replaceChildren(bringBack);
      bringBack.focus();
    });
    const item: HTMLElement = make("li", {}, opener, !isOpen && discard);
    return item;
  };
  const exampleItem = (example: Example) =>
    make(
      "li",
      {},
      card(titleOf(example.source), aboutOf(example.source), () => choose(newDraft(exampleWork(example), true))),
    );
  const picker = make("input", { type: "file", accept: ".pz,.txt", hidden: true });
  picker.addEventListener("change", async () => {
    const [file] = picker.files ?? [];
    if (file && file.size <= LARGEST_FILE) return choose(newDraft({ source: await file.text(), input: "" }, false));
    box.close();
    if (file) notify(`${file.name} is larger than 4 MiB, which is the most for a puzzle.`);
  });
  const own = drafts().filter(({ isExample }) => !isExample);
  const box = dialog(
    "Open a puzzle",
    make(
      "div",
      { className: "row" },
      button("plus", "New puzzle", () => choose(newDraft({ source: newPuzzle, input: "" }, true))),
      button(null, "From a file…", () => picker.click()),
      picker,
    ),
    own.length > 0 && make("h3", {}, "Yours, in this browser"),
    own.length > 0 && make("ul", { className: "cards" }, ...own.map(ownItem)),
    make("h3", {}, "The library"),
    make(
      "ul",
      { className: "cards" },
      ...examples.toSorted((a, b) => titleOf(a.source).localeCompare(titleOf(b.source))).map(exampleItem),
    ),
    make("p", {}, make("a", { href: "licences.txt", target: "_blank" }, "Licences")),
  );
  box.classList.add("wide");
}
