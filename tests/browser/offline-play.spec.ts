import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { placements, playBadly, playWell } from "./support/blocks.ts";
import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { openWithEngine, runsOnDevice, untilReadyForOffline } from "./support/offline.ts";
import { PHONE, Player } from "./support/player.ts";
import { plan, pour, solve } from "./support/pour.ts";
import * as stack from "./support/stack.ts";
import { Wire } from "./support/wire.ts";

test.use({ isStill: true, expectedErrors: [new RegExp(`${OUTAGE.source}|status of 400`)] });

async function history({ page }: Player): Promise<{ mode: string; kind: string }[]> {
  const { runs } = await (await page.request.get("/api/v1/me/runs")).json();
  return runs.map(({ run }: { run: { mode: string; kind: string } }) => ({
    mode: run.mode,
    kind: run.kind,
  }));
}

test("what is played with no network is found once on a second device", async ({
  arrive,
  server,
  playwright,
  launchOptions,
}) => {
  const folder = mkdtempSync(join(tmpdir(), "parlor-profile-"));
  const openBrowser = async (offline: boolean) => {
    const options = { ...launchOptions, ...PHONE, baseURL: server.url, offline };
    const context = await playwright.chromium.launchPersistentContext(folder, {
      ...options,
      reducedMotion: "reduce",
    });
    const player = new Player(await context.newPage(), true, server);
    await player.page.goto("/");
    return player;
  };

  let phone = await openBrowser(false);
  await untilReadyForOffline(phone.page);
  await phone.page.context().close();
  await server.stop();

  phone = await openBrowser(true);
  await test.step("two levels, with a bought hint and a reload", async () => {
    await expect(phone.page.getByText("Levels and free play work offline")).toBeVisible();
    await phone.press(/^Play/, phone.page.locator(".hero"));
    await solve(phone);
    await expect(phone.ending).toContainText("+25 coins");
    await phone.press("Next level");
    await expect(phone.page).toHaveTitle(/level 2/);
    for (let hints = 0; hints < 2; hints++) {
      await phone.press("Hint");
      await pour(phone, (await plan(phone)).slice(0, 1));
    }
    await phone.agreeTo("Hint", "Buy");
    await expect(phone.page.locator(".balance strong")).toHaveText("0");
    await phone.page.reload();
    await expect(phone.gauge("Moves")).toHaveText("2");
    await solve(phone);
    await expect(phone.ending).toContainText("is sent by itself once you are online");
  });

  await test.step("Blocks to its end, and Stack", async () => {
    await phone.page.goto("/games/blocks");
    await phone.page.locator(".modes .tile").first().tap();
    await phone.boardIsLive();
    await playWell(phone, 7);
    await playBadly(phone);
    await expect(phone.ending).toContainText("Played offline, so not ranked");
    await phone.page.goto("/run/start/stack/flip-5");
    await stack.solve(phone, "Flip", stack.tap);
    await phone.press("Home", phone.ending);
    await expect(phone.page.getByText("4 games wait to be sent")).toBeVisible();
  });
  await phone.page.context().close();

  await server.start();
  phone = await openBrowser(false);
  await expect(phone.page.getByText("4 games from this device are saved")).toBeVisible();
  expect(await runsOnDevice(phone.page)).toBe(0);
  const laptop = await arrive(PHONE);
  await laptop.page.context().addCookies(await phone.page.context().cookies());
  await phone.page.context().close();
  rmSync(folder, { recursive: true });

  await laptop.page.goto("/history");
  await expect(laptop.page.locator(".row.past", { hasText: "Offline" })).toHaveCount(4);
  expect((await history(laptop)).map(({ mode }) => mode)).toEqual([
    "flip-5",
    "classic",
    "easy-2",
    "easy-1",
  ]);
  await laptop.page.goto("/games/pour");
  await expect(laptop.page.getByRole("img", { name: "25 coins" })).toBeVisible();
  await expect(laptop.page.locator(".difficulty").first()).toContainText("level 3");
});

test("a ranked game that loses the signal asks, and goes on unranked as the same game", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  const question = page.getByRole("alertdialog");
  await openWithEngine(page, "/run/start/blocks/classic");
  await player.boardIsLive();
  await page.context().setOffline(true);
  await playWell(player, 6);
  await player.press("Wait for the network", question);
  await page.context().setOffline(false);
  await expect(question).toBeHidden();
  await expect.poll(async () => (await placements(player)).length).toBeGreaterThan(0);
  expect(await runsOnDevice(page)).toBe(0);

  await page.context().setOffline(true);
  await playWell(player, 6);
  await expect(question).toBeVisible();
  await expect(question, "nobody has to answer").toBeHidden();
  await playWell(player, 4);
  await player.resign();
  await expect(player.ending).toContainText("Played offline, so not ranked");
  await page.context().setOffline(false);
  await expect(player.ending.getByRole("link", { name: "Analysis" })).toBeVisible();
  expect(await history(player)).toEqual([{ mode: "classic", kind: "offline" }]);
});

test("a level that is won in a tunnel opens the next, and each counts once", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  const wire = await Wire.tap(page);
  await openWithEngine(page, "/run/start/pour/easy-1");
  const pours = await plan(player);
  wire.isSilent = true;
  await pour(player, pours);
  await player.press("Next level");
  await expect(page).toHaveTitle(/level 2/);
  await solve(player);
  wire.isSilent = false;
  await expect(player.ending.getByRole("link", { name: "See replay" })).toBeVisible();
  expect(await history(player)).toEqual([
    { mode: "easy-2", kind: "offline" },
    { mode: "easy-1", kind: "free" },
  ]);
  await page.reload();
  await expect(player.ending).toContainText("+25 coins");
});

test("a second tab takes a run on the device over, and a full or cleared storage is told", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await openWithEngine(page, "/run/start/pour/hard-1");
  const pours = await plan(player);
  await page.context().setOffline(true);
  await player.press("Hint");
  await pour(player, pours.slice(0, 1));
  await page.context().setOffline(false);

  const other = new Player(await page.context().newPage(), true);
  await other.page.goto("/run/start/pour/hard-1");
  await expect(other.gauge("Moves")).toHaveText("1");
  await pour(other, pours.slice(1, 2));
  await pour(player, pours.slice(1, 2));
  await player.press("Play here");
  await expect(player.gauge("Moves")).toHaveText("2");
  await other.page.close();

  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await pour(player, pours.slice(2, 3));
  await expect(page.locator(".coach")).toContainText("This device has no room");
  await expect(player.gauge("Moves")).toHaveText("3");

  await page.goto("/healthz");
  await page.evaluate(() => localStorage.clear());
  await page.goto("/");
  const notice = page.locator(".offline-notice");
  await expect(notice).toContainText("storage was cleared");
  await player.press("Close", notice);
  await expect(notice).toBeHidden();
});

test("a run that the server refuses stays on the device until it is discarded", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.route("**/me/runs", (route) =>
    route.continue({ postData: route.request().postData()?.replace('"stars":', '"stars":1') }),
  );
  await openWithEngine(page, "/run/start/pour/easy-1");
  const pours = await plan(player);
  await page.context().setOffline(true);
  await player.press("Hint");
  await pour(player, pours);
  await player.press("Home", player.ending);
  await page.context().setOffline(false);
  await expect(page.getByText("The server did not take 1 game")).toBeVisible();
  expect(await runsOnDevice(page)).toBe(1);
  await player.press("Discard");
  await player.press("Discard", player.popup);
  await expect.poll(() => runsOnDevice(page)).toBe(0);
});
