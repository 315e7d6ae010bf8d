import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { DESKTOP, PHONE } from "./support/player.ts";
import { plan, pour, solve } from "./support/pour.ts";
import { raceTogether } from "./support/race.ts";
import { BACK_ENDS } from "./support/server.ts";

test.use({ isStill: true });

for (const backEnd of BACK_ENDS) {
  test.describe(`on ${backEnd}`, () => {
    test.use({ backEnd });

    test("two race, a third watches, and a restart loses nothing", async ({
      arrive,
      server,
      expectedErrors,
    }) => {
      const ana = await arrive({ ...PHONE, reducedMotion: "no-preference" });
      const [ben, cleo] = [await arrive(DESKTOP), await arrive(PHONE)];
      await Promise.all([ana.page.goto("/"), ben.page.goto("/")]);
      await Promise.all([ana.rename("Ana"), ben.rename("Ben")]);
      const watchLink = await ana.watchLink();
      const onlookersRows = cleo.page.locator(".standings .name");

      await test.step("Ana and Ben share a countdown and a deal", async () => {
        await raceTogether("Pour", [ana, ben]);
        await expect(ana.page.locator(".countdown")).toContainText("Ben");
        await cleo.page.goto("/leaderboard/pour/today");
        await expect(cleo.page.getByText("Nobody here yet")).toBeVisible();
        await Promise.all([ana.boardIsLive(), ben.boardIsLive()]);
        expect(await ana.board()).toEqual(await ben.board());
      });

      const pours = await plan(ana);
      await test.step("each sees the other's lane move", async () => {
        await Promise.all([ana, ben].map((racer) => racer.hurry(pours.slice(0, -1))));
        await expect(ana.lane("Ben")).toHaveText(/^9\d%$/);
        await expect(ben.lane("Ana")).toHaveText(/^9\d%$/);
      });

      await test.step("the leaderboard changes as they finish", async () => {
        await pour(ana, pours.slice(-1));
        await expect(onlookersRows).toHaveText(["Ana"]);
        await expect(ana.ending.locator(".standings .name")).toHaveText(["Ana"]);
        await pour(ben, pours.slice(-1));
        await expect(onlookersRows).toHaveText(["Ana", "Ben"]);
        await expect(ana.ending.locator(".standings .name")).toHaveText(["Ana", "Ben"]);
        await expect(ana.ending.getByRole("link", { name: "See all" })).toBeInViewport();
        const places = ben.ending.getByRole("list", { name: "This race" });
        await expect(places.locator(".mine .rank")).toHaveText("2");
      });
      const raceTime = await ben.ending.locator(".headline").innerText();

      await test.step("Cleo watches Ana's free play move by move", async () => {
        await ana.page.goto("/run/start/pour/easy");
        await cleo.page.goto(watchLink);
        for (const next of (await plan(ana)).slice(0, 3)) {
          await pour(ana, [next]);
          await cleo.seesBoard(await ana.board());
        }
        await expect(cleo.gauge("Moves")).toHaveText("3");
      });

      await test.step("the server restarts", async () => {
        const board = await ana.board();
        expectedErrors.push(OUTAGE);
        await server.stop();
        await expect(ben.connectionNotice).toBeVisible();
        // Without its tab's memory, Ana's run can only come from the server.
        await ana.page.evaluate(() => sessionStorage.clear());
        await server.start();
        await ana.page.reload();
        await ana.seesBoard(board);
        await solve(ana);
        await expect(ana.ending).toContainText("Sorted!");
        await expect(cleo.gauge("Done")).toHaveText("100%");

        await expect(ben.connectionNotice).toBeHidden();
        await ben.press("Home");
        await expect(ben.daily("Pour")).toContainText(`${raceTime} · #2 of 2`);
        await ben.press("Your games");
        await expect(ben.page.getByRole("link", { name: /Daily/ })).toContainText(raceTime);
      });
    });
  });
}
