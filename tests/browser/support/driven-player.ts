import { expect } from "@playwright/test";
import { type Box, type Control, centre, type Point, type Solver } from "./player.ts";
import type { WebDriver } from "./webdriver.ts";

type MouseAction = { type: string; x?: number; y?: number; button?: number };

const DOWN = { type: "pointerDown", button: 0 };
const UP = { type: "pointerUp", button: 0 };
const moveTo = ({ x, y }: Point) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });

/** One person with a mouse, in a browser that WebDriver drives. */
export class DrivenPlayer implements Solver {
  readonly hasTouch = false;

  constructor(private readonly driver: WebDriver) {}

  async open(url: string): Promise<void> {
    await this.driver.send("url", { url });
  }

  evaluate<Value>(script: (selector: string) => Value, selector = ""): Promise<Value> {
    const call = { script: `return (${script})(arguments[0])`, args: [selector] };
    return this.driver.send("execute/sync", call) as Promise<Value>;
  }

  text(selector: string): Promise<string> {
    return this.evaluate(
      (selector) => document.querySelector(selector)?.textContent ?? "",
      selector,
    );
  }

  /** Presses it until it has gone, since a sheet takes no press at first. */
  async press(selector: string): Promise<void> {
    await expect.poll(() => this.boxes(selector)).not.toEqual([]);
    await expect(async () => {
      await this.tap(...(await this.boxes(selector)).slice(0, 1).map(centre));
      await expect.poll(() => this.boxes(selector), { timeout: 1_000 }).toEqual([]);
    }).toPass({ timeout: 30_000 });
  }

  boxes(selector: string): Promise<(Box & { label: string })[]> {
    return this.evaluate(
      (selector) =>
        [...document.querySelectorAll(selector)].map((element) => {
          const { x, y, width, height } = element.getBoundingClientRect();
          return { x, y, width, height, label: element.getAttribute("aria-label") ?? "" };
        }),
      selector,
    );
  }

  controls(): Promise<Control[]> {
    return this.boxes(".stage button");
  }

  async board(): Promise<string[]> {
    return (await this.controls()).map((control) => control.label);
  }

  async boardIsLive(): Promise<void> {
    await expect.poll(() => this.boxes(".run .stage button:not([aria-disabled])")).not.toEqual([]);
  }

  async tap(...points: Point[]): Promise<void> {
    for (const point of points) await this.mouse(moveTo(point), DOWN, UP);
  }

  async drag(from: Point, to: Point): Promise<() => Promise<unknown>> {
    return () =>
      this.mouse(moveTo(from), DOWN, moveTo({ x: from.x, y: from.y - 40 }), moveTo(to), UP);
  }

  private mouse(...actions: MouseAction[]): Promise<unknown> {
    const mouse = { type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions };
    return this.driver.send("actions", { actions: [mouse] });
  }
}
