import * as blocks from "./support/blocks.ts";
import { openPowerAt, piece } from "./support/blocks-position.ts";
import { expect, test } from "./support/fixtures.ts";
import { at, centre, PHONE, secondsOn } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";
import { colourAt, drawnOfNext, listen, stopClock } from "./support/senses.ts";
import * as stack from "./support/stack.ts";
import { Wire } from "./support/wire.ts";

test("Blocks is played to its end by taps, with no drag", async ({ arrive }) => {
  const player = await arrive(PHONE);
  await player.page.goto("/run/start/blocks/wide");
  await player.boardIsLive();
  for (let turn = 1; !(await blocks.isStuck(player)); turn++) {
    const [options, controls] = [await blocks.placements(player), await player.controls()];
    if (options.length === 0) continue;
    const { slot, cells } = at(options, (turn * 37) % options.length);
    const { row, column } = at(cells, 0);
    for (const index of [slot, 3 + row * 8 + column]) await player.tap(centre(at(controls, index)));
    await expect(player.gauge("Placed")).toHaveText(String(turn));
  }
  await expect(player.ending).toContainText("No moves left");
});

test.describe("on a 320 px screen", () => {
  test.use({ backEnd: "Postgres and Redis" });

  test("a single cell shows above the finger and lands on its ghost", async ({
    arrive,
    server,
  }) => {
    const player = await arrive({ ...PHONE, viewport: { width: 320, height: 568 } });
    const singles = [0, 0, 0].map((family) => piece(family, "#"));
    await openPowerAt(player, server, {
      grid: ".".repeat(64),
      tray: singles,
      next: singles,
      held: [],
    });
    const [dealt, controls] = [await player.board(), await player.controls()];
    const tray = centre(at(controls, 0));
    await (await player.drag(tray, { x: 160, y: 20 }))();
    expect(await player.board()).toEqual(dealt);

    // Held a little to the right of C4, so that its ghost shows beside it.
    const cell = await blocks.spot(player, /^C4/);
    const step = at(controls, -1).width;
    const held = { x: cell.x + step * 0.45, y: cell.y };
    const drop = await player.drag(tray, { x: held.x, y: held.y + step * 1.7 });
    await expect.poll(() => colourAt(player, held)).toEqual([0x4a, 0x90, 0xe2]);
    const [red = 0, green = 0, blue = 0] = await colourAt(player, {
      ...cell,
      x: cell.x - step * 0.3,
    });
    expect(green).toBeGreaterThan(Math.max(red, blue, 110));
    await drop();
    expect(await blocks.filledCells(player)).toEqual(["C4"]);
    await expect(player.gauge("Placed")).toHaveText("1");
  });
});

test("five pours 100 ms apart count at once, as they do without animation", async ({ arrive }) => {
  const stories: string[][][] = [];
  for (const reducedMotion of ["no-preference", "reduce"] as const) {
    const player = await arrive({ ...PHONE, reducedMotion });
    await listen(player);
    await player.page.goto("/run/start/pour/hard-1");
    const story = [];
    for (const next of (await plan(player)).slice(0, 5)) {
      await stopClock(player, 100);
      await pour(player, [next]);
      story.push(await player.board());
    }
    await expect(player.gauge("Moves")).toHaveText("5");
    expect((await drawnOfNext(player, 5)) > 3).toBe(reducedMotion === "no-preference");
    stories.push(story);
  }
  expect(new Set(at(stories, 0).map(String)).size).toBe(5);
  expect(stories[0]).toEqual(stories[1]);
});

test("a drag down from the top of the board neither scrolls nor zooms", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  for (const mode of ["blocks/classic", "pour/easy", "stack/slide-16"]) {
    await page.goto(`/run/start/${mode}`);
    await player.boardIsLive();
    // The browser cancels a pointer whose drag it takes for a gesture of its own.
    const ending = await page.evaluateHandle(() => {
      const events: string[] = [];
      for (const name of ["pointerup", "pointercancel"])
        addEventListener(name, () => events.push(name));
      return events;
    });
    const top = ((await page.locator("canvas").boundingBox())?.y ?? 0) + 2;
    await (await player.drag({ x: 180, y: top }, { x: 180, y: top + 400 }))();
    await expect.poll(() => ending.jsonValue()).toEqual(["pointerup"]);
    expect(await page.evaluate(() => [scrollY, visualViewport?.scale])).toEqual([0, 1]);
    await expect(page.locator("html")).toHaveCSS("overscroll-behavior-y", "none");
  }
});

test("after 30 s in another tab, board and clock are right and only the next move sounds", async ({
  arrive,
}) => {
  const [player, watcher] = [await arrive(PHONE), await arrive(PHONE)];
  const { page } = player;
  const [senses, wire] = [await listen(player), await Wire.tap(page)];
  await page.clock.install();
  await page.goto("/");
  await watcher.page.goto(await player.watchLink());
  await page.goto("/run/start/stack/slide-16");
  const moves = await stack.plan(player, "Slide");
  await stack.tap(player, at(moves, 0));
  await expect.poll(async () => (await senses()).sounds).toBeGreaterThan(0);
  const board = await player.board();
  await watcher.seesBoard(board);
  // A chime may follow a move.
  await expect.poll(() => drawnOfNext(player, 5)).toBe(0);

  // A phone freezes a tab that is left, and suspends its sound.
  await page.evaluate(() => window.speaker?.suspend());
  const before = await senses();
  // The time passes for the page and for its server, though not for the watcher.
  wire.aheadMs = 30_000;
  await page.clock.fastForward(wire.aheadMs);

  const watched = async () => (await secondsOn(watcher.gauge("Time"))) + 30;
  const lag = async () => Math.abs((await secondsOn(player.gauge("Time"))) - (await watched()));
  await expect.poll(lag).toBeLessThanOrEqual(1);
  expect(await player.board()).toEqual(board);
  expect(await drawnOfNext(player, 10)).toBeLessThan(3);
  expect((await senses()).sounds).toBe(before.sounds);
  await stack.tap(player, at(moves, 1));
  await expect.poll(async () => (await senses()).sounds).toBeGreaterThan(before.sounds);
  expect(await page.evaluate(() => window.speaker?.state)).toBe("running");
  await watcher.seesBoard(await player.board());
});

test("a tap on a board is not followed by a click on whatever comes up under it", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  await player.page.goto("/run/start/pour/easy-1");
  const pours = await plan(player);
  const clicks = await player.page.evaluateHandle(() => {
    const clicked: string[] = [];
    addEventListener("click", ({ target }) => clicked.push((target as Element).className));
    return clicked;
  });
  await pour(player, pours.slice(0, 1));
  await player.press("Undo");
  await expect.poll(() => clicks.jsonValue()).toHaveLength(1);
  expect(await clicks.jsonValue()).not.toContain("cup");
});
