// A project in the fragment of an address: `#v=1&open=play&z=…`, where `z` is its JSON, packed.

import { pack, unpack } from "./packing.ts";
import { FORMAT, type Project, brief, projectOf } from "./project.ts";

const MOST_BYTES = 1 << 20;
const LIMIT = "1 MB";

export async function fragmentOf(project: Project, opensGame: boolean): Promise<string> {
  const json = new Blob([JSON.stringify(brief(project))]);
  if (json.size > MOST_BYTES) throw new Error(`A link holds up to ${LIMIT} of puzzle and data. A saved game holds more.`);
  return `#v=${FORMAT}${opensGame ? "&open=play" : ""}&z=${await pack(json)}`;
}

export async function projectInLink(fields: URLSearchParams): Promise<Project> {
  const refusal = (reason: string): Error => new Error(`This link cannot be opened: ${reason}.`);
  const damaged = (): never => {
    throw refusal("it is damaged, and was perhaps cut short when it was copied");
  };
  if (Number(fields.get("v")) > FORMAT) throw refusal("it was made by a later version of the playground");
  if (Number(fields.get("v")) !== FORMAT) damaged();
  const json = await unpack(fields.get("z") ?? "", MOST_BYTES).catch(damaged);
  if (!json) throw refusal(`it unpacks to more than the limit of ${LIMIT}`);
  const stored: unknown = await json.text().then(JSON.parse).catch(damaged);
  try {
    return projectOf(stored);
  } catch (error) {
    throw refusal((error as Error).message);
  }
}
