// Keeps enough of this release to play without a network. The page itself comes from the server
// whenever that answers in good time, so this never holds a new release back.
const FILES = ["{{boot.js}}", "{{app.css}}", "{{client.js}}", "{{client.wasm}}", "{{icon.svg}}"];
const OFFLINE_FILES = "{{offline files}}".split(" ");
const CACHE = FILES.join();
/** A network that leads nowhere would keep the page waiting for minutes. */
const LONGEST_WAIT_MS = 6000;

/** One at a time, so that play is not held up. A try that is cut off keeps what it got. */
async function keepOfflineFiles() {
  const cache = await caches.open(CACHE);
  for (const file of OFFLINE_FILES) {
    if (!(await cache.match(file, { ignoreVary: true }))) await cache.add(file);
  }
}

/** A release takes the place of another only once it too can be played offline. */
async function keepThisRelease() {
  await (await caches.open(CACHE)).addAll(["/", ...FILES]);
  if (registration.active) await keepOfflineFiles();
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
  const kept = await caches.match("/", { ignoreVary: true });
  const late = new Promise((giveUp) => kept && setTimeout(giveUp, LONGEST_WAIT_MS, kept));
  const response = await Promise.race([fetch(request).catch(Response.error), late]);
  const isUnreachable = response.type === "error" || UNREACHABLE.includes(response.status);
  return isUnreachable ? (kept ?? response) : response;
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
addEventListener("message", (event) => event.waitUntil(keepOfflineFiles().catch(() => {})));
addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname;
  if (path.startsWith("/assets/")) event.respondWith(asset(event));
  else if (event.request.mode === "navigate" && !path.startsWith("/api/")) {
    event.respondWith(page(event.request));
  }
});
