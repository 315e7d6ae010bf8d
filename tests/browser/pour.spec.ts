import { expect, test } from "./support/fixtures.ts";
import { centre, DESKTOP, PHONE, type Player } from "./support/player.ts";
import { plan, pour, solve } from "./support/pour.ts";

function balance(player: Player) {
  return player.page.locator(".balance");
}

async function takeHint(player: Player): Promise<void> {
  await player.press("Hint");
  await expect(player.page.getByRole("button", { name: /pour from here/ })).toBeVisible();
}

/** A hint stays on show until the board changes. */
async function spendHints(player: Player): Promise<void> {
  const first = (await plan(player)).slice(0, 1);
  for (let hint = 0; hint < 2; hint++) {
    await takeHint(player);
    await pour(player, first);
    await player.press("Undo");
  }
}

test("Play leads into the campaign, where a win pays once and opens the next level", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/");
  await player.press(/^Play Pour \S+ · Easy, level 1/);
  const pours = await plan(player);
  await expect(player.gauge("Easy")).toHaveText("1");
  await expect(page.getByRole("button", { name: "End game" })).toHaveCount(0);
  await pour(player, pours.slice(0, -1));
  await expect(balance(player)).toHaveAccessibleName("0 coins, and 10 more to bank with a win");
  await pour(player, pours.slice(-1));
  await expect(player.ending).toContainText("Easy, level 1");
  await expect(player.ending).toContainText("+25 coins");

  await player.press("Play again");
  await expect(player.gauge("Moves")).toHaveText("0");
  await solve(player);
  await expect(player.ending).toContainText("Sorted!");
  await expect(player.ending).not.toContainText("coins");
  await player.press("Next level");
  await expect(player.gauge("Easy")).toHaveText("2");
  await expect(balance(player)).toHaveAccessibleName("25 coins");

  await page.goto("/");
  await expect(page.getByRole("link", { name: /^Play Pour \S+ · Easy, level 2/ })).toBeVisible();
  await player.press(/Sort the colours/);
  await expect(page.getByRole("link", { name: /^Easy/ })).toContainText("Continue at level 2");
  await player.press("All Easy levels");
  await expect(page.getByRole("link", { name: /^Level 1, (perfect|[123] of 3)/ })).toBeVisible();
  await expect(page.getByRole("img", { name: /locked/ })).toHaveCount(98);

  await page.goto("/run/start/pour/easy-3");
  await expect(page.getByText("This level is locked")).toBeVisible();
  await player.press("Find your level");
  await expect(page).toHaveURL("/games/pour");
});

test("coins buy one more hint, and no more than they cover", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto("/run/start/pour/easy-1");
  await solve(player);
  await player.press("Next level");
  await expect(player.gauge("Easy")).toHaveText("2");
  await spendHints(player);
  await player.press("Hint");
  await expect(page.getByRole("dialog")).toContainText("It costs 25 coins, and you have 25.");
  await player.press("Buy");
  await expect(page.getByRole("button", { name: /pour from here/ })).toBeVisible();
  await expect(balance(player)).toHaveAccessibleName("0 coins");

  await page.reload();
  await expect(balance(player)).toHaveAccessibleName("0 coins");
  await player.agreeTo("Restart", "Start again");
  await pour(player, (await plan(player)).slice(0, 1));
  await player.press("Restart");
  await expect(page.getByText("One more costs 25 coins.")).toBeVisible();
  await expect(player.gauge("Moves")).toHaveText("1");
});

test("a dead end is named, and a hint counts the undos that lead out", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/games/pour/board/4~cccb_aaba_bacb_-");
  await player.press(/^Play$/);
  await player.boardIsLive();
  await pour(player, [
    [1, 3],
    [0, 1],
  ]);
  await expect(page.getByText("No pour is left.")).toBeVisible();
  await player.press("Hint");
  await expect(page.getByText("Undo 2 moves.")).toBeVisible();
  await player.press("Undo");
  await expect(page.getByText("Undo your last move.")).toBeVisible();
  await player.press("Undo");
  await expect(page.getByText("No way to win")).toBeHidden();
  await solve(player);
  await expect(player.ending).toContainText("Your own board");
  await player.press("Play again");
  await expect(player.gauge("Moves")).toHaveText("0");
});

test("the second half of a double tap on Next level lifts no cup", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/run/start/pour/easy-1");
  await solve(player);
  const next = page.getByRole("link", { name: "Next level" });
  await next.hover();
  const box = await next.boundingBox();
  if (!box) throw new Error("Next level is not on show");
  // Each click states its own time, so this machine's speed does not matter.
  const devtools = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  const clickAt = async (seconds: number) => {
    for (const type of ["mousePressed", "mouseReleased"] as const) {
      const click = { ...centre(box), button: "left", clickCount: 1 } as const;
      await devtools.send("Input.dispatchMouseEvent", {
        ...click,
        type,
        timestamp: start + seconds,
      });
    }
  };
  await clickAt(0);
  await expect(player.gauge("Easy")).toHaveText("2");
  await player.boardIsLive();
  const lifted = page.locator(".stage").getByRole("button", { pressed: true });
  await clickAt(0.2);
  await player.letPageFollow();
  expect(await lifted.count()).toBe(0);
  await clickAt(1);
  await expect(lifted).toHaveCount(1);
});
