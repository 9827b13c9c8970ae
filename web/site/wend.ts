// Wend in the build itself, to colour the manual's examples and draw the gallery's pictures.

import { readFileSync } from "node:fs";
import { answer, initSync } from "../generated/wend.js";
import type { Exchanges, Kind } from "../src/protocol.ts";

Object.assign(globalThis, { wendHost: { notify: (): void => {}, panicked: console.error } });
initSync({ module: readFileSync(new URL("../generated/wend_bg.wasm", import.meta.url)) });

export function ask<K extends Kind>(kind: K, fields: Exchanges[K][0]): Exchanges[K][1] {
  return JSON.parse(answer(JSON.stringify({ kind, ...fields })));
}
