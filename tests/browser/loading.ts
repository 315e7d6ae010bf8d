// Measures how soon a visit is playable on a slow phone: `npm run loading`, with a release bundle.
import { test } from "./support/fixtures.ts";
import { Meter } from "./support/meter.ts";
import { PHONE, type Player } from "./support/player.ts";
import { LANGUAGES } from "./support/words.ts";

const SLOW_LINE = {
  offline: false,
  latency: 150,
  downloadThroughput: 200_000,
  uploadThroughput: 94_000,
};
const CPU_SLOWDOWN = 4;
const SITTINGS = 3;

/** Runs in the page: marks when the home screen and a run first have controls and a frame. A returning player's has no board. */
function markBoards(): void {
  const seen = new Set<string>();
  new MutationObserver(() => {
    for (const screen of ["home", "run"].filter((screen) => !seen.has(screen))) {
      const board = `.${screen} .stage button:not([aria-disabled])`;
      if (!document.querySelector(`${board}, .${screen}.returning .daily`)) continue;
      seen.add(screen);
      requestAnimationFrame(() => performance.mark(screen));
    }
  }).observe(document, { childList: true, subtree: true, attributes: true });
  addEventListener("click", () => performance.mark("press"), true);
}

async function timeOf({ page }: Player, entry: string): Promise<number> {
  const read = (name: string) => performance.getEntriesByName(name)[0]?.startTime;
  const time = await page.waitForFunction(read, entry, { polling: 500 });
  return Math.round((await time.jsonValue()) ?? 0);
}

for (const locale of LANGUAGES) {
  test(`loading in ${locale}`, async ({ arrive, server }) => {
    const rows = [];
    for (let sitting = 0; sitting < SITTINGS; sitting++) {
      const meter = new Meter(server.url);
      // A service worker's requests would escape the throttle.
      const player = await arrive({ ...PHONE, locale, baseURL: await meter.open() });
      const { page } = player;
      const browser = await page.context().newCDPSession(page);
      await browser.send("Network.enable");
      await browser.send("Network.emulateNetworkConditions", SLOW_LINE);
      await browser.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
      await page.addInitScript(markBoards);

      await page.goto("/");
      const first = await timeOf(player, "home");
      const paint = await timeOf(player, "first-contentful-paint");
      await page.waitForLoadState("networkidle");
      const bytes = meter.bytes;
      await page.locator(".hero .huge").tap();
      const play = (await timeOf(player, "run")) - (await timeOf(player, "press"));
      const bytesWithPlay = meter.bytes;
      await page.goto("about:blank");
      await page.goto("/");
      rows.push({ paint, first, play, second: await timeOf(player, "home"), bytes, bytesWithPlay });
      await page.close();
      meter.close();
    }
    console.table(rows);
  });
}
