import { Crowd } from "./support/crowd.ts";
import { expect, test } from "./support/fixtures.ts";
import { codeOnShow } from "./support/people.ts";
import { PHONE } from "./support/player.ts";

test.use({ isStill: true });

test("a phone that gets Khmer by its time zone is given a Khmer name", async ({ arrive }) => {
  const { page } = await arrive({ ...PHONE, locale: "en-US", timezoneId: "Asia/Phnom_Penh" });
  await page.goto("/account");
  await expect(page.locator("#name")).toHaveValue(/^\p{Script=Khmer}+$/u);
});

test("a name that is cut says so, and one that is only tidied does not", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/");
  await player.rename("  Zoe\u0308   Li ");
  await player.press(/^Account/);
  await page.getByLabel("Your name").fill("a".repeat(25));
  await player.press("Save");
  await expect(page.getByText("Saved, but cut short")).toBeVisible();
});

test("two people with one name are told apart in a lobby and in a race", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/race");
  await player.press("Create race");
  const code = await codeOnShow(player);
  const crowd = await Crowd.gather(page, ["Dara", "Dara\u200F", "Sok"]);
  await crowd.join(code);
  const numbers = page.locator(".entrant .player-number");
  await expect.poll(async () => (await numbers.allInnerTexts()).sort()).toEqual(["#2", "#3"]);
  await player.press("I am ready");
  await Promise.all([crowd.start(code), player.boardIsLive()]);
  await expect(page.locator(".run .lane .player-number")).toHaveText([/#[23]/, /#[23]/]);
});
