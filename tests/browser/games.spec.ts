import * as blocks from "./support/blocks.ts";
import { expect, test } from "./support/fixtures.ts";
import { at, centre, DESKTOP, PHONE } from "./support/player.ts";
import { plan, pour, solve } from "./support/pour.ts";

test("Pour is played to its end with every tool, and Back leads out of it", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/");
  await player.press(/Sort the colours/);
  await player.press("Quick game, Easy");
  const pours = await plan(player);
  const [dealt, firstRun] = [await player.board(), page.url()];
  expect(firstRun).toMatch(/\/run\/\d+$/);

  for (const goBack of [
    () => player.press("Undo"),
    () => player.agreeTo("Restart", "Start again"),
  ]) {
    await pour(player, pours.slice(0, 1));
    expect(await player.board()).not.toEqual(dealt);
    await goBack();
    await player.seesBoard(dealt);
  }
  await player.press("Restart");
  await expect(page.getByText("You have none of those left.")).toBeVisible();
  await player.agreeTo("Extra cup", "Add it");
  await player.seesBoard([...dealt, `Cup ${dealt.length + 1}: empty`]);
  await player.press("Hint");
  await expect(page.getByRole("button", { name: /pour from here/ })).toBeVisible();

  await solve(player);
  await expect(player.ending.getByRole("img", { name: /[12] of 3 stars/ })).toBeVisible();
  await player.press("Play again");
  await player.boardIsLive();
  await expect(player.gauge("Moves")).toHaveText("0");
  expect(page.url()).not.toBe(firstRun);

  await page.goBack();
  await expect(page).toHaveURL("/games/pour");
  await player.press("Back");
  await expect(page).toHaveURL("/");
});

test("Blocks is dragged by touch to its end, and the score becomes the best", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  await player.page.goto("/run/start/blocks/classic");
  await blocks.scoreOnce(player);
  await blocks.playBadly(player);
  const score = await player.gauge("Score").innerText();
  await expect(player.ending).toContainText("No moves left");
  await expect(player.ending.locator(".standings .mine .figure")).toHaveText(score);

  await player.press("Play again");
  await expect(player.gauge("Score")).toHaveText("0");
  await expect(player.gauge("Best")).toHaveText(score);
});

test("a piece lands where the mouse or keyboard puts it, and a miss is free", async ({
  arrive,
}) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto("/run/start/blocks/classic");
  await player.boardIsLive();
  const placement = at(await blocks.placements(player), -1);
  const piece = centre(at(await player.controls(), placement.slot));
  await (await player.drag(piece, { x: 5, y: 5 }))();
  await blocks.place(player, placement);
  const cells = placement.cells.map(({ row, column }) => `${"ABCDEFGH"[column]}${row + 1}, filled`);
  expect((await player.board()).filter((label) => label.endsWith("filled"))).toEqual(cells);

  await page
    .getByRole("button", { name: /shaped/ })
    .first()
    .press("Enter");
  await page.getByRole("button", { name: "B2, empty" }).press("Enter");
  await expect(page.getByRole("button", { name: "B2, filled" })).toBeVisible();
  await expect(player.gauge("Placed")).toHaveText("2");
});

test("a game's front screen leads back to its unfinished runs, own boards too", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  const own = encodeURIComponent('{"cups":[[0,0,2,1],[0,0,2,1],[1,2,2,1],[]],"capacity":4}');
  const boards: string[][] = [];
  for (const mode of [`custom/${own}`, "hard", "easy"]) {
    await page.goto(`/run/start/pour/${mode}`);
    await pour(player, (await plan(player)).slice(0, 1));
    await expect(player.gauge("Moves")).toHaveText("1");
    boards.push(await player.board());
  }
  await page.goto("/games/pour");
  await player.press("Continue: Quick game, Hard");
  await player.seesBoard(at(boards, 1));
  await page.goBack();
  await player.press("Show more");
  await player.press("Continue: Your own board");
  await player.seesBoard(at(boards, 0));

  await solve(player);
  await expect(player.ending).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("link", { name: /^Continue/ })).toHaveCount(2);
});
