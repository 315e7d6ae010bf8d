// A private race stays true through a rematch, a double tap, a lost network and midnight.
import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { introduce, REFUSAL, rowOf, treat } from "./support/people.ts";
import { DESKTOP, PHONE, type Player } from "./support/player.ts";
import { solve } from "./support/pour.ts";
import { DAY_MS } from "./support/server.ts";

test.use({ isStill: true });

async function gather(host: Player, guest: Player, deal: string): Promise<void> {
  await Promise.all([introduce(host, "Ana"), introduce(guest, "Ben")]);
  await host.page.goto("/race");
  await host.press(deal);
  await host.press("Create race");
  await expect(host.page.locator(".entrant")).toBeVisible();
  await guest.page.goto(host.page.url());
  await expect(rowOf(host, "Ben")).toBeVisible();
}

test("a rematch while someone still races crowns nobody, tells them, and keeps their win", async ({
  arrive,
}) => {
  const ana = await arrive(DESKTOP);
  const ben = await arrive(PHONE);
  await gather(ana, ben, "Fresh deal");
  await ana.press("Start now");
  await Promise.all([ana.boardIsLive(), ben.boardIsLive()]);
  await ana.resign();
  await ana.press("Results");
  await ana.press("Rematch");
  await expect(ana.page.getByText("Tap to cancel")).toBeVisible();
  const lastRound = ana.page.locator("section", { hasText: "Last round" });
  await expect(lastRound.locator("section", { hasText: "Still racing" })).toContainText("Ben");
  await expect(ana.page.locator(".podium")).toBeHidden();
  await expect(ben.page.getByText("Round 2 is open.")).toBeVisible();

  await solve(ben);
  await ana.page.reload();
  await expect(ana.page.locator(".podium .name")).toHaveText(["Ben", "Ana"]);
  await ben.press("Go there");
  await ben.press("All 2 results");
  await expect(ben.page.locator(".rank")).toHaveText(["1", "2"]);
  await ben.press("Replay of Ana");
  await expect(ben.page.locator(".transport")).toBeVisible();
});

test("a Ready survives a lost network and a double tap, and Home leads back", async ({
  arrive,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE, REFUSAL);
  const ana = await arrive(PHONE);
  const ben = await arrive(DESKTOP);
  await gather(ana, ben, "Fresh deal");
  await ben.page.context().setOffline(true);
  await expect(ben.connectionNotice).toBeVisible();
  await ben.press("I am ready");
  await expect(ben.page.getByText("will be sent when you are back online")).toBeVisible();
  await ben.page.context().setOffline(false);
  await expect(ana.page.locator(".entrant.ready")).toContainText("Ben");

  await ben.page.evaluate(() => {
    addEventListener("animationstart", (event) => {
      const buttons = event.target as Element;
      if (buttons.matches(".dock .actions"))
        document.title = getComputedStyle(buttons).pointerEvents;
    });
  });
  await ben.press("Tap to cancel");
  await expect(ben.page, "the button that takes its place ignores a tap at first").toHaveTitle(
    "none",
  );

  await ben.page.goto("/");
  await ben.press("Back to your race");
  await treat(ana, "Ben", "Block");
  await expect(ana.page.locator(".entrant")).toHaveCount(1);
  await expect(ben.page.getByText("No race to join")).toBeVisible();
  await ben.page.goto("/");
  await expect(ben.page.getByText("Back to your race")).toBeHidden();
});

test("a private daily offers practice, leads to an open attempt, and knows of midnight", async ({
  arrive,
  server,
}) => {
  const ana = await arrive(DESKTOP);
  const ben = await arrive(PHONE);
  await gather(ana, ben, "Today's daily");
  const lobby = ana.page.url();
  await ben.press("Practise first");
  await ben.boardIsLive();
  await ana.press("I am ready");
  await expect(ben.page.getByText("The others are getting ready.")).toBeVisible();

  await ben.page.goto("/run/race/pour");
  await ben.press("I am ready");
  await ben.boardIsLive();
  await ben.page.goto(lobby);
  await expect(ben.page.getByText("still open. Finish it first")).toBeVisible();
  await ben.press("Back to the race");
  await ben.boardIsLive();
  await ben.resign();
  await ben.press("Results");
  await expect(ben.page.getByText("you race it as practice")).toBeVisible();

  const heading = await ben.page.locator(".race-intro strong").innerText();
  server.advanceTo((Math.floor(server.now() / DAY_MS) + 1) * DAY_MS);
  await expect(ben.page.locator(".race-intro strong")).not.toHaveText(heading);
  await expect(ben.page.getByText("uses your one ranked attempt")).toBeVisible();
});
