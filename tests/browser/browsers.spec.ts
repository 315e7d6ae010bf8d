import type { APIRequestContext } from "@playwright/test";
import { missingForScript, missingForStyles } from "./support/compatibility.ts";
import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { REFUSAL } from "./support/people.ts";
import { PHONE } from "./support/player.ts";
import * as stack from "./support/stack.ts";

test.use({ isStill: true });

/** What Parlor uses where it is there, and what a browser without it loses. */
const OPTIONAL: Record<string, string> = {
  "align-content: safe": "a centred result on a phone on its side",
  "align-content: start": "nothing: only flex boxes lack it, and these are grids",
  "place-self: end": "nothing, likewise",
  resize: "a handle on a text field",
  "text-size-adjust": "nothing: only phones enlarge text, and they all have it",
  "content: /": "the line that names the keys",
  "field-sizing": "a field that fits its code exactly",
  "overflow-x: clip": "an ellipsis at the end of a long title on the big screen",
  "overscroll-behavior": "a board that does not bounce",
  "text-wrap": "even lines",
  ".dispose": "nothing: the bindings ask whether it is there",
  ".requestIdleCallback": "nothing: a timer takes its place",
  ".roundRect": "nothing: arcs take its place",
  ".transferToImageBitmap": "speed: sprites are painted each time",
  OffscreenCanvas: "speed: sprites are painted each time",
  ".byobRequest": "nothing: Leptos binds streams, which Parlor does not use",
};

/** The page's style sheets and scripts, and those that they name in turn. */
async function served(request: APIRequestContext): Promise<Map<string, string>> {
  const files = new Map([
    ["/", ""],
    ["/worker.js", ""],
  ]);
  for (const address of files.keys()) {
    const text = await (await request.get(address)).text();
    files.set(address, text);
    for (const [name] of text.matchAll(/\w+-[0-9a-f]{16}\.(js|css)/g)) {
      if (!files.has(`/assets/${name}`)) files.set(`/assets/${name}`, "");
    }
  }
  return files;
}

test("the oldest browsers have all that the styles and scripts need", async ({ arrive }) => {
  const files = [...(await served((await arrive(PHONE)).page.request))];
  const texts = (ending: string) =>
    files.flatMap(([name, text]) => (name.endsWith(ending) ? [text] : []));
  expect(texts(".js").length).toBeGreaterThanOrEqual(3);
  const missing = [
    ...texts(".css").flatMap(missingForStyles),
    ...texts(".js").flatMap(missingForScript),
  ];
  expect([...new Set(missing)].sort()).toEqual(Object.keys(OPTIONAL).sort());

  // The canvas reads a theme's tokens, and knows no colour by name.
  const themes =
    texts(".css")
      .join()
      .match(/\[data-theme=\w+\]\{[^}]*/g) ?? [];
  expect(themes).toHaveLength(6);
  expect(themes.join(";").match(/--[\w-]+:[^#]+?;/g)).toBeNull();
});

test("the check of compatibility finds what is too new", () => {
  const sheet = `a { b { top: 1dvh } user-select: none; color: color-mix(in srgb, red, blue) }
    @media (width < 1px) { a { top: 0 } }`;
  expect(missingForStyles(sheet)).toEqual(
    expect.arrayContaining(["nesting", "@media (width < 1px)"]),
  );
  const flat = "a { top: 1dvh; user-select: none; color: color-mix(in srgb, red, blue) }";
  expect(missingForStyles(flat)).toEqual(["color-mix()", "dvh", "user-select"]);
  expect(missingForScript("AbortSignal.timeout(1); a.toSorted()")).toEqual([
    ".timeout",
    ".toSorted",
  ]);
  expect(() => missingForScript("class A { static {} }")).toThrow();
});

test("a board is drawn and won without what iOS 15 lacks", async ({ arrive }) => {
  const player = await arrive(PHONE);
  await player.page.addInitScript(() => {
    Reflect.deleteProperty(CanvasRenderingContext2D.prototype, "roundRect");
    Reflect.deleteProperty(AbortSignal, "timeout");
    Reflect.deleteProperty(window, "OffscreenCanvas");
  });
  await player.page.goto("/run/start/stack/slide-4");
  await player.boardIsLive();
  const paintedShare = () =>
    player.page.locator(".stage canvas").evaluate((canvas: HTMLCanvasElement) => {
      const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
      return (
        (pixels?.filter((value, at) => at % 4 === 3 && value === 255).length ?? 0) /
        (canvas.width * canvas.height)
      );
    });
  await expect.poll(paintedShare).toBeGreaterThan(0.1);
  await stack.solve(player, "Slide", stack.tap);
  await expect(player.ending).toBeVisible();
});

test("an older browser is told so in its language, and makes no guest", async ({ arrive }) => {
  const { page } = await arrive({ ...PHONE, locale: "km" });
  await page.route(/\/(app|boot)-\w+\.(css|js)$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      body: (await response.text()).replaceAll(":has(", ":unknown("),
    });
  });
  await page.goto("/", { waitUntil: "networkidle" });
  await expect(page.getByRole("alert").locator("span:visible")).toHaveText(/ចាស់ពេក.*iOS 15\.4/);
  expect(await page.context().cookies()).toEqual([]);
});

test("a browser that drops cookies makes one guest, and is told why", async ({
  arrive,
  expectedErrors,
  server,
}) => {
  expectedErrors.push(REFUSAL);
  const { page } = await arrive(PHONE);
  await page.clock.install();
  await page.route("**/api/v1/session", async (route) => {
    const answer = await fetch(route.request().url(), { method: "POST" });
    await route.fulfill({ json: await answer.json() });
  });
  await page.goto("/");
  await expect(page.getByRole("alert").getByText("Allow cookies for this site")).toBeVisible();
  await page.clock.runFor(60_000);
  expect(server.admin("players").trim().split("\n")).toHaveLength(1);
});

test("a proxy's error page gives way to Parlor's own, which waits for the server", async ({
  arrive,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE, /status of 502|answered 502/);
  const { page } = await arrive({ ...PHONE, serviceWorkers: "allow" });
  await page.goto("/");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page
    .context()
    .route("**/*", (route) => route.fulfill({ status: 502, body: "Bad Gateway" }));
  await page.reload();
  await expect(page.getByRole("alert").getByText("will open by itself")).toBeVisible();
  await page.context().unrouteAll();
  await expect(page.locator(".daily:not(.blank *)").first()).toBeVisible();
});
