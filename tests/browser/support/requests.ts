import type { Page } from "@playwright/test";

/** Holds these requests back, as a slow link would, until they are released. */
export async function holdRequests(page: Page, pattern: string) {
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const held = { count: 0, release };
  await page.route(pattern, async (route) => {
    held.count++;
    await released;
    await route.continue();
  });
  return held;
}
