import { readFileSync } from "node:fs";
import * as blocks from "./support/blocks.ts";
import { expect, test } from "./support/fixtures.ts";
import { befriend, introduce, REFUSAL, rowOf, treat } from "./support/people.ts";
import { at, DESKTOP, PHONE } from "./support/player.ts";
import * as stack from "./support/stack.ts";

test.use({ isStill: true });

test("a hostile name stays text wherever it shows, and can be reported and banned", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  const name = `"'><img src=x>{name}&lt;`;
  const [player, friend] = [await arrive(PHONE), await arrive(DESKTOP)];
  const seesText = async (selector: string) => {
    await expect(friend.page.locator(selector).first()).toContainText(name);
    await expect(friend.page.locator("img")).toHaveCount(0);
  };
  await Promise.all([introduce(player, name), friend.page.goto("/")]);
  await befriend(friend, player);
  await seesText(".friend .name");
  await player.press(/^Invite/);
  await seesText(".callout");
  await friend.press("Join");
  await seesText(".entrant:has-text('Host')");
  await Promise.all([player, friend].map((racer) => racer.press("I am ready")));
  await seesText(".countdown .lane:not(.mine)");
  await friend.boardIsLive();
  await seesText(".run .lane:not(.mine)");
  await friend.resign();
  await seesText(".podium .row:not(.mine)");
  await friend.press(/^Watch$/);
  await seesText(".wall-tile:has-text('img')");

  await player.page.goto("/run/start/blocks/classic");
  await friend.page.goto("/friends");
  await friend.press(`Watch ${name}`);
  await seesText("h1");
  await expect(friend.page).toHaveTitle(`Watching ${name} · Parlor`);
  await blocks.scoreOnce(player);
  await player.resign();
  await friend.page.goto("/leaderboard/blocks/classic");
  await seesText(".standings .name");
  await expect(friend.page.getByRole("button", { name })).toHaveCount(1);
  await treat(friend, name, "Report name");
  await expect(friend.page.getByText("Reported.")).toBeVisible();
  expect(server.admin("reports")).toContain(name);

  expectedErrors.push(REFUSAL);
  const id = await player.page.evaluate(async () => (await (await fetch("/api/v1/me")).json()).id);
  server.admin("ban", String(id));
  await expect(player.popup).toContainText("This player is banned");
  await expect(rowOf(friend, name)).toHaveCount(0);
});

test("a second device is paired, signed out, and the account deleted", async ({
  arrive,
  expectedErrors,
}) => {
  expectedErrors.push(REFUSAL);
  const [laptop, phone] = [await arrive(DESKTOP), await arrive(PHONE)];
  const account = (device: typeof phone) => device.page.getByRole("link", { name: /^Account/ });
  await introduce(laptop, "Ana");
  await laptop.press(/^Account/);
  await laptop.page.getByLabel("Your name").fill(" \u200b ");
  await laptop.press("Save");
  await expect(laptop.page.getByText("Choose a name of visible")).toBeVisible();

  await phone.page.goto("/run/start/blocks/classic");
  await phone.boardIsLive();
  await blocks.place(phone, at(await blocks.placements(phone), 0));
  await phone.resign();
  await expect(phone.ending).toBeVisible();

  await laptop.press("Add a device");
  await expect(laptop.popup.getByRole("img", { name: "QR code" })).toBeVisible();
  await phone.page.goto(`/recover#${await laptop.popup.locator(".code").innerText()}`);
  await expect(phone.page).toHaveURL("/recover");
  await phone.press(/^Sign in$/);
  await phone.press("No, keep apart", phone.popup);
  await expect(account(phone)).toContainText("Ana");
  // The guest's last game is no longer the one on the big button.
  await expect(phone.page.getByRole("link", { name: /^Play/ })).not.toContainText("Blocks");

  await laptop.press("Sign out", rowOf(laptop, "Added"));
  await laptop.press("Sign out", laptop.popup);
  await expect(phone.popup).toContainText("Signed out");
  await phone.press("Close", phone.popup);
  await expect(account(phone)).not.toContainText("Ana");

  const download = laptop.page.waitForEvent("download");
  await laptop.press("Download everything");
  expect(readFileSync(await (await download).path(), "utf8")).toContain('"Ana"');
  await laptop.press("Get a recovery code");
  await expect(laptop.popup).toBeVisible();
  const code = await laptop.page.getByLabel("Your recovery code").inputValue();
  await laptop.page.keyboard.press("Escape");
  await laptop.press("Delete account");
  await laptop.press("Delete for good");
  await expect(laptop.popup).toContainText("Account deleted");

  await phone.page.goto(`/recover#${code}`);
  await phone.press(/^Sign in$/);
  await expect(phone.page.getByRole("alert")).toContainText("wrong, used or expired");
});

test.describe("with a check on pace", () => {
  // A held run is refused a challenge.
  test.use({ holdsFastRuns: true, expectedErrors: [REFUSAL] });

  test("a held run says so, and is shared by hand where there is no clipboard", async ({
    arrive,
  }) => {
    const player = await arrive(DESKTOP);
    const { page } = player;
    await page.addInitScript(() => {
      for (const name of ["clipboard", "share"]) Reflect.deleteProperty(Navigator.prototype, name);
    });
    await page.goto("/run/start/stack/slide-8");
    await stack.solve(player, "Slide", stack.tap);
    await expect(player.ending).toContainText("faster than people play");
    const score = await player.ending.locator(".headline").innerText();

    await player.press("Share");
    await player.press("Send it");
    const text = await page.getByLabel("To send").inputValue();
    expect(text).toMatch(
      new RegExp(`^Stack.*\n.+\n${score} · \\d+ moves\nhttp://[^/]+/games/stack$`),
    );
    await player.press("Copy", player.popup);
    await expect(page.getByText("Text copied.")).toBeVisible();

    await page.goto("/history");
    await expect(rowOf(player, "Stack")).toContainText("Held");
    await page.goto("/account");
    await expect(page.getByLabel("Your name")).not.toHaveValue("");
    await page.getByLabel("Your name").clear();
    await page.keyboard.press("ControlOrMeta+V");
    await expect(page.getByLabel("Your name")).toHaveValue(/^Stack.*games\/stack$/);
  });
});
