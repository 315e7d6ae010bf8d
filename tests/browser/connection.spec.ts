import { expect, test } from "./support/fixtures.ts";
import { DESKTOP, PHONE, Player, secondsOn } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";
import { raceTogether } from "./support/race.ts";
import { Wire } from "./support/wire.ts";

test.use({ isStill: true });

const HARD_BOARD = "/run/start/pour/hard";
const RESTARTING = 1012;

/** A watcher sees only the moves that the server has taken. */
async function movesOnServer(watcher: Player, moves: number): Promise<void> {
  await expect(watcher.gauge("Moves")).toHaveText(String(moves));
}

test("a reload after ten moves of a race keeps board, lane and clock", async ({ arrive }) => {
  const [player, watcher] = [await arrive(PHONE), await arrive(PHONE)];
  await player.page.goto("/");
  await watcher.page.goto(await player.watchLink());
  await raceTogether("Pour", [player]);
  const pours = await plan(player);
  await pour(player, pours.slice(0, 10));
  const clock = player.gauge("Time");
  await expect(clock).not.toHaveText(/^0:0[01]$/);
  const [board, lane] = [await player.board(), await player.lane("You").innerText()];
  const [address, readAt, seconds] = [player.page.url(), Date.now(), await secondsOn(clock)];

  await player.page.reload();
  await player.seesBoard(board);
  await expect(player.page).toHaveURL(address);
  await expect(player.lane("You")).toHaveText(lane);
  const secondsLater = await secondsOn(clock);
  expect(secondsLater).toBeGreaterThanOrEqual(seconds);
  expect(secondsLater).toBeLessThan(seconds + (Date.now() - readAt) / 1000 + 2);
  await pour(player, pours.slice(10, 11));

  await test.step("a watcher sees move eleven, and the board only for their rank", async () => {
    await expect(watcher.page.getByText("11 moves")).toBeVisible();
    expect(await watcher.board()).toEqual([]);
    await watcher.press("Watch boards");
    await watcher.press("Watch boards", watcher.page.getByRole("dialog"));
    await watcher.seesBoard(await player.board());
  });
});

test("a second tab takes over, and the first says so", async ({ arrive }) => {
  const first = await arrive(DESKTOP);
  await first.page.goto(HARD_BOARD);
  const pours = await plan(first);
  await pour(first, pours.slice(0, 2));

  const second = new Player(await first.page.context().newPage(), false);
  await second.page.goto(first.page.url());
  await expect(first.page.getByText("Playing somewhere else")).toBeVisible();
  await second.seesBoard(await first.board());
  await pour(second, pours.slice(2, 3));

  await first.press("Play here");
  await expect(second.page.getByText("Playing somewhere else")).toBeVisible();
  await expect(first.gauge("Moves")).toHaveText("3");
});

test("a silent connection shows, heals, and loses no move", async ({ arrive }) => {
  const [player, watcher] = [await arrive(PHONE), await arrive(PHONE)];
  const wire = await Wire.tap(player.page);
  await player.page.goto("/");
  await watcher.page.goto(await player.watchLink());
  await player.page.goto(HARD_BOARD);
  const pours = await plan(player);

  wire.isSilent = true;
  await pour(player, pours.slice(0, 2));
  await expect(player.page.getByText("Saving…")).toBeVisible();
  await expect(player.connectionNotice).toBeVisible();
  await pour(player, pours.slice(2, 4));
  await movesOnServer(watcher, 0);
  wire.isSilent = false;
  await expect(player.connectionNotice).toBeHidden();
  await movesOnServer(watcher, 4);
  await expect(player.page.getByText("Saving…")).toBeHidden();

  await test.step("moves that never left the tab survive a reload", async () => {
    wire.isSilent = true;
    await pour(player, pours.slice(4, 6));
    await player.page.reload({ waitUntil: "commit" });
    wire.isSilent = false;
    await movesOnServer(watcher, 6);
    await watcher.seesBoard(await player.board());
  });
});

test("a player whose node is restarting reconnects without waiting", async ({ arrive }) => {
  const [player, watcher] = [await arrive(PHONE), await arrive(PHONE)];
  const wire = await Wire.tap(player.page);
  await player.page.goto("/");
  await watcher.page.goto(await player.watchLink());
  await player.page.goto(HARD_BOARD);
  const pours = await plan(player);

  // While the page's clock stands still, no wait ever ends.
  await player.page.evaluate(() => {
    const now = performance.now();
    performance.now = () => now;
  });
  await wire.hangUp(RESTARTING);
  await pour(player, pours.slice(0, 1));
  await movesOnServer(watcher, 1);
});

test("a move shows at once, and rolls back when the server refuses it", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const wire = await Wire.tap(player.page);
  await player.page.goto(HARD_BOARD);
  const pours = await plan(player);
  const dealt = await player.board();

  const held = wire.holdNextAction();
  await pour(player, pours.slice(0, 1));
  await expect(player.gauge("Moves")).toHaveText("1");
  const pourIntoItself = [0, 1, 1];
  (await held)(pourIntoItself);
  await expect(player.page.getByText("Choose another cup")).toBeVisible();
  await player.seesBoard(dealt);

  await pour(player, pours.slice(0, 2));
  await player.page.reload();
  await expect(player.gauge("Moves")).toHaveText("2");
});
