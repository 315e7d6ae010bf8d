import { Crowd } from "./support/crowd.ts";
import { expect, test } from "./support/fixtures.ts";
import { PHONE } from "./support/player.ts";
import { plan } from "./support/stack.ts";

test("a new leader slides to the top of a leaderboard, which is paged and filtered", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  const rows = page.locator(".standings .row");
  await page.goto("/leaderboard/stack/today");
  await player.press("All time");
  await player.press(/^8$/);
  const names = Array.from({ length: 13 }, (_, number) => `Racer ${number}`);
  const crowd = await Crowd.gather(page, names);
  for (let slow = 1; slow < names.length; slow++) await crowd.sortTower(slow, 5);
  await expect(page.getByText("12 players")).toBeVisible();

  await crowd.sortTower(0, 0);
  await expect(rows.first()).toContainText("Racer 0");
  await expect(rows.first()).toHaveCSS("--climb", "10");
  await expect(rows.first()).toHaveCSS("animation-name", /^slide/);
  await expect(rows).toHaveCount(10);
  await player.press("Show more");
  await expect(rows).toHaveCount(13);

  await player.press("Friends only");
  await expect(page.getByText("Nobody here yet")).toBeVisible();
});

test("on a small phone the end screen shows the leader and the player, uncut", async ({
  arrive,
}) => {
  const [player, stands] = [
    await arrive({ ...PHONE, reducedMotion: "reduce" }),
    await arrive(PHONE),
  ];
  await stands.page.goto("/healthz");
  const names = ["A", "B", "C", "D", "E"];
  const crowd = await Crowd.gather(stands.page, names);
  for (const who of names.keys()) await crowd.sortTower(who, 0);
  await player.page.goto("/run/start/stack/slide-8");
  const moves = await plan(player, "Slide");
  await player.hurry([...Array(20).fill([0, 1]), ...moves]);
  const rows = player.ending.locator(".standings .row:visible");
  await expect(rows.locator(".rank")).toHaveText(["1", "5", "6"]);
  for (const row of await rows.all()) await expect(row).toBeInViewport({ ratio: 1 });
});
