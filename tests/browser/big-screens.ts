// Photographs each stage of the big screen with 5, 40 and 500 players, into `target/screenshots`,
// and makes the README's picture of it: `npm run big-screens`.
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Entrant } from "./support/entrants.ts";
import { expect, test } from "./support/fixtures.ts";
import { at, DESKTOP } from "./support/player.ts";

const ROOT = join(import.meta.dirname, "../..");
const NAMES =
  "Sophea Marco ដារ៉ា Aisha Kenji សុខា Lucia Vannak Noor Emil បុប្ផា Priya Jonas Mei Rithy Zoe វិចិត្រ Omar Ines Tom".split(
    " ",
  );
const VIEWS = [
  { players: 5, locale: "km", theme: "classic", showsBoards: true },
  { players: 40, locale: "en", theme: "forest", showsBoards: false },
  { players: 500, locale: "en", theme: "night", showsBoards: false },
];

test.use({ startsServer: false });

for (const { players, locale, theme, showsBoards } of VIEWS) {
  test(`${players} players`, async ({ arrive, server }) => {
    test.slow();
    await server.start("--players-per-address", "2000");
    const { page } = await arrive({ ...DESKTOP, locale });
    await page.addInitScript(
      (theme) => localStorage.setItem("parlor.settings", JSON.stringify({ theme })),
      theme,
    );
    const shoot = async (name: string, ready: string) => {
      await expect(page.locator(ready).first()).toBeVisible({ timeout: 30_000 });
      // For the animations to settle.
      await setTimeout(name === "countdown" ? 500 : 2_200);
      await page.screenshot({
        path: join(ROOT, `target/screenshots/big-screen/${players}-${name}.png`),
      });
    };
    await page.request.post("/api/v1/session");
    const round = { game: "stack", mode: "slide-12", limit_ms: 180_000 };
    const startsAt = server.now() + 600_000;
    const data = {
      title: "Riverside 7B Friday cup",
      rounds: [round, round],
      pacing: "auto",
      starts_at: startsAt,
      host_plays: false,
    };
    const { code } = await (await page.request.post("/api/v1/races", { data })).json();
    await page.request.patch(`/api/v1/races/${code}`, { data: { shows_boards: showsBoards } });
    await page.goto(`/screen/${code}`);
    const entrants: Entrant[] = [];
    for (let number = 0; number < players; number++) {
      const initial =
        number < NAMES.length
          ? ""
          : ` ${String.fromCharCode(64 + Math.floor(number / NAMES.length))}.`;
      entrants.push(
        await Entrant.enter(server.url, code, at(NAMES, number % NAMES.length) + initial),
      );
    }
    await shoot("door", ".screen-chip");

    server.advanceTo(startsAt - 7_000);
    await page.reload();
    await shoot("countdown", ".screen-numeral");
    for (const step of [7, 5]) {
      for (let second = 0; second < 4; second++) {
        await Promise.all(
          entrants.map((it, number) =>
            it.sort(
              ((number + 1) * step + second) % 13 < 4 + (number % 9)
                ? 1 + ((number * step) % 3)
                : 0,
            ),
          ),
        );
        await setTimeout(700);
      }
      if (step === 7) await shoot("race", ".screen-lane");
      if (step === 7 && players === 40)
        await page.screenshot({ path: join(ROOT, "docs/images/big-screen.png") });
      for (const entrant of step === 7 ? entrants : entrants.toReversed()) {
        await entrant.sort();
        await setTimeout(2_000 / players);
      }
      if (step === 7) await shoot("winner", ".screen-winner .stage");
      await shoot(step === 7 ? "table" : "last-table", ".screen-row");
    }
    await shoot("podium", ".screen-step");
  });
}
