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

test("settings follow a player to another device, and neither undoes the other's", async ({
  arrive,
}) => {
  const phone = await arrive(PHONE);
  const keptOnServer = async () => (await phone.page.request.get("/api/v1/me/settings")).json();
  await phone.page.goto("/settings");
  await phone.press("Night");
  await expect.poll(keptOnServer).toEqual({ theme: "night" });

  const cookies = await phone.page.context().cookies();
  const laptop = await arrive({ ...DESKTOP, storageState: { cookies, origins: [] } });
  await laptop.page.goto("/settings");
  await expect(laptop.page.locator("html")).toHaveAttribute("data-theme", "night");
  await laptop.press("Ocean");
  await expect.poll(keptOnServer).toEqual({ theme: "ocean" });

  await phone.page.getByRole("switch", { name: "Sound" }).tap();
  await expect.poll(keptOnServer).toEqual({ theme: "ocean", sound: "off" });
  await expect(phone.page.locator("html")).toHaveAttribute("data-theme", "ocean");
});

test("the operator can make Khmer the language of previews and first visits", async ({
  arrive,
  server,
}) => {
  await server.stop();
  await server.start("--language", "km");
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto("/settings");
  await expect(page.locator("main h1")).toHaveText("ការកំណត់");
  await expect(page.locator('[property="og:description"]')).toHaveAttribute("content", /ល្បែង/);
  await player.press("English");
  await expect(page.locator("main h1")).toHaveText("Settings");
  await page.reload();
  await expect(page.locator("main h1")).toHaveText("Settings");
});
