import { expect, OUTAGE, test } from "./support/fixtures.ts";
import { DESKTOP, PHONE, Player } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";

test.use({ isStill: true, expectedErrors: [OUTAGE] });

const A_MINUTE_MS = 60_000;

async function attemptIs({ page }: Player, state: string): Promise<void> {
  const { games } = await (await page.request.get("/api/v1/dailies")).json();
  expect(games.find((daily: { game: string }) => daily.game === "pour").attempt.state).toBe(state);
}

/** Moves the device's date on, as if the player had been away. */
async function aMinutePasses({ page }: Player): Promise<void> {
  await page.evaluate((ms) => {
    const now = Date.now;
    Date.now = () => now() + ms;
  }, A_MINUTE_MS);
}

async function hostTheDaily(host: Player): Promise<string> {
  await host.page.goto("/race");
  await host.press("Today's daily");
  await host.press("Create race");
  await expect(host.page.getByText("uses your one ranked attempt")).toBeVisible();
  return host.page.url();
}

async function isAskedToJoin(player: Player): Promise<void> {
  await expect(player.page.getByText("Joining uses your ranked attempt")).toBeVisible();
  await attemptIs(player, "unused");
}

async function learnPour(player: Player): Promise<void> {
  await pour(player, (await plan(player)).slice(0, 1));
  await expect(player.gauge("Moves")).toHaveText("1");
}

for (const wasReady of [false, true]) {
  test(`a host who comes back online to a race that has begun is asked (ready: ${wasReady})`, async ({
    arrive,
  }) => {
    const [host, guest] = [await arrive(PHONE), await arrive(DESKTOP)];
    const link = await hostTheDaily(host);
    if (wasReady) {
      await host.press("I am ready");
      await expect(host.page.getByText("Host, ready")).toBeVisible();
    }
    await host.page.context().setOffline(true);
    await expect(host.connectionNotice).toBeVisible();
    await aMinutePasses(host);
    await guest.page.goto(link);
    await guest.press("Start now");
    await guest.boardIsLive();
    await guest.resign();
    await guest.page.close();

    await host.page.context().setOffline(false);
    await isAskedToJoin(host);
    await host.press("Join the race");
    await host.boardIsLive();
    await attemptIs(host, "running");
  });
}

test("an old Ready, or the address of a lane, spends nothing", async ({ arrive }) => {
  const [host, guest] = [await arrive(DESKTOP), await arrive(PHONE)];
  const link = await hostTheDaily(host);
  await guest.page.goto(link);
  await guest.press("I am ready");
  await expect(guest.page.getByText("Tap to cancel")).toBeVisible();
  await guest.page.close();
  await host.press("Start now");
  await expect(host.page.locator(".countdown")).toBeVisible();

  const reopened = new Player(await guest.page.context().newPage(), true);
  await reopened.page.goto(link);
  await isAskedToJoin(reopened);
  await reopened.page.goto(`${link}/run/enter/pour/${link.split("/").at(-1)}`);
  await expect(reopened.page).toHaveURL(link);
  await isAskedToJoin(reopened);
});

test("Back, a link and a reload ask before the ranked race, and Race now does not", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  const isAsked = async () => {
    await expect(page.getByRole("heading", { name: "Daily Pour", level: 1 })).toBeVisible();
    await attemptIs(player, "unused");
  };
  await page.goto("/");
  await player.press("Race now", player.daily("Pour"));
  await player.press("Practise first");
  await learnPour(player);
  await page.goBack();
  await isAsked();
  await page.reload();
  await isAsked();

  await page.goto("/");
  await player.press("Race now", player.daily("Pour"));
  await player.boardIsLive();
  await player.resign();

  await test.step("with nothing left at stake, Race again asks nothing", async () => {
    await player.press("Race again");
    await expect(page.locator(".countdown")).toBeVisible();
  });
});

test("Race now, pressed offline, does not start the race when the network returns", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  await player.page.goto("/run/start/pour/easy-1");
  await learnPour(player);
  await player.press("Pause");
  await player.press("Home");
  await expect(player.daily("Pour")).toBeVisible();
  await player.page.context().setOffline(true);
  await expect(player.connectionNotice).toBeVisible();
  await player.press("Race now", player.daily("Pour"));
  await expect(player.page.getByText("You are offline")).toBeVisible();
  await aMinutePasses(player);
  await player.page.context().setOffline(false);
  await expect(player.page.getByRole("button", { name: "I am ready" })).toBeVisible();
  await attemptIs(player, "unused");
});

test.describe(() => {
  test.use({ backEnd: "Postgres and Redis" });

  test("Race again asks once there is a new attempt to spend", async ({ arrive, server }) => {
    const player = await arrive(PHONE);
    await player.page.goto("/run/race/pour");
    await player.press("I am ready");
    await player.boardIsLive();
    await player.resign();
    await expect(player.ending).toBeVisible();
    // As after midnight.
    server.query("UPDATE attempts SET day = '2020-01-01'");
    await player.press("Race again");
    await expect(player.page.getByRole("button", { name: "I am ready" })).toBeVisible();
    await attemptIs(player, "unused");
  });
});
