import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import * as blocks from "./support/blocks.ts";
import { expect, test } from "./support/fixtures.ts";
import { DESKTOP, PHONE, type Player } from "./support/player.ts";

test.use({ isStill: true });

declare const window: { gameConfig: { gridSize: number; highScore: number; scoring: object } };

const EDITOR = "/games/blocks/edit";
const NIGHT = `// Small and dark
window.gameConfig = { gridSize: 6, blocksPerTurn: 2, scoring: { baseScore: 70 },
  colors: { page: '#101820', score: '#FEE715', gridBackground: '#202830' },
  blockWeights: { trio: 3, domino: 3 }, highScore: 5 };`;

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const mirror = (page: Page) => page.evaluate(() => window.gameConfig);

/** Whether the canvas has a pixel of this colour. */
function paints(page: Page, colour: number[]): Promise<boolean> {
  return page.locator("canvas").evaluate((canvas: HTMLCanvasElement, wanted) => {
    const image = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
    const matches = (start: number) => wanted.every((level, i) => image?.data[start + i] === level);
    return image?.data.some((_, index) => index % 4 === 0 && matches(index)) ?? false;
  }, colour);
}

test("pasted rules are played to the end in their colours, with a best and no rank", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/games/blocks");
  await player.press(/Your own rules/);
  await field(page, "Paste settings").fill(NIGHT);
  await player.press("Import");
  await expect(page.getByText("Imported: 5, not ranked")).toBeVisible();
  await player.press("Play these rules");
  await blocks.scoreOnce(player);
  await expect(page.locator(".stage button")).toHaveCount(2 + 6 * 6);
  await expect(page.getByText("Saving")).toBeHidden();

  const board = await player.board();
  await page.reload();
  await player.seesBoard(board);
  await expect(page.locator(".run")).toHaveCSS("background-color", "rgb(16, 24, 32)");
  await expect(player.gauge("Score")).toHaveCSS("color", "rgb(254, 231, 21)");
  await expect.poll(() => paints(page, [0x20, 0x28, 0x30])).toBe(true);

  await blocks.playBadly(player);
  const score = await player.gauge("Score").innerText();
  await expect(player.ending).toContainText("New best");
  await expect(player.ending).not.toContainText("Leaderboard");
  await player.press("Play again");
  await expect(player.gauge("Score")).toHaveText("0");
  await expect(player.gauge("Best")).toHaveText(score);
  await expect(page.locator(".run")).toHaveCSS("background-color", "rgb(16, 24, 32)");
  expect(await mirror(page)).toMatchObject({
    gridSize: 6,
    highScore: Number(score.replace(",", "")),
  });

  await page.goBack();
  await expect(page.locator(".blocks-preview strong")).toHaveText(score);
  await page.goBack();
  await player.press(/^Classic Endless/);
  await expect(player.gauge("Best")).toHaveText("0");
  await expect(page.locator(".run")).not.toHaveCSS("background-color", "rgb(16, 24, 32)");
  expect(await mirror(page)).toMatchObject({ gridSize: 8, highScore: 0 });
});

test("the form previews what it takes, and says what it would take instead", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto(EDITOR);
  await page.getByRole("slider", { name: "Grid size" }).press("End");
  await expect(page.locator(".stage .cell")).toHaveCount(100);
  await field(page, "Grid colour").fill("#fffbe0");
  await expect.poll(() => paints(page, [0xff, 0xfb, 0xe0])).toBe(true);
  await player.press("Wide set");

  const refusals = [
    ["Pieces per tray", "5", /^Pieces per tray must be a whole number from 2 to 4/],
    ["Slab weight", "0", /^Slab weight must be a finite number above 0/],
    ["Domino colour", "#4A90E0", /^Domino colour looks too much like Single colour/],
    ["Score colour", "silver", /^Score colour must be written like/],
  ] as const;
  for (const [name, typed, refusal] of refusals) {
    await field(page, name).fill(typed);
    await expect(field(page, name)).toHaveAccessibleDescription(refusal);
  }
  await player.press("4 settings need a fix");
  await expect(field(page, "Pieces per tray")).toBeFocused();

  await player.press("Reset to defaults");
  await player.press("Reset", page.getByRole("dialog"));
  await expect(field(page, "Grid size")).toHaveValue("8");
  await expect(page.locator("[aria-invalid]")).toHaveCount(0);

  const before = await mirror(page);
  await page.evaluate(() => {
    Reflect.set(window.gameConfig.scoring, "baseScore", 500);
    Reflect.set(window, "gameConfig", { gridSize: 6 });
  });
  expect(await mirror(page)).toEqual(before);
  expect(before).toMatchObject({ gridSize: 8, scoring: { baseScore: 100 } });
});

test("settings travel by preset, file and link, and damage is explained", async ({ arrive }) => {
  const [author, friend] = [await arrive(DESKTOP), await arrive(PHONE)];
  const { page } = author;
  const open = (buffer: Buffer) =>
    page.getByLabel("Open a file").setInputFiles({ name: "rules", mimeType: "text/plain", buffer });
  await page.goto(EDITOR);
  await open(Buffer.from("{ gridSize: 12 }"));
  await expect(page.getByText("Grid size (gridSize) must be a whole number from 6")).toBeVisible();
  await open(Buffer.from("{\n  gridSize: 7\n  blocksPerTurn: 2 }"));
  await expect(page.getByText("Line 3, column 3 cannot be read")).toBeVisible();
  await open(Buffer.from(`\uFEFF${NIGHT.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(field(page, "Trio weight")).toHaveValue("3");
  await field(page, "Combo multiplier").fill("2.25");
  const settings = await mirror(page);

  const name = "<b>Night</b>";
  await field(page, "Preset name").fill(name);
  await author.press("Save");
  await field(page, "Grid size").fill("9");
  await page.reload();
  await expect(field(page, "Grid size")).toHaveValue("9");
  await author.press(/^<b>Night/);
  await expect.poll(() => mirror(page)).toEqual(settings);
  await author.press(`Delete ${name}`);
  await author.press("Delete", page.getByRole("dialog"));
  await expect(page.getByRole("button", { name })).toHaveCount(0);

  const [download] = await Promise.all([page.waitForEvent("download"), author.press("Download")]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8"))).toEqual(settings);
  expect(JSON.parse(await field(page, "Settings as text").inputValue())).toEqual(settings);

  const link = await field(page, "Link to these rules").inputValue();
  await friend.page.goto(link);
  await expect.poll(() => mirror(friend.page)).toEqual({ ...settings, highScore: 0 });
  await friend.page.goto(link.slice(0, -5));
  await expect(friend.page.getByText("This link is cut short")).toBeVisible();
  await expect(field(friend.page, "Grid size")).toHaveValue("8");
});

test("presets and a run's colours follow the player to another device", async ({ arrive }) => {
  const phone = await arrive(PHONE);
  const kept = async () =>
    Object.keys(await (await phone.page.request.get("/api/v1/me/settings")).json());
  const save = async (player: Player, name: string) => {
    await field(player.page, "Preset name").fill(name);
    await player.press("Save");
    await expect.poll(kept).toContain(`blocks.preset.${name}`);
  };
  const presets = ({ page }: Player) => page.locator(".blocks-presets .name").allInnerTexts();
  await phone.page.goto(EDITOR);
  await field(phone.page, "Paste settings").fill(NIGHT);
  await phone.press("Import");
  await save(phone, "Night");
  const settings = await mirror(phone.page);
  await phone.press("Play these rules");
  await phone.boardIsLive();
  await expect.poll(kept).toContain("blocks.played");

  const cookies = await phone.page.context().cookies();
  const laptop = await arrive({ ...DESKTOP, storageState: { cookies, origins: [] } });
  await laptop.page.goto(phone.page.url());
  await expect(laptop.page.locator(".run")).toHaveCSS("background-color", "rgb(16, 24, 32)");
  await expect.poll(() => paints(laptop.page, [0x20, 0x28, 0x30])).toBe(true);
  await laptop.page.goto(EDITOR);
  await field(laptop.page, "Grid size").fill("9");
  await laptop.press(/^Night/);
  await expect.poll(() => mirror(laptop.page)).toEqual(settings);

  await phone.page.goto(EDITOR);
  await laptop.press("Delete Night");
  await laptop.press("Delete", laptop.popup);
  await save(laptop, "Mine");
  await save(phone, "Yours");
  await expect.poll(async () => (await presets(phone)).sort()).toEqual(["Mine", "Yours"]);
});
