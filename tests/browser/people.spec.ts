import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.ts";
import { befriend, introduce, rowOf } from "./support/people.ts";
import { DESKTOP, PHONE } from "./support/player.ts";
import * as pour from "./support/pour.ts";
import { BACK_ENDS } from "./support/server.ts";
import * as stack from "./support/stack.ts";

test.use({ isStill: true });

for (const backEnd of BACK_ENDS) {
  test.describe(`on ${backEnd}`, () => {
    test.use({ backEnd });

    test("two befriend, watch, race, rematch, replay, and one moves to a new device", async ({
      arrive,
    }) => {
      test.slow();
      const [ana, ben] = [await arrive(DESKTOP), await arrive(PHONE)];
      await Promise.all([introduce(ana, "Ana"), introduce(ben, "Ben")]);

      await test.step("they become friends, and see each other online", async () => {
        await befriend(ana, ben);
        await expect(rowOf(ben, "Ana")).toContainText("Online");
      });

      await test.step("Ben joins Ana's level midway, and cheers", async () => {
        await ana.press(/^Back$/);
        await ana.press(/^Play/);
        const pours = await pour.plan(ana);
        await pour.pour(ana, pours.slice(0, 1));
        await ben.press("Watch Ana");
        await ben.seesBoard(await ana.board());
        await expect(ana.page.getByText("Ben is watching")).toBeVisible();
        await ben.press("On fire");
        await expect(ana.page.getByText("Ben cheers you on")).toBeVisible();
        await pour.pour(ana, pours.slice(1));
        await expect(ben.gauge("Done")).toHaveText("100%");
        await expect(ana.ending).toContainText("+25 coins");
      });

      let rule: stack.Rule = "Slide";
      await test.step("Ben calls Ana to a private race on the daily", async () => {
        await ben.page.goto("/race");
        await ben.press("Stack");
        await ben.press("Today's daily");
        await ben.press("Create race");
        await ben.press("Invite friends");
        await ben.press("Invite Ana to race");
        await ben.press("Close", ben.popup);
        await ana.press("Join");
        const intro = await ana.page.locator(".race-intro").innerText();
        rule = stack.RULES.find((name) => intro.includes(name)) ?? rule;
        await ana.press("I am ready");
        await ana.page.reload();
        await expect(rowOf(ben, "Ana")).toBeVisible();
        await expect(ana.page.getByText("Waiting for Ben")).toBeVisible();
        await ben.press("I am ready");
        await Promise.all([ana.boardIsLive(), ben.boardIsLive()]);
        expect(await ana.board()).toEqual(await ben.board());
      });
      const deal = await ana.board();

      await test.step("Ana finishes, and watches Ben's board on the wall", async () => {
        await stack.solve(ana, rule, stack.tap);
        await ana.press("Results");
        await ana.press(/^Watch$/);
        await ben.page.reload();
        await ben.boardIsLive();
        await ana.seesBoard(await ben.board());
        await ben.resign();
        await expect(ana.page.locator(".wall-tile")).toContainText("Not finished");
        await ana.press("Results");
        await expect(ana.page.locator(".podium .name")).toHaveText(["Ana", "Ben"]);
      });

      await test.step("the rematch is on a fresh deal", async () => {
        await ana.press("Rematch");
        await ben.press("Results");
        await expect(ben.page.locator(".podium .name")).toHaveText(["Ana", "Ben"]);
        await ben.press("I am ready");
        await Promise.all([ana.boardIsLive(), ben.boardIsLive()]);
        expect(await ana.board()).toEqual(await ben.board());
        expect(await ana.board()).not.toEqual(deal);
        await ben.resign();
      });

      await test.step("Ben replays Ana's daily from the leaderboard, and races it", async () => {
        await ben.page.goto("/leaderboard/stack/today");
        await ben.press("Friends only");
        await ben.press("Ana", rowOf(ben, "Ana"));
        await ben.press("Replay", ben.popup);
        await ben.press("Speed");
        const sorted = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
        await expect.poll(() => stack.widths(ben)).toEqual(sorted);
        await ben.page.getByRole("slider").fill("0");
        await ben.seesBoard(deal);
        await ben.page.getByRole("slider").press("End");
        await expect.poll(() => stack.widths(ben)).toEqual(sorted);

        await ben.press("Share or download");
        const download = ben.page.waitForEvent("download");
        await ben.press("Download the file");
        expect(readFileSync(await (await download).path(), "utf8")).toContain('"parlor_replay":1');
        await ben.press("Close", ben.popup);
        await ben.press("Race it");
        await expect(ben.page.locator(".countdown .lane", { hasText: "Ana" })).toContainText(
          "Ghost",
        );
      });

      await test.step("on a new device, Ana has her streak, coins and friend", async () => {
        await ana.page.goto("/account");
        await ana.press("Get a recovery code");
        const code = await ana.page.getByLabel("Your recovery code").inputValue();
        const phone = await arrive(PHONE);
        await phone.page.goto("/recover");
        await phone.page.getByLabel("Your code").fill(code);
        await phone.press(/^Sign in$/);
        await expect(phone.page.getByRole("link", { name: /^Account/ })).toContainText("Ana");
        await expect(phone.page.getByRole("link", { name: /^Profile/ })).toContainText(
          "1-day streak",
        );
        await expect(phone.page.locator(".hero .me")).toHaveText("1");
        await expect(phone.page.locator(".flames > *")).toHaveClass([...Array(6).fill(""), "lit"]);
        await expect(rowOf(phone, "Ben")).toBeVisible();
        await phone.press(/^Play/);
        await expect(phone.page.getByRole("img", { name: /^25 coins/ })).toBeVisible();
      });
    });
  });
}
