import { Crowd } from "./support/crowd.ts";
import { expect, test } from "./support/fixtures.ts";
import { codeOnShow, introduce } from "./support/people.ts";
import { PHONE, type Player } from "./support/player.ts";

test.use({ isStill: true });

const ANDROID =
  "Mozilla/5.0 (Linux; Android 12) AppleWebKit/537.36 Chrome/120.0 Mobile Safari/537.36";
const OWN_BROWSER = { ...PHONE, userAgent: ANDROID };
const CHAT_APP = { ...PHONE, userAgent: `${ANDROID} [FB_IAB/Orca-Android]` };

async function nameOf({ page }: Player): Promise<string> {
  return (await (await page.request.get("/api/v1/me")).json()).name;
}

test("a link in a chat offers to sign in, and then leads on to where it pointed", async ({
  arrive,
}) => {
  const [own, chat] = [await arrive(OWN_BROWSER), await arrive(CHAT_APP)];
  await introduce(own, "Ana");
  const { code } = await (await own.page.request.post("/api/v1/me/recovery-code")).json();
  await own.page.goto("/race");
  await own.press("Create race");
  const lobby = `/race/${await codeOnShow(own)}`;
  await expect(own.page.locator(".welcome")).toHaveCount(0);

  await chat.page.goto("/");
  await expect(chat.page.locator(".me"), "the guest is made").toBeVisible();
  for (const link of ["/", "/games/pour", lobby]) {
    await chat.page.goto(link);
    await expect(chat.page.getByRole("button", { name: "I already play" }), link).toBeInViewport();
  }
  await chat.press("I already play");
  await chat.press("I play in my browser");
  await expect(chat.popup.getByRole("link", { name: "Open in my browser" })).toHaveAttribute(
    "href",
    new RegExp(`^intent://.*${lobby}#Intent;scheme=http;end$`),
  );
  await expect(own.page.locator(".entrant"), "the guest has left the lobby").toHaveCount(1);
  await chat.page.goto(lobby);
  await chat.press("I already play");
  await chat.press("Sign in with a code");
  await chat.page.getByLabel("Your code").fill(code);
  await chat.press(/^Sign in$/);
  await expect(chat.page).toHaveURL(lobby);
  await expect(chat.page.locator(".entrant")).toHaveText([/Ana/]);
  await expect(chat.page.locator(".welcome")).toHaveCount(0);
});

test("a guest in a chat app moves to the phone's own browser", async ({ arrive }) => {
  const [own, chat] = [await arrive(OWN_BROWSER), await arrive(CHAT_APP)];
  await chat.page.goto("/games/stack");
  await chat.press("I already play");
  await chat.press("Move to my browser");
  const link = chat.popup.getByLabel("Or copy the link");
  await expect(link).toHaveValue(/recover/);
  await own.page.goto(await link.inputValue());
  await own.press(/^Sign in$/);
  await expect(own.page).toHaveURL("/games/stack");
  expect(await nameOf(own)).toBe(await nameOf(chat));
  await expect(chat.page.getByText("Your other device is signed in.")).toBeVisible();
  await expect(chat.page.locator(".welcome")).toHaveCount(0);
});

test("signing in leads nowhere but to this site", async ({ arrive, server }) => {
  const [own, other] = [await arrive(PHONE), await arrive(PHONE)];
  await introduce(own, "Ana");
  const { code } = await (await own.page.request.post("/api/v1/me/recovery-code")).json();
  await other.page.goto(`/recover?next=${encodeURIComponent("//parlor.test/")}#${code}`);
  await other.press(/^Sign in$/);
  await expect(other.page).toHaveURL(`${server.url}//parlor.test/`);
});

test("another device's sign-out is not taken for a pairing", async ({ arrive }) => {
  const ana = await arrive(PHONE);
  const { page } = ana;
  await introduce(ana, "Ana");
  const { code } = await (await page.request.post("/api/v1/me/pairing-code")).json();
  await page.request.post("/api/v1/recover", { data: { code } });
  await ana.press(/^Account/);
  await expect(page.locator(".device")).toHaveCount(2);
  await ana.press("Add a device");
  await expect(ana.popup.locator(".code")).toBeVisible();
  const { devices } = await (await page.request.get("/api/v1/me/devices")).json();
  const other = devices.find((device: { is_this: boolean }) => !device.is_this);
  await page.request.delete(`/api/v1/me/devices/${other.id}`);
  for (let poll = 0; poll < 2; poll++) await page.waitForResponse("**/api/v1/me/devices");
  await expect(ana.popup.locator(".code")).toBeVisible();
});

test("keeping the account is suggested once there is something to lose", async ({ arrive }) => {
  const ana = await arrive(PHONE);
  const { page } = ana;
  const reminder = page.locator(".reminder");
  await page.goto("/");
  await expect(page.locator(".me")).toBeVisible();
  await expect(reminder).toHaveCount(0);
  const { friend_code } = await (await page.request.get("/api/v1/me/friends")).json();
  await (await Crowd.gather(page, ["Ben"])).ask(friend_code);
  await ana.press("Accept");
  await ana.press("Keep them");
  await ana.press("Get a recovery code");
  await ana.press("I have saved it");
  await expect(reminder).toHaveCount(0);
});
