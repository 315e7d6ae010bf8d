import { decode, encode } from "@msgpack/msgpack";
import { expect, test } from "./support/fixtures.ts";
import { PHONE } from "./support/player.ts";
import { raceTogether } from "./support/race.ts";

const RIVALS = 99;

test("a crowd's lanes show the leader and the player's neighbours, who glide past each other", async ({
  arrive,
}) => {
  const player = await arrive(PHONE);
  const { page } = player;
  // The player's real lane, among rivals of whom so many are ahead. The first is a ghost.
  let showCrowd = (_ahead: number) => {};
  await page.routeWebSocket("**/ws", (client) => {
    client.connectToServer().onMessage((frame) => {
      const { type, lanes } = decode(frame as Buffer) as { type?: string; lanes?: object[] };
      if (type !== "lanes") return client.send(frame);
      showCrowd = (ahead) => {
        const rivals = Array.from({ length: RIVALS }, (_, index) => ({
          number: index + 1,
          player: { id: 1_000 + index, name: `Rival ${index + 1}` },
          progress: index < ahead ? 900 - index : 0,
          outcome: null,
          ghost: index === 0,
          unplaced: false,
        }));
        client.send(Buffer.from(encode({ type, lanes: [lanes?.[0], ...rivals] })));
      };
    });
  });
  await page.goto("/");
  await raceTogether("Pour", [player]);
  await player.boardIsLive();

  const shown = page.locator(".run .lane:visible");
  const fromTheTop = () =>
    shown.evaluateAll((lanes) =>
      lanes
        .toSorted((a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y)
        .map((lane) => lane.querySelector(".rank")?.textContent),
    );
  showCrowd(50);
  await expect.poll(fromTheTop).toEqual(["1", "50", "51", "52"]);
  await expect(shown.filter({ hasText: "Ghost" }).locator(".name")).toHaveText("Rival 1");

  const mine = await page.locator(".run .lane.mine").elementHandle();
  showCrowd(1);
  await expect(page.getByText("You are up to place 2 of 100.")).toBeAttached();
  await expect.poll(fromTheTop).toEqual(["1", "2", "3", "4"]);
  expect(await mine?.innerText(), "the same element, which can glide").toMatch(/^2\s.*You/s);

  showCrowd(50);
  await player.resign();
  const places = player.ending.getByRole("list", { name: "This race" }).locator(".rank");
  const aroundTheLast = ["1", "2", "3", "4", "5", "98", "99", "100"];
  await expect(places, "whoever gives up is last").toHaveText(aroundTheLast);
});
