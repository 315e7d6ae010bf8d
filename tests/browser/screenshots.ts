// Photographs every screen at five sizes, in both languages and across the themes, into
// `target/screenshots`: `npm run screenshots`. Add `-- -g 360x640` or the like for a part.
import { join } from "node:path";
import { OUTAGE, test } from "./support/fixtures.ts";
import { SMALL_PHONE } from "./support/player.ts";
import { AT_THE_DOOR, TOURS, tour } from "./support/screens.ts";
import { LANGUAGES, THEMES } from "./support/words.ts";

const FOLDER = join(import.meta.dirname, "../../target/screenshots");
const SIZES = [
  { width: 320, height: 568 },
  { width: 360, height: 640 },
  { width: 390, height: 844 },
  { width: 844, height: 390 },
  { width: 1440, height: 900 },
];

const views = SIZES.flatMap((viewport) => LANGUAGES.map((locale) => ({ viewport, locale })));

for (const [turn, { viewport, locale }] of views.entries()) {
  const theme = THEMES[turn % THEMES.length];
  const view = `${viewport.width}x${viewport.height}-${locale}-${theme}`;
  for (const [name, screens] of Object.entries(TOURS)) {
    test(`${view} ${name}`, async ({ arrive, expectedErrors }) => {
      expectedErrors.push(AT_THE_DOOR, OUTAGE);
      test.slow();
      const hasTouch = viewport.width < 1000;
      const player = await arrive({
        viewport,
        locale,
        hasTouch,
        userAgent: SMALL_PHONE.userAgent,
        reducedMotion: "reduce",
      });
      await player.page.addInitScript((theme) => {
        localStorage.setItem("parlor.settings", JSON.stringify({ theme }));
      }, theme);
      await tour(player, locale, screens, async (screen) => {
        await player.page.screenshot({ path: join(FOLDER, view, `${screen}.png`) });
      });
    });
  }
}
