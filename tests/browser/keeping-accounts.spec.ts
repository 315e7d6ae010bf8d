import type { Page } from "@playwright/test";
import * as blocks from "./support/blocks.ts";
import { expect, test } from "./support/fixtures.ts";
import { introduce, REFUSAL, rowOf } from "./support/people.ts";
import { centre, DESKTOP, PHONE, type Player } from "./support/player.ts";

test.use({ isStill: true, expectedErrors: [REFUSAL] });

const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 568 } };

const account = (player: Player) => player.page.getByRole("link", { name: /^Account/ });

function ask<T>(page: Page, path: string): Promise<T> {
  return page.evaluate(async (path) => (await fetch(`/api/v1${path}`)).json(), path);
}

/** Taps once, and taps each control of the sheet that opens as the second tap could. */
async function doubleTap(player: Player, name: string): Promise<void> {
  // Stops the page's animations, so that the sheet is still new however slow this machine is.
  const devtools = await player.page.context().newCDPSession(player.page);
  await devtools.send("Animation.setPlaybackRate", { playbackRate: 0 });
  await player.press(name);
  await expect(player.popup).toBeVisible();
  const points = [{ x: 4, y: 4 }];
  for (const button of await player.popup.getByRole("button").all()) {
    const box = await button.boundingBox();
    if (box) points.push(centre(box));
  }
  await player.tap(...points);
  await devtools.send("Animation.setPlaybackRate", { playbackRate: 1 });
}

async function pairingCode(player: Player): Promise<string> {
  await player.page.goto("/account");
  await player.press("Add a device");
  return player.popup.locator(".code").innerText();
}

async function signIn(player: Player, code: string): Promise<void> {
  await player.page.goto(`/recover#${code}`);
  await player.press(/^Sign in$/);
}

test("no sheet takes the tap that opened it, and a code counts once it is saved", async ({
  arrive,
}) => {
  const player = await arrive(SMALL_PHONE);
  const { page } = player;
  await introduce(player, "Ana");
  await player.press(/^Account/);
  await doubleTap(player, "Sign out");
  await expect(player.popup).toContainText("It is your only device");
  await page.keyboard.press("Escape");

  await doubleTap(player, "Get a recovery code");
  await expect(page.getByLabel("Your recovery code")).toBeVisible();
  await page.keyboard.press("Escape");
  await player.press("Sign out");
  await expect(player.popup).toContainText("It is your only device");

  await player.press("Get a recovery code", player.popup);
  await player.press("I have saved it");
  await expect(page.getByText("That is now your recovery code.")).toBeVisible();
  await player.press("Sign out");
  await expect(player.popup).toContainText("It needs a code to get back in.");
  expect(await ask(page, "/me")).toMatchObject({ name: "Ana" });
});

test("the last device is warned despite its own code, or a list that is old", async ({
  arrive,
}) => {
  const [laptop, phone] = [await arrive(DESKTOP), await arrive(PHONE)];
  await introduce(laptop, "Ana");
  await signIn(laptop, await pairingCode(laptop));
  await expect(laptop.page.getByRole("alert")).toContainText("already signed in as that player");

  await signIn(phone, await pairingCode(laptop));
  await expect(account(phone)).toContainText("Ana");
  await laptop.page.goto("/account");
  await laptop.press("Sign out", rowOf(laptop, "This device"));
  await expect(laptop.popup).toContainText("It needs a code to get back in.");
  await phone.page.evaluate(() => fetch("/api/v1/session", { method: "DELETE" }));
  await laptop.press("Sign out", laptop.popup);
  await expect(laptop.popup).toContainText("It is your only device");
});

test("a guest is kept apart at a no, comes back at a sign-out, and is merged at a yes", async ({
  arrive,
}) => {
  const [laptop, chat] = [await arrive(DESKTOP), await arrive(SMALL_PHONE)];
  await Promise.all([introduce(laptop, "Ana"), introduce(chat, "In the chat")]);
  await chat.page.goto("/run/start/blocks/classic");
  await blocks.scoreOnce(chat);
  await chat.resign();
  await expect(chat.ending).toBeVisible();

  await signIn(chat, await pairingCode(laptop));
  await expect(chat.popup).toContainText("In the chat 1 game");
  await chat.press("No, keep apart");
  await chat.press(/^Account/);
  await expect(rowOf(chat, "In the chat")).toContainText("Merge");
  await chat.press("Sign out", rowOf(chat, "This device"));
  await chat.press("Sign out", chat.popup);
  await expect(account(chat)).toContainText("In the chat");

  await signIn(chat, await pairingCode(laptop));
  await chat.press("Yes, merge");
  await expect(chat.page.getByText("The guest is now part of your account.")).toBeVisible();
  await expect(account(chat)).toContainText("Ana");
  await laptop.page.goto("/history");
  await expect(rowOf(laptop, "Blocks")).toHaveCount(1);
});
