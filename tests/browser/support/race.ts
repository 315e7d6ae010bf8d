import { expect } from "@playwright/test";
import type { Player } from "./player.ts";

/** Everyone presses "Race now" on the home screen at once, and so shares a heat. */
export async function raceTogether(game: string, racers: Player[]): Promise<void> {
  for (const racer of racers) await expect(racer.daily(game)).toBeVisible();
  await Promise.all(racers.map((racer) => racer.press("Race now", racer.daily(game))));
}
