// Makes the home-screen icons and the link preview from `icon.svg`: `npm run icons`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";

const WEB = join(import.meta.dirname, "../../client/web");
const ICON = readFileSync(join(WEB, "pictures/icon.svg"), "utf8");
const EMBLEMS = ["pour", "blocks", "stack"].map((game) =>
  readFileSync(join(WEB, `../src/games/${game}/emblem.svg`), "utf8"),
);
const STYLES = ["src/ui/styles/theme.css", "src/games/stack/style.css"].map((sheet) =>
  readFileSync(join(WEB, "..", sheet), "utf8"),
);

const PICTURES = [
  { name: "icon-192.png", width: 192, height: 192, body: ICON },
  { name: "icon-512.png", width: 512, height: 512, body: ICON },
  // A phone may crop it to a circle of four fifths of its width.
  {
    name: "icon-maskable.png",
    width: 512,
    height: 512,
    body: `<div style="background: #0d2f27; padding: 9%">${ICON}</div>`,
  },
  // It has no words, so it suits both languages, and the chat shows the title beside it.
  {
    name: "preview.png",
    width: 1200,
    height: 630,
    body: `<div style="display: grid; grid: auto / repeat(3, 280px); gap: 70px; height: 630px;
      place-content: center; background: var(--page)">${EMBLEMS.join("")}</div>`,
  },
];

test("the icons and the link preview", async ({ page }) => {
  for (const { name, width, height, body } of PICTURES) {
    await page.setViewportSize({ width, height });
    await page.setContent(`<style>${STYLES.join("")} :root { color-scheme: normal }
      body { margin: 0 } svg { display: block }</style>${body}`);
    await page.screenshot({ path: join(WEB, "pictures", name), omitBackground: true });
  }
});
