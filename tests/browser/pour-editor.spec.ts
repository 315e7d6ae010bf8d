import { expect, test } from "./support/fixtures.ts";
import { DESKTOP, PHONE, type Player } from "./support/player.ts";

test.use({ isStill: true });

async function paste(player: Player, text: string): Promise<void> {
  await player.press("Paste or open");
  await player.page.getByLabel("Your board as text").fill(text);
}

async function reads(player: Player, text: string | RegExp): Promise<void> {
  await expect(player.page.getByText(text)).toBeVisible();
}

test("a board is built by tapping, shared by link and solved step by step", async ({ arrive }) => {
  const [maker, friend] = [await arrive(PHONE), await arrive(DESKTOP)];
  await maker.page.goto("/games/pour");
  await maker.press(/^Your own board/);
  for (const name of ["Fewer cups", "Fewer cups", "Smaller cups", "Smaller cups"]) {
    await maker.press(name);
  }
  await maker.press(/^Cup 1/);
  await reads(maker, "red appears once, expected 2");
  await maker.press(/^Cup 1/);
  await reads(maker, "Already sorted");
  await expect(maker.page.getByRole("link", { name: "Play" })).toHaveCount(0);
  for (const name of [/^Eraser/, /^Cup 1/, /^red/, /^Cup 2/, /^yellow/, /^Cup 1/, /^Cup 2/]) {
    await maker.press(name);
  }
  await reads(maker, "Solvable in 3 pours");
  await maker.page.reload();

  await friend.page.goto(await maker.page.getByLabel("Link to this board").inputValue());
  await friend.press("Solution");
  const dealt = ["Cup 1: red, yellow", "Cup 2: red, yellow", "Cup 3: empty"];
  for (const step of [0, 1, 2]) {
    await reads(friend, `${step} of 3 pours`);
    await friend.press("Next");
  }
  await reads(friend, "Sorted!");
  await friend.press("Previous");
  await reads(friend, "2 of 3 pours");
  await friend.press(/^Play$/);
  await friend.seesBoard(dealt);
  await expect(friend.gauge("Par")).toHaveText("3");
});

test("text is read as it was meant, or the editor says what is in the way", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  const { page } = player;
  await page.goto("/games/pour/editor");
  await paste(player, "red blue red blue\nblue red blue\nempty");
  await reads(player, "red appears 3 times, expected 4");

  await paste(player, "ab aa bb ba - -");
  await player.press("Cups hold 2");
  await reads(player, "6 cups that hold 2.");

  await paste(player, "bbca bcac abac -");
  await reads(player, "This board has no solution");
  await player.press("Flip");
  await reads(player, "listed from its top down");
  await reads(player, /Solvable in/);

  const open = (buffer: Buffer) =>
    page.getByLabel("Open a file").setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer });
  await open(Buffer.from("\ufeffteal pink pink\r\npink teal teal\r\nempty\r\n", "utf16le"));
  await expect(page.getByRole("button", { name: "Cup 1: teal, pink, pink" })).toBeVisible();
  await open(Buffer.alloc(100_000, "a"));
  await reads(player, "longer than 64 KB");
  await expect(page.getByRole("link", { name: "Play" })).toHaveCount(0);
});

test("a search that runs out of budget is not called unsolvable", async ({ arrive }) => {
  const player = await arrive(DESKTOP);
  const json = { solvable: null, optimal: false, moves: [] };
  await player.page.route("**/api/v1/solve", (route) => route.fulfill({ json }));
  await player.page.goto("/games/pour/board/2~ab_ba_-");
  await reads(player, "there may well be a solution");
});

test.describe(() => {
  test.use({ expectedErrors: [/status of 403/] });

  test("the daily is not solved for someone who is racing it", async ({ arrive }) => {
    const player = await arrive(DESKTOP);
    await player.page.goto("/run/race/pour");
    await player.press("I am ready");
    await player.boardIsLive();
    const cups = await player.board();
    await player.page.goto("/games/pour/editor");
    await paste(player, cups.join("\n"));
    await reads(player, "That is today's daily");
  });
});
