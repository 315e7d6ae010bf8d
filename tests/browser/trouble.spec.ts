import { encode } from "@msgpack/msgpack";
import { Crowd } from "./support/crowd.ts";
import { expect, test } from "./support/fixtures.ts";
import { Meter } from "./support/meter.ts";
import { PHONE } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";
import * as stack from "./support/stack.ts";

test.use({ isStill: true });

test("a crash is owned up to, and the game is there after a reload", async ({
  arrive,
  expectedErrors,
}) => {
  expectedErrors.push(/panicked|unreachable/);
  const player = await arrive(PHONE);
  const { page } = player;
  await page.goto("/run/start/pour/hard-1");
  await pour(player, (await plan(player)).slice(0, 2));
  const board = await player.board();
  // No view can be built without it, so the next one panics.
  await page.evaluate(() => {
    document.createElement = () => {
      throw new Error("broken on purpose");
    };
  });
  await player.press("Pause");
  await expect(page.getByRole("alert").getByText("Something broke on our side")).toBeVisible();
  await expect(page.locator(".run")).toHaveCount(0);
  await player.press("Reload");
  await player.boardIsLive();
  await player.seesBoard(board);
});

test("a latecomer is told that the race is full", async ({ arrive }) => {
  const [latecomer, stands] = [await arrive(PHONE), await arrive(PHONE)];
  await stands.page.goto("/healthz");
  const code = await (await Crowd.gather(stands.page, ["Dara"])).createRace({ game: "stack" });
  // The system tests fill a race with a thousand.
  await latecomer.page.routeWebSocket("**/ws", (client) => {
    const server = client.connectToServer();
    client.onMessage((frame) => {
      if (!frame.includes("join_lobby")) return server.send(frame);
      const error = { code: "full", message: "" };
      client.send(Buffer.from(encode({ type: "error", request: "join_lobby", error })));
    });
  });

  await latecomer.page.goto(`/race/${code}`);
  await expect(latecomer.page.getByRole("heading", { name: "This race is full" })).toBeVisible();
  await latecomer.page.locator(".notice a").tap();
  await expect(latecomer.page).toHaveURL("/race");
});

test.describe(() => {
  test.use({ backEnd: "Postgres and Redis" });

  test("standings say that they are stale once Redis is lost", async ({ arrive, server }) => {
    const redis = new URL(server.redisUrl ?? "");
    const line = new Meter(redis.href);
    redis.port = new URL(await line.open()).port;
    await server.stop();
    server.redisUrl = redis.href;
    await server.start();

    const player = await arrive(PHONE);
    const { page } = player;
    await page.goto("/run/start/stack/slide-4");
    await stack.solve(player, "Slide", stack.tap);
    await player.press("See all");
    await expect(page.locator(".standings .mine")).toBeVisible();
    const notice = page.getByText("Live updates are down");
    await expect(notice).toBeHidden();
    line.close();
    await page.reload();
    await expect(notice).toBeVisible();
    await expect(page.locator(".standings .mine")).toBeVisible();
  });
});

test("a full server says that it is busy, and lets a visitor in once there is room", async ({
  arrive,
  server,
}) => {
  await server.stop();
  await server.start("--max-players", "1");
  const [first, second] = [await arrive(PHONE), await arrive(PHONE)];
  await first.page.goto("/run/start/pour/easy-1");
  await first.boardIsLive();
  await second.page.goto("/run/start/pour/easy-1");
  await expect(second.page.getByRole("heading", { name: "The server is busy" })).toBeVisible();
  await first.page.close();
  await second.boardIsLive();
  await expect(second.connectionNotice).toBeHidden();
});
