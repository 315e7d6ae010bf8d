import axe from "axe-core";
import { place, placements } from "./support/blocks.ts";
import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { hiddenText } from "./support/hidden-text.ts";
import { at, SMALL_PHONE } from "./support/player.ts";
import { pour, shortestOfFirstLevel } from "./support/pour.ts";
import { AT_THE_DOOR, LONGEST_KHMER_NAME, TOURS, tour } from "./support/screens.ts";
import { LANGUAGES, THEMES } from "./support/words.ts";

const STILL_PHONE = { ...SMALL_PHONE, reducedMotion: "reduce" } as const;

/** Runs in the page. The guard against a stray tap is an animation that moves nothing. */
function motions(): string[] {
  const names = document.getAnimations().map((it) => (it as CSSAnimation).animationName);
  return names.filter((name) => !name?.startsWith("ignore-taps"));
}

/** Runs in the page, which has its own `axe`. */
async function violations(themes: readonly string[]): Promise<string[]> {
  // axe will not judge text on a gradient, so each ground is shown as its plain colour.
  const flat = new CSSStyleSheet();
  flat.replaceSync("* { background-image: none !important }");
  document.adoptedStyleSheets = [flat];
  const { axe: checker } = window as unknown as { axe: typeof axe };
  const found = [];
  for (const theme of themes) {
    document.documentElement.dataset.theme = theme;
    // A theme changes nothing but colours.
    const rules =
      theme === themes[0]
        ? { rules: { "target-size": { enabled: true } } }
        : { runOnly: ["color-contrast", "link-in-text-block"] };
    const results = await checker.run({ ...rules, resultTypes: ["violations"], preload: false });
    for (const { id, nodes } of results.violations) {
      found.push(...nodes.map((node) => `${theme}, ${id}: ${node.html.slice(0, 140)}`));
    }
  }
  return found;
}

for (const [name, screens] of Object.entries(TOURS)) {
  test(`axe finds nothing on ${name} in any theme, and English fits`, async ({
    arrive,
    expectedErrors,
  }) => {
    expectedErrors.push(AT_THE_DOOR, OUTAGE);
    test.slow();
    const player = await arrive(STILL_PHONE);
    await player.page.addInitScript(axe.source);
    await tour(player, "en", screens, async (screen) => {
      expect.soft(await player.page.evaluate(motions), `${screen} is still`).toEqual([]);
      expect.soft(await player.page.evaluate(violations, THEMES), screen).toEqual([]);
      expect.soft(await player.page.evaluate(hiddenText, LONGEST_KHMER_NAME), screen).toEqual([]);
    });
  });

  test(`Khmer fits ${name} on a small phone`, async ({ arrive, expectedErrors }) => {
    expectedErrors.push(AT_THE_DOOR, OUTAGE);
    const player = await arrive({ ...STILL_PHONE, locale: "km" });
    await tour(player, "km", screens, async (screen) => {
      expect.soft(await player.page.evaluate(hiddenText, LONGEST_KHMER_NAME), screen).toEqual([]);
    });
  });
}

test("the check of text finds what is clipped, cut or covered", async ({ arrive }) => {
  const { page } = await arrive(STILL_PHONE);
  await page.setContent(`<meta name="viewport" content="width=device-width"><p>whole</p>
    <p style="width: 20px; overflow: hidden">clipped</p>
    <p style="width: 20px; overflow: hidden; text-overflow: ellipsis">shortened</p>
    <p style="height: 4px; overflow: hidden">flattened</p>
    <p>covered</p><div style="position: relative; top: -40px; height: 30px; background: red"></div>`);
  expect(await page.evaluate(hiddenText, "")).toEqual([
    "clipped: clipped",
    "clipped: shortened",
    "clipped: flattened",
    "covered: covered",
  ]);
});

for (const locale of LANGUAGES) {
  test(`a level's win shows all that it earned on a small phone, in ${locale}`, async ({
    arrive,
  }) => {
    const player = await arrive({ ...STILL_PHONE, locale });
    const { page } = player;
    await page.goto("/run/start/pour/easy-1");
    await player.boardIsLive();
    await pour(player, shortestOfFirstLevel());
    for (const prize of [".best", ".tag"]) {
      await expect(player.ending.locator(prize)).toBeInViewport({ ratio: 1 });
    }
    expect(await page.evaluate(hiddenText, "")).toEqual([]);
  });
}

test("the longest Khmer name is drawn whole, in our font", async ({ arrive }) => {
  const player = await arrive(STILL_PHONE);
  const { page } = player;
  await page.goto("/");
  await player.rename(LONGEST_KHMER_NAME);
  await page.goto("/run/start/blocks/classic");
  await player.boardIsLive();
  await place(player, at(await placements(player), 0));
  await player.resign();
  await expect(player.ending).toBeVisible();
  await page.goto("/leaderboard/blocks/classic");
  const name = page.locator(".row.mine .name");
  await expect(name).toHaveText(LONGEST_KHMER_NAME);
  await page.evaluate(() => document.fonts.ready);

  const browser = await page.context().newCDPSession(page);
  await browser.send("DOM.enable");
  await browser.send("CSS.enable");
  const { root } = await browser.send("DOM.getDocument");
  const selector = ".row.mine .name";
  const { nodeId } = await browser.send("DOM.querySelector", { nodeId: root.nodeId, selector });
  const { fonts } = await browser.send("CSS.getPlatformFontsForNode", { nodeId });
  // A dotted circle or a plus mark comes of a cluster that is drawn partly in another font.
  expect(fonts.filter((font) => !font.isCustomFont)).toEqual([]);
  expect(fonts.map((font) => font.familyName).join()).toContain("Khmer");

  const room = await name.evaluate((name) => {
    const style = getComputedStyle(name);
    const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
    pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const ink = pen.measureText(name.textContent);
    const leading =
      (name.clientHeight - ink.fontBoundingBoxAscent - ink.fontBoundingBoxDescent) / 2;
    return {
      above: leading + ink.fontBoundingBoxAscent - ink.actualBoundingBoxAscent,
      below: leading + ink.fontBoundingBoxDescent - ink.actualBoundingBoxDescent,
    };
  });
  expect(Math.min(room.above, room.below), JSON.stringify(room)).toBeGreaterThanOrEqual(0);
  // The browser cuts a line only between clusters.
  await expect(name).toHaveCSS("text-overflow", "ellipsis");
});
