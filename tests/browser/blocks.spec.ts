import * as blocks from "./support/blocks.ts";
import { openPowerAt, piece } from "./support/blocks-position.ts";
import { expect, test } from "./support/fixtures.ts";
import { at, DESKTOP, PHONE } from "./support/player.ts";
import { raceTogether } from "./support/race.ts";

const UPRIGHT_DOMINO = piece(1, "#/#");
const TRIO = piece(2, "###");
const SQUARE = piece(3, "##/##");
const BIG_SQUARE = piece(7, "###/###/###");

test("Wide is played to its end, and has a best and a leaderboard of its own", async ({
  arrive,
}) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto("/games/blocks");
  await player.press(/^Wide/);
  await blocks.scoreOnce(player);
  await blocks.playBadly(player);
  const score = await player.gauge("Score").innerText();
  await player.press("See all");
  await expect(page).toHaveURL("/leaderboard/blocks/wide");
  await expect(page.locator(".standings .mine .figure")).toHaveText(score);
  await player.press(/^Power/);
  await expect(page.getByText("Nobody here yet")).toBeVisible();

  await page.goto("/games/blocks");
  await expect(page.locator(".tile .best")).toHaveText(["0", score, "0"]);
});

test("two race the daily to its end, and see each other's score", async ({ arrive }) => {
  const [ana, ben] = [await arrive(PHONE), await arrive(DESKTOP)];
  await Promise.all([ana.page.goto("/"), ben.page.goto("/")]);
  await Promise.all([ana.rename("Ana"), ben.rename("Ben")]);
  await raceTogether("Blocks", [ana, ben]);
  await Promise.all([ana.boardIsLive(), ben.boardIsLive()]);
  expect(await ana.board()).toEqual(await ben.board());

  await blocks.playWell(ana, 12);
  await expect(ben.lane("Ana")).toHaveText(await ana.gauge("Score").innerText());
  await Promise.all([blocks.playBadly(ana), blocks.playBadly(ben)]);
  for (const racer of [ana, ben]) {
    await expect(racer.ending.locator(".standings .name")).toHaveCount(2);
    const score = await racer.gauge("Score").innerText();
    await expect(racer.ending.locator(".standings .mine .figure")).toHaveText(score);
  }
});

test.describe("Power", () => {
  test.use({ backEnd: "Postgres and Redis" });

  test("a bomb is earned, and all three are spent by touch before a watcher", async ({
    arrive,
    server,
  }) => {
    const [player, watcher] = [await arrive(PHONE), await arrive(DESKTOP)];
    const { page } = player;
    await page.goto("/");
    const watchLink = await player.watchLink();
    await openPowerAt(player, server, {
      grid: `.#######
             .#######
             #.......
             #.###...
             #.###..#
             #.###...
             #.......
             #.......`,
      tray: [UPRIGHT_DOMINO, TRIO, SQUARE],
      next: [BIG_SQUARE, BIG_SQUARE, BIG_SQUARE],
      held: ["turn", "new_tray"],
    });
    await watcher.page.goto(watchLink);
    await watcher.seesBoard(await player.board());

    await blocks.place(player, blocks.tidiest(await blocks.placements(player)));
    await expect(player.gauge("Score")).toHaveText("600");
    await expect(page.getByText("Bomb ready")).toBeVisible();
    await expect(watcher.page.getByRole("button", { name: "Bomb" })).toBeVisible();

    await player.tap(await blocks.spot(player, /^Turn/));
    await player.tap(await blocks.spot(player, /^Piece 2/));
    await expect(page.getByRole("button", { name: "Piece 2, shaped A1 A2 A3" })).toBeVisible();
    await player.tap(await blocks.spot(player, /^New tray/));
    await expect(page.getByRole("button", { name: /shaped A1 .* C3/ })).toHaveCount(3);

    // The bomb rides two cells above the finger. Over empty cells it is refused, and kept.
    const dropBomb = async (finger: RegExp) =>
      (await player.drag(await blocks.spot(player, /^Bomb/), await blocks.spot(player, finger)))();
    await dropBomb(/^G3/);
    await expect(page.getByText("There is nothing to clear there.")).toBeVisible();
    await dropBomb(/^D7/);
    await expect.poll(() => blocks.filledCells(player)).toEqual(["H5"]);
    await expect(player.gauge("Score")).toHaveText("600");
    await watcher.seesBoard(await player.board());

    await blocks.playBadly(player);
    const score = await player.gauge("Score").innerText();
    await expect(player.ending.locator(".standings .mine .figure")).toHaveText(score);
  });

  test("a hint points at the bomb when nothing fits, and costs the rank once agreed", async ({
    arrive,
    server,
  }) => {
    const player = await arrive(DESKTOP);
    const { page } = player;
    await openPowerAt(player, server, {
      grid: "#.#.#.#. .#.#.#.#".repeat(4),
      tray: [piece(0, "#"), BIG_SQUARE, BIG_SQUARE],
      next: [BIG_SQUARE, BIG_SQUARE, BIG_SQUARE],
      held: ["bomb"],
    });
    await blocks.place(player, at(await blocks.placements(player), 0));
    await expect(page.getByText("No piece fits. Use a power-up")).toBeVisible();
    const stuck = await player.board();

    await player.press("Hint");
    await expect(page.getByRole("dialog")).toContainText("is not ranked");
    await player.press("Take help");
    const hint = await page.getByText(/drop the bomb on/).innerText();
    const target = new RegExp(`^${/[A-H]\d/.exec(hint)}`);
    await page.getByRole("button", { name: "Bomb" }).press("Enter");
    await page.getByRole("button", { name: target }).press("Enter");
    await expect.poll(() => blocks.placements(player)).not.toEqual([]);
    await player.press("Undo");
    await player.seesBoard(stuck);

    await player.tap(await blocks.spot(player, /^Bomb/));
    await player.tap(await blocks.spot(player, target));
    await blocks.playBadly(player);
    await expect(player.ending).toContainText("Assisted, not ranked");
    await expect(player.ending).toContainText("Nobody here yet");
  });
});
