// A run's rule, stakes and rewards come from the run, and not from the screen that led to it.

import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { at, centre, PHONE, type Player } from "./support/player.ts";
import { plan, pour, solve } from "./support/pour.ts";
import { raceTogether } from "./support/race.ts";
import * as stack from "./support/stack.ts";
import { Wire } from "./support/wire.ts";

test.use({ isStill: true });

async function raceOwnReplay(player: Player): Promise<void> {
  await player.press("See replay");
  await player.press("Race it");
}

test("a race against free play names its own rule, and offers nothing of a level's", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/run/start/stack/lift-4");
  await stack.solve(player, "Lift", stack.tap);
  await raceOwnReplay(player);
  await expect(page.locator(".countdown")).toContainText("Lift rule · Top score wins");

  await page.goto("/run/start/pour/easy-1");
  await solve(player);
  await raceOwnReplay(player);
  await expect(page.locator(".countdown")).toContainText("Most stars win, then fewest moves");
  await solve(player);
  await expect(player.ending.getByRole("heading").first()).toHaveText("A tie!");
  for (const _ of ["as it ends", "after a reload"]) {
    await expect(player.ending.getByRole("button", { name: "Go back" })).toBeVisible();
    await expect(player.ending).not.toContainText(/coins|Next level|Race again/);
    await expect(page.locator(".balance")).toHaveCount(0);
    await page.reload();
  }
});

test("a daily that is solved offline says that the server's clock counts", async ({
  arrive,
  expectedErrors,
  server,
}) => {
  expectedErrors.push(OUTAGE);
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/");
  await raceTogether("Pour", [player]);
  await expect(page.locator(".countdown")).toContainText("Each move over par adds 3 seconds.");
  const pours = await plan(player);
  await page.context().setOffline(true);
  await player.hurry(pours);
  await expect(page.locator(".coach")).toContainText("The clock runs on");
  await expect(player.gauge("Time")).not.toHaveText(await player.gauge("Time").innerText());
  server.advanceTo(server.now() + 120_000);
  await page.context().setOffline(false);
  await expect(player.ending).toContainText(
    /You finished at 0:\d\d, but your moves reached the server at 2:/,
  );
});

test("moves that reach the server after the deadline are owned up to in the result", async ({
  arrive,
  expectedErrors,
  server,
}) => {
  expectedErrors.push(OUTAGE);
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/");
  await raceTogether("Pour", [player]);
  const pours = await plan(player);
  await page.context().setOffline(true);
  await player.hurry(pours.slice(0, -1));
  await expect(player.gauge("Moves")).toHaveText(String(pours.length - 1));
  const shown = await player.lane("You").innerText();
  server.advanceTo(server.now() + 31 * 60_000);
  await page.context().setOffline(false);
  await expect(player.ending).toContainText(`You had ${shown}, but your last moves`);
});

test.describe(() => {
  test.use({ holdsFastRuns: true });

  test("a held run wears no crown, and is marked on the home screen", async ({ arrive }) => {
    const player = await arrive(PHONE);
    await player.page.goto("/");
    await raceTogether("Pour", [player]);
    await player.hurry(await plan(player));
    await expect(player.ending).toContainText("faster than people play");
    await expect(player.ending.locator(".podium .row").last()).toContainText("You");
    await expect(player.ending.locator(".step.mine")).toHaveCount(0);
    await player.press("Home");
    await expect(player.daily("Pour")).toContainText(/· Held.*New race/);
  });
});

test("a bought hint is charged once, even if its answer is lost", async ({
  arrive,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  const player = await arrive(PHONE);
  const { page } = player;
  const wire = await Wire.tap(page);
  await page.goto("/run/start/pour/easy-1");
  await solve(player);
  await player.press("Next level");
  await expect(player.gauge("Easy")).toHaveText("2");
  const moves = await plan(player);
  for (const move of moves.slice(0, 2)) {
    await player.press("Hint");
    await expect(page.locator(".coach")).toContainText("Follow the arrows");
    await pour(player, [move]);
  }
  const coins = page.locator(".balance strong");
  await expect(coins).toHaveText("25");
  wire.isSilent = true;
  await player.agreeTo("Hint", "Buy");
  wire.isSilent = false;
  await wire.hangUp(1001);
  await expect(page.locator(".coach")).toContainText("Follow the arrows");
  await expect(coins).toHaveText("0");
  // The device may have given the hint itself, which the server then learns with the result.
  await pour(player, moves.slice(2));
  const stored = async () => (await (await page.request.get("/api/v1/me/games/pour")).json()).bests;
  await expect.poll(stored).toHaveLength(2);
  expect((await (await page.request.get("/api/v1/me/games/pour")).json()).coins).toBe(25);
});

test("Share after an own board links to that board, and a cut link says so", async ({ arrive }) => {
  const player = await arrive({ ...PHONE, permissions: ["clipboard-read", "clipboard-write"] });
  const { page } = player;
  await page.goto("/games/pour/board/4~aaa_a_bbbb/");
  await player.press(/^Play$/);
  await player.boardIsLive();
  const dealt = await player.board();
  const cups = await player.controls();
  await player.tap(centre(at(cups, 1)), centre(at(cups, 0)));
  await player.press("Share");
  await player.press("Send it");
  await expect(page.getByText("Text copied.")).toBeVisible();
  await page.goto(at((await page.evaluate(() => navigator.clipboard.readText())).split("\n"), -1));
  await player.press("Race their ghost");
  await expect(page.locator(".countdown")).toBeVisible();
  await player.seesBoard(dealt);
  await page.goto("/games/pour/board/3x4~aaa_a");
  await expect(page.getByRole("heading", { name: "This link is not whole" })).toBeVisible();
});

test("a replay that is scrubbed says nothing of the move before", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/run/start/pour/easy-1");
  await solve(player);
  await player.press("See replay");
  await expect(page.getByText(/^Poured/)).toHaveCount(1);
  await page.getByLabel("Position").fill("0");
  await expect(page.getByText(/^Poured/)).toHaveCount(0);
});
