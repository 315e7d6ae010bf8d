import { expect } from "@playwright/test";
import type { Player } from "./player.ts";

/** Newcomers press "Race now" on the home screen, leave the lesson at once, and so share a heat. */
export async function raceTogether(game: string, racers: Player[]): Promise<void> {
  for (const racer of racers) {
    await racer.press("Race now", racer.daily(game));
    await expect(racer.page.locator(".lesson")).toBeVisible();
  }
  await Promise.all(racers.map((racer) => racer.press("I am ready")));
  for (const { page } of racers) await expect(page.locator(".countdown .numeral")).toBeVisible();
}
