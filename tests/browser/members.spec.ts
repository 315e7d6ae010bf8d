// A site with a name, a door and a midnight of its own.
import { expect, test } from "./support/fixtures.ts";
import { REFUSAL } from "./support/people.ts";
import { PHONE, secondsOn } from "./support/player.ts";

test.use({ isStill: true, startsServer: false });

const NAME = "Class <7B> & friends";

test("a stranger meets the door, and an invitation lets them on to the link they came by", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(REFUSAL);
  await server.start("--members-only", "--site-name", NAME);
  const owner = await arrive(PHONE);
  await owner.page.goto(server.ownerLink);
  await owner.press(/^Invitations/);
  await owner.press(/^1$/, owner.page.getByRole("group", { name: "For how many people" }));
  await owner.page.getByLabel("Whom it is for").fill("Dara");
  await owner.page.getByRole("button", { name: "Make" }).dblclick({ delay: 80 });
  const code = await owner.page.locator(".code").innerText();

  const stranger = await arrive(PHONE);
  const { page } = stranger;
  await page.addInitScript(() => {
    const note = () => document.querySelector(".daily, .standings") && console.error("a glimpse");
    if (!sessionStorage.getItem("isIn"))
      new MutationObserver(note).observe(document, { childList: true, subtree: true });
  });
  await page.goto("/");
  await expect(page.getByRole("heading")).toHaveText([NAME, "Members only"]);
  await stranger.press("Privacy");
  await expect(page.getByText(`${NAME} asks for no email address`)).toBeVisible();
  await page.goto("/games/stack");
  const field = page.getByLabel("Invitation code or link");
  await field.fill("AAAA");
  await stranger.press("Join");
  await expect(page.getByRole("alert")).toContainText("mistyped, used up");
  await page.evaluate(() => sessionStorage.setItem("isIn", "yes"));
  await field.fill(code.toLowerCase());
  await page.getByRole("button", { name: "Join" }).dblclick();
  await expect(stranger.daily("Stack")).toBeVisible();
  await expect(page).toHaveTitle(`Stack · ${NAME}`);

  await test.step("the link is then used up, but leads a member home", async () => {
    const link = `/join#${code}`;
    await page.goto(link);
    await expect(stranger.daily("Pour")).toBeVisible();
    const late = await arrive(PHONE);
    await late.page.goto(link);
    await late.press("Join");
    await expect(late.page.getByRole("alert")).toContainText("used up");
    await owner.returnToTab();
    await expect(owner.page.getByText("Used by 1 of 1")).toBeVisible();
    await expect(owner.page.locator(".admin-invitation")).toHaveCount(1);
  });

  await test.step("a member gets in on another device by their own code", async () => {
    const { code } = await (await page.request.post("/api/v1/me/recovery-code")).json();
    const tablet = await arrive(PHONE);
    await tablet.page.goto("/");
    await tablet.press("I already play");
    await tablet.page.locator("#code").fill(code);
    await tablet.page.keyboard.press("Enter");
    await expect(tablet.daily("Pour")).toBeVisible();
    await page.request.delete("/api/v1/me");
    await expect(tablet.page.getByRole("heading", { name: "Members only" })).toBeVisible();
  });
});

test("the day turns at the site's midnight, wherever the phone is", async ({ arrive, server }) => {
  // 23:58 on 1 March in Phnom Penh.
  server.advanceTo(Date.UTC(new Date().getUTCFullYear() + 1, 2, 1, 16, 58));
  await server.start("--time-zone", "Asia/Phnom_Penh");
  const player = await arrive({ ...PHONE, timezoneId: "America/Los_Angeles" });
  const { page } = player;
  await page.goto("/");
  await expect(page.locator(".day")).toHaveText("1 March");
  expect(await secondsOn(page.getByRole("timer"))).toBeLessThanOrEqual(120);
  server.advanceTo(server.now() + 120_000);
  await expect(page.locator(".day")).toHaveText("2 March");

  // By UTC it is still 1 March. A press counts only for the day that the server has.
  await player.press("Leaderboard", player.daily("Blocks"));
  await expect(page.locator(".stepper h2")).toHaveText(/Today|2 March/);
  await player.press(/^Back$/);
  await player.press("Race now", player.daily("Blocks"));
  await player.press("I am ready");
  await player.boardIsLive();
  await player.resign();
  await page.goto("/history");
  await expect(page.locator(".row")).toContainText("2 March");
});

test("shared links begin with the public URL, and the page stays where it is", async ({
  arrive,
  server,
}) => {
  await server.start("--public-url", "Games.example.org/");
  const player = await arrive(PHONE);
  await player.page.goto("/");
  expect(await player.watchLink()).toMatch(/^https:\/\/games\.example\.org\/watch\/\w+$/);
  await player.press(/^Friends/);
  const drawn = player.page.waitForRequest("**/api/v1/qr");
  await player.press("QR code");
  expect((await drawn).postDataJSON().text).toContain("https://games.example.org/friend/");
});
