import { expect, type Page } from "@playwright/test";

/** Waits until the worker has every file of its list, and the device every game's record. */
export async function untilReadyForOffline(page: Page): Promise<void> {
  const worker = await (await page.request.get("/worker.js")).text();
  const last = /OFFLINE_FILES = ".* (\S+)"\.split/.exec(worker)?.[1] ?? "";
  const isReady = async (last: string) =>
    Boolean(await caches.match(last, { ignoreVary: true })) &&
    Object.keys(localStorage).filter((key) => key.includes("kept.me/games")).length === 3;
  await expect.poll(() => page.evaluate(isReady, last)).toBe(true);
}

/** How many runs the device referees, or has yet to hand in. */
export function runsOnDevice(page: Page): Promise<number> {
  const isRun = /^parlor\.offline\.(open|finished)/;
  return page.evaluate(
    (isRun) => Object.keys(localStorage).filter((key) => isRun.test(key)).length,
    isRun,
  );
}

/** Follows a link to a solo run, and waits until the device could take it over. */
export async function openWithEngine(page: Page, address: string): Promise<void> {
  const engine = page.waitForResponse(/split_offline/);
  await page.goto(address);
  await (await engine).finished();
  await page.waitForLoadState("networkidle");
}
