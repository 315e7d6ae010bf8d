import { expect, test } from "./support/fixtures.ts";
import { befriend, codeOnShow, introduce, REFUSAL, rowOf, treat } from "./support/people.ts";
import { DESKTOP, type Player } from "./support/player.ts";
import * as stack from "./support/stack.ts";

test.use({ isStill: true });

const STILL = { ...DESKTOP, reducedMotion: "reduce" } as const;

test.use({ backEnd: "Postgres and Redis", expectedErrors: [REFUSAL] });

async function latestRun({ page }: Player): Promise<number> {
  return (await (await page.request.get("/api/v1/me/runs")).json()).runs[0].run.id;
}

test("a friend is removed, asks again by link, and is declined", async ({ arrive }) => {
  const [ana, ben] = [await arrive(STILL), await arrive(STILL)];
  await Promise.all([introduce(ana, "Ana"), introduce(ben, "Ben")]);
  await befriend(ana, ben);
  await treat(ana, "Ben", "Remove friend");
  await expect(rowOf(ben, "Ana")).toHaveCount(0);

  await ben.page.goto(`/friend/${await codeOnShow(ana)}`);
  await ben.press("Ask to be friends");
  await ana.press("Decline", rowOf(ana, "Ben"));
  await expect(rowOf(ana, "Ben")).toHaveCount(0);
});

test("a past daily is practised, and its replay opens by a link until that is replaced", async ({
  arrive,
  server,
}) => {
  await server.stop();
  server.query("UPDATE settings SET value = '2020-01-01' WHERE name = 'first_day'");
  await server.start();
  const [ana, stranger] = [await arrive(STILL), await arrive(STILL)];
  await ana.page.goto("/");
  const code = (await ana.watchLink()).split("/").at(-1);
  await ana.press(/^Past dailies/);
  await ana.page.getByRole("link", { name: /Pour/ }).first().click();
  await ana.boardIsLive();
  await ana.page.goto("/run/start/stack/slide-4");
  await stack.solve(ana, "Slide", stack.tap);
  await expect(ana.ending).toBeVisible();
  expect(server.query("SELECT day::date < current_date FROM runs WHERE kind = 'practice'")).toBe(
    "t",
  );

  await stranger.page.goto(`/replay/${await latestRun(ana)}?code=${code}`);
  await expect(stranger.page.getByLabel("Position")).toBeVisible();
  await ana.page.goto("/account");
  await ana.press("Replace link");
  await ana.press("Replace link", ana.popup);
  await expect(ana.page.getByText("You have a new watch link.")).toBeVisible();
  await stranger.page.reload();
  await expect(stranger.page.getByText("No replay to show")).toBeVisible();
});

test("a host starts a private race without waiting", async ({ arrive }) => {
  const host = await arrive(STILL);
  await host.page.goto("/race");
  await host.press("Create race");
  await host.press("Start now");
  await host.boardIsLive();
});
