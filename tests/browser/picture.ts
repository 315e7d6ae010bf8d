// Makes the README's pictures from real play: `npm run picture`.
import { join } from "node:path";
import type { Page } from "@playwright/test";
import * as blocks from "./support/blocks.ts";
import { expect, test } from "./support/fixtures.ts";
import { at, PHONE, type Player } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";
import { raceTogether } from "./support/race.ts";
import { freeClock, stopClock } from "./support/senses.ts";
import { THEMES } from "./support/words.ts";

const FOLDER = join(import.meta.dirname, "../../docs/images");
const SCREEN = { width: 360, height: 676 };

/** Makes a move, and photographs its animation `ms` later, by holding the page's clock. */
async function photograph(player: Player, ms: number, move: () => Promise<unknown>) {
  await stopClock(player, 2_000);
  await move();
  await stopClock(player, ms);
  const photo = await player.page.screenshot({ animations: "disabled" });
  await freeClock(player);
  return photo;
}

/** Piles pieces up from the bottom, and returns a placement that will clear a line. */
async function fillUntilClear(player: Player): Promise<blocks.Placement> {
  await player.boardIsLive();
  for (let placed = 0; ; placed++) {
    const options = await blocks.placements(player);
    const clearing = options.find((option) => option.completes > 0);
    if (clearing && placed >= 11) return clearing;
    await blocks.place(player, options.findLast((option) => !option.completes) ?? at(options, 0));
  }
}

async function putSideBySide(page: Page, photos: Buffer[], width: number, name: string) {
  const screens = photos.map(
    (png) => `<img src="data:image/png;base64,${png.toString("base64")}" width="${width}">`,
  );
  await page.setContent(`<style>p { display: inline-flex; gap: ${width / 16}px }
    img { border-radius: ${width / 12}px }</style> <p>${screens.join("")}</p>`);
  await page.locator("p").screenshot({ path: join(FOLDER, name), omitBackground: true });
}

test("the themes, in Khmer", async ({ arrive }) => {
  const player = await arrive({
    ...PHONE,
    viewport: SCREEN,
    locale: "km",
    reducedMotion: "reduce",
  });
  const screens = ["/games/pour", "/run/start/stack/slide-7", "/", "/run/start/pour/hard-1"];
  const photos = [];
  for (const [turn, address] of [...screens, "/settings"].entries()) {
    await player.page.goto("/settings");
    await player.page.locator(`button[data-theme=${THEMES[turn + 1]}]`).tap();
    await player.page.goto(address, { waitUntil: "networkidle" });
    await expect(
      player.page.locator("main :is(.stage button, .daily, .themes)").first(),
    ).toBeVisible();
    photos.push(await player.page.screenshot({ animations: "disabled" }));
  }
  await putSideBySide((await arrive({})).page, photos, 150, "themes.png");
});

test("the three games", async ({ arrive }) => {
  const phone = { ...PHONE, viewport: SCREEN, deviceScaleFactor: 1.4 };
  const [me, rival] = [await arrive(phone), await arrive(PHONE)];
  await Promise.all([me.page.goto("/"), rival.page.goto("/")]);
  await expect(me.daily("Pour")).toBeVisible();
  const home = await me.page.screenshot({ animations: "disabled" });

  await Promise.all([me.rename("Sophea"), rival.rename("Marco")]);
  await raceTogether("Pour", [me, rival]);
  const [pours] = await Promise.all([plan(me), rival.boardIsLive()]);
  await Promise.all([pour(me, pours.slice(0, 20)), pour(rival, pours.slice(0, 14))]);
  const race = await photograph(me, 380, () => pour(me, pours.slice(20, 21)));

  await me.page.goto("/run/start/blocks/classic");
  const next = await fillUntilClear(me);
  const clear = await photograph(me, 300, () => blocks.place(me, next));

  await putSideBySide((await arrive({})).page, [home, race, clear], 252, "parlor.png");
});
