import { expect, test } from "./support/fixtures.ts";
import { PHONE } from "./support/player.ts";

test("an address that leads nowhere says so and offers the way home", async ({ arrive }) => {
  const player = await arrive(PHONE);
  for (const [address, title] of [
    ["/no/such/page", "Nothing here"],
    ["/games/chess", "Nothing here"],
    ["/run/987654", "This game did not open"],
    ["/run/start/pour/impossible", "This game did not open"],
    ["/watch/nobody", "Nobody to watch"],
    ["/history", "No games yet"],
  ] as const) {
    await player.page.goto(address);
    await expect(player.page.getByRole("heading", { name: title })).toBeVisible();
    await player.press("Home");
    await expect(player.daily("Pour")).toBeVisible();
  }
});
