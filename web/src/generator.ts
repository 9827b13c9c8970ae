// The form that asks for a pack of levels, and the pack that comes of it.

import { button, byId, counted, download, element, fileName, fill } from "./dom.ts";
import { painted, terminal } from "./painted.ts";
import type { Notice, Pack } from "./protocol.ts";
import type { Results } from "./results.ts";
import { MOST_FIELDS, wholeNumber } from "./setup.ts";
import type { Workspace } from "./workspace.ts";

const MOST_LEVELS_SHOWN = 200;

export function offerGenerator(workspace: Workspace, results: Results): void {
  const [opener, form, vary] = [byId("show-generator"), byId("generator"), byId<HTMLSelectElement>("vary")];
  const setOpen = (isOpen: boolean): void => {
    [form.hidden, opener.ariaExpanded] = [!isOpen, String(isOpen)];
    const [names, chosen] = [workspace.reading?.params.slice(0, MOST_FIELDS).map((it) => it.name) ?? [], vary.value];
    fill(vary, new Option("the level", ""), ...names.map((it) => new Option(it, it, false, it === chosen)));
  };
  opener.onclick = () => setOpen(Boolean(form.hidden));
  addEventListener("hashchange", () => setOpen(false));
  form.onsubmit = (event) => {
    event.preventDefault();
    setOpen(false);
    opener.focus();
    void generate(workspace, results);
  };
}

async function generate(workspace: Workspace, results: Results): Promise<void> {
  const field = (id: string): HTMLInputElement => byId(id);
  const { project, subject, title } = workspace;
  const query = {
    project: { ...subject, maxSeconds: wholeNumber("generator-seconds") },
    vary: field("vary").value,
    condition: field("condition").value,
    measure: field("measure").value,
    minimizes: field("direction").value === "minimize",
    isMinimal: field("minimal").checked,
    take: wholeNumber("take"),
    seed: wholeNumber("seed") ?? 0,
    budget: wholeNumber("budget"),
  };
  const show = ({ text, levels }: Pack): void => {
    if (levels.length === 0) return;
    // A pack gives every param that its levels need.
    const play = (): void => workspace.openNew({ ...project, data: text, counted: false, only: "", case: "", params: {} }, true);
    const save = (): void => download(`${fileName(title)}-levels.txt`, text, "text/plain");
    const figure = (level: Pack["levels"][number]): HTMLElement =>
      element("figure", {}, element("figcaption", {}, level.title), terminal(level.data));
    fill(
      byId("cards"),
      element("p", { className: "actions" }, button(`Play ${counted(levels.length, "level")}`, play, "primary"), button("Download the pack", save)),
      element("div", { className: "pack" }, ...levels.slice(0, MOST_LEVELS_SHOWN).map(figure)),
    );
  };
  await results.track("Trying levels", async (report) => {
    const listen = (notice: Notice): void => {
      if ("progress" in notice) report(notice.progress);
      else if ("pack" in notice) show(notice.pack);
    };
    const { pack, summary, remarks } = await results.engine.ask("generate", query, listen);
    if (pack) show(pack);
    results.summarize(pack ? (pack.levels.length > 0 ? "done" : "limit") : "mistake", painted(summary ?? "Nothing was run."));
    results.remark(remarks);
  });
}
