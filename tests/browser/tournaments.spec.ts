// A host, a big screen and phones play a whole tournament, whatever happens to the server.
import { readFileSync } from "node:fs";
import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { REFUSAL } from "./support/people.ts";
import { at, DESKTOP, PHONE, type Player } from "./support/player.ts";
import { plan, solve, tap } from "./support/stack.ts";

test.use({ isStill: true });

const NAMES = ["Ana", "Ben", "ដារ៉ា"];

/** Two rounds of Stack that the host starts. Returns its address. */
async function planTournament(host: Player): Promise<string> {
  await host.page.goto("/race");
  await host.press(/^Host a tournament/);
  await host.press(/^Round by round/);
  await host.page.getByLabel("Its name").fill("Friday cup");
  await host.page.getByLabel("Game of round 1").selectOption({ label: "Stack" });
  await host.press("Add a round");
  await host.page.getByRole("switch", { name: "Play on until I end it" }).click();
  await host.press("Create tournament");
  await expect(host.page.getByText("Round 1 of 2")).toBeVisible();
  return new URL(host.page.url()).pathname;
}

async function enter(phone: Player, race: string, name: string): Promise<void> {
  await phone.page.goto(race);
  await phone.page.getByLabel("Your name in this tournament").fill(name);
  await phone.press("Join");
  await expect(phone.page.getByText("The host starts the round.")).toBeVisible();
}

async function gather(host: Player, screen: Player, phones: Player[]): Promise<void> {
  const race = await planTournament(host);
  await host.press("Big screen");
  const link = await host.page.getByRole("link", { name: "Open it" }).getAttribute("href");
  await host.page.keyboard.press("Escape");
  await screen.page.goto(String(link));
  await expect(screen.page.locator(".qr path")).toBeVisible();
  for (const [turn, phone] of phones.entries()) await enter(phone, race, at(NAMES, turn));
  await expect(screen.page.locator(".screen-chip")).toHaveText(
    NAMES.slice(0, phones.length).toReversed(),
  );
}

/** Solves with this many pairs of moves too many, which cost six seconds each. */
async function finish(phone: Player, wasted: number): Promise<void> {
  await phone.boardIsLive();
  await phone.hurry(Array.from({ length: 2 * wasted }, () => [0, 1]));
  await solve(phone, "Slide", tap);
}

test("a tournament goes on across a kill of the server, and its results last", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  test.slow();
  expectedErrors.push(OUTAGE, REFUSAL);
  const host = await arrive(DESKTOP);
  const screen = await arrive(DESKTOP);
  const phones = [await arrive(PHONE), await arrive(PHONE), await arrive(PHONE)];
  const [ana, ben, dara] = phones as [Player, Player, Player];
  await gather(host, screen, phones);

  await host.press("Start now");
  await expect(screen.page.locator(".screen-numeral")).toBeVisible();
  await finish(ana, 0);
  await expect(screen.page.locator(".screen-lane.finished")).toContainText("Ana");
  await expect(screen.page.locator(".stage")).toBeHidden();
  await tap(ben, at(await plan(ben, "Slide"), 0));
  const board = await ben.board();
  await server.stop("SIGKILL");
  await expect(ben.connectionNotice).toBeVisible();
  await server.start();
  await expect(ben.connectionNotice).toBeHidden();
  await ben.seesBoard(board);
  await finish(ben, 2);
  await finish(dara, 6);

  await expect(screen.page.locator(".screen-winner")).toContainText("Ana");
  await expect(screen.page.locator(".screen-winner .stage")).toBeVisible();
  await expect(ana.page.locator(".standing")).toContainText("Place 1 of 3");
  await expect(dara.page.locator(".standing")).toContainText("Place 3 of 3");
  await host.press("Start now");
  await finish(dara, 0);
  await tap(ben, at(await plan(ben, "Slide"), 0));
  await expect(host.page.getByText("1 of 3 have finished.")).toBeVisible();
  await host.press("End the round");
  await host.press("End the round", host.page.getByRole("dialog"));

  const podium = ["ដារ៉ា", "Ben", "Ana"];
  await expect(ana.page.locator(".podium.rows:not(.sheet *) .name")).toHaveText(podium);
  await expect(dara.page.locator(".standing").getByLabel("Up 2")).toBeVisible();
  await ben.press(/^Round 1/);
  await ben.press("Replay of Ana");
  await expect(ben.page.locator(".transport")).toBeVisible();
  const download = host.page.waitForEvent("download");
  await host.press("Download as a spreadsheet");
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(
    /\n1,4,ដារ៉ា,\d+,2,stack,1,3,/,
  );
  await expect(screen.page.locator(".screen-step .name")).toHaveText(podium, { timeout: 30_000 });
});

test.describe(() => {
  test.use({ backEnd: "Postgres and Redis" });

  test("a tournament is played on two nodes, with live boards and a host who keeps order", async ({
    arrive,
    server,
    expectedErrors,
  }) => {
    test.slow();
    expectedErrors.push(OUTAGE, REFUSAL);
    const second = await server.anotherNode();
    try {
      const host = await arrive(PHONE);
      const screen = await arrive({ ...DESKTOP, baseURL: second.url });
      const ana = await arrive(PHONE);
      const ben = await arrive({ ...PHONE, baseURL: second.url });
      await gather(host, screen, [ana, ben]);
      await host.press("Players");
      await host.press("Rename Ben");
      await host.page.getByLabel("Name", { exact: true }).fill("Benjamin");
      await host.press("Save");
      await expect(screen.page.locator(".screen-chip")).toHaveText(["Benjamin", "Ana"]);
      await host.press("Options");
      await host.page.getByRole("switch", { name: "Lock the doors" }).click();
      await expect(screen.page.getByText("The doors are locked")).toBeVisible();
      await host.page.keyboard.press("Escape");
      await host.press("Big screen");
      await host.page.getByRole("switch", { name: "show live boards" }).click();
      await host.page.keyboard.press("Escape");

      await host.press("Start now");
      await expect(screen.page.locator(".screen-board .slab")).toHaveCount(12, { timeout: 20_000 });
      await finish(ben, 0);
      await finish(ana, 3);
      await expect(ana.page.locator(".standing")).toContainText("Place 2 of 2");
      await host.press("Start now");
      await finish(ben, 0);
      await finish(ana, 3);
      for (const { page } of [host, ana, ben]) {
        await expect(page.locator(".podium:not(.sheet *) .figure")).toHaveText([
          "4 points",
          "2 points",
        ]);
      }
      await expect(screen.page.getByText("Final results")).toBeVisible();
    } finally {
      await second.remove();
    }
  });
});

test("a plan outlives a reload, until its tournament is made", async ({ arrive }) => {
  const host = await arrive(PHONE);
  const { page } = host;
  const [name, rounds] = [page.getByLabel("Its name"), page.locator(".planned-round")];
  await page.goto("/race");
  await host.press(/^Host a tournament/);
  await host.press(/^Round by round/);
  await name.fill("Friday cup");
  await page.getByLabel("Game of round 1").selectOption({ label: "Stack" });
  await host.press("Add a round");
  await expect(rounds).toHaveCount(2);
  const form = page.url();
  await page.reload();
  await expect(name).toHaveValue("Friday cup");
  await expect(page.getByLabel("Game of round 2").locator(":checked")).toHaveText("Stack");
  await expect(page.getByRole("switch", { name: "Play on until I end it" })).toBeChecked();

  await host.press("Create tournament");
  await expect(page).not.toHaveURL(form);
  await page.goto(form);
  await expect(rounds).toHaveCount(6);
  await expect(name).toHaveValue("");
});
