// The playground's page: the editors beside the panels, and the draft that is open in them.

import {
  Core,
  type Engine,
  type Example,
  type Kind,
  type Level,
  type Mark,
  type Words,
  type Work,
  setbackOf,
} from "./core.ts";
import { type Editor, SourceEditor, inputEditor } from "./editor.ts";
import { ExplorePanel } from "./explore.ts";
import { GeneratePanel } from "./generate.ts";
import { exampleWork, showLibrary, titleOf } from "./library.ts";
import { workIn } from "./link.ts";
import { dismiss, notice, notify } from "./notices.ts";
import { PlayPanel } from "./play.ts";
import type { Host, Panel } from "./search.ts";
import { make } from "./shared.ts";
import { showExport, showShare } from "./sharing.ts";
import { type Draft, lastOpen, newDraft, removeExample, save } from "./shelf.ts";
import { SolvePanel } from "./solve.ts";
import { Tabs } from "./tabs.ts";
import { TestPanel } from "./test.ts";
import { LevelMenu, button } from "./widgets.ts";

const FIRST_EXAMPLE = "sokoban";
const TYPING_MILLISECONDS = 400;
/** As in `playground.css`, where the editors then become a tab. */
const isNarrow = matchMedia("(max-width: 899px)");

type PanelName = "Play" | "Solve" | "Explore" | "Generate" | "Test";

/** Why a panel is not for logic puzzles. */
const NOT_FOR_LOGIC: Partial<Record<PanelName, string>> = {
  Play: "Play is not for logic puzzles: they have no moves to make.",
  Explore: "Explore is not for logic puzzles: they have no states to walk through.",
  Generate: "Generate is not for logic puzzles: they have no starts to make levels of.",
};

export class App implements Host {
  levels = new LevelMenu(() => this.#levelChosen());
  #draft!: Draft;
  #isKept = true;
  /** The draft's text when it was last saved. */
  #stored?: Work;
  /** The text that the panels are about, which lags behind typing. */
  #settled?: Work;
  #timer = 0;
  #reader: Core;
  #source: SourceEditor;
  #input: Editor;
  #title = make("h1");
  #main = make("main");
  #inputNotes = make("p", { className: "faint notes" });
  #panels;
  #tabs: Tabs<PanelName | "Code">;
  #shown: PanelName = "Play";
  /** Of the last text that had no errors. */
  #kind: Kind = "moves";
  /** The puzzle has just been opened, and the reader has chosen no panel for it. */
  #isFresh = false;
  #refusal = make("p", { role: "status" });
  #onlySolve = make(
    "div",
    { className: "only-solve", hidden: true },
    this.#refusal,
    button("play", "Solve it", () => this.#choose("Solve", true), "primary"),
  );

  constructor(
    readonly engine: Engine,
    readonly examples: Example[],
    words: Words,
  ) {
    const format = () =>
      void this.#source
        .format()
        .catch((error) => notify(`The puzzle cannot be formatted. ${setbackOf(error).verdict}`));
    const solve = () => this.#choose("Solve", false);
    this.#reader = new Core(engine);
    this.#source = new SourceEditor(engine, words, () => this.#edited(), { "Shift-Alt-f": format, "Mod-Enter": solve });
    this.#input = inputEditor(() => this.#edited());
    const [Play, Solve, Explore, Generate, Test] = [
      new PlayPanel(this),
      new SolvePanel(this),
      new ExplorePanel(this),
      new GeneratePanel(this),
      new TestPanel(this),
    ];
    this.#panels = { Play, Solve, Explore, Generate, Test } satisfies Record<PanelName, Panel>;

    const pane = (name: string, editor: Editor, ...tools: HTMLElement[]) =>
      make(
        "section",
        { className: `pane ${name.toLowerCase()}` },
        make("header", {}, make("h2", {}, name), ...tools),
        editor.view.dom,
      );
    const code = make(
      "div",
      { className: "code" },
      pane("Puzzle", this.#source, this.#source.problems, button(null, "Format", format, "quiet")),
      pane("Input", this.#input, this.#inputNotes),
    );
    const elements = {
      Play: Play.element,
      Solve: Solve.element,
      Explore: Explore.element,
      Generate: Generate.element,
      Test: Test.element,
    };
    this.#tabs = new Tabs({ Code: code, ...elements }, (name, isPressed) => this.#choose(name, isPressed));
    const bench = make("div", { className: "bench" }, this.levels.element, ...Object.values(elements), this.#onlySolve);
    this.#main.append(this.#tabs.element, code, bench);
    const header = make(
      "header",
      { className: "top" },
      make("img", { src: "icon.svg", alt: "pz", width: 30, height: 30 }),
      this.#title,
      button("open", "Puzzles", () => showLibrary(examples, this.#draft, (draft) => this.#open(draft))),
      button("share", "Share", () => void showShare(this.#draft).catch((error) => notify(setbackOf(error).verdict))),
      button("save", "Export", () => showExport(this.#draft, this.#kind)),
    );
    document.body.replaceChildren(header, notice, this.#main);
    this.#listen();
  }

  async start(): Promise<void> {
    const first = this.examples.find(({ name }) => name === FIRST_EXAMPLE) ?? this.examples[0];
    this.#open(lastOpen() ?? newDraft(exampleWork(first), true));
    await this.#openLink();
  }

  level(): Level {
    const { source, input } = this.#settled ?? this.#draft;
    return { source, input, level: this.levels.level };
  }

  play(state: string): void {
    this.#panels.Play.open(state);
    this.#choose("Play", true);
  }

  goToLine(line: number): void {
    this.#choose("Code", false);
    this.#source.goToLine(line);
  }

  markClash(source: string, marks: Mark[]): void {
    this.#source.markClash(source, marks);
  }

  replaceInput(text: string, message: string): void {
    const old = this.#input.text;
    this.levels.level = 0;
    this.#input.replace(text);
    this.#choose("Play", true);
    notify(message, { label: "Undo", run: () => this.#input.replace(old) });
  }

  openWork(work: Work): void {
    this.#open(newDraft(work, false));
  }

  #listen(): void {
    for (const type of ["keydown", "keyup"] as const) {
      addEventListener(type, (event) => {
        const isTaken =
          event.target instanceof Element &&
          event.target.closest(".code, .tabs, .top, .notice, dialog, select, form, pre");
        const panel: Panel = this.#panels[this.#shown];
        if (!isTaken && panel.element.offsetParent) panel.takeKey?.(event);
      });
    }
    addEventListener("hashchange", () => void this.#openLink());
    addEventListener("beforeunload", (event) => this.#isKept || this.#draft.isExample || event.preventDefault());
    isNarrow.addEventListener("change", () => this.#show(this.#shown));
  }

  async #openLink(): Promise<void> {
    const fragment = location.hash;
    try {
      const work = await workIn(fragment);
      if (!work) return;
      if (work.source !== this.#draft.source || work.input !== this.#draft.input) this.openWork(work);
      this.#show(this.#kind === "logic" ? "Solve" : "Play");
    } catch (error) {
      notify(setbackOf(error).verdict);
    }
    // Otherwise a reload would open the link again, and not what has been made of it.
    if (location.hash === fragment) history.replaceState(null, "", location.pathname + location.search);
  }

  #open(draft: Draft): void {
    const [old, wasKept] = [this.#draft as Draft | undefined, this.#isKept];
    dismiss();
    if (old?.isExample) removeExample(old);
    [this.#draft, this.#stored] = [draft, undefined];
    this.#source.load(draft.source);
    this.#input.load(draft.input);
    this.levels.level = draft.level;
    this.#keep();
    if (old && !old.isExample && old.id !== draft.id) {
      const fate = wasKept ? "is kept under Puzzles" : "could not be saved in this browser";
      notify(`“${titleOf(old.source)}” ${fate}.`, { label: "Go back to it", run: () => this.#open(old) });
    }
    this.levels.element.hidden = true;
    this.#settled = undefined;
    this.#kind = "moves";
    this.#choose("Play", true);
    this.#isFresh = true;
  }

  #edited(): void {
    Object.assign(this.#draft, {
      source: this.#source.text,
      input: this.#input.text,
      saved: Date.now(),
      isExample: false,
    });
    this.#isFresh = false;
    this.#keep();
    clearTimeout(this.#timer);
    // A search starts only when it is asked for, but the game follows the text.
    this.#timer = window.setTimeout(() => {
      this.#settle();
      this.#panels.Play.setShown(this.#isInView("Play"));
    }, TYPING_MILLISECONDS);
  }

  #keep(): void {
    const wasKept = this.#isKept;
    const isSaved = save(this.#draft, this.#stored);
    if (isSaved) this.#stored = { ...this.#draft };
    this.#isKept = isSaved || this.#draft.isExample;
    if (wasKept && !this.#isKept)
      notify("This browser has no room to keep your work. Use Export to save it before you leave.");
    this.#title.textContent = titleOf(this.#draft.source);
    document.title = `${this.#title.textContent} · pz`;
  }

  /** Brings the panels and the menu of levels up to the text. */
  #settle(): void {
    const { source, input } = this.#draft;
    if (source === this.#settled?.source && input === this.#settled.input) return;
    const work = (this.#settled = { source, input });
    if (this.#reader.isBusy) this.#reader.stop();
    for (const panel of Object.values(this.#panels)) panel.outdate();
    const list = ({ levels, notes, kind }: { levels: string[]; notes: string[]; kind: Kind }) => {
      const { level } = this.levels;
      if (work !== this.#settled) return;
      this.levels.list(levels);
      this.#inputNotes.textContent = this.#inputNotes.title = notes.join("; ");
      if (level !== this.levels.level) this.levels.choose(this.levels.level);
      if (kind !== this.#kind) this.#changeKind(kind);
    };
    // Whichever panel runs next meets the same error, and shows it.
    this.#reader.ask("open", { ...work, seconds: 10 }).then(list, () => {});
  }

  #changeKind(kind: Kind): void {
    this.#kind = kind;
    if (kind === "logic" && this.#isFresh) return this.#choose("Solve", true);
    // A search starts only when it is asked for.
    if (this.#shown === "Play") this.#panels.Play.setShown(this.#isInView("Play"));
    this.#arrange();
  }

  #levelChosen(): void {
    this.#draft.level = this.levels.level;
    this.#keep();
    for (const name of ["Play", "Solve", "Explore", "Generate"] as const) this.#panels[name].outdate();
    this.#panels[this.#shown].setShown(this.#isInView(this.#shown));
    // The keys go on to play the level, unless they are busy with the text.
    if (!this.#main.querySelector(".code:focus-within")) this.#panels[this.#shown].element.focus();
  }

  #choose(name: PanelName | "Code", takesFocus: boolean): void {
    this.#isFresh = false;
    this.#settle();
    if (name !== "Code") this.#show(name);
    else if (isNarrow.matches) {
      this.#tabs.select(name);
      this.#main.classList.add("coding");
    }
    if (takesFocus && name !== "Code") this.#panels[name].element.focus();
  }

  #show(shown: PanelName): void {
    this.#shown = shown;
    this.#tabs.select(shown);
    this.#main.classList.remove("coding");
    this.#arrange();
    for (const panel of Object.values<Panel>(this.#panels)) panel.setShown(!panel.element.hidden);
  }

  /** Puts the chosen panel in view, or else why it is not for this puzzle. */
  #arrange(): void {
    for (const [name, panel] of Object.entries(this.#panels)) panel.element.hidden = !this.#isInView(name as PanelName);
    this.#onlySolve.hidden = this.#isInView(this.#shown);
    this.#refusal.textContent = NOT_FOR_LOGIC[this.#shown] ?? "";
  }

  #isInView(name: PanelName): boolean {
    return name === this.#shown && !(this.#kind === "logic" && name in NOT_FOR_LOGIC);
  }
}
