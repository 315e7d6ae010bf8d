import { place, placements, tidiest } from "./support/blocks.ts";
import { DrivenPlayer } from "./support/driven-player.ts";
import { expect, test } from "./support/fixtures.ts";
import * as pour from "./support/pour.ts";
import * as stack from "./support/stack.ts";
import { firefox, webKit } from "./support/webdriver.ts";

/** Runs in the page. A canvas that is not laid out by the style sheet grows with each frame. */
function isBoardDrawn(): boolean {
  const canvas = document.querySelector<HTMLCanvasElement>(".stage canvas");
  const pixels = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
  const fits = (canvas?.getBoundingClientRect().bottom ?? Infinity) <= innerHeight;
  return fits && new Set(new Uint32Array(pixels?.buffer ?? new ArrayBuffer(0))).size > 20;
}

async function sortTower(player: DrivenPlayer, rule: stack.Rule): Promise<void> {
  for (const move of await stack.plan(player, rule)) await (await stack.hold(player, move))();
}

for (const [name, launch] of Object.entries({ WebKit: webKit, Firefox: firefox })) {
  test(`${name} plays each game and a race`, async ({ server }) => {
    const driver = await launch();
    const player = new DrivenPlayer(driver);
    const start = async (mode: string): Promise<void> => {
      await player.open(`${server.url}/run/start/${mode}`);
      await player.boardIsLive();
      await expect.poll(() => player.evaluate(isBoardDrawn), mode).toBe(true);
    };
    const ending = () => player.text(".ending .sheet");
    try {
      await start("pour/easy-1");
      await pour.solve(player);
      await expect.poll(ending).toContain("Sorted!");

      await start("stack/slide-6");
      await sortTower(player, "Slide");
      await expect.poll(ending).toContain("In order!");

      await start("blocks/classic");
      for (const placed of ["1", "2", "3", "4"]) {
        const before = await player.board();
        await place(player, tidiest(await placements(player)));
        await expect.poll(() => player.board()).not.toEqual(before);
        await expect.poll(() => player.text(".gauge:last-child dd")).toBe(placed);
      }

      await player.open(`${server.url}/run/race/stack`);
      await player.press(".lesson .accent");
      await expect.poll(() => player.text(".countdown .intro")).toMatch(/\w+ rule/);
      const rule = (await player.text(".countdown .intro strong")).split(" ")[0] as stack.Rule;
      server.advanceTo(server.now() + 8_000);
      await sortTower(player, rule);
      await expect.poll(ending).toContain("Rank 1 of 1 today");
    } finally {
      await driver.quit();
    }
  });
}
