import { expect, test } from "./support/fixtures.ts";
import { type Control, PHONE, type Player } from "./support/player.ts";

const COLOURS = [..."abcdefghijklmn"];
/** Each cup holds three units of one colour, under one of the next. */
const BOARD = COLOURS.map((colour, cup) => colour.repeat(3) + (COLOURS[cup + 1] ?? "a")).join("_");
const EYES = ["achromatopsia", "protanopia", "deuteranopia", "tritanopia"] as const;
const SCALE = 3;
/** What WCAG asks of a graphic. */
const CONTRAST = 3;
const LEAST_INK = 0.05;
/** A disc and a square of one size fall short of it. */
const LEAST_UNLIKENESS = 0.2;

/** For each cup, the pixels in the middle of its liquid that stand out from the rest there. */
async function marks(player: Player, cups: Control[]): Promise<boolean[][]> {
  const png = [...(await player.page.screenshot())];
  return player.page.evaluate(
    async ({ png, cups, scale, contrast }) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(image, 0, 0);
      const linear = (value = 0) => ((value / 255 + 0.055) / 1.055) ** 2.4;
      return cups.map(({ x, y, width, height }) => {
        const [left, top] = [(x + width / 2 - 7) * scale, (y + height * 0.52) * scale];
        const rgba = context?.getImageData(left, top, 14 * scale, 42 * scale).data ?? [];
        const lights = Array.from({ length: rgba.length / 4 }, (_, pixel) => {
          const [red, green, blue] = rgba.slice(pixel * 4, pixel * 4 + 3);
          return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
        });
        const liquid = lights.toSorted((a, b) => a - b)[lights.length >> 1] ?? 1;
        return lights.map((light) => Math.max(light / liquid, liquid / light) >= contrast);
      });
    },
    { png, cups, scale: SCALE, contrast: CONTRAST },
  );
}

/** The share of the pixels that are marked in either, which are not marked in both. */
function unlikeness(one: boolean[], other: boolean[]): number {
  const either = one.filter((mark, pixel) => mark || other[pixel]).length;
  return one.filter((mark, pixel) => mark !== other[pixel]).length / Math.max(either, 1);
}

test("14 colours differ by their symbols in grey and in three kinds of colour blindness", async ({
  arrive,
}) => {
  const player = await arrive({ ...PHONE, deviceScaleFactor: SCALE, reducedMotion: "reduce" });
  await player.page.goto(`/games/pour/board/4~${BOARD}_-_-`);
  await player.press(/^Play$/);
  await player.boardIsLive();
  const controls = await player.controls();
  expect(Math.min(...controls.map((cup) => cup.width))).toBeGreaterThanOrEqual(44);

  const eyes = await player.page.context().newCDPSession(player.page);
  for (const type of EYES) {
    await eyes.send("Emulation.setEmulatedVisionDeficiency", { type });
    const symbols = await marks(player, controls.slice(0, COLOURS.length));
    for (const [cup, symbol] of symbols.entries()) {
      const name = `${type}, ${controls[cup]?.label}`;
      expect(symbol.filter(Boolean).length / symbol.length, name).toBeGreaterThan(LEAST_INK);
      const others = symbols.slice(0, cup).map((other) => unlikeness(symbol, other));
      expect(Math.min(...others), name).toBeGreaterThan(LEAST_UNLIKENESS);
    }
  }
});
