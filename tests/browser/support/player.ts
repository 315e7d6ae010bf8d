import { decode } from "@msgpack/msgpack";
import { type CDPSession, expect, type Locator, type Page } from "@playwright/test";
import type { Server } from "./server.ts";

export type Point = { x: number; y: number };
export type Box = Point & { width: number; height: number };
export type Control = Box & { label: string };

/** What it takes to read a board and make moves on it. */
export type Solver = Pick<
  Player,
  "hasTouch" | "board" | "boardIsLive" | "controls" | "tap" | "drag"
>;

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const SMALL_PHONE = {
  ...PHONE,
  viewport: { width: 320, height: 568 },
  userAgent: "Mozilla/5.0 (iPhone; like Mac OS X) Safari/604.1",
};
export const DESKTOP = { viewport: { width: 1280, height: 720 } };

export function centre(box: Box): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export function at<T>(list: readonly T[], index: number): T {
  const item = list.at(index);
  if (item === undefined) throw new Error(`No item ${index} in ${JSON.stringify(list)}`);
  return item;
}

/** Reads a clock such as "2:05" or "Next in 1:02:05". */
export async function secondsOn(clock: Locator): Promise<number> {
  const parts = (await clock.innerText()).match(/\d+/g) ?? [];
  return [...parts].reduce((total, part) => total * 60 + Number(part), 0);
}

/** One person at one tab, with a finger or a mouse. They know only what the page shows. */
export class Player {
  /** Whether a touch on a board ends only once the page around the board shows it too. */
  isPatient = true;
  private touch?: CDPSession;
  /** When the latest countdown ends, by the server's clock. */
  private startsAt = 0;
  private isWaitingForBoard = false;

  constructor(
    readonly page: Page,
    readonly hasTouch: boolean,
    readonly server?: Server,
  ) {
    page.on("websocket", (socket) => {
      socket.on("framereceived", ({ payload }) => this.noteCountdown(payload));
    });
  }

  private noteCountdown(frame: string | Buffer): void {
    if (typeof frame === "string" || !frame.includes("countdown")) return;
    const { type, run } = decode(frame) as { type: string; run: { starts_at: number } };
    if (type !== "countdown") return;
    this.startsAt = run.starts_at;
    if (this.isWaitingForBoard) this.skipCountdown();
  }

  skipCountdown(): void {
    this.server?.advanceTo(this.startsAt);
  }

  /** Presses the button or link with this name. */
  async press(name: string | RegExp, within: Locator | Page = this.page): Promise<void> {
    const target = within.getByRole("button", { name }).or(within.getByRole("link", { name }));
    await (this.hasTouch ? target.tap() : target.click());
  }

  async tap(...points: Point[]): Promise<void> {
    for (const { x, y } of points) {
      await (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    }
    await this.letPageFollow();
  }

  /** A touch's picture takes one frame, and its three deferred tasks one each. */
  async letPageFollow(): Promise<void> {
    if (!this.isPatient) return;
    await this.page.evaluate(async () => {
      if (matchMedia("(prefers-reduced-motion)").matches) return;
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  }

  /** Makes a move a frame, as a screen reader would choose its two controls. For long ways. */
  async hurry(moves: number[][]): Promise<void> {
    await this.page.locator(".stage button").evaluateAll(async (buttons: HTMLElement[], moves) => {
      for (const move of moves) {
        for (const index of move) buttons[index]?.click();
        await new Promise(requestAnimationFrame);
      }
    }, moves);
  }

  /** Drags from one point to another, and returns the function that lets go. */
  async drag(from: Point, to: Point): Promise<() => Promise<unknown>> {
    if (!this.hasTouch) {
      const { mouse } = this.page;
      await mouse.move(from.x, from.y);
      await mouse.down();
      await mouse.move(to.x, to.y);
      return () => mouse.up().then(() => this.letPageFollow());
    }
    this.touch ??= await this.page.context().newCDPSession(this.page);
    const touch = this.touch;
    const send = (type: "touchStart" | "touchMove" | "touchEnd", ...touchPoints: Point[]) =>
      touch.send("Input.dispatchTouchEvent", { type, touchPoints });
    await send("touchStart", from);
    // A move towards the middle first, so that even a short drag is not taken for a tap.
    await send("touchMove", { x: from.x, y: from.y - 40 });
    await send("touchMove", to);
    return () => send("touchEnd").then(() => this.letPageFollow());
  }

  /** From the home screen, and back to it. */
  async rename(name: string): Promise<void> {
    await this.press(/^Account/);
    const field = this.page.getByLabel("Your name");
    await expect(field).not.toHaveValue("");
    await field.fill(name);
    await this.press("Save");
    await expect(this.page.getByText("Name saved.")).toBeVisible();
    await this.press(/^Back$/);
  }

  /** Lets anyone with the link watch. From the home screen, and back to it. */
  async watchLink(): Promise<string> {
    await this.press(/^Account/);
    await this.press("With link");
    const field = this.page.getByLabel("Your watch link");
    await expect(field).toHaveValue(/\/watch\/./);
    const link = await field.inputValue();
    await this.press(/^Back$/);
    return link;
  }

  daily(game: string): Locator {
    return this.page.getByRole("article", { name: `Daily ${game}` });
  }

  /** Waits until the board takes moves. Any countdown is skipped, for all who are in it. */
  async boardIsLive(): Promise<void> {
    this.isWaitingForBoard = true;
    this.skipCountdown();
    await expect(this.page.locator(".stage button").first()).toBeEnabled();
    this.isWaitingForBoard = false;
  }

  /** The labelled controls that lie over the canvas. */
  controls(selector = "button"): Promise<Control[]> {
    return this.page.locator(`.stage ${selector}`).evaluateAll((buttons) =>
      buttons.map((button) => {
        const { x, y, width, height } = button.getBoundingClientRect();
        return { x, y, width, height, label: button.ariaLabel ?? "" };
      }),
    );
  }

  /** The board as a screen reader would read it. */
  async board(): Promise<string[]> {
    return (await this.controls()).map((control) => control.label);
  }

  async seesBoard(board: string[]): Promise<void> {
    await expect.poll(() => this.board()).toEqual(board);
  }

  gauge(label: string): Locator {
    return this.page.locator(".gauge", { hasText: label }).getByRole("definition");
  }

  lane(name: string): Locator {
    return this.page.locator(".run .lane", { hasText: name }).locator(".figure");
  }

  get ending(): Locator {
    return this.page.locator(".ending .sheet");
  }

  get popup(): Locator {
    return this.page.locator("dialog[open]");
  }

  get connectionNotice(): Locator {
    return this.page.getByText("Reconnecting");
  }

  /** Presses a tool that asks first, and agrees. */
  async agreeTo(tool: string, yes: string): Promise<void> {
    await this.press(tool, this.page.locator(".run-tools"));
    await this.press(yes, this.popup);
  }

  /** As when the player comes back from another tab or app. */
  async returnToTab(): Promise<void> {
    await this.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  }

  async resign(): Promise<void> {
    await this.press("End game");
    await this.press("End game", this.page.getByRole("dialog"));
  }
}
