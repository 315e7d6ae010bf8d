import { playBadly, playWell } from "./support/blocks.ts";
import { expect, test } from "./support/fixtures.ts";
import { DESKTOP, PHONE, type Player } from "./support/player.ts";
import { plan, pour, shortestOfFirstLevel } from "./support/pour.ts";
import { DAY_MS } from "./support/server.ts";
import * as stack from "./support/stack.ts";

test.use({ isStill: true });

async function raceStack(player: Player): Promise<void> {
  await player.boardIsLive();
  const { day } = await (await player.page.request.get("/api/v1/dailies")).json();
  await stack.solve(player, stack.dailyRule(Date.parse(day)), stack.tap);
}

test("a wasted move is shown with a better one, and can be tried again from there", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/run/start/stack/slide-6");
  await player.boardIsLive();
  const dealt = await stack.widths(player);
  // There and back again, so at least one of the two is wasted.
  await stack.tap(player, [0, 1]);
  await stack.tap(player, [0, 1]);
  const moves = 2 + (await stack.solve(player, "Slide", stack.tap));
  await player.press("Analysis");
  await expect(page.locator(".nameplate")).toContainText(`${moves - 3} moves over par`);
  const costs = await page.locator(".moment b").allInnerTexts();
  expect(costs.reduce((sum, cost) => sum + Number(cost), 0)).toBe(moves - 3);
  await expect(page.locator(".analysis-words")).toContainText("The board shows a better move");
  expect((await player.board()).join()).toMatch(/hint/i);

  if (!(await page.getByText("Before move 1 ").isVisible())) await player.press("The move before");
  await player.press("Try from here");
  await player.boardIsLive();
  expect(await stack.widths(player)).toEqual(dealt);
  await player.press("Hint");
  await expect(page.locator(".coach")).toContainText(/slab/i);
  await stack.solve(player, "Slide", stack.tap);
  await player.press("To the analysis");
  await expect(page.locator(".analysis-board")).toBeVisible();
  expect((await (await page.request.get("/api/v1/me/runs")).json()).runs).toHaveLength(1);
});

test("after giving up there is a solution, and the replay leads to it too", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto("/run/start/pour/easy");
  await pour(player, (await plan(player)).slice(0, 1));
  await player.resign();
  await expect(player.ending.getByRole("link", { name: "Solution" })).toBeVisible();
  await player.press("See replay");
  await player.press("Analysis");
  await player.press(/^See a solution/);
  const next = page.getByRole("button", { name: "The next move" });
  while (await next.isEnabled()) await next.press("Enter");
  await expect(page.locator(".analysis-words")).toContainText("Sorted!");
});

test("Blocks shows its score over time, and what could have become of the last tray", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/run/start/blocks/wide");
  await player.boardIsLive();
  await playWell(player, 3);
  await playBadly(player);
  await player.press("Analysis");
  await expect(page.getByRole("img", { name: "Score over time" })).toBeVisible();
  await expect(
    page.getByText(/The last tray (would have fitted|could not be placed)/),
  ).toBeVisible();
});

test("a shared daily is a challenge, and each result leads on to the next daily", async ({
  arrive,
}) => {
  const sender = await arrive({ ...PHONE, permissions: ["clipboard-read", "clipboard-write"] });
  await sender.page.goto("/run/race/stack");
  await sender.press("I am ready");
  await raceStack(sender);
  await expect(sender.ending.getByRole("heading", { level: 2 })).toHaveText("Rank 1 of 1 today");
  await sender.press("Share");
  await sender.press("Send it");
  await expect(sender.page.getByText("Text copied.")).toBeVisible();
  const text = await sender.page.evaluate(() => navigator.clipboard.readText());
  expect(text).toMatch(
    /^Stack · Daily.* · Parlor\n[🟩🟨]+\n.* · #1 of 1\n🔥 1-day streak\nCan you beat it\?\nhttp\S+\/beat\/\S+$/u,
  );

  const taker = await arrive(PHONE);
  const link = text.slice(text.indexOf("http"));
  await taker.page.goto(link.replace("/beat/", "/run/beat/stack/"));
  await expect(taker.page, "an address alone spends no attempt").toHaveURL(link);
  await expect(taker.page.getByText("Beat this time!")).toBeVisible();
  await expect(taker.page.locator(".stage")).toHaveCount(0);
  await taker.press("Race their ghost");
  await taker.boardIsLive();
  await expect(taker.page.locator(".run .lane", { hasText: "Ghost" })).toHaveCount(1);
  taker.server?.advanceTo(taker.server.now() + 120_000);
  await raceStack(taker);
  await expect(taker.ending.getByRole("heading", { level: 2 })).toHaveText("Rank 2 of 2 today");
  await taker.press("Analysis");
  await expect(taker.page.getByRole("img", { name: "Beside the winner" })).toBeVisible();

  await expect(sender.page.locator(".tap-shield")).toBeHidden();
  await sender.press("Next: daily Pour");
  await sender.press("I am ready");
  await sender.boardIsLive();
  await sender.page.goto("/");
  await sender.press("Share my day");
  await expect(sender.page.locator(".share-preview")).toHaveText(
    /Stack · .* · #1 of 2\s+[🟩🟨]+\s+🔥 1-day streak/u,
  );
});

test("a returning player has the dailies and their people above the fold", async ({ arrive }) => {
  const [player, other] = [await arrive(PHONE), await arrive(PHONE)];
  const { page } = player;
  await page.goto("/");
  await expect(page.locator(".tower")).toBeVisible();
  await player.press(/^Play/, page.locator(".hero"));
  await player.boardIsLive();
  await pour(player, shortestOfFirstLevel());
  await page.request.post("/api/v1/clubs", { data: { name: "Class 7B" } });
  await other.page.goto("/run/start/pour/easy-1");
  await other.boardIsLive();
  await player.press("Home", player.ending);

  await expect(page.locator(".tower")).toHaveCount(0);
  const club = page.getByRole("link", { name: /Class 7B/ });
  for (const part of [
    player.daily("Pour"),
    player.daily("Stack"),
    club,
    page.getByRole("link", { name: /^Friends/ }),
  ]) {
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
  await expect(async () => {
    await player.returnToTab();
    await expect(page.getByText("1 playing now")).toBeVisible({ timeout: 1_000 });
  }).toPass();
});

test("the profile shows how the dailies have improved over the weeks", async ({
  arrive,
  server,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  const morning = Math.ceil(server.now() / DAY_MS) * DAY_MS + 3_600_000;
  for (const [week, minutes] of [8, 6, 4].entries()) {
    server.advanceTo(morning + week * 7 * DAY_MS);
    await page.goto("/");
    await player.press("Race now", player.daily("Stack"));
    await player.press("I am ready");
    await player.boardIsLive();
    server.advanceTo(server.now() + minutes * 60_000);
    await raceStack(player);
    await expect(player.ending.getByRole("link", { name: "Analysis" })).toBeVisible();
  }
  await page.goto("/profile");
  await expect(page.locator(".trend")).toContainText(/\d\d% faster/);
  await expect(page.locator(".trend .chart i")).toHaveCount(3);
});
