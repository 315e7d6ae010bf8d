// Dresses the page before it paints, then starts the client. The bundler puts each file's address
// between the double braces.
const root = document.documentElement;
const CATALOGUES = { en: "{{en.txt}}", km: "{{km.txt}}" };
const FEATURE_FILES = "{{feature files}}".split(" ");
const BOOT = document.currentScript.getAttribute("src");
const RETRY_MS = 3000;
/** The first screen, and a first game, have the network to themselves for this long. */
const QUIET_MS = 5000;
const splash = new Promise((resolve) => {
  addEventListener("DOMContentLoaded", () => resolve(document.getElementById("splash")));
});
const styles = {};
let isOutdated = false;
let installOffer;

function keptSettings() {
  try {
    return JSON.parse(localStorage.getItem("parlor.settings")) ?? {};
  } catch {
    return {};
  }
}

/** The page arrives in the operator's language. */
function firstLanguage() {
  const listsKhmer = navigator.languages.some((tag) => /^km\b/i.test(tag));
  // Asking for the zone's name is slow, and holds up the first paint.
  const isInCambodia =
    new Date().getTimezoneOffset() === -7 * 60 &&
    Intl.DateTimeFormat().resolvedOptions().timeZone === "Asia/Phnom_Penh";
  return listsKhmer || isInCambodia ? "km" : root.lang;
}

async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  return response;
}

/** `navigator.onLine` is true on any network, even one that leads nowhere. */
async function isReachable() {
  return Boolean(await download("/healthz").catch(() => false));
}

async function showTrouble(trouble) {
  const screen = await splash;
  screen.querySelector(`[data-trouble="${trouble}"]`).hidden = false;
  const button = screen.querySelector("button");
  button.hidden = false;
  button.onclick = () => location.reload();
  document.body.replaceChildren(screen);
}

/** Each is added once, since their order matters. */
function addStyle(href) {
  styles[href] ??= new Promise((onload, onerror) => {
    const properties = { rel: "stylesheet", href, onload, onerror };
    document.head.append(Object.assign(document.createElement("link"), properties));
  }).catch((error) => {
    delete styles[href];
    throw error;
  });
  return styles[href];
}

// The client calls these, through `src/platform/shell.rs`.
window.parlor = {
  language: () => root.lang,
  setLanguage: (code) => root.setAttribute("lang", code),
  setTheme(name) {
    root.dataset.theme = name;
    const colour = getComputedStyle(root).getPropertyValue("--page-glow");
    document.querySelector("[name=theme-color]").content = colour;
  },
  messages: async (code) => (await download(CATALOGUES[code])).text(),
  async feature(name, code) {
    const file = (form) => FEATURE_FILES.find((path) => path.match(`/${form}`));
    const style = addStyle(file(`${name}-\\w+\\.css`));
    const [messages] = await Promise.all([download(file(`${name}-${code}-`)), style]);
    return messages.text();
  },
  site: () => document.querySelector("[name=site]").content,
  async lookForRelease() {
    try {
      const page = await (await download("/")).text();
      isOutdated = !page.includes(BOOT) || !page.includes("{{app.css}}");
    } catch {
      // The next connection asks again.
    }
  },
  isOutdated: () => isOutdated,
  canInstall: () => installOffer !== undefined,
  install() {
    installOffer?.prompt();
    installOffer = undefined;
  },
  giveUp: showTrouble,
};

addEventListener("beforeinstallprompt", (offer) => {
  // The browser's own banner could cover a board. The settings screen makes the offer.
  offer.preventDefault();
  installOffer = offer;
});

async function start() {
  const { language, theme } = keptSettings();
  root.lang = Object.keys(CATALOGUES).includes(language) ? language : firstLanguage();
  if (theme) root.dataset.theme = theme;
  // The style sheet tells an older browser so, even one that cannot read this script.
  if (!CSS.supports("selector(:has(a))")) return;
  if (!navigator.cookieEnabled) return showTrouble("cookies");
  try {
    const wasm = download("{{client.wasm}}");
    const [client, messages] = await Promise.all([
      import("{{client.js}}"),
      parlor.messages(root.lang),
      wasm,
    ]);
    const [screen] = await Promise.all([splash, client.default({ module_or_path: wasm })]);
    client.start(messages);
    screen.remove();
  } catch (error) {
    const isOffline = !(await isReachable());
    await showTrouble(isOffline ? "offline" : "failed");
    if (isOffline) setInterval(async () => (await isReachable()) && location.reload(), RETRY_MS);
    throw error;
  }
  // Plain http has no service workers. Without one, all that is lost is opening offline.
  navigator.serviceWorker?.register("/worker.js").catch(() => {});
  setTimeout(() => (window.requestIdleCallback ?? setTimeout)(keepOfflineFiles), QUIET_MS);
  addEventListener("online", keepOfflineFiles);
}

async function keepOfflineFiles() {
  (await navigator.serviceWorker?.ready)?.active.postMessage("keep the offline files");
}

start();
