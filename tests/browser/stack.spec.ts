import { expect, test } from "./support/fixtures.ts";
import { at, DESKTOP, PHONE, type Player, secondsOn } from "./support/player.ts";
import { raceTogether } from "./support/race.ts";
import { climb, dailyRule, drag, plan, RULES, solve, tap, type, widths } from "./support/stack.ts";

/** How many of the canvas's pixels have been painted. */
function ink({ page }: Player): Promise<number> {
  return page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => {
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(pixels?.data.buffer ?? new ArrayBuffer(0)).filter(Boolean).length;
  });
}

for (const rule of RULES) {
  test(`${rule} is chosen, dragged into order by touch, and ranked`, async ({ arrive }) => {
    const player = await arrive(PHONE);
    const { page } = player;
    await page.goto("/");
    await player.press(/Put the tower in order/);
    await player.press(new RegExp(`^${rule}$`));
    await player.press("Fewer slabs");
    await player.press(/^5 slabs/);
    const moves = await solve(player, rule);

    await expect(player.ending).toContainText(new RegExp(`${moves} moves in \\d+:\\d\\d\\.\\d`));
    await expect(player.ending).toContainText("Rank 1 of 1");
    const score = (await player.ending.locator(".headline").textContent()) ?? "";
    await expect(player.gauge("Score")).toHaveText(score);
    await player.press("See all");
    await expect(page.locator("[aria-current]:not(.game-tabs *)")).toHaveText([
      "All time",
      rule,
      "5",
    ]);
    await expect(page.locator(".mine .figure")).toHaveText(score);
    await player.press(/^6$/);
    await expect(page.getByText("Nobody here yet")).toBeVisible();

    await page.goto("/games/stack");
    await expect(page.getByRole("link", { name: /^5 slabs/ })).toContainText(score);
  });
}

test("a move against the rule is explained and costs nothing", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  for (const [mode, reason] of [
    ["lift-8", "the very top or the very bottom"],
    ["flip-8", "goes to the very top"],
  ] as const) {
    await player.page.goto(`/run/start/stack/${mode}`);
    await player.boardIsLive();
    const dealt = await player.board();
    await drag(player, [2, 3]);
    await expect(player.page.getByText(reason)).toBeVisible();
    expect(await player.board()).toEqual(dealt);
    await expect(player.gauge("Moves")).toHaveText("0");
  }
});

test("hints, followed on the keyboard, sort at par and are not ranked", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  await player.page.goto("/run/start/stack/flip-4");
  await player.boardIsLive();
  for (let move = 0; move < 3; move++) {
    await player.press("Hint");
    if (move === 0) await player.press("Take help");
    const hinted = player.page.getByRole("button", { name: /move it to place 1/ });
    const place = /Place (\d+)/.exec((await hinted.getAttribute("aria-label")) ?? "");
    await expect(player.page.getByText("where the arrow points")).toBeVisible();
    await type(player, [Number(place?.[1]) - 1, 0]);
  }
  await expect(player.ending).toContainText("Assisted, not ranked");
  await expect(player.gauge("Moves")).toHaveText("3");
  await expect(player.gauge("Moves")).toHaveAttribute("data-note", "par 3");
});

test("a pause stops the clock and hides the slabs, from a watcher too", async ({ arrive }) => {
  const [player, watcher] = [await arrive(PHONE), await arrive(DESKTOP)];
  const { page } = player;
  await page.goto("/");
  await watcher.page.goto(await player.watchLink());
  await page.goto("/run/start/stack/slide-16");
  await drag(player, at(await plan(player, "Slide"), 0));
  const board = await player.board();
  await watcher.seesBoard(board);

  await player.press("Menu");
  await player.press("Stop the clock");
  for (const viewer of [player, watcher]) {
    await expect(viewer.page.getByRole("heading", { name: "Paused" })).toBeVisible();
    await viewer.seesBoard([]);
    await expect.poll(() => ink(viewer)).toBe(0);
  }
  const stoppedAt = await watcher.page.locator(".gauge dd").first().textContent();
  // The countdown to the next daily shows that time has passed.
  await page.goto("/games/stack");
  const countdown = () => secondsOn(page.getByRole("timer"));
  await expect.poll(countdown).toBeGreaterThan(0);
  const before = await countdown();
  await expect.poll(countdown).toBeLessThan(before - 1);
  await player.press("Continue: Slide, 16 slabs");
  await expect(page.getByRole("heading", { name: "Paused" })).toBeVisible();
  await expect(page.locator(".overlay .gauge dd")).toHaveText([stoppedAt ?? "", "1,600", "1"]);

  await player.press("Continue");
  for (const viewer of [player, watcher]) await viewer.seesBoard(board);
  await expect(page.getByText("no time bonus")).toBeVisible();
  await solve(player, "Slide", tap);
  await expect(player.ending).toContainText("In order!");
  await expect(watcher.page.getByText("In order! ·")).toBeVisible();
});

test("Tower mode grows from 4 slabs to 16, for its watcher too", async ({ arrive }) => {
  const [player, watcher] = [
    await arrive(PHONE),
    await arrive({ ...PHONE, reducedMotion: "reduce" }),
  ];
  await player.page.goto("/");
  await watcher.page.goto(await player.watchLink());
  await player.page.goto("/games/stack");
  await player.press(/^Tower/);
  await climb(player, "Slide", 16);
  await expect(player.ending).toContainText("In order!");
  await expect(player.ending).toContainText("Rank 1 of 1");
  await watcher.seesBoard(await player.board());
  await expect(watcher.gauge("Score")).toHaveText(await player.gauge("Score").innerText());
});

for (const rule of ["Lift", "Flip"] as const) {
  test(`the ${rule} tower is climbed to its top`, async ({ arrive }) => {
    const player = await arrive({ ...DESKTOP, reducedMotion: "reduce" });
    await player.page.goto(`/run/start/stack/tower-${rule.toLowerCase()}`);
    await climb(player, rule, 16);
    await expect(player.ending).toContainText("In order!");
  });
}

test("a tower that is ended early keeps its sorted rounds", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  await player.page.goto("/run/start/stack/tower-flip");
  await climb(player, "Flip", 4);
  await expect.poll(() => widths(player)).toHaveLength(5);
  await player.resign();
  await expect(player.ending).toContainText("Rank 1 of 1");
  await expect(player.ending.locator(".headline")).toHaveText(/^[1-7]\d\d$/);
});

test("the daily names today's rule on its card and in its countdown", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const rule = dailyRule(Date.now());
  await player.page.goto("/");
  await expect(player.daily("Stack")).toContainText(`${rule} rule`);
  await raceTogether("Stack", [player]);
  await expect(player.page.locator(".countdown")).toContainText(`${rule} rule`);
  await solve(player, rule, tap);
  await expect(player.ending).toContainText(/Score [\d,]+/);
  await expect(player.ending).toContainText("Rank 1 of 1");
});
