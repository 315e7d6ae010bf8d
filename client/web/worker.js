// Keeps enough of this release to open without a network. The page itself always comes from the
// server when it can, so this never holds a new release back.
const FILES = ["{{boot.js}}", "{{app.css}}", "{{client.js}}", "{{client.wasm}}", "{{icon.svg}}"];
const CACHE = FILES.join();

async function keepThisRelease() {
  await (await caches.open(CACHE)).addAll(["/", ...FILES]);
  await skipWaiting();
}

async function dropOtherReleases() {
  const others = (await caches.keys()).filter((name) => name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await clients.claim();
}

/** What a proxy answers while it cannot reach the server. */
const UNREACHABLE = [502, 503, 504];

async function page(request) {
  const response = await fetch(request).catch(Response.error);
  if (response.type !== "error" && !UNREACHABLE.includes(response.status)) return response;
  return (await caches.match("/", { ignoreVary: true })) ?? response;
}

/** Its name holds its hash, so a kept copy is always right. */
async function asset(event) {
  const kept = await caches.match(event.request, { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(event.request).catch(Response.error);
  const copy = response.clone();
  if (response.ok)
    event.waitUntil(caches.open(CACHE).then((cache) => cache.put(event.request, copy)));
  return response;
}

addEventListener("install", (event) => event.waitUntil(keepThisRelease()));
addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname;
  if (path.startsWith("/assets/")) event.respondWith(asset(event));
  else if (event.request.mode === "navigate" && !path.startsWith("/api/")) {
    event.respondWith(page(event.request));
  }
});
