import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures.ts";
import { DESKTOP, PHONE, Player } from "./support/player.ts";

test.use({ isStill: true });

const BRING_BACK = "Bring back my earlier draft";

const cup = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });

async function inNewTab(player: Player, address: string): Promise<Player> {
  const page = await player.page.context().newPage();
  await player.page.close();
  await page.goto(address);
  return new Player(page, player.hasTouch);
}

test("a board in the making outlives a paste, a link, fewer cups and its tab", async ({
  arrive,
}) => {
  let player = await arrive(PHONE);
  await player.page.goto("/games/pour/editor");
  await player.press(/^Cup 1/);
  await expect(cup(player.page, BRING_BACK)).toBeHidden();
  await player.press("Paste or open");
  const text = player.page.getByLabel("Your board as text");
  await text.fill("#0000ff #00ff00\n#00ff00 #0000ff\n-");
  await expect(cup(player.page, "Cup 1: blue, green")).toBeVisible();
  await player.press(BRING_BACK);
  await expect(cup(player.page, "Cup 1: red")).toBeVisible();

  await player.page.goto("/games/pour/board/2~ab_bc_ca_-/");
  await player.press("Fewer cups");
  await player.press("Fewer cups");
  await expect(cup(player.page, "Cup 3: yellow, red")).toBeHidden();
  await player.press(BRING_BACK);
  await expect(cup(player.page, "Cup 3: yellow, red")).toBeVisible();

  player = await inNewTab(player, "/games/pour/editor");
  await expect(cup(player.page, "Cup 3: yellow, red")).toBeVisible();
  await player.press(BRING_BACK);
  await expect(cup(player.page, "Cup 1: red")).toBeVisible();
  await player.press("Paste or open");
  await player.page.getByLabel("Your board as text").fill("red teal red\nteal");
  await player.page.reload();
  await expect(player.page.getByLabel("Your board as text")).toHaveValue("red teal red\nteal");

  await player.press("Build");
  await player.press("Empty all");
  await expect(cup(player.page, "Cup 1: empty")).toBeVisible();
  await player.press(BRING_BACK);
  await expect(cup(player.page, "Cup 1: red")).toBeVisible();
});

test("rules in the making outlive a refused field, an import, a preset and a link", async ({
  arrive,
}) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto("/games/blocks/edit");
  const link = await page.getByLabel("Link to these rules").inputValue();
  await page.locator("#preset").fill("Plain");
  await player.press(/^Save$/);
  await field(page, "Grid size").fill("40");
  await field(page, "Points per line").fill("70");
  const isBack = async () => {
    await expect(field(page, "Grid size")).toHaveValue("40");
    await expect(field(page, "Points per line")).toHaveValue("70");
  };
  await page.reload();
  await isBack();

  await field(page, "Paste settings").fill("window.gameConfig = {}; gameConfig.gridSize = 10;");
  await player.press("Import");
  await expect(page.getByText("nothing was imported")).toBeVisible();
  const replacements = [
    async () => {
      await field(page, "Paste settings").fill("{ gridSize: 9 }");
      await player.press("Import");
    },
    () => player.press(/^Plain$/),
    async () => {
      await page.goto(link);
      await field(page, "Grid size").fill("7");
    },
  ];
  for (const replace of replacements) {
    await replace();
    await expect(field(page, "Points per line")).toHaveValue("100");
    await player.press(BRING_BACK);
    await isBack();
  }
});

test("the drafts of the earlier release open", async ({ arrive }) => {
  const { page } = await arrive(DESKTOP);
  await page.goto("/games/pour");
  await page.evaluate(() => {
    sessionStorage.setItem("parlor.pour.draft", '{"capacity":2,"cups":[[3],[]]}');
    localStorage.setItem("parlor.blocks.draft", '\t{"gridSize":9}\n');
  });
  await page.goto("/games/pour/editor");
  await expect(cup(page, "Cup 1: green")).toBeVisible();
  await page.goto("/games/blocks/edit");
  await expect(field(page, "Grid size")).toHaveValue("9");
});
