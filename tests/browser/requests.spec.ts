import { readFileSync } from "node:fs";
import { decode } from "@msgpack/msgpack";
import { expect, test } from "./support/fixtures.ts";
import { PHONE } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";

test.use({ isStill: true });

// The load tester's bots are held to the same list, so that they load a server as browsers do.
const LIST = new URL("../fixtures/race-requests.json", import.meta.url);

test("a returning player's race asks for what the load tester's bots do", async ({ arrive }) => {
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/");
  await page.locator(".hero .huge").click();
  await player.boardIsLive();
  // A first move marks the lesson as seen, and that setting goes to the server.
  const learned = page.waitForResponse((response) => response.request().method() === "PUT");
  await pour(player, (await plan(player)).slice(0, 1));
  await learned;
  const unsaved = () => Object.keys(localStorage).filter((key) => key.includes("unsaved"));
  await expect.poll(() => page.evaluate(unsaved)).toEqual([]);
  await page.goto("about:blank");

  const asked: Record<string, number> = {};
  const note = (name: string): void => {
    asked[name] = (asked[name] ?? 0) + 1;
  };
  page.on("request", (request) => {
    const route = request.url().split("/api/v1")[1];
    if (route) note(`${request.method()} ${route.replace(/games\/\w+/, "games/{game}")}`);
  });
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => {
      const { type } = decode(payload as Buffer) as { type?: string };
      if (type && type !== "ping") note(type);
    }),
  );

  await page.goto("/");
  await player.press("Race now", player.daily("Pour"));
  await player.boardIsLive();
  const pours = await plan(player);
  await player.hurry(pours.slice(0, -1));
  await pour(player, pours.slice(-1));
  await expect(player.ending.locator(".standings .name")).toHaveCount(1);
  await expect(player.ending.getByText("streak")).toBeVisible();
  expect(asked).toEqual(JSON.parse(readFileSync(LIST, "utf8")));
});
