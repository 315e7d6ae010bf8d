// Dresses the page before it paints, then starts the client. The bundler puts each file's address
// between the double braces.
const root = document.documentElement;
const CATALOGUES = { en: "{{en.txt}}", km: "{{km.txt}}" };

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
  const isInCambodia = Intl.DateTimeFormat().resolvedOptions().timeZone === "Asia/Phnom_Penh";
  return listsKhmer || isInCambodia ? "km" : root.lang;
}

async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  return response;
}

// The client calls these, through `src/shell.rs`.
window.parlor = {
  language: () => root.lang,
  setLanguage: (code) => root.setAttribute("lang", code),
  messages: async (code) => (await download(CATALOGUES[code])).text(),
};

async function start() {
  const { language, theme } = keptSettings();
  root.lang = Object.hasOwn(CATALOGUES, language) ? language : firstLanguage();
  if (theme) root.dataset.theme = theme;
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  try {
    const wasm = download("{{client.wasm}}");
    const [client, messages] = await Promise.all([
      import("{{client.js}}"),
      parlor.messages(root.lang),
      wasm,
    ]);
    await Promise.all([client.default({ module_or_path: wasm }), parsed]);
    client.start(messages);
    document.getElementById("splash").remove();
  } catch (error) {
    await parsed;
    document.getElementById("splash-failure").hidden = false;
    throw error;
  }
}

start();
