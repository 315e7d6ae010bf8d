import { setTimeout } from "node:timers/promises";
import {
  type BrowserContext,
  type BrowserContextOptions,
  test as base,
  type TestInfo,
} from "@playwright/test";
import { Player } from "./player.ts";
import { type BackEnd, DAY_MS, Server } from "./server.ts";

type Fixtures = {
  backEnd: BackEnd;
  holdsFastRuns: boolean;
  /** For a story that is not about motion: presses need not wait for sheets and boards to settle. */
  isStill: boolean;
  /** Without it, the test starts the server, with flags of its own. */
  startsServer: boolean;
  server: Server;
  /** Console errors that the test brings about on purpose. Any other fails it. */
  expectedErrors: RegExp[];
  /** A new person on a device of their own, at a blank tab. */
  arrive: (device: BrowserContextOptions) => Promise<Player>;
};

/** What Chromium itself logs while the server is going down, or away. */
export const OUTAGE =
  /WebSocket connection to .* failed|net::ERR_(CONNECTION|INTERNET|EMPTY)|status of 503|Failed to fetch/;

const LONGEST_STORY_MS = 120_000;

/** These servers keep the real date, and a story about today's daily cannot span two days. */
async function keepClearOfMidnight(info: TestInfo): Promise<void> {
  const untilMidnight = DAY_MS - (Date.now() % DAY_MS);
  if (untilMidnight > LONGEST_STORY_MS) return;
  info.setTimeout(info.timeout + untilMidnight);
  await setTimeout(untilMidnight);
}

export const test = base.extend<Fixtures>({
  backEnd: ["SQLite", { option: true }],

  holdsFastRuns: [false, { option: true }],

  isStill: [false, { option: true }],

  startsServer: [true, { option: true }],

  server: async ({ backEnd, holdsFastRuns, startsServer }, use, info) => {
    await keepClearOfMidnight(info);
    const server = new Server(backEnd, holdsFastRuns);
    if (startsServer) await server.start();
    await use(server);
    await server.remove();
    await info.attach("server log", { body: server.log });
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
  expectedErrors: ({}, use) => use([]),

  arrive: async ({ browser, server, isStill, expectedErrors }, use) => {
    const contexts: BrowserContext[] = [];
    const errors: string[] = [];
    await use(async (device) => {
      const context = await browser.newContext({
        serviceWorkers: "block",
        baseURL: server.url,
        reducedMotion: isStill ? "reduce" : "no-preference",
        ...device,
      });
      contexts.push(context);
      context.on("console", (line) => line.type() === "error" && errors.push(line.text()));
      context.on("weberror", (thrown) => errors.push(String(thrown.error())));
      context.on("request", (request) => {
        if (!request.url().startsWith(device.baseURL ?? server.url))
          errors.push(`Called ${request.url()}`);
      });
      return new Player(await context.newPage(), device.hasTouch ?? false, server);
    });
    await Promise.all(contexts.map((context) => context.close()));
    const isExpected = (error: string) => expectedErrors.some((pattern) => pattern.test(error));
    base.expect(errors.filter((error) => !isExpected(error))).toEqual([]);
  },
});

export const { expect } = test;
