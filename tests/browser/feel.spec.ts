import { expect, test } from "./support/fixtures.ts";
import { at, centre, DESKTOP, PHONE, type Player } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";
import { colourAt, drawnOfNext, listen } from "./support/senses.ts";
import * as stack from "./support/stack.ts";
import { Wire } from "./support/wire.ts";

/** The controls that make a first move in each game. */
const OPENINGS: Record<string, (player: Player) => Promise<number[]>> = {
  "blocks/classic": async () => [0, 30],
  "pour/easy": async (player) => at(await plan(player), 0),
  "stack/slide-6": async () => [2, 0],
};

function picture({ page }: Player): Promise<string> {
  return page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
}

/** Chooses a control, and returns the canvas as the very next frame leaves it. */
function pictureAfter({ page }: Player, index: number): Promise<string> {
  return page.locator("canvas").evaluate(async (canvas: HTMLCanvasElement, index) => {
    document.querySelectorAll<HTMLElement>(".stage button")[index]?.click();
    await new Promise(requestAnimationFrame);
    return canvas.toDataURL();
  }, index);
}

test("a move is drawn on the next frame while the server's answer is held back", async ({
  arrive,
}) => {
  // Without animation, the next frame must already be the finished picture.
  const player = await arrive({ ...PHONE, reducedMotion: "reduce" });
  const wire = await Wire.tap(player.page);
  for (const [mode, opening] of Object.entries(OPENINGS)) {
    await player.page.goto(`/run/start/${mode}`);
    await player.boardIsLive();
    const [first = 0, second = 0] = await opening(player);
    const [dealt, chosen] = [await picture(player), await pictureAfter(player, first)];
    wire.isSilent = true;
    const moved = await pictureAfter(player, second);
    expect(new Set([dealt, chosen, moved]).size).toBe(3);

    wire.isSilent = false;
    const board = await player.board();
    await player.page.reload();
    await player.seesBoard(board);
    await expect.poll(async () => (await picture(player)) === moved).toBe(true);
  }
});

test("a board draws frames while it moves, and none once it is idle", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  const senses = await listen(player);
  for (const [mode, opening] of Object.entries(OPENINGS)) {
    await player.page.goto(`/run/start/${mode}`);
    await player.boardIsLive();
    await expect.poll(() => drawnOfNext(player, 20)).toBe(0);
    const { frames } = await senses();
    for (const index of await opening(player)) await pictureAfter(player, index);
    await expect.poll(() => drawnOfNext(player, 20)).toBe(0);
    expect((await senses()).frames).toBeGreaterThan(frames + 2);
  }
  await player.page.setViewportSize({ width: 900, height: 700 });
  await expect(player.page.locator("canvas")).toHaveAttribute("width", "900");
});

test("sound and vibration each obey their switch in the pause menu", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const senses = await listen(player);
  await player.page.goto("/run/start/pour/hard-1");
  await player.boardIsLive();
  const turnOff = async (name: string) => {
    await player.press("Pause");
    await player.page.getByRole("switch", { name }).tap();
    await player.press("Continue");
  };
  const badPour = async () => {
    await expect(player.page.getByText("That cup is full.")).toBeHidden();
    const before = await senses();
    await pour(player, [[0, 1]]);
    await expect(player.page.getByText("That cup is full.")).toBeVisible();
    const { sounds, buzzes } = await senses();
    return { sounds: sounds > before.sounds, buzzes: buzzes > before.buzzes };
  };
  await turnOff("Vibration");
  expect(await badPour()).toEqual({ sounds: true, buzzes: false });
  await turnOff("Vibration");
  await turnOff("Sound");
  expect(await badPour()).toEqual({ sounds: false, buzzes: true });
});

test("the home tower sorts itself until it is touched, then grows as it is sorted", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const senses = await listen(player);
  await player.page.goto("/");
  const slabs = () => stack.widths(player);
  const each = { intervals: [100] };
  await expect.poll(slabs, each).toEqual([1, 2, 3, 4, 5, 6]);
  await expect.poll(slabs, each).not.toEqual([1, 2, 3, 4, 5, 6]);
  expect((await senses()).sounds).toBe(0);

  await stack.tap(player, [5, 5]);
  for (const size of [7, 8]) {
    await stack.solve(player, "Slide");
    await expect.poll(slabs).toHaveLength(size);
  }
  expect((await senses()).sounds).toBeGreaterThan(0);
  expect(await player.page.evaluate(() => scrollY)).toBe(0);
  await (await player.drag({ x: 20, y: 300 }, { x: 20, y: 100 }))();
  await expect.poll(() => player.page.evaluate(() => scrollY)).toBeGreaterThan(0);
});

test("with reduced motion the home tower stands still, half sorted", async ({ arrive }) => {
  const player = await arrive({ ...PHONE, reducedMotion: "reduce" });
  await listen(player);
  await player.page.goto("/");
  await expect(player.daily("Pour")).toBeVisible();
  await expect.poll(() => drawnOfNext(player, 150)).toBe(0);
  expect(await stack.widths(player)).toEqual([3, 2, 1, 4, 5, 6]);
});

test("a hand points the way through the first level", async ({ arrive }) => {
  const player = await arrive({ ...PHONE, reducedMotion: "reduce" });
  await player.page.goto("/run/start/pour/easy-1");
  await player.boardIsLive();
  const hand = player.page.locator(".hand");
  await expect(hand).toBeVisible();
  for (let box = await hand.boundingBox(); box; box = await hand.boundingBox()) {
    await player.tap({ x: box.x + 19, y: box.y + 4 });
  }
  await expect(player.ending).toContainText("Perfect");
});

test("a newcomer is taught before the daily's clock starts, and only once", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/");
  await player.press("Race now", player.daily("Pour"));
  await expect(page.locator(".lesson")).toContainText("Tap a cup, then another");
  const { games } = await (await page.request.get("/api/v1/dailies")).json();
  expect(games.map((daily: { attempt: object }) => daily.attempt)).toEqual(
    Array(3).fill({ state: "unused" }),
  );

  // The board beside the words plays by itself.
  const cups = await player.board();
  await expect.poll(() => player.board()).not.toEqual(cups);

  await player.press("Practise first");
  await expect(page.locator(".run")).toBeVisible();
  await pour(player, (await plan(player)).slice(0, 1));
  await page.goto("/");
  await player.press("Race now", player.daily("Pour"));
  await expect(page.locator(".countdown")).toBeVisible();
});

test("a touch is drawn on the next frame, and the page around the board follows", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await listen(player);
  await page.goto("/run/start/pour/hard-1");
  const [from, to] = at(await plan(player), 0);
  const [dealt, cups] = [await player.board(), await player.controls()];
  await player.tap(centre(at(cups, from)));
  await expect.poll(() => drawnOfNext(player, 5)).toBe(0);
  const chosen = await picture(player);
  const nextFrame = await page.locator("canvas").evaluateHandle((canvas: HTMLCanvasElement) => ({
    picture: new Promise((resolve) => {
      addEventListener("pointerdown", () => {
        // However soon the frame comes, the cup has had time to set off.
        const later = performance.now() + 100;
        performance.now = () => later;
        requestAnimationFrame(() => resolve(canvas.toDataURL()));
      });
    }),
  }));
  await player.tap(centre(at(cups, to)));
  expect((await nextFrame.evaluate(({ picture }) => picture)) === chosen).toBe(false);
  expect(await player.board()).not.toEqual(dealt);
  expect(await player.gauge("Moves").innerText()).toBe("1");
});

test("a browser that cannot make sprites paints the same cups", async ({ arrive }) => {
  const colours: number[][][] = [];
  for (const hasSprites of [true, false]) {
    const player = await arrive({ ...PHONE, reducedMotion: "reduce" });
    await listen(player);
    if (!hasSprites) await player.page.addInitScript("delete window.OffscreenCanvas");
    await player.page.goto("/games/pour/solution/4~aaab_bbba_-");
    await expect(player.page.locator(".cup")).toHaveCount(3);
    await expect.poll(() => drawnOfNext(player, 5)).toBe(0);
    const cups = (await player.controls()).slice(0, 2);
    const lowDown = cups.map((cup) => ({ x: centre(cup).x + 14, y: cup.y + cup.height * 0.6 }));
    colours.push(await Promise.all(lowDown.map((point) => colourAt(player, point))));
  }
  const [stamped, painted] = [at(colours, 0).flat(), at(colours, 1).flat()];
  expect(Math.max(...stamped)).toBeGreaterThan(150);
  expect(stamped.filter((channel, index) => Math.abs(channel - at(painted, index)) > 8)).toEqual(
    [],
  );
});
