// Wend in a worker. The first message is its compiled module, and each later one is a query.

import start, { answer, decode } from "../../generated/wend.js";
import type { Query, Reply } from "../protocol.ts";

let panic: string | undefined;
let started: ReturnType<typeof start> | undefined;

function reply(message: Reply): void {
  postMessage(message);
}

const wendHost = {
  notify: (notice: string): void => reply({ notice: JSON.parse(notice) }),
  panicked: (message: string): void => void (panic = message),
};
Object.assign(globalThis, { wendHost });

function answerTo(query: Query): unknown {
  if (query.kind === "decode") return decode(query.name, query.bytes, query.encoding);
  // Half of a surrogate pair has no UTF-8.
  const mended = (_: string, it: unknown): unknown => (typeof it === "string" ? it.toWellFormed() : it);
  return JSON.parse(answer(JSON.stringify(query, mended)));
}

function causeOf(error: unknown): string {
  const bug = (what: unknown): string => `Wend met an internal error, which is no fault of the puzzle: ${what}`;
  const lack = "The browser ran out of memory.";
  if (panic) return panic.includes("capacity overflow") ? lack : bug(panic);
  if (/call stack|recursion/i.test(String(error))) {
    return "The puzzle nests too deeply for the browser. The `wend` command has a larger stack.";
  }
  // A failed allocation ends in `unreachable`, with no panic.
  return /unreachable|alloc|out of memory/i.test(String(error)) ? lack : bug(error);
}

onmessage = async ({ data }: MessageEvent<WebAssembly.Module | Query>): Promise<void> => {
  if (data instanceof WebAssembly.Module) {
    started = start({ module_or_path: data });
    return;
  }
  try {
    const wend = await started;
    reply({ answer: answerTo(data as Query), memoryBytes: wend?.memory.buffer.byteLength ?? 0 });
  } catch (error) {
    reply(typeof error === "string" ? { refusal: error } : { crash: causeOf(error) });
  }
};
