import { place, placements } from "./support/blocks.ts";
import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { befriend, introduce } from "./support/people.ts";
import { at, PHONE } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";
import { holdRequests } from "./support/requests.ts";
import * as stack from "./support/stack.ts";
import { Wire } from "./support/wire.ts";

test.use({ isStill: true });

test("a hint is spent once on a slow link, and the device gives one offline", async ({
  arrive,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  const player = await arrive(PHONE);
  const { page } = player;
  const hint = page.locator(".tool", { hasText: "Hint" });
  const wire = await Wire.tap(page);
  const hasEngine = page.waitForResponse(/split_offline/).then((answer) => answer.finished());
  await page.goto("/run/start/pour/medium-1");
  const pours = await plan(player);
  await hasEngine;
  const release = wire.holdAnswers();
  await hint.tap();
  await hint.tap();
  await expect(page.locator(".coach")).toHaveText("Your hint is on its way…");
  release();
  await expect(page.locator(".coach")).toContainText("Follow the arrows");
  await expect(hint.locator(".count")).toHaveText("1");

  await pour(player, pours.slice(0, 1));
  await page.context().setOffline(true);
  await expect(player.connectionNotice).toBeVisible();
  await hint.tap();
  await expect(page.locator(".coach")).toContainText("Follow the arrows");
  await expect(hint).toContainText("25");
});

test("a restart and the extra cup say what they cost, and a no costs nothing", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  await player.page.goto("/run/start/pour/medium-1");
  await pour(player, (await plan(player)).slice(0, 2));
  const board = await player.board();
  for (const [tool, cost] of Object.entries({
    Restart: "All your moves",
    "Extra cup": "two stars at most",
  })) {
    await player.press(tool);
    await expect(player.popup).toContainText(cost);
    await player.press("Cancel", player.popup);
    await player.seesBoard(board);
    await expect(player.page.locator(".tool", { hasText: tool }).locator(".count")).toHaveText("1");
  }
});

test("own rules ask before help, and a second undo says why it is refused", async ({ arrive }) => {
  const player = await arrive(PHONE);
  await player.page.goto("/games/blocks/edit");
  await player.page.locator(".blocks-start a").tap();
  await player.boardIsLive();
  await place(player, at(await placements(player), 0));
  await place(player, at(await placements(player), 0));
  await player.press("Undo");
  await expect(player.popup).toContainText("sets no personal best");
  await player.press("Take help");
  await player.press("Undo");
  await expect(player.page.locator(".coach")).toContainText("only a move that you have just made");
});

test("Stack's menu opens without costing the time bonus", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/run/start/stack/slide-4");
  await player.boardIsLive();
  await player.press("Menu");
  await expect(page.locator(".menu")).toContainText("The clock keeps running");
  await expect(page.locator(".menu")).toContainText("A pause costs all of the time bonus");
  await player.press("Continue");
  await stack.solve(player, "Slide", stack.tap);
  await expect(player.ending).toBeVisible();
  const [{ run }] = (await (await page.request.get("/api/v1/me/runs")).json()).runs;
  const { steps, result } = await (await page.request.get(`/api/v1/runs/${run.id}`)).json();
  expect(steps).toHaveLength(result.outcome.moves);
});

test("saving over a preset asks first", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/games/blocks/edit");
  await page.getByLabel("Preset name").fill("Mine");
  await player.press(/^Save$/);
  await page.getByRole("textbox", { name: "Points per line" }).fill("200");
  await player.press("Save over it", page.locator("form"));
  await expect(player.popup).toContainText("Save over this preset?");
  await expect(page.getByText("Updated")).toHaveCount(0);
  await player.press("Save over it", player.popup);
  await expect(page.getByText("Updated “Mine”")).toBeVisible();
});

test("a double tap on Create race or on the bolt makes one race", async ({ arrive }) => {
  const [ana, ben] = [await arrive(PHONE), await arrive(PHONE)];
  await Promise.all([introduce(ana, "Ana"), introduce(ben, "Ben")]);
  await befriend(ana, ben);
  await ben.page.goto("/race");
  for (const [{ page }, name] of [
    [ana, "Invite Ben to race"],
    [ben, "Create race"],
  ] as const) {
    const races = await holdRequests(page, "**/api/v1/races");
    const button = page.getByRole("button", { name });
    await button.dblclick();
    await expect(button).toHaveAttribute("aria-busy", "true");
    races.release();
    await expect(page.locator(".entrant")).toBeVisible();
    expect(races.count).toBe(1);
  }
});
