// The owner's page.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Crowd } from "./support/crowd.ts";
import { expect, test } from "./support/fixtures.ts";
import { introduce, REFUSAL, rowOf, treat } from "./support/people.ts";
import { DESKTOP, PHONE, type Player } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";

test.use({ isStill: true });

const PICTURE = join(import.meta.dirname, "../../client/web/pictures/preview.png");

/** Presses a button that asks first, and agrees. */
async function decide(player: Player, deed: string): Promise<void> {
  await player.press(deed, player.page.locator("main"));
  await player.press(deed, player.popup);
}

test("the printed link works once, and a player's visit fetches nothing of the page", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(REFUSAL);
  const player = await arrive(PHONE);
  const fetched: string[] = [];
  player.page.on("request", (request) => fetched.push(request.url()));
  await introduce(player, "Dara");
  expect(fetched.filter((url) => /admin|privacy/.test(url))).toEqual([]);

  const owner = await arrive(PHONE);
  await owner.page.goto("/admin");
  await expect(owner.page.getByText("For the owner and moderators")).toBeVisible();
  // Only the part after the # changes.
  await owner.page.goto(server.ownerLink);
  await expect(owner.page.locator(".admin-counts .headline")).toHaveText(["2", "0"]);
  expect(owner.page.url()).toBe(`${server.url}/admin`);
  await player.page.goto(server.ownerLink);
  await expect(player.page.getByText("This link is used or expired")).toBeVisible();
  await owner.page.goto(server.ownerLink);
  await expect(owner.page.getByText("None yet")).toBeVisible();

  const download = owner.page.waitForEvent("download");
  await owner.press("Download a backup");
  expect(readFileSync(await (await download).path(), "latin1")).toMatch(/^SQLite format 3/);
  await expect(owner.page.getByText("None yet")).toBeHidden();
});

test("a reported name and result reach a moderator, whose decisions stick and can be undone", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(REFUSAL);
  const owner = await arrive(DESKTOP);
  const helper = await arrive(PHONE);
  const rude = await arrive(PHONE);
  await Promise.all([introduce(helper, "Helper"), introduce(rude, "Toad Face")]);
  await owner.page.goto(server.ownerLink);
  await owner.press(/^Moderators/);
  await owner.press("Choose a moderator");
  await owner.page.getByLabel("Find a player").fill("help");
  await owner.page.keyboard.press("Enter");
  await expect(owner.page.locator(".row")).toHaveCount(1);
  await owner.press(/^Helper/);
  await decide(owner, "Make moderator");
  await expect(helper.page.getByRole("link", { name: "Manage" })).toBeVisible();

  await rude.page.goto("/leaderboard/stack/slide-8");
  await (await Crowd.gather(rude.page, ["Script"])).sortTower(0, 3);
  await treat(rude, "Script", "Report result");
  await expect(rude.page.getByText("Reported.")).toBeVisible();
  const { id } = await (await rude.page.request.get("/api/v1/me")).json();
  await owner.page.request.post("/api/v1/reports", { data: { player: id } });
  await helper.returnToTab();
  await helper.press(/^Manage 2/);
  await expect(helper.page.getByRole("heading", { name: "Now" })).toBeHidden();
  await helper.press(/^To review/);

  await test.step("the result", async () => {
    await helper.press(/^Script/);
    await expect(helper.page.locator(".stage canvas")).toBeVisible();
    await expect(helper.page.locator(".admin-pace")).toContainText("Seconds per move: 0.0");
    await decide(helper, "Strike");
    await expect(rude.page.getByText("Nobody here yet")).toBeVisible();
    await decide(helper, "Let it count");
    await expect(rowOf(rude, "Script")).toBeVisible();
    await helper.press(/^Back$/);
    await expect(helper.page.getByText("No result is reported.")).toBeVisible();
  });

  await test.step("the name", async () => {
    await rude.page.goto("/account");
    await helper.press(/^Toad Face/);
    await helper.press("Replace the name");
    await helper.page.getByLabel("New name").fill("Frog");
    await helper.press(/^Replace$/);
    await expect(rude.page.getByLabel("Your name")).toHaveValue("Frog");
    await rude.press("Save");
    await expect(rude.page.getByText("A moderator has set your name")).toBeVisible();
    await decide(helper, "Put it back");
    await expect(rude.page.getByLabel("Your name")).toHaveValue("Toad Face");

    await helper.page.goto("/admin/words");
    await helper.page.getByLabel("A word to bar").fill("toad");
    await helper.press(/^Bar$/);
    await helper.press(/^Toad Face/);
    await rude.press("Save");
    await expect(rude.page.getByText("does not allow a word")).toBeVisible();
    await helper.press("Ban", helper.page.locator("main"));
    const shielded = helper.page.evaluate(
      () =>
        new Promise((resolve) => {
          addEventListener("animationstart", ({ animationName }) => {
            if (animationName.endsWith("beneath"))
              resolve(document.elementFromPoint(180, 320)?.className);
          });
        }),
    );
    await helper.press("Ban", helper.popup);
    expect(await shielded, "a second tap would not reach the page").toBe("tap-shield");
    await expect(rude.popup).toContainText("banned");
    await decide(helper, "Lift the ban");
    await expect(helper.page.getByText("The ban is lifted.")).toBeVisible();
  });

  await owner.page.goto("/admin/log");
  await expect(owner.page.locator(".row")).toContainText([
    /Lifted the ban on .Toad Face.*Helper/,
    "Banned",
    "toad",
    "Put back",
    "Replaced",
    "count",
    "Struck",
    "a moderator",
  ]);
  await owner.press(/a moderator/);
  await decide(owner, "Remove the role");
  await expect(helper.page.getByText("For the owner and moderators")).toBeVisible();
});

test("the logo and the texts show at once, as text, and a notice stays closed", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(REFUSAL);
  const owner = await arrive(PHONE);
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/");
  await owner.page.goto(server.ownerLink);
  await owner.press(/^Logo and texts/);
  const write = async (label: string, text: string) => {
    await owner.page.getByLabel(label).fill(text);
    await owner.press("Save", owner.page.locator("form", { has: owner.page.getByLabel(label) }));
  };
  await owner.page.getByLabel("Contact").fill("half typed");
  await write("Welcome", "<b>Hello</b> {site}");
  await expect(page.locator(".hero > p")).toHaveText("<b>Hello</b> {site}");
  await owner.page.reload();
  await expect(owner.page.getByLabel("Contact")).toHaveValue("half typed");
  await write("Contact", "x".repeat(201));
  await expect(owner.page.getByText("Use at most 200 characters")).toBeVisible();
  await write("Contact", "@teacher");
  await write("Notice to all players", "No school on Friday");

  const picker = owner.page.locator("[type=file]");
  await picker.setInputFiles(import.meta.filename);
  await expect(owner.page.getByText("not a PNG or JPEG picture")).toBeVisible();
  await picker.setInputFiles(PICTURE);
  await expect(page.locator("h1 img")).toHaveJSProperty("naturalWidth", 192);

  const notice = page.getByRole("complementary", { name: "Notice" });
  await expect(notice).toHaveText("No school on Friday");
  await page.goto("/run/start/stack/slide-4");
  await player.boardIsLive();
  await expect(notice).toBeHidden();
  await page.goto("/privacy");
  await expect(page.getByText("Contact: @teacher")).toBeVisible();
  await player.press("Close the notice");
  await page.goto("/");
  await expect(page.getByText("Notice: No school on Friday")).toBeVisible();
  await expect(notice).toBeHidden();
  await write("Notice to all players", "Back on Monday");
  await expect(notice).toHaveText("Back on Monday");
});

test("an owner sees how far an open run came, and makes and withdraws a key", async ({
  arrive,
  server,
}) => {
  const player = await arrive(PHONE);
  await player.page.goto("/run/start/pour/medium-1");
  await pour(player, (await plan(player)).slice(0, 2));
  const { id } = await (await player.page.request.get("/api/v1/me")).json();
  const owner = await arrive(PHONE);
  const { page } = owner;
  await page.goto(server.ownerLink);
  await owner.press(/^Keys for scripts/);
  await page.getByLabel("What is the key for?").fill("Chat bot");
  await page.getByRole("button", { name: "Make a key" }).dblclick();
  const headers = { authorization: `Bearer ${await page.getByLabel("Your new key").inputValue()}` };
  const read = async () =>
    (await fetch(`${server.url}/api/v1/leaderboards/pour/today`, { headers })).status;
  expect(await read()).toBe(200);
  await page.reload();
  await expect(page.locator(".read-keys .row")).toHaveText([/Chat bot/]);
  await expect(page.getByLabel("Your new key")).toBeHidden();
  await decide(owner, "Withdraw");
  await expect.poll(read).toBe(401);

  await page.goto(`/admin/players/${id}`);
  await expect(page.locator(".admin-details")).toHaveText(
    /this mode has no leaderboard.*Last saved: move 2.*Still open/,
  );
});
