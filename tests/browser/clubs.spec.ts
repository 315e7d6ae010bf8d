// A club from its making to its closing, through a double tap, a killed server and a members-only door.
import { readFile } from "node:fs/promises";
import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { codeOnShow, REFUSAL } from "./support/people.ts";
import { DESKTOP, PHONE, type Player } from "./support/player.ts";
import { solve } from "./support/pour.ts";

test.use({ isStill: true });

/** Returns its code. */
async function makeClub(owner: Player, needsApproval: boolean): Promise<string> {
  const { page } = owner;
  await page.goto("/");
  await owner.press(/^Clubs/);
  await owner.press("Make a club");
  await expect(page.getByLabel("The club's name")).toBeFocused();
  await page.getByLabel("Your name in this club").fill("Ana");
  await page.getByLabel("The club's name").fill("7B <b>");
  if (needsApproval) await page.getByRole("switch", { name: "A host approves" }).click();
  await page.getByRole("button", { name: "Create" }).dblclick({ delay: 80 });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("7B <b>");
  return codeOnShow(owner);
}

async function confirm(player: Player, deed: string): Promise<void> {
  await player.press(deed);
  await expect(player.popup.getByRole("button", { name: "Cancel" })).toBeVisible();
  await player.press(deed, player.popup);
}

test("a host lets a member in, sees their race, and later bars them", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE, REFUSAL);
  const ana = await arrive({ ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] });
  const ben = await arrive(PHONE);
  const link = `/club/${(await makeClub(ana, true)).toLowerCase()}`;
  await expect(ana.page.locator(".reminder")).toBeVisible();
  expect(await (await ana.page.request.get("/api/v1/clubs")).json()).toHaveLength(1);
  const benInTable = ana.page.getByRole("row", { name: "Ben" });

  await test.step("a request is answered, and the member's race shows as it goes", async () => {
    await ben.page.goto(link);
    await ben.page.getByLabel("Your name in this club").fill("  ");
    await ben.press("Ask to join");
    await expect(ben.page.locator("input:invalid")).toBeFocused();
    await ben.page.getByLabel("Your name in this club").fill("Ben");
    await ben.page.getByRole("switch").tap();
    await ben.press("Ask to join");
    await expect(ben.page.getByText("Waiting for a host")).toBeVisible();
    await ben.page.reload();
    await ana.press("Let Ben in");
    await ben.page.locator(".game-choice").getByRole("link", { name: "Pour" }).tap();
    await ben.press("I am ready");
    await ben.boardIsLive();
    await expect(ana.page.getByRole("link", { name: "Watch Ben" })).toBeVisible();
    await solve(ben);
    await expect(benInTable).toContainText(/\d:\d\d/);
  });

  await test.step("the result can be shared and downloaded, but spoils nothing", async () => {
    await ana.press(/^Share$/);
    await expect(ana.page.getByText("Text copied.")).toBeVisible();
    expect(await ana.page.evaluate(() => navigator.clipboard.readText())).toContain(
      "🥇 Ben · 1 point\n",
    );
    await benInTable.getByRole("link").click();
    await expect(ana.page.getByText("Race this daily first")).toBeVisible();
    await ana.page.goBack();
    await ana.press("Club settings");
    const download = ana.page.waitForEvent("download");
    await ana.page.locator("[download]").first().click();
    expect(await readFile(await (await download).path(), "utf8")).toContain(",pour,1,1,Ben,");
    await ana.press(/^Back$/);
    await ben.page.goto("/");
    await ben.press("1 of 2 have played today");
  });

  await test.step("both pages follow the club after a restart", async () => {
    await server.restart();
    await expect(ana.page.locator(".banner p")).toBeHidden();
    await ana.press("Ben", benInTable);
    await ana.press("Add friend");
    await expect(ben.page.locator(".callout")).toContainText("wants to be friends");
    await ana.press("Ben", benInTable);
    await confirm(ana, "Bar from the club");
    await expect(ben.page.getByText("You are not in this club")).toBeVisible();
    await ben.page.goto(link);
    await expect(ben.page.getByText("A host has barred you")).toBeVisible();
    await expect(benInTable).toHaveCount(0);
    await ana.press("Club settings");
    await confirm(ana, "Close the club");
    await expect(ana.page.getByText("A table for your own group")).toBeVisible();
  });
});

test("a club's link leads a stranger through the door of a members-only site", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE, REFUSAL);
  const owner = await arrive(PHONE);
  await owner.page.goto(server.ownerLink);
  await expect(owner.page.locator(".admin-facts")).toBeVisible();
  const code = await makeClub(owner, false);
  await server.restart("--members-only");
  const stranger = await arrive(PHONE);
  await stranger.page.goto(`/club/${code}`);
  await stranger.press("Join");
  await expect(stranger.page.getByRole("alert")).toContainText("mistyped, used up");

  await owner.page.goto("/admin/clubs");
  await owner.press("7B");
  await confirm(owner, "Let its link admit people");
  await expect(owner.page.getByText("Its link admits people")).toBeVisible();
  await stranger.press("Join");
  await stranger.page.getByLabel("Your name in this club").fill("Dara");
  await stranger.press("Join the club");
  await expect(stranger.page.getByRole("row", { name: "Ana Owner" })).toBeVisible();
});
