import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { Meter } from "./support/meter.ts";
import { untilReadyForOffline } from "./support/offline.ts";
import { PHONE } from "./support/player.ts";
import { plan, pour, solve } from "./support/pour.ts";

test.use({ isStill: true });

const FIRST_VISIT_BYTES = 350_000;

for (const locale of ["en", "km"]) {
  test(`a first visit in ${locale} stays within its bytes`, async ({ arrive, server }) => {
    const meter = new Meter(server.url);
    const baseURL = await meter.open();
    const player = await arrive({ ...PHONE, locale, baseURL, serviceWorkers: "allow" });
    const { page } = player;
    // The browser is not idle until the test says so.
    await page.addInitScript(() => {
      window.requestIdleCallback = (task) => {
        Object.assign(window, { becomeIdle: task });
        return 0;
      };
    });
    await page.goto("/");
    await player.boardIsLive();
    await expect(page.locator("html")).toHaveAttribute("lang", locale);
    await page.getByRole("article").last().scrollIntoViewIfNeeded();
    await page.evaluate(() => Promise.all([document.fonts.ready, navigator.serviceWorker.ready]));
    await page.waitForLoadState("networkidle");
    const fonts = await page.evaluate(() => [...document.fonts].map((font) => font.status));
    expect(fonts, "the bundle has its fonts").toContain("loaded");
    console.log(`A first visit in ${locale} transfers ${meter.bytes} bytes.`);
    expect(meter.bytes).toBeLessThanOrEqual(FIRST_VISIT_BYTES);
    await expect(page.locator("body"), "no message is missing").not.toContainText(
      /[a-z]\.[a-z0-9]/,
    );

    const firstScreen = meter.bytes;
    await page.waitForFunction(() => "becomeIdle" in window);
    await page.evaluate("becomeIdle()");
    await untilReadyForOffline(page);
    console.log(`Play without a network takes ${meter.bytes - firstScreen} more.`);
    await page.close();
    meter.close();
  });
}

test("the loading screen paints before the client, and owns up if it never comes", async ({
  arrive,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_FAILED|Failed to fetch/);
  const player = await arrive({ ...PHONE, locale: "km" });
  const { page } = player;
  const held: (() => Promise<void>)[] = [];
  await page.route("**/*.wasm", (route) => void held.push(() => route.abort()));
  await page.goto("/", { waitUntil: "commit" });
  await expect(page.locator(".splash-tower")).toBeVisible();
  await expect.poll(() => held.length).toBeGreaterThan(0);

  await Promise.all(held.map((abort) => abort()));
  await expect(page.getByText("សូមពិនិត្យអ៊ីនធឺណិត")).toBeVisible();
  await expect(page.getByText("Check your connection")).toBeHidden();
  await page.unrouteAll();
  await player.press("ផ្ទុកឡើងវិញ");
  await player.boardIsLive();
});

test("a screen whose code does not arrive says so, and can be tried again", async ({
  arrive,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_FAILED|Failed to fetch/);
  const player = await arrive(PHONE);
  await player.page.route("**/split_menus-*", (route) => route.abort());
  await player.page.goto("/games/pour");
  await expect(player.page.getByText("That did not load")).toBeVisible();
  await player.page.unrouteAll();
  await player.press("Try again");
  await expect(player.page.locator("h1")).toHaveText(/^Pour កែវ.ទឹក.ពណ៌$/);
});

test("opened with no network, it says so and comes back by itself", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE, /ERR_FAILED|Failed to fetch/);
  const player = await arrive({ ...PHONE, serviceWorkers: "allow" });
  const { page } = player;
  const setOnline = async (isOnline: boolean) => {
    await (isOnline ? server.start() : server.stop());
    await page.context().setOffline(!isOnline);
  };
  await page.addInitScript("window.requestIdleCallback = () => 0");
  await page.goto("/");
  await expect.poll(() => page.evaluate(() => !!navigator.serviceWorker.controller)).toBe(true);

  await test.step("with only what the service worker keeps", async () => {
    await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
    await setOnline(false);
    await page.goto("/");
    await expect(page.getByText("will open by itself")).toBeVisible();
    await setOnline(true);
    await expect(player.daily("Pour")).toBeVisible();
  });

  await test.step("with the whole home screen", async () => {
    await setOnline(false);
    await expect(page.getByText("Offline. Reconnecting")).toBeVisible();
    await page.goto("/");
    // Chromium's emulation forgets to tell a new page that it is offline.
    await expect(player.connectionNotice).toBeVisible();
    await player.boardIsLive();
    await expect(player.daily("Pour")).toBeVisible();
    await setOnline(true);
    await expect(player.connectionNotice).toBeHidden();
  });
});

test("a new release comes in after the run, and not during it", async ({
  arrive,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/run/start/pour/easy-1");
  const pours = await plan(player);
  let loads = 0;
  page.on("request", (request) => request.isNavigationRequest() && loads++);
  await page.route(`${server.url}/`, (route) => route.fulfill({ body: "another release" }), {
    times: 1,
  });

  await server.stop();
  await pour(player, pours.slice(0, 2));
  await server.start();
  await expect.poll(() => page.evaluate("parlor.isOutdated()")).toBe(true);
  await pour(player, pours.slice(2));
  await expect(player.ending).toContainText("Sorted!");
  expect(loads).toBe(0);

  await player.press("Next level");
  await expect.poll(() => loads).toBe(1);
  await player.boardIsLive();
  await expect(page).toHaveTitle(/level 2/);
});

test("it plays over plain http on a home network", async ({ arrive, server }) => {
  const baseURL = server.url.replace("127.0.0.1", "parlor.test");
  const player = await arrive({ ...PHONE, baseURL, serviceWorkers: "allow" });
  const { page } = player;
  const wasm = page.waitForResponse(/client-.*wasm/);
  await page.goto("/");
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  expect((await wasm).headers()["content-encoding"]).toBe("gzip");
  await player.press(/^Play/, page.locator(".hero"));
  await expect(page).toHaveURL(/run\/\d+/);
  await solve(player);
  await page.reload();
  await expect(player.ending).toContainText("Sorted!");
});

test("it can be installed, and a link to it has a picture", async ({ arrive, server }) => {
  const { page } = await arrive(PHONE);
  await page.goto("/");
  const browser = await page.context().newCDPSession(page);
  const { errors, data } = await browser.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  const icons: { src: string; sizes: string }[] = JSON.parse(data ?? "").icons;
  const tag = (name: string) => page.locator(`[property="og:${name}"]`).getAttribute("content");
  const preview = await tag("image");
  const stated = `${await tag("image:width")}x${await tag("image:height")}`;
  expect(preview).toContain(server.url);
  for (const { src, sizes } of [...icons, { src: preview ?? "", sizes: stated }]) {
    const png = await (await page.request.get(src)).body();
    expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
  }
});

test("Back retraces screens, and never starts a run again", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/games/pour/levels/easy");
  await player.press("Medium");
  await player.press(/^Level 1,/);
  await expect(page).toHaveURL(/run\/\d+/);
  const run = page.url();
  await page.goBack();
  await expect(page).toHaveURL("/games/pour/levels/medium");
  await expect(page.locator("main h1")).toBeFocused();
  await page.goForward();
  await player.boardIsLive();
  await expect(page).toHaveURL(run);

  await page.goBack();
  await player.press("Back");
  await expect(page, "with no page of ours behind it, it leads up").toHaveURL("/games/pour");
});
