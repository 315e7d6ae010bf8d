// Measures script time per frame, and memory over 100 levels: `npm run smoothness`.
// It slows the browser's CPU, which needs an idle machine. With CPU_TIME=1 it multiplies the
// main thread's CPU time instead, which other work disturbs less.
import type { Browser } from "@playwright/test";
import * as blocks from "./support/blocks.ts";
import { openPowerAt, piece } from "./support/blocks-position.ts";
import { expect, test } from "./support/fixtures.ts";
import { at, centre, PHONE, type Player } from "./support/player.ts";
import { plan } from "./support/pour.ts";
import * as stack from "./support/stack.ts";

/** Milliseconds of script: all since the frame before, and the share that painted this one. */
type Frame = { all: number; painting: number; hasInput: boolean };
type TraceEvent = {
  name: string;
  ts: number;
  dur?: number;
  tts?: number;
  tdur?: number;
  tid: number;
  args?: { data?: { type?: string } };
};

const SLOWDOWN = 4;
const BY_CPU_TIME = Boolean(process.env.CPU_TIME);
const SCRIPT = [
  "FunctionCall",
  "EventDispatch",
  "FireAnimationFrame",
  "TimerFire",
  "RunMicrotasks",
];
const LEVELS = 100;

declare global {
  interface Window {
    wasmMemory?: WebAssembly.Memory;
  }
}

function scriptPerFrame(trace: TraceEvent[]): Frame[] {
  const thread = trace.find((event) => event.name === "FireAnimationFrame")?.tid;
  const events = trace.filter((event) => event.tid === thread);
  const frames: Frame[] = [];
  let [frame, countedUntil] = [{ all: 0, painting: 0, hasInput: false }, 0];
  for (const { name, ts, dur = 0, args } of events.toSorted((a, b) => a.ts - b.ts)) {
    if (SCRIPT.includes(name)) {
      // Events nest, and each microsecond counts once.
      frame.all += Math.max(0, ts + dur - Math.max(ts, countedUntil)) / 1_000;
      countedUntil = Math.max(countedUntil, ts + dur);
    }
    if (name === "FireAnimationFrame") frame.painting += dur / 1_000;
    if (name === "EventDispatch" && args?.data?.type?.startsWith("pointer")) frame.hasInput = true;
    // Each of the browser's frames ends in a commit.
    if (name === "Commit") {
      if (frame.painting > 0) frames.push(frame);
      frame = { all: 0, painting: 0, hasInput: false };
    }
  }
  return frames;
}

function onSlowerCpu({ tts = 0, tdur = 0, ...event }: TraceEvent): TraceEvent {
  return { ...event, ts: tts * SLOWDOWN, dur: tdur * SLOWDOWN };
}

async function traced(browser: Browser, player: Player, play: () => Promise<unknown>) {
  const { page } = player;
  // Waiting would add script of the test's own, and slow the finger.
  player.isPatient = false;
  const tab = await page.context().newCDPSession(page);
  await tab.send("Emulation.setCPUThrottlingRate", { rate: BY_CPU_TIME ? 1 : SLOWDOWN });
  await browser.startTracing(page, {
    categories: ["devtools.timeline", "disabled-by-default-devtools.timeline", "v8.execute"],
  });
  await play();
  await page.waitForTimeout(1_300);
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  await tab.send("Emulation.setCPUThrottlingRate", { rate: 1 });
  return scriptPerFrame(BY_CPU_TIME ? traceEvents.map(onSlowerCpu) : traceEvents);
}

function report(scene: string, frames: Frame[]): void {
  const figures = (times: number[]) => {
    const sorted = times.toSorted((a, b) => a - b);
    const ms = (share: number) => at(sorted, Math.floor((sorted.length - 1) * share)).toFixed(1);
    return `${times.length} frames, p50 ${ms(0.5)} ms, p95 ${ms(0.95)} ms`;
  };
  const all = (frames: Frame[]) => figures(frames.map((frame) => frame.all));
  console.log(`${scene}
  painting: ${figures(frames.map((frame) => frame.painting))}
  all: ${all(frames)}
  all, without a touch: ${all(frames.filter((frame) => !frame.hasInput))}
  all, with a touch: ${all(frames.filter((frame) => frame.hasInput))}`);
}

test("frames of Pour", async ({ arrive, browser }) => {
  const player = await arrive(PHONE);
  const colours = [..."abcdefghijklmn"];
  const cups = colours.map((colour, cup) => colour.repeat(3) + (colours[cup + 1] ?? "a"));
  await player.page.goto(`/games/pour/board/4~${cups.join("_")}_-_-`);
  await player.press(/^Play$/);
  const [pours, controls] = [await plan(player), await player.controls()];
  const frames = await traced(browser, player, async () => {
    for (const cup of pours.flat()) {
      await player.tap(centre(at(controls, cup)));
      await player.page.waitForTimeout(150);
    }
  });
  report("Pour, 16 cups, overlapping pours that each finish a cup", frames);
});

test("frames of Stack", async ({ arrive, browser }) => {
  const player = await arrive(PHONE);
  await player.page.goto("/run/start/stack/flip-16");
  const [moves, rows] = [await stack.plan(player, "Flip"), await player.controls()];
  const frames = await traced(browser, player, async () => {
    for (const [from, to] of moves) {
      await (await player.drag(centre(at(rows, from)), centre(at(rows, to))))();
      await player.page.waitForTimeout(300);
    }
  });
  report("Stack, 16 slabs flipped into order", frames);
});

test.describe(() => {
  test.use({ backEnd: "Postgres and Redis" });

  test("frames of Blocks", async ({ arrive, browser, server }) => {
    const player = await arrive(PHONE);
    const squares = [7, 7, 7].map((family) => piece(family, "###/###/###"));
    const grid = `...##### ...##### ...##### ####.### #####.## ######.# #######. ###.####`;
    await openPowerAt(player, server, { grid, tray: squares, next: squares, held: [] });
    const frames = [];
    for (let clear = 0; clear < 5; clear++) {
      const drop = await blocks.hold(player, at(await blocks.placements(player), 0));
      frames.push(...(await traced(browser, player, drop)));
      await player.press("Undo");
      if (clear === 0) await player.press("Take help");
    }
    report("Blocks, six lines cleared from a full grid", frames);
  });
});

// A campaign's record of bests grows with each level, which the client's memory must not.
for (const onward of ["Next level", "Play again"])
  test(`memory over ${LEVELS} wins, pressing ${onward}`, async ({ arrive }) => {
    test.setTimeout(0);
    const player = await arrive({ ...PHONE, reducedMotion: "reduce" });
    const { page } = player;
    await page.addInitScript(() => {
      const { instantiateStreaming } = WebAssembly;
      WebAssembly.instantiateStreaming = async (...given) => {
        const made = await instantiateStreaming(...given);
        window.wasmMemory ??= made.instance.exports.memory as WebAssembly.Memory;
        return made;
      };
    });
    await page.goto("/run/start/pour/easy-1");
    const tab = await page.context().newCDPSession(page);
    for (let level = 1; level <= LEVELS; level++) {
      await expect(player.gauge("Moves")).toHaveText("0");
      if (level === 10 || level % 25 === 0) {
        await tab.send("HeapProfiler.collectGarbage");
        const heap = (await tab.send("Runtime.getHeapUsage")).usedSize >> 10;
        const { nodes, jsEventListeners } = await tab.send("Memory.getDOMCounters");
        const wasm = await page.evaluate(() => (window.wasmMemory?.buffer.byteLength ?? 0) >> 10);
        console.log(
          `Game ${level}: wasm ${wasm} KiB, heap ${heap} KiB, ${nodes} nodes, ${jsEventListeners} listeners`,
        );
      }
      await player.hurry(await plan(player));
      if (level < LEVELS) await player.press(onward);
    }
  });
