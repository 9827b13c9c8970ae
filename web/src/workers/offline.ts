// The service worker, which keeps one whole version of the site.

declare const self: ServiceWorkerGlobalScope;
/** The build fills these in. */
declare const FILES: string[];
declare const VERSION: string;

// Another copy of the site may share the origin.
const PREFIX = `wend ${self.registration.scope} `;

async function store(): Promise<void> {
  const cache = await caches.open(PREFIX + VERSION);
  await cache.addAll(FILES.map((it) => new Request(it, { cache: "no-cache" })));
}

async function dropOthers(): Promise<void> {
  const others = (await caches.keys()).filter((it) => it.startsWith(PREFIX) && it !== PREFIX + VERSION);
  await Promise.all(others.map((it) => caches.delete(it)));
  await self.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const url = new URL(request.url);
  const path = url.origin + url.pathname.replace(/\/$/, "/index.html");
  return (await caches.match(path, { cacheName: PREFIX + VERSION })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(store()));
self.addEventListener("activate", (event) => event.waitUntil(dropOthers()));
self.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

// It has to be a module, for `self` to be declared again.
export type { FILES };
