import * as blocks from "./support/blocks.ts";
import { expect, test } from "./support/fixtures.ts";
import { at, DESKTOP, PHONE } from "./support/player.ts";
import { raceTogether } from "./support/race.ts";

test("a hostile name stays text wherever it shows", async ({ arrive }) => {
  const name = "<img src=x>{name}&lt;";
  const [player, watcher] = [await arrive(PHONE), await arrive(DESKTOP)];
  await player.page.goto("/");
  await player.rename(name);
  await watcher.page.goto(await player.watchLink());
  await expect(watcher.page.getByRole("heading", { level: 1 })).toHaveText(name);
  await expect(watcher.page).toHaveTitle(`Watching ${name} · Parlor`);

  await raceTogether("Blocks", [player]);
  await expect(player.page.locator(".countdown .mine .name")).toHaveText(name);
  await player.boardIsLive();
  await blocks.place(player, at(await blocks.placements(player), 0));
  await player.resign();
  await expect(player.ending.locator(".mine .name")).toHaveText([name, name]);
  for (const { page } of [player, watcher]) await expect(page.locator("img")).toHaveCount(0);
});

test("a name that is too long is refused in words", async ({ arrive, expectedErrors }) => {
  expectedErrors.push(/status of 4\d\d/);
  const player = await arrive(DESKTOP);
  await player.page.goto("/");
  await player.rename("Ana");
  await player.page.getByLabel("Your name").fill("a".repeat(25));
  await player.press("Save");
  await expect(player.page.getByText("Choose a name of 1 to 24")).toBeVisible();
});

test("the watch link is copied where there is no clipboard API", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "clipboard"));
  await page.goto("/");
  const link = await player.watchLink();
  await player.press("Copy");
  await expect(page.getByText("Link copied.")).toBeVisible();
  await page.getByLabel("Your name").clear();
  await page.keyboard.press("ControlOrMeta+V");
  await expect(page.getByLabel("Your name")).toHaveValue(link);
});

test("an address that leads nowhere says so and offers the way home", async ({ arrive }) => {
  const player = await arrive(PHONE);
  for (const [address, title] of [
    ["/no/such/page", "Nothing here"],
    ["/games/chess", "Nothing here"],
    ["/run/987654", "This game did not open"],
    ["/run/start/pour/impossible", "This game did not open"],
    ["/watch/nobody", "Nobody to watch"],
    ["/history", "No games yet"],
  ] as const) {
    await player.page.goto(address);
    await expect(player.page.getByRole("heading", { name: title })).toBeVisible();
    await player.press("Home");
    await expect(player.daily("Pour")).toBeVisible();
  }
});
