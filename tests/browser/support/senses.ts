import type { Player } from "./player.ts";

/** What the page has asked of the device since it loaded. */
type Senses = { sounds: number; buzzes: number; frames: number };

declare global {
  interface Window {
    senses: Senses;
    speaker?: AudioContext;
  }
}

/** Counts sounds, vibrations and drawn frames on every page that the player opens from now on. */
export async function listen({ page }: Player): Promise<() => Promise<Senses>> {
  await page.addInitScript(() => {
    const senses = { sounds: 0, buzzes: 0, frames: 0 };
    window.senses = senses;
    const { createBufferSource } = AudioContext.prototype;
    AudioContext.prototype.createBufferSource = function () {
      senses.sounds++;
      window.speaker = this;
      return createBufferSource.call(this);
    };
    const { clearRect } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.clearRect = function (...area) {
      senses.frames++;
      clearRect.apply(this, area);
    };
    navigator.vibrate = () => ++senses.buzzes > 0;
  });
  return () => page.evaluate(() => window.senses);
}

/** How many of the browser's next frames the board is drawn in. It needs `listen`. */
export function drawnOfNext({ page }: Player, frames: number): Promise<number> {
  return page.evaluate(async (frames) => {
    const before = window.senses.frames;
    for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
    return window.senses.frames - before;
  }, frames);
}

/** Stops the page's clock `later` milliseconds on, and with it every animation on a canvas. */
export function stopClock({ page }: Player, later: number): Promise<void> {
  return page.evaluate((later) => {
    const time = performance.now() + later;
    performance.now = () => time;
  }, later);
}

export async function freeClock({ page }: Player): Promise<void> {
  await page.evaluate(() => Reflect.deleteProperty(performance, "now"));
}

/** The canvas's red, green and blue at a point of the window. */
export function colourAt({ page }: Player, point: { x: number; y: number }): Promise<number[]> {
  return page.locator("canvas").evaluate((canvas: HTMLCanvasElement, { x, y }) => {
    const box = canvas.getBoundingClientRect();
    const [left, top] = [(x - box.x) * devicePixelRatio, (y - box.y) * devicePixelRatio];
    return [...(canvas.getContext("2d")?.getImageData(left, top, 1, 1).data.slice(0, 3) ?? [])];
  }, point);
}
