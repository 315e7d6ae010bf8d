import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { Crowd } from "./crowd.ts";
import { Entrant } from "./entrants.ts";
import { at, centre, type Player } from "./player.ts";
import { DAY_MS } from "./server.ts";
import * as stack from "./stack.ts";
import { type Language, words } from "./words.ts";

/** 24 clusters, with subscripts and the vowels that are drawn on both sides of a letter. */
export const LONGEST_KHMER_NAME = "ស្រើក្រោខ្លៅ".repeat(8);

/** What Chromium logs when a stranger asks a members-only site for a session. */
export const AT_THE_DOOR = /status of 403/;

const LOGO = join(import.meta.dirname, "../../../client/web/pictures/icon-192.png");
const ONE_POUR = encodeURIComponent('{"cups":[[0,0,0],[0],[1,1,1,1]],"capacity":4}');

type Visit = {
  player: Player;
  page: Page;
  /** Opens an address without loading the page again. */
  open: (address: string) => Promise<void>;
  /** Presses what has this key's message for its name. */
  press: (key: string, within?: string) => Promise<void>;
  api: (method: string, path: string, data?: object) => Promise<Record<string, unknown>>;
};

/** A name, what shows once it is ready, and its address or the steps from the screen before. */
type Screen = [name: string, ready: string, way: string | ((visit: Visit) => Promise<unknown>)];

const LIVE_BOARD = ".run .stage button:not([aria-disabled])";

/** Every screen. The accessibility tests and the screenshots both follow this list. */
export const TOURS: Record<string, Screen[]> = {
  menus: [
    ["home", ".daily", "/"],
    ["settings", ".themes", "/settings"],
    ["missing", ".notice", "/no/such/page"],
    ["history-empty", ".notice", "/history"],
    ["leaderboard-empty", ".notice", "/leaderboard/stack/slide-6"],
    ["pour", ".daily", "/games/pour"],
    ["pour-levels", "main nav", "/games/pour/levels/easy"],
    ["pour-editor", "main [role=group]", "/games/pour/editor"],
    ["pour-solution", ".stage", "/games/pour/solution/4~aacb_aacb_bccb_-"],
    ["blocks", ".daily", "/games/blocks"],
    ["blocks-editor", "textarea", "/games/blocks/edit"],
    ["stack", ".daily", "/games/stack"],
    ["privacy", ".policy", "/privacy"],
  ],
  runs: [
    ["pour-run", LIVE_BOARD, "/run/start/pour/expert-1"],
    ["pause", ".menu", ({ press }) => press("tool.pause")],
    ["locked", ".notice", "/run/start/pour/easy-9"],
    ["cost", "dialog[open]", askForCup],
    ["pour-won", ".ending .sheet", winInOnePour],
    ["stack-run", LIVE_BOARD, "/run/start/stack/slide-8"],
    ["stack-menu", ".menu", ({ press }) => press("menu")],
    ["blocks-run", LIVE_BOARD, "/run/start/blocks/power"],
    ["question", "dialog[open]", ({ press }) => press("resign")],
    ["lesson", ".lesson", "/run/race/blocks"],
    ["countdown", ".countdown", ({ page }) => page.locator(".lesson .accent").click()],
    ["race", LIVE_BOARD, ({ player }) => player.boardIsLive()],
    ["race-over", ".ending .sheet", placeAndResign],
    ["leaderboard", ".row.mine", "/leaderboard/blocks/today"],
    ["history", ".row", "/history"],
    ["replay", ".transport", ({ page }) => page.locator("a.row").first().click()],
    ["profile", ".calendar", "/profile"],
  ],
  alone: [
    ["daily-result", ".ending .onward", finishDaily],
    ["share", ".share-preview", ({ press }) => press("share")],
    ["challenge", ".challenge", followSharedLink],
    ["analysis", ".analysis .graph", "/analysis/2"],
    ["trial", LIVE_BOARD, ({ press }) => press("analysis.try")],
    ["analysis-blocks", ".analysis .graph", analyseBlocks],
    ["home-returning", ".returning .daily.used", "/"],
    ["offline-choice", ".choice .caption", loseSignal],
    ["offline-result", ".ending .sheet", giveUpOffline],
    ["home-offline", ".offline-notice", "/"],
  ],
  people: [
    ["friends-empty", ".code", "/friends"],
    ["qr", "svg.qr", ({ press }) => press("share.qr")],
    ["friends", ".friend .primary", meetFriend],
    ["person", "dialog[open] .stacked", ({ page }) => page.locator(".person").click()],
    ["wall", ".wall-tile canvas", "/wall"],
    ["watch", ".cheers", ({ page }) => page.locator(".wall-tile a").click()],
    ["race-new", ".game-choice", "/race"],
    ["lobby", ".entrant", ({ press }) => press("race.create")],
    ["archive", ".notice, .game-choice", "/archive"],
    ["account", ".device", "/account"],
    ["recovery-code", "#recovery-code", ({ press }) => press("keys.recovery")],
    ["recover", "#code", "/recover"],
    ["home-with-friends", ".reminder", "/"],
    ["keep", "dialog[open] .accent", ({ press }) => press("reminder.yes")],
    ["move", "#own-browser", ({ press }) => press("keys.move")],
    ["request", ".callout", beAsked],
    ["welcome", ".welcome", arriveByLink],
    ["welcome-ways", "dialog[open] .accent", ({ press }) => press("welcome.known")],
    ["own-browser", "#own-browser", ({ press }) => press("welcome.open")],
  ],
  clubs: [
    ["clubs-empty", ".notice", "/clubs"],
    ["club-new", "#club-name", ({ press }) => press("club.make")],
    ["club-alone", ".club-table", makeClub],
    ["club", ".club-best", fillClub],
    ["club-week", ".points", ({ press }) => press("club.span.week")],
    [
      "club-member",
      ".club-hosting",
      ({ page }) => page.locator("tr:not(.mine) th[scope=row] button").first().click(),
    ],
    ["club-champions", ".row .figure", passWeek],
    ["club-settings", "[download]", ({ press }) => press("club.settings")],
    ["club-key", ".read-keys:has(#new-key) .row", makeKey],
    ["home-with-club", "[href='/clubs/1']", "/"],
    ["club-join", "#member-name", arriveAtClub],
    ["club-asking", ".notice + .button", askToJoin],
  ],
  tournaments: [
    ["tournament-plan", ".planned-round", "/tournament"],
    ["tournament-lobby", ".host-tools", makeTournament],
    ["tournament-screen-link", ".screen-link", ({ press }) => press("race.screen")],
    ["tournament-players", ".hosted", inAnotherSheet("race.players")],
    ["tournament-options", "dialog .switch", inAnotherSheet("race.options")],
    ["tournament-round", ".dock a", startTournament],
    [
      "tournament-table",
      "[href$='/results']",
      ({ api, page }) => api("POST", `races/${raceOf(page)}/rounds/1/end`),
    ],
    [
      "tournament-podium",
      ".podium ~ * .round-toggle",
      ({ api, page }) => api("POST", `races/${raceOf(page)}/end`),
    ],
    [
      "tournament-results",
      ".round-toggle + .rows",
      ({ page }) => page.locator(".round-toggle").click(),
    ],
    ["big-screen-winner", ".screen-winner", ({ open, page }) => open(`/screen/${raceOf(page)}`)],
    ["tournament-door", "#entrant-name", (visit) => arriveAtTournament(visit, "race")],
    ["big-screen-door", ".screen-way-in .qr path", (visit) => arriveAtTournament(visit, "screen")],
  ],
  owner: [
    ["admin", ".admin-trouble", becomeOwner],
    ["admin-queue", ".row .emblem", "/admin/queue"],
    ["admin-run", ".admin-pace", ({ page }) => page.locator("a.row:has(.emblem)").click()],
    ["admin-player", ".admin-details", ({ press }) => press("admin.player")],
    ["admin-rename", "#new-name", ({ press }) => press("admin.name.replace")],
    ["admin-locked", ".card .admin-name", ({ press }) => press("admin.name.go")],
    ["admin-players", ".row", "/admin/players"],
    ["admin-staff", ".row", "/admin/staff"],
    ["admin-words", ".row", "/admin/words"],
    ["admin-invitations", ".code", "/admin/invitations"],
    ["admin-clubs", ".row", "/admin/clubs"],
    ["admin-club", ".row .button", "/admin/clubs/1"],
    ["admin-keys", "#key-note", "/admin/keys"],
    ["admin-new-key", ".read-keys:has(#new-key) .row", makeKey],
    ["admin-log", ".row", "/admin/log"],
    ["admin-site", ".admin-logo", decorate],
    ["home-of-owner", ".manage .waiting-count", "/"],
    ["door", "#code", arriveUninvited],
  ],
};

const TOURNAMENT = {
  title: "Riverside 7B Friday cup",
  rounds: [1, 2].map(() => ({ game: "stack", mode: "slide-6", limit_ms: 120_000 })),
  pacing: "host",
  host_plays: false,
  asks_names: true,
};

/** Behind a winner, and with moves to spare. */
async function finishDaily({ player, page, open, api }: Visit): Promise<void> {
  const { day } = await api("GET", "dailies");
  const rule = stack.dailyRule(Date.parse(String(day)));
  const winner = await Crowd.gather(page, ["Dara"]);
  await winner.send({ type: "race", game: "stack" }, '"type":"countdown"');
  const started = winner.send({ type: "ping" }, '"type":"snapshot"');
  await open("/run/race/stack");
  await page.locator(".lesson .accent").click();
  await player.boardIsLive();
  await started;
  const slabs = (await player.board()).map((label) => Number(at(label.match(/\d+/g) ?? [], -1)));
  const moves = stack.sorting(slabs, rule);
  await winner.play(moves);
  await player.hurry([[1, 0], [1, 0], ...moves]);
}

async function followSharedLink({ page, open }: Visit): Promise<void> {
  await open(/\/beat\/\S+/.exec(await page.locator(".share-preview").innerText())?.[0] ?? "");
}

async function analyseBlocks(visit: Visit): Promise<void> {
  await visit.open("/run/start/blocks/classic");
  await visit.player.boardIsLive();
  await placeAndResign(visit);
  await visit.press("ending.analysis");
}

/** A tower's next round is the server's to reveal. */
async function loseSignal({ player, page, open, press }: Visit): Promise<void> {
  await open("/run/start/stack/tower-slide");
  await player.boardIsLive();
  await page.context().setOffline(true);
  const slabs = (await player.board()).map((label) => Number(at(label.match(/\d+/g) ?? [], -1)));
  await player.hurry(stack.sorting(slabs, "Slide"));
  await press("offline.wait");
}

async function giveUpOffline({ press }: Visit): Promise<void> {
  await press("offline.play_on");
  await press("resign");
  await press("resign", "dialog[open]");
}

function raceOf(page: Page): string {
  return at(new URL(page.url()).pathname.split("/"), 2);
}

function inAnotherSheet(key: string): (visit: Visit) => Promise<void> {
  return async ({ page, press }) => {
    await page.keyboard.press("Escape");
    await press(key);
  };
}

/** Of its entrants, one will finish, one will make a move and one will not. */
async function makeTournament({ page, api, open }: Visit): Promise<void> {
  const code = String((await api("POST", "races", TOURNAMENT)).code);
  const names = { [LONGEST_KHMER_NAME]: 6, Maximilian: 1, Dara: 0 };
  for (const [name, moves] of Object.entries(names)) {
    void (await Entrant.enter(new URL(page.url()).origin, code, name)).sort(moves);
  }
  await open(`/race/${code}`);
}

async function startTournament({ page, press }: Visit): Promise<void> {
  await page.keyboard.press("Escape");
  await press("race.start");
  await expect(page.locator(".rows .figure")).toBeVisible({ timeout: 20_000 });
}

async function arriveAtTournament({ page, open }: Visit, path: string): Promise<void> {
  await open(`/${path}/${await (await Crowd.gather(page, ["Sokha"])).createRace(TOURNAMENT)}`);
}

async function makeClub({ page, press }: Visit): Promise<void> {
  await page.locator("#club-name").fill("Riverside School 7B");
  await page.locator("#member-name").fill(LONGEST_KHMER_NAME);
  await press("club.create");
}

/** With a result, a member who plays, one who does not, and someone who asks to join. */
async function fillClub(visit: Visit): Promise<void> {
  const { player, page, api, open } = visit;
  const code = String((await api("GET", "clubs/1")).code);
  await (await Crowd.gather(page, ["Sokha", "Maximilian Oberhauser"])).joinClub(code);
  const players = await Crowd.gather(page, ["Dara"]);
  await players.joinClub(code);
  await players.send({ type: "start", game: "stack", mode: "slide-8" }, '"type":"snapshot"');
  await api("PATCH", "clubs/1", { needs_approval: true });
  await (await Crowd.gather(page, ["Vanna"])).joinClub(code);
  await open("/run/race/blocks");
  await page.locator(".lesson .accent").click();
  await player.boardIsLive();
  await placeAndResign(visit);
  await expect(page.locator(".ending .sheet")).toBeVisible();
  await open("/clubs/1");
  await expect(page.locator(".caption.live")).toBeVisible();
}

async function passWeek({ player, page }: Visit): Promise<void> {
  await page.keyboard.press("Escape");
  player.server?.advanceTo(player.server.now() + 8 * DAY_MS);
}

async function arriveAtClub({ page, api }: Visit): Promise<void> {
  const { code } = await api("GET", "clubs/1");
  await page.goto("/healthz");
  await page.evaluate(() => localStorage.removeItem("parlor.owner"));
  await page.context().clearCookies();
  await page.goto(`/club/${code}`);
}

async function askToJoin({ page, press }: Visit): Promise<void> {
  await page.locator("#member-name").fill("Bopha");
  await press("club.ask");
}

/** Of a site with something in every list. */
async function becomeOwner({ player, page, api }: Visit): Promise<void> {
  const crowd = await Crowd.gather(page, [LONGEST_KHMER_NAME, "Toad Face"]);
  await crowd.sortTower(0, 6);
  await api("POST", "clubs", { name: "Class 7B" });
  await crowd.joinClub(String((await api("GET", "clubs/1")).code));
  const { rows } = await api("GET", "leaderboards/stack/slide-8");
  const { player: script, run } = at(rows as { player: { id: number }; run: number }[], 0);
  await api("POST", "reports", { player: script.id, run });
  await api("POST", "reports", { player: script.id + 1 });
  await page.request.get("/healthz", { headers: { "x-forwarded-for": "192.0.2.1" } });
  await page.goto(player.server?.ownerLink ?? "");
  await expect(page.locator(".admin-facts")).toBeVisible();
  await api("POST", "admin/barred-words", { word: "toad" });
  await api("POST", "admin/invitations", { note: "Class 7B", days: 7, max_uses: 50 });
}

async function makeKey({ page, press }: Visit): Promise<void> {
  await page.locator("#key-note").fill("Telegram bot");
  await press("read_keys.make");
}

async function decorate({ page, api, open }: Visit): Promise<void> {
  await api("PATCH", "admin/site", {
    welcome: "One puzzle a day, for all of us at school.",
    contact: "Ask in the school office",
    notice: "The server rests on Sunday from 6 to 7.",
  });
  await open("/admin/site");
  await page.locator("[type=file]").setInputFiles(LOGO);
}

async function arriveUninvited({ player, page }: Visit): Promise<void> {
  await page.goto("/healthz");
  await page.evaluate(() => localStorage.removeItem("parlor.owner"));
  await page.context().clearCookies();
  await player.server?.restart("--members-only", "--site-name", "Riverside Secondary School");
  await page.goto("/join#ABCDEFGHJKMN");
}

/** A scripted friend, who has a game open. */
async function meetFriend({ page, api }: Visit): Promise<void> {
  await page.keyboard.press("Escape");
  const friend = await Crowd.gather(page, [LONGEST_KHMER_NAME]);
  await friend.ask(String((await api("GET", "me/friends")).friend_code));
  await page.locator(".friend .primary").click();
  await friend.send({ type: "start", game: "stack", mode: "slide-8" }, '"type":"snapshot"');
  await expect(page.locator(".friend a")).toBeVisible();
}

async function beAsked({ page, api, open }: Visit): Promise<void> {
  await open("/settings");
  await (await Crowd.gather(page, ["Dara"])).ask(
    String((await api("GET", "me/friends")).friend_code),
  );
  await expect(page.locator(".callout")).toBeVisible();
  await page.locator(".page-bar a").click({ trial: true });
}

/** As a new guest, at a watch link. */
async function arriveByLink({ page, api }: Visit): Promise<void> {
  const { watch_code } = await api("PUT", "me/privacy", { audience: "link" });
  await page.evaluate(() => localStorage.clear());
  await page.goto("/healthz");
  await page.context().clearCookies();
  await page.goto(`/watch/${watch_code}`);
  await expect(page.locator(".watch h1")).not.toBeEmpty();
}

async function askForCup({ player, page, open }: Visit): Promise<void> {
  await open("/run/start/pour/easy-1");
  await player.boardIsLive();
  await page.locator(".tool").last().click();
}

async function winInOnePour({ player, open }: Visit): Promise<void> {
  await open(`/run/start/pour/custom/${ONE_POUR}`);
  await player.boardIsLive();
  const cups = await player.controls();
  for (const cup of [1, 0]) await player.tap(centre(at(cups, cup)));
}

/** A game with no move has no rank. */
async function placeAndResign({ page, press }: Visit): Promise<void> {
  await page.locator(".stage .piece").first().press("Enter");
  await page.locator(".stage button[aria-label^=C3]").press("Enter");
  await press("resign");
  await press("resign", "dialog[open]");
}

/** Leads a player with the longest name through some screens, and stops at each. */
export async function tour(
  player: Player,
  language: Language,
  screens: Screen[],
  stop: (name: string) => Promise<void>,
): Promise<void> {
  const { page } = player;
  const say = words(language);
  const visit: Visit = {
    player,
    page,
    open: (address) => page.evaluate(followLink, address),
    press: (key, within) =>
      player.press(new RegExp(`^${say(key)}$`), within ? page.locator(within) : page),
    api: async (method, path, data) => {
      const response = await page.request.fetch(`/api/v1/${path}`, { method, data });
      await expect(response).toBeOK();
      return response.status() === 204 ? {} : response.json();
    },
  };
  await visit.api("POST", "session");
  await visit.api("PATCH", "me", { name: LONGEST_KHMER_NAME });
  await page.goto("/no/such/page");
  await expect(page.locator(".notice")).toBeVisible();
  for (const [name, ready, way] of screens) {
    await (typeof way === "string" ? visit.open(way) : way(visit));
    await expect(page.locator(ready).first(), name).toBeVisible();
    await expect(page.locator(".loading"), name).toHaveCount(0);
    await expect(page.locator(".tap-shield"), name).toBeHidden();
    await page.evaluate(() => document.fonts.ready);
    await stop(name);
  }
}

function followLink(href: string): void {
  const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
  link.click();
  link.remove();
}
