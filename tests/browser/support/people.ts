import { expect, type Locator } from "@playwright/test";
import type { Player } from "./player.ts";

/** What Chromium logs when the API turns a request down. */
export const REFUSAL = /status of 4\d\d/;

/** Opens the home screen under this name. */
export async function introduce(player: Player, name: string): Promise<void> {
  await player.page.goto("/");
  await player.rename(name);
}

export async function codeOnShow(player: Player): Promise<string> {
  return player.page.locator(".code-card .code").innerText();
}

export function rowOf(player: Player, name: string): Locator {
  return player.page.locator("main .row", { hasText: name });
}

/** Both start on the home screen, and end on their list of friends. */
export async function befriend(host: Player, guest: Player): Promise<void> {
  await host.press(/^Friends/);
  await guest.press(/^Friends/);
  await guest.page.getByLabel("A friend's code").fill((await codeOnShow(host)).toLowerCase());
  await guest.press("Find");
  await guest.press("Ask to be friends");
  await host.press("Accept");
  await expect(guest.page.getByText("You are friends.")).toBeVisible();
  await guest.press("Your friends");
}

/** Picks something from the menu behind a player's name, and agrees to it. */
export async function treat(player: Player, name: string, deed: string): Promise<void> {
  await rowOf(player, name).locator(".person").first().click();
  await player.press(deed, player.popup);
  await expect(player.popup.getByRole("button", { name: "Cancel" })).toBeVisible();
  await player.press(deed, player.popup);
}
