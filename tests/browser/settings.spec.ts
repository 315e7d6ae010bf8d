import { expect, test } from "./support/fixtures.ts";
import { DESKTOP, PHONE } from "./support/player.ts";

test("language and theme change at once, and are there at the next visit", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/settings");
  let loads = 0;
  page.on("request", (request) => request.isNavigationRequest() && loads++);
  await player.press("Candy");
  await player.press("ខ្មែរ");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("ការកំណត់");
  await player.press("ត្រឡប់");
  await expect(page.getByRole("article", { name: /កែវទឹកពណ៌/ })).toBeVisible();
  expect(loads).toBe(0);

  await page.reload();
  await expect(page.getByRole("article", { name: /កែវទឹកពណ៌/ })).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "km");
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(255, 230, 240)");
});

test("a first visit is in Khmer if the browser lists it or keeps Cambodia's time", async ({
  arrive,
}) => {
  const visits = [
    { languages: ["en-GB", "kmr"], timezoneId: "Asia/Bangkok", title: "Settings" },
    { languages: ["en-US", "fr", "km-KH"], timezoneId: "Europe/Paris", title: "ការកំណត់" },
    { languages: ["en-US"], timezoneId: "Asia/Phnom_Penh", title: "ការកំណត់" },
  ];
  for (const { languages, timezoneId, title } of visits) {
    const { page } = await arrive({ ...DESKTOP, timezoneId });
    await page.addInitScript((value) => {
      Object.defineProperty(navigator, "languages", { value });
    }, languages);
    await page.goto("/settings");
    await expect(page.locator("main h1")).toHaveText(title);
  }
});
