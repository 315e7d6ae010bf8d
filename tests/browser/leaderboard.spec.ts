import { Crowd } from "./support/crowd.ts";
import { expect, test } from "./support/fixtures.ts";
import { PHONE } from "./support/player.ts";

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
