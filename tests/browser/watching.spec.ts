import { Crowd } from "./support/crowd.ts";
import { expect, test } from "./support/fixtures.ts";
import { befriend, codeOnShow, introduce, rowOf, treat } from "./support/people.ts";
import { DESKTOP, PHONE } from "./support/player.ts";
import { raceTogether } from "./support/race.ts";

test.use({ isStill: true });

test("a friend's daily shows once the rank is given up, and a block ends the view", async ({
  arrive,
}) => {
  const [ana, ben] = [await arrive(DESKTOP), await arrive(PHONE)];
  await Promise.all([introduce(ana, "Ana"), introduce(ben, "Ben")]);
  await befriend(ana, ben);
  await ana.press(/^Back$/);
  await raceTogether("Stack", [ana]);
  await ana.boardIsLive();
  const board = await ana.board();

  await ben.press("Watch all");
  await expect(ben.page.getByText("You can still be ranked on the Stack daily")).toBeVisible();
  expect(await ben.board()).toEqual([]);
  await ben.press("Watch boards");
  await ben.press("Watch boards", ben.popup);
  await ben.seesBoard(board);
  await ben.press("Ana");
  await expect(ben.page).toHaveURL(/\/watch\/player\//);
  await ben.seesBoard(board);

  await ana.page.goto("/friends");
  await treat(ana, "Ben", "Block");
  await expect(ben.page.getByRole("heading", { name: "Nobody to watch" })).toBeVisible();
  await ben.press("Home");
  await expect(ben.daily("Stack")).toContainText("not ranked today");
  await expect(rowOf(ben, "Ana")).toHaveCount(0);
  await ana.press("Unblock");
  await expect(rowOf(ana, "Ben")).toHaveCount(0);
});

test("a latecomer sees sixteen of a crowd's boards, and then races unplaced", async ({
  arrive,
}) => {
  const [ana, stands] = [await arrive(DESKTOP), await arrive(DESKTOP)];
  const names = Array.from({ length: 18 }, (_, number) => `Racer ${number}`);
  await stands.page.goto("/healthz");
  const crowd = await Crowd.gather(stands.page, names);
  await ana.page.goto("/race");
  await ana.press("Create race");
  const code = await codeOnShow(ana);
  await ana.page.goto("/race");

  await crowd.join(code);
  await crowd.start(code);
  await ana.page.getByLabel("Have a race code?").fill(code);
  await ana.press(/^Join$/);
  await ana.press(/^Watch$/);
  await expect(ana.page.locator(".wall-tile")).toHaveCount(18);
  await expect(ana.page.locator(".wall-tile canvas:visible")).toHaveCount(16);

  await crowd.resign();
  await ana.press(/^Back$/);
  await ana.press("Join the race");
  await ana.boardIsLive();
  await ana.resign();
  await ana.press("Results");
  const apart = ana.page.locator("section", { hasText: "No place" });
  await expect(apart.locator(".person")).toHaveText([/You/]);
  await ana.press("All 18 results");
  await expect(ana.page.locator(".rank")).toHaveText(
    Array.from({ length: 18 }, (_, at) => `${at + 1}`),
  );
});
