import { expect, test } from "./support/fixtures.ts";
import { PHONE, type Player, secondsOn } from "./support/player.ts";
import { raceTogether } from "./support/race.ts";
import { DAY_MS } from "./support/server.ts";

test.use({ isStill: true });

function dayName(time: number): string {
  const format = { day: "numeric", month: "long", timeZone: "UTC" } as const;
  return new Date(time).toLocaleDateString("en-GB", format);
}

/** How far the countdown on show is from the next midnight UTC. */
async function countdownErrorMs({ page }: Player): Promise<number> {
  const seconds = await secondsOn(page.getByRole("timer"));
  return Math.abs(seconds * 1000 - (DAY_MS - (Date.now() % DAY_MS)));
}

test("three time zones and a wrong date get one daily and one countdown", async ({ arrive }) => {
  const zones = ["Asia/Phnom_Penh", "Europe/Rome", "America/Los_Angeles"];
  const players = await Promise.all(zones.map((timezoneId) => arrive({ ...PHONE, timezoneId })));
  await players[2]?.page.clock.setSystemTime(new Date("2011-06-15T03:00:00Z"));
  for (const player of players) {
    // Cambodia's time zone would otherwise choose Khmer.
    await player.page.addInitScript(() => {
      localStorage.setItem("parlor.settings", JSON.stringify({ language: "en" }));
    });
    await player.page.goto("/");
    await expect(player.page.locator(".day")).toHaveText(dayName(Date.now()));
    await expect.poll(() => countdownErrorMs(player)).toBeLessThan(2_000);
  }

  await raceTogether("Blocks", players);
  const deals = new Set<string>();
  for (const player of players) {
    await player.boardIsLive();
    await expect(player.gauge("Time")).toHaveText(/^(3:00|2:[345]\d)$/);
    deals.add(String(await player.board()));
  }
  expect(deals.size).toBe(1);
});

test("the new daily appears at midnight without a reload", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  // The first answer is turned into yesterday's, with seconds to go.
  await page.route(
    "**/api/v1/dailies",
    async (route) => {
      const today = await (await route.fetch()).json();
      const day = new Date(today.now - DAY_MS).toISOString().slice(0, 10);
      const games = today.games.map((daily: object) => ({
        ...daily,
        attempt: { state: "given_up" },
      }));
      await route.fulfill({ json: { ...today, day, games, next_at: today.now + 4_000 } });
    },
    { times: 1 },
  );
  await page.goto("/");
  await expect(page.locator(".day")).toHaveText(dayName(Date.now() - DAY_MS));
  await expect(page.locator(".day")).toHaveText(dayName(Date.now()));
  await expect(player.daily("Pour")).toContainText("Fastest sort wins");
  await expect.poll(() => countdownErrorMs(player)).toBeLessThan(2_000);
});
