import { expect } from "@playwright/test";
import { at, type Player } from "./player.ts";

const MOST_PRESSES = 40;

/** Tabs to the link or button with this text, and presses Enter. */
export async function follow({ page }: Player, text: RegExp): Promise<void> {
  const target = page.locator("a, button").filter({ hasText: text }).first();
  await expect(target).toBeVisible();
  for (let presses = 0; presses < MOST_PRESSES; presses++) {
    if (await target.evaluate((element) => element.matches(":focus-visible"))) {
      return page.keyboard.press("Enter");
    }
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab never reaches ${text}`);
}

/** The index of the board's control that shows the focus, or -1. */
export function focus({ page }: Player): Promise<number> {
  return page
    .locator(".stage button")
    .evaluateAll((buttons) => buttons.findIndex((button) => button.matches(":focus-visible")));
}

/** Walks to a control of the board with the arrow keys. */
export async function walk(player: Player, index: number): Promise<void> {
  const controls = await player.controls();
  const goal = at(controls, index);
  expect(goal.width, "the board has been laid out").toBeGreaterThan(0);
  for (let presses = 0; presses < MOST_PRESSES; presses++) {
    const now = await focus(player);
    if (now === index) return;
    const { x, y, height } = controls[now] ?? { ...goal, y: -goal.height };
    const [upOrDown, across] = [goal.y < y ? "Up" : "Down", goal.x < x ? "Left" : "Right"];
    await player.page.keyboard.press(
      `Arrow${Math.abs(goal.y - y) > height / 4 ? upOrDown : across}`,
    );
  }
  throw new Error(`The arrows never reach ${goal.label}`);
}

/** Walks to each control in turn, and presses Enter on it. */
export async function choose(player: Player, indexes: number[]): Promise<void> {
  for (const index of indexes) {
    await walk(player, index);
    await player.page.keyboard.press("Enter");
  }
}
