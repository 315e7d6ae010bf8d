import * as blocks from "./support/blocks.ts";
import { expect, test } from "./support/fixtures.ts";
import { choose, focus, follow, walk } from "./support/keys.ts";
import { at, DESKTOP, type Player } from "./support/player.ts";
import * as pour from "./support/pour.ts";
import * as stack from "./support/stack.ts";

test.use({ isStill: true });

const TRAY = 3;

function spoken({ page }: Player) {
  return page.locator(".stage [aria-live]");
}

test("Pour is reached, paused and won by keyboard alone, and each pour is spoken", async ({
  arrive,
}) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto("/");
  await follow(player, /^Play/);
  await expect(player.gauge("Easy")).toHaveText("1");
  const pours = await pour.plan(player);
  const [from, to] = at(pours, 0);
  const lifted = page.locator(".stage [aria-pressed=true]");
  await choose(player, [from]);
  await expect(lifted).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(lifted).toHaveCount(0);
  await choose(player, [from, to]);
  await expect(spoken(player)).toContainText(`from cup ${from + 1} into cup ${to + 1}.`);

  // The whole board is one stop for Tab.
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog", { name: "Paused" })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Pause" })).toBeFocused();
  await page.keyboard.press("Tab");
  expect(await focus(player)).toBe(to);

  await choose(player, pours.slice(1).flat());
  await expect(page.getByRole("dialog", { name: "Sorted!" })).toBeFocused();
  await follow(player, /Next level/);
  await expect(player.gauge("Easy")).toHaveText("2");
});

test("Stack is won by keyboard alone", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  await player.page.goto("/games/stack");
  await follow(player, /^6 slabs/);
  await stack.solve(player, "Slide", choose);
  await expect(spoken(player)).toContainText("6 of 6 in place.");
  await expect(player.ending).toContainText("In order!");
});

test("Blocks is played to its end by keyboard alone, and says where a piece fits", async ({
  arrive,
}) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto("/games/blocks");
  await follow(player, /^Wide/);
  await player.boardIsLive();
  for (let turn = 1; !(await blocks.isStuck(player)); turn++) {
    const options = await blocks.placements(player);
    if (options.length === 0) continue;
    const { slot, cells } = at(options, (turn * 37) % options.length);
    await choose(player, [slot]);
    await expect.poll(() => focus(player)).toBeGreaterThanOrEqual(TRAY);
    await walk(player, TRAY + at(cells, 0).row * 8 + at(cells, 0).column);
    await expect(spoken(player)).toContainText(/Fits at [A-H]\d/);
    await page.keyboard.press("Enter");
    await expect(player.gauge("Placed")).toHaveText(String(turn));
  }
  await expect(page.getByRole("dialog", { name: /No moves left|New best/ })).toBeFocused();
});
