import { DAY_MS } from "./support/server.ts";
// What a screen shows stays true through a second device, a return to the tab and midnight.

import { Crowd } from "./support/crowd.ts";
import { expect, test } from "./support/fixtures.ts";
import { befriend, introduce, REFUSAL, treat } from "./support/people.ts";
import { PHONE, Player } from "./support/player.ts";
import { plan, pour, solve } from "./support/pour.ts";
import { raceTogether } from "./support/race.ts";
import { holdRequests } from "./support/requests.ts";
import * as stack from "./support/stack.ts";

test.use({ isStill: true, expectedErrors: [REFUSAL] });

test("a second tab follows the audience, the name and the watch link", async ({ arrive }) => {
  const ana = await arrive(PHONE);
  await introduce(ana, "Ana");
  const second = new Player(await ana.page.context().newPage(), true);
  await second.page.goto("/account");
  await expect(second.page.getByLabel("Your name")).toHaveValue("Ana");
  const link = await ana.watchLink();
  await expect(second.page.getByLabel("Your watch link")).toHaveValue(link);
  await ana.rename("Anna");
  await expect(second.page.getByLabel("Your name")).toHaveValue("Anna");
});

test("Play goes on from the last game that was played, whatever the link's speed", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  const play = page.locator(".hero .huge");
  await page.goto("/run/start/pour/easy-1");
  await solve(player);
  await expect(player.ending).toBeVisible();
  await page.goto("/run/start/pour/expert");
  await player.boardIsLive();
  const record = await holdRequests(page, "**/api/v1/me/games/pour");
  const dailies = await holdRequests(page, "**/api/v1/dailies");
  await page.goto("/");
  await expect(play).toContainText("Easy, level 2");
  await expect(page.locator(".dailies")).not.toContainText(/(Slide|Lift|Flip) rule/);
  record.release();
  dailies.release();
  await expect(page.locator(".me")).toBeVisible();
  await expect(play).toContainText("Easy, level 2");

  const other = new Player(await page.context().newPage(), true);
  await other.page.goto("/run/start/pour/easy-2");
  await solve(other);
  await expect(other.ending).toBeVisible();
  await player.returnToTab();
  await expect(play).toContainText("Easy, level 3");
});

test("midnight ends a broken streak, and a card tells of yesterday's open race", async ({
  arrive,
  server,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  const midnight = (days: number) => (Math.floor(server.now() / DAY_MS) + days) * DAY_MS;
  await page.goto("/");
  await raceTogether("Pour", [player]);
  await player.hurry(await plan(player));
  await player.press("Home", player.ending);
  await expect(player.daily("Pour")).toContainText("New race");
  await expect(page.locator(".week")).toContainText("1-day streak");

  server.advanceTo(midnight(2) - 60_000);
  await page.reload();
  await raceTogether("Stack", [player]);
  await player.boardIsLive();
  await page.goto("/");
  await expect(player.daily("Stack")).toContainText("Your clock is running");
  await expect(page.locator(".week")).toContainText("1-day streak");
  server.advanceTo(midnight(1));
  await expect(page.locator(".week")).toContainText("Start a streak");
  await expect(player.daily("Stack")).toContainText(
    /Finish your earlier race first.*Back to the race/,
  );
  await expect(player.daily("Pour")).toContainText("Race now");
});

test("past dailies tell practice from a rank, and lead to each game's table", async ({
  arrive,
  server,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  const firstDay = new Date(server.now()).toISOString().slice(0, 10);
  server.advanceTo(server.now() + DAY_MS);
  await page.goto(`/run/practice/blocks/${firstDay}`);
  await player.boardIsLive();
  await page.locator(".stage .piece").first().press("Enter");
  await page.locator(".stage button[aria-label^=C3]").press("Enter");
  await player.resign();
  await expect(player.ending).toBeVisible();
  await page.goto("/archive");
  await expect(page.locator(".played")).toHaveText(/Blocks.*· Practice/);
  await player.press("Leaderboard");
  await expect(page).toHaveURL(`/leaderboard/blocks/${firstDay}`);
  await player.press("Stack");
  await expect(page).toHaveURL(`/leaderboard/stack/${firstDay}`);
  await player.press("Later");
  await player.press("Earlier");
  await expect(page.getByRole("link", { name: "Later" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Earlier" })).toHaveCount(0);
});

test("a longer leaderboard keeps every row and rank as results come in", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/leaderboard/stack/slide-8");
  await expect(page.getByText("Nobody here yet")).toBeVisible();
  const names = Array.from({ length: 15 }, (_, number) => `Racer ${number}`);
  const crowd = await Crowd.gather(page, names);
  for (let slow = 2; slow < names.length; slow++) await crowd.sortTower(slow, 5);
  await expect(page.getByText("13 players")).toBeVisible();
  await player.press("Show more");
  await expect(page.locator(".standings .row")).toHaveCount(13);
  for (const quick of [0, 1]) await crowd.sortTower(quick, 0);
  await expect(page.locator(".standings .rank")).toHaveText(names.map((_, at) => String(at + 1)));
  expect((await page.locator(".standings .name").allInnerTexts()).sort()).toEqual(names.sort());
});

test("a watcher is back when access returns, and sees a win as a win", async ({ arrive }) => {
  const [ana, ben] = [await arrive(PHONE), await arrive(PHONE)];
  await Promise.all([introduce(ana, "Ana"), introduce(ben, "Ben")]);
  await befriend(ana, ben);
  const showTo = (audience: string) =>
    ana.page.request.put("/api/v1/me/privacy", { data: { audience } });
  await ana.page.goto("/run/start/pour/easy-1");
  const pours = await plan(ana);
  const wall = await ben.page.context().newPage();
  await wall.goto("/wall");
  await ben.press("Watch Ana");
  await showTo("nobody");
  await expect(ben.page.getByRole("heading", { name: "Nobody to watch" })).toBeVisible();
  await showTo("friends");
  await ben.seesBoard(await ana.board());
  await expect(wall.locator(".wall-tile canvas")).toBeVisible();

  await pour(ana, pours);
  await expect(ben.page.locator(".coach")).toHaveText(/^(Sorted!|Perfect) · /);
  await expect(ana.ending).toBeVisible();
  await ben.page.getByRole("button", { name: "Applaud" }).dblclick();
  await expect(ana.page.getByText("Ben cheers you on")).toBeVisible();
  await expect(ben.page.getByText("Cheer not sent.")).toBeVisible();

  await ana.page.goto("/friends");
  await expect(ana.page.getByText("Watching you now")).toBeVisible();
  await expect(wall.locator(".wall-tile")).toHaveText(/Ana.*moves/);
});

test("a block closes a replay that is open", async ({ arrive }) => {
  const [ana, ben] = [await arrive(PHONE), await arrive(PHONE)];
  await Promise.all([introduce(ana, "Ana"), introduce(ben, "Ben")]);
  await befriend(ana, ben);
  await ana.page.goto("/run/start/stack/slide-4");
  await stack.solve(ana, "Slide", stack.tap);
  await ana.press("See replay");
  await expect(ana.page).toHaveURL(/replay/);
  await ben.page.goto(ana.page.url());
  await expect(ben.page.getByLabel("Position")).toBeVisible();
  await ana.page.goto("/friends");
  await treat(ana, "Ben", "Block");
  await expect(ben.page.getByText("No replay to show")).toBeVisible();
});

test("a download that a replaced link no longer allows says why", async ({ arrive }) => {
  const [ana, stranger] = [await arrive(PHONE), await arrive(PHONE)];
  await ana.page.goto("/");
  const code = (await ana.watchLink()).split("/").at(-1);
  await ana.page.goto("/run/start/stack/slide-4");
  await stack.solve(ana, "Slide", stack.tap);
  await ana.press("See replay");
  await expect(ana.page).toHaveURL(/replay/);
  await stranger.page.goto(`${ana.page.url()}?code=${code}`);
  await stranger.press("Share or download");
  await ana.page.request.post("/api/v1/me/watch-code");
  await stranger.press("Download the file");
  await expect(stranger.page.getByText("No replay to show")).toBeVisible();
});
