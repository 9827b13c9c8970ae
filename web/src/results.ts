// Runs a command, and shows its progress and its results.

import { type Child, button, byId, counted, download, element, fileName, fill } from "./dom.ts";
import { Engine, type Runtime, troubleOf } from "./engine.ts";
import { MOST_PAGE_BYTES, pageFrame } from "./page-frame.ts";
import { type GoTo, painted, prose, terminal } from "./painted.ts";
import type { Command, Notice, Result, Status, StoppedRun, Subject } from "./protocol.ts";

/** Of a collection, only so many results are listed, and again so many that need attention. */
const MOST_CARDS = 500;
const TICK_MS = 200;
const LONGEST_GLANCE_MS = 10_000;

type Report = (progress: string) => void;

const ACTIVITIES: Record<Command, string> = {
  glance: "Solving",
  solve: "Solving",
  good: "Looking for a good solution",
  explore: "Exploring",
  analyze: "Analyzing",
  test: "Testing",
};

/** What became of the instances of a batch. */
function outcomes(command: Command): Record<Status, string> {
  const [done, no] = command === "test" ? ["passed", "failed"] : [["solve", "good"].includes(command) ? "solved" : "done", "with no solution"];
  return { done, no, limit: "stopped at a limit", mistake: "with a mistake" };
}

export class Results {
  readonly engine: Engine;
  private latest: symbol | undefined;

  constructor(runtime: Runtime, private readonly goTo: GoTo, private readonly title: () => string) {
    this.engine = new Engine(runtime);
    byId("stop").onclick = () => this.engine.stop();
  }

  /** Ends any other work, and shows progress until this is over. If it ends early, `salvage` shows what it had. */
  async track(activity: string, work: (report: Report) => Promise<void>, salvage?: () => Promise<void>): Promise<void> {
    this.engine.stop();
    const [ticket, began] = [(this.latest = Symbol()), performance.now()];
    const seconds = (digits: number): string => `${((performance.now() - began) / 1000).toFixed(digits)} s`;
    let progress = "";
    const tick = (): void => void (byId("progress").textContent = [progress, seconds(0)].filter(Boolean).join(", "));
    const timer = setInterval(tick, TICK_MS);
    for (const id of ["summary", "remarks", "cards", "progress"]) fill(byId(id));
    this.setRunning(true, `${activity}…`);

    let ending = "";
    try {
      await work((words) => (progress = words));
      ending = `Took ${seconds(2)}.`;
    } catch (error) {
      const trouble = troubleOf(error);
      ending = `${trouble ? "Ended" : "Stopped"} after ${seconds(1)}${progress && `, at ${progress}`}.`;
      const words = element("p", { className: "verdict limit", role: "alert" }, ...prose(trouble ?? ""));
      if (trouble && ticket === this.latest) fill(byId("remarks"), words);
      if (ticket === this.latest) await salvage?.().catch(() => {});
    }
    clearInterval(timer);
    if (ticket === this.latest) this.setRunning(false, ending);
  }

  async run(command: Command, project: Subject): Promise<void> {
    const counts = new Map<Status, number>();
    let [total, finished] = [0, 0];
    let stopped: StoppedRun | undefined;
    const take = (result: Result): void => {
      const card = result.card;
      [total, finished, stopped] = [result.of, finished + 1, undefined];
      const count = (counts.get(card.status) ?? 0) + 1;
      counts.set(card.status, count);
      if (total === 1 && command !== "test") return this.showAlone(result, command === "glance" && !project.maxMoves);
      const words = [...counts].map(([status, it]) => `${it.toLocaleString("en")} ${outcomes(command)[status]}`);
      const worst = (["mistake", "no", "limit"] as const).find((it) => counts.has(it)) ?? "done";
      const noun = project.data?.trim() ? "instance" : "case";
      const cut = [...counts.values()].some((it) => it > MOST_CARDS) && ` The first ${MOST_CARDS} of each kind are listed.`;
      this.summarize(worst, `${counted(total, noun)}: ${words.join(", ")}.`, cut);
      if (count <= MOST_CARDS) byId("cards").append(this.row(result, command, project));
    };
    const listen = (notice: Notice): void => {
      if ("best" in notice) stopped = { finished, best: notice.best };
      else if ("card" in notice) take(notice);
      else if ("page" in notice) this.showPage(notice.page);
      else if ("undrawn" in notice) byId("cards").append(terminal(notice.undrawn, this.goTo));
    };
    const work = async (report: Report): Promise<void> => {
      // Not all work looks at the clock, and no one has asked for a glance.
      const timer = command === "glance" ? setTimeout(() => this.engine.stop(), LONGEST_GLANCE_MS) : undefined;
      const asked = this.engine.ask("run", { project, command }, (it) => ("progress" in it ? report(it.progress) : listen(it)));
      const remarks = await asked.finally(() => clearTimeout(timer));
      if (finished === 0) this.summarize("mistake", "Nothing was run.");
      if (finished < total) byId("summary").append(` Solve does the other ${(total - finished).toLocaleString("en")} too.`);
      this.remark(remarks);
    };
    await this.track(ACTIVITIES[command], work, async () => {
      if (stopped) await this.engine.ask("run", { project, command, stopped }, listen);
    });
  }

  summarize(status: Status | "", ...words: Child[]): void {
    fill(byId("summary"), ...words).className = `verdict ${status}`;
  }

  remark(remarks: string): void {
    fill(byId("remarks"), remarks && terminal(remarks, this.goTo));
  }

  /** What is shown is of an earlier text. */
  outdate(): void {
    byId("outdated").hidden = false;
  }

  private setRunning(isRunning: boolean, words: string): void {
    const [stop, solve] = [byId("stop"), byId("run-solve")];
    if (isRunning) byId("outdated").hidden = true;
    else fill(byId("progress"));
    if (!isRunning && document.activeElement === stop) solve.focus();
    stop.hidden = !isRunning;
    byId("result").classList.toggle("running", isRunning);
    byId("activity").textContent = words;
  }

  private showAlone({ heading, card: { status, verdict, reasons, steps, value } }: Result, wasHurried: boolean): void {
    if (wasHurried && status === "limit") this.summarize("", "This one takes more than a moment. Try Solve, or Good answer.");
    else this.summarize(status, heading && element("span", { className: "heading" }, heading), painted(verdict, this.goTo));
    const asText = element("details", {}, element("summary", {}, "As text"), terminal(steps));
    fill(byId("cards"), value && terminal(value), reasons && terminal(reasons, this.goTo), steps && asText);
  }

  private showPage(page: string): void {
    const [cards, isShown] = [byId("cards"), page.length <= MOST_PAGE_BYTES];
    const save = button("Save the pictures as a page", () => download(`${fileName(this.title())}.html`, page, "text/html"));
    if (isShown) cards.insertBefore(pageFrame(page, "The result in pictures"), cards.querySelector("details"));
    cards.append(element("p", {}, !isShown && "The pictures are too large to show here. ", save));
  }

  private row({ heading, number, card: { status, verdict, reasons, value } }: Result, command: Command, project: Subject): HTMLElement {
    const alone = (): void => void this.run(command === "glance" ? "solve" : command, { ...project, only: String(number) });
    const show = Object.assign(button("Show", alone), { ariaLabel: `Show ${heading}` });
    return element(
      "div",
      { className: `row ${status}` },
      element("p", {}, element("span", { className: "heading" }, heading ?? "the defaults"), painted(verdict, this.goTo)),
      number !== null && command !== "test" && show,
      value && terminal(value),
      reasons && (status === "mistake" || command === "test") && terminal(reasons, this.goTo),
    );
  }
}
