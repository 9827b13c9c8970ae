// One worker, started when it is needed. Ending it is the only way to stop it, and works at once.

import { XzReadableStream } from "xz-decompress";
import type { Exchanges, Kind, Notice, Reply } from "./protocol.ts";

/** A module's memory never shrinks, so a worker that has grown past this is replaced. */
const MOST_KEPT_BYTES = 400 << 20;
/** For an answer that is no longer wanted. Waiting keeps what the worker has compiled. */
const PATIENCE_MS = 400;

export interface Runtime {
  module: Promise<WebAssembly.Module>;
  workerUrl: string;
}

/** The module is stored in xz, which takes a third less than a server's gzip would. */
export async function compile(url: string): Promise<WebAssembly.Module> {
  const { ok, body } = await fetch(url);
  if (!ok || !body) throw new Error("Wend could not be loaded. Reloading the page may help.");
  return WebAssembly.compile(await new Response(new XzReadableStream(body)).arrayBuffer());
}

export class Stopped extends Error {}

type Listener = (notice: Notice) => void;

export class Engine {
  private worker: Worker | undefined;
  /** Settles when every query so far has. */
  private queue: Promise<unknown> = Promise.resolve();
  private stops = 0;
  private abandon: (() => void) | undefined;
  private latest: symbol | undefined;

  constructor(private readonly runtime: Runtime) {}

  ask<K extends Kind>(kind: K, fields: Exchanges[K][0], listen?: Listener): Promise<Exchanges[K][1]> {
    const stops = this.stops;
    const answer = Promise.all([this.runtime.module, this.queue]).then(([module]) => {
      if (stops !== this.stops) throw new Stopped();
      return this.exchange(module, { kind, ...fields }, listen);
    });
    this.queue = answer.catch(() => {});
    return answer as Promise<Exchanges[K][1]>;
  }

  /** Asks in place of all earlier queries. It fails with `Stopped` if it is replaced in its turn. */
  async supersede<K extends Kind>(kind: K, fields: Exchanges[K][0]): Promise<Exchanges[K][1]> {
    const ticket = (this.latest = Symbol());
    await Promise.race([this.queue, new Promise((wake) => setTimeout(wake, PATIENCE_MS))]);
    if (ticket !== this.latest) throw new Stopped();
    this.stop();
    const answer = await this.ask(kind, fields);
    if (ticket !== this.latest) throw new Stopped();
    return answer;
  }

  /** Every query that is still open fails with `Stopped`. */
  stop(): void {
    this.stops += 1;
    this.abandon?.();
  }

  private exchange(module: WebAssembly.Module, query: object, listen?: Listener): Promise<unknown> {
    if (!this.worker) {
      this.worker = new Worker(this.runtime.workerUrl);
      this.worker.postMessage(module);
    }
    const worker = this.worker;
    return new Promise((resolve, reject) => {
      const end = (keepsWorker: boolean): void => {
        this.abandon = undefined;
        if (keepsWorker) return;
        worker.onmessage = null;
        worker.terminate();
        this.worker = undefined;
      };
      const fail = (error: Error, keepsWorker = false): void => {
        end(keepsWorker);
        reject(error);
      };
      this.abandon = () => fail(new Stopped());
      worker.onerror = () => fail(new Error("Wend could not be started. Reloading the page may help."));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ("notice" in data) return listen?.(data.notice);
        if ("crash" in data) return fail(new Error(data.crash));
        if ("refusal" in data) return fail(new Error(data.refusal), true);
        end(data.memoryBytes < MOST_KEPT_BYTES);
        resolve(data.answer);
      };
      worker.postMessage(query);
    });
  }
}

/** The message of an error, or nothing if the work was only stopped. */
export function troubleOf(error: unknown): string | undefined {
  if (error instanceof Stopped) return undefined;
  return error instanceof Error ? error.message : String(error);
}

/** What a search may use unless the user says otherwise. A module can have 4 GB in all. */
export function usualMegabytes(): number {
  const gigabytes = "deviceMemory" in navigator ? Number(navigator.deviceMemory) : 4;
  return Math.min(2048, 256 * gigabytes);
}
