import type { Page } from "@playwright/test";
import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { PHONE, Player } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";
import { Wire } from "./support/wire.ts";

test.use({ isStill: true, expectedErrors: [OUTAGE] });

const HARD_BOARD = "/run/start/pour/hard";

async function newTab({ page }: Player, address: string): Promise<Player> {
  const tab = new Player(await page.context().newPage(), true);
  await tab.page.goto(address);
  return tab;
}

function unsavedRecords(page: Page): Promise<number> {
  return page.evaluate(() => Object.keys(localStorage).filter((k) => /unsaved/.test(k)).length);
}

/** Opens a run, and makes some of its pours where the server cannot hear. Gives all the pours. */
async function pourUnheard(player: Player, address: string, count?: number) {
  const wire = await Wire.tap(player.page);
  await player.page.goto(address);
  const pours = await plan(player);
  wire.isSilent = true;
  await pour(player, pours.slice(0, count));
  return { pours, wire, run: player.page.url() };
}

test("a level won offline counts, though its tab was closed and it is never reopened", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  await player.page.goto("/run/start/pour/easy-1");
  const pours = await plan(player);
  await player.page.context().setOffline(true);
  await pour(player, pours);
  await player.page.close();
  await player.page.context().setOffline(false);

  const { page } = await newTab(player, "/");
  await expect(page.getByText(/Your moves in Pour .* are saved/)).toBeVisible();
  await expect(page.getByRole("link", { name: /^Play/ })).toContainText("level 2");
  expect(await unsavedRecords(page)).toBe(0);
});

test("each of two games keeps its moves, and two tabs deliver them once", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const other = new Player(await player.page.context().newPage(), true);
  await pourUnheard(player, HARD_BOARD, 5);
  await pourUnheard(other, "/run/start/pour/medium", 3);
  const board = await player.board();
  await Promise.all([player.page.close(), other.page.close()]);

  const [hard, home] = await Promise.all([newTab(player, HARD_BOARD), newTab(player, "/")]);
  await hard.seesBoard(board);
  await expect(hard.gauge("Moves")).toHaveText("5");
  await expect.poll(() => unsavedRecords(home.page)).toBe(0);
  await home.page.goto("/run/start/pour/medium");
  await expect(home.gauge("Moves")).toHaveText("3");
  await expect(home.page.locator(".lost-moves")).toBeEmpty();
});

test("another tab leaves the moves of a tab that is still playing alone", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { wire, pours } = await pourUnheard(player, HARD_BOARD, 2);
  await newTab(player, "/");
  await expect(player.connectionNotice).toBeVisible({ timeout: 20_000 });
  wire.isSilent = false;
  await expect.poll(() => unsavedRecords(player.page), { timeout: 20_000 }).toBe(0);
  await pour(player, pours.slice(2, 3));
  await expect(player.gauge("Moves")).toHaveText("3");
});

test("moves that another device has played past are owned up to until that is seen", async ({
  arrive,
}) => {
  const phone = await arrive(PHONE);
  const { run } = await pourUnheard(phone, HARD_BOARD, 3);
  await phone.page.close();
  const laptop = await arrive(PHONE);
  await laptop.page.context().addCookies(await phone.page.context().cookies());
  await laptop.page.goto(run);
  await laptop.agreeTo("Extra cup", "Add it");
  await expect.poll(() => unsavedRecords(laptop.page)).toBe(0);

  const back = await newTab(phone, "/");
  const notice = back.page.locator(".lost-moves");
  const sentence = /Your last 3 moves here did not count, because the game went on/;
  await expect(notice).toContainText(sentence);
  await back.page.reload();
  await expect(notice).toContainText(sentence);
  await back.press("Close", notice);
  expect(await unsavedRecords(back.page)).toBe(0);
  await expect(laptop.page.getByText("Playing somewhere else")).toBeHidden();
});

test.describe(() => {
  test.use({ backEnd: "Postgres and Redis" });

  test("a racer whose time ran out offline is told that the moves did not count", async ({
    arrive,
    server,
  }) => {
    const player = await arrive(PHONE);
    await player.page.goto("/run/race/pour");
    await player.press("I am ready");
    const pours = await plan(player);
    await player.page.context().setOffline(true);
    await expect(player.connectionNotice).toBeVisible();
    await pour(player, pours.slice(0, 2));
    server.query("UPDATE runs SET starts_at = starts_at - 3600000, deadline = deadline - 3600000");
    await player.page.context().setOffline(false);
    await expect(player.page.locator(".lost-moves")).toContainText(
      "Your last 2 moves did not count, because time ran out",
    );
    await expect(player.ending).toBeVisible();
  });
});

test("a tail that an earlier release left in the tab is delivered", async ({ arrive }) => {
  const player = await arrive(PHONE);
  await player.page.goto(HARD_BOARD);
  const actions = (await plan(player)).slice(0, 2).map((move) => [[0, ...move], 900]);
  const run = Number(player.page.url().split("/").at(-1));
  const tail = JSON.stringify({ run, epoch: 1, saved: 0, actions });
  await player.page.evaluate((tail) => sessionStorage.setItem("parlor.tail", tail), tail);
  await player.page.reload();
  await expect(player.gauge("Moves")).toHaveText("2");
  expect(await player.page.evaluate(() => sessionStorage.getItem("parlor.tail"))).toBeNull();
});

test("a tail that is too long for one request is delivered whole", async ({ arrive }) => {
  const player = await arrive(PHONE);
  await player.page.goto(HARD_BOARD);
  const [move = []] = await plan(player);
  const actions = Array.from({ length: 601 }, (_, index) => [index % 2 ? [1] : [0, ...move], 900]);
  const run = Number(player.page.url().split("/").at(-1));
  const record = JSON.stringify({ held_at: 0, tail: { run, epoch: 1, saved: 0, actions } });
  await player.page.goto("/healthz");
  await player.page.evaluate((record) => localStorage.setItem("parlor.unsaved.1", record), record);
  await player.page.goto(HARD_BOARD);
  await expect(player.gauge("Moves")).toHaveText("301");
});
