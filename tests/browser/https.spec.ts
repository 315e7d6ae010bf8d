// `--domain`, against a real ACME authority.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:tls";
import { Authority, unusedPort } from "./support/authority.ts";
import { test as base, expect } from "./support/fixtures.ts";
import { PHONE } from "./support/player.ts";
import { plan, pour } from "./support/pour.ts";
import { raceTogether } from "./support/race.ts";
import type { Server } from "./support/server.ts";

const DOMAIN = "parlor.test";

const test = base.extend<{ authority: Authority }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
  authority: async ({}, use, info) => {
    const authority = new Authority();
    await use(authority);
    await authority.remove();
    await info.attach("authority's log", { body: authority.log });
  },
});

test.use({ isStill: true, startsServer: false });

function serve(server: Server, authority: Authority, httpPort: number): Promise<void> {
  server.variables.SSL_CERT_FILE = authority.certificateFile;
  const flags = ["--domain", DOMAIN, "--http-bind", `127.0.0.1:${httpPort}`];
  return server.restart(...flags, "--acme-directory", authority.directory);
}

/** Of the certificate that a new connection gets, if it is the authority's and for the name. */
async function serialNumber(server: Server, authority: Authority): Promise<string | undefined> {
  const port = Number(new URL(server.url).port);
  const socket = connect({
    host: "127.0.0.1",
    port,
    servername: DOMAIN,
    ca: await authority.root(),
  });
  try {
    await once(socket, "secureConnect");
    return socket.getPeerCertificate().serialNumber;
  } catch {
    return undefined;
  } finally {
    socket.destroy();
  }
}

function ordersOf(server: Server): number {
  return server.log.split("ordering a certificate").length - 1;
}

test("from an empty folder to a daily race over HTTPS, through a renewal", async ({
  arrive,
  server,
  authority,
}) => {
  const httpPort = await unusedPort();
  await authority.start({ httpPort, validSeconds: 30 });
  await serve(server, authority, httpPort);
  const serial = () => serialNumber(server, authority);
  await expect.poll(serial).toBeDefined();
  const baseURL = `https://${DOMAIN}:${new URL(server.url).port}`;
  expect(server.ownerLink).toContain(`${baseURL}/admin#`);

  // The browser cannot be given this authority, so `serialNumber` is what checks the chain.
  const player = await arrive({ ...PHONE, baseURL, ignoreHTTPSErrors: true });
  const { page } = player;
  const sockets: string[] = [];
  page.on("websocket", (socket) => sockets.push(socket.url()));
  await page.goto(baseURL);
  await raceTogether("Pour", [player]);
  await player.boardIsLive();
  const pours = await plan(player);
  await player.hurry(pours.slice(0, -1));

  const first = await serial();
  await expect.poll(async () => ((await serial()) ?? first) !== first).toBe(true);
  await pour(player, pours.slice(-1));
  await expect(player.ending).toContainText("Rank 1 of 1");
  expect(sockets).toEqual([`${baseURL.replace("https", "wss")}/ws`]);
  expect((await page.context().cookies()).map((cookie) => cookie.secure)).toEqual([true]);

  const plain = await fetch(`http://127.0.0.1:${httpPort}/race/A?b=c`, { redirect: "manual" });
  expect([plain.status, plain.headers.get("location")]).toEqual([308, `${baseURL}/race/A?b=c`]);
});

test("a restart serves the stored certificate, and orders none", async ({ server, authority }) => {
  const httpPort = await unusedPort();
  await authority.start({ httpPort });
  await serve(server, authority, httpPort);
  await expect.poll(() => serialNumber(server, authority)).toBeDefined();
  const first = await serialNumber(server, authority);
  await serve(server, authority, httpPort);
  expect(await serialNumber(server, authority)).toBe(first);
  await server.stop();
  expect(ordersOf(server)).toBe(1);
});

test("a name that points elsewhere is told, and restarts make no storm of orders", async ({
  server,
  authority,
}) => {
  const elsewhere = createServer((_, response) => response.writeHead(404).end());
  const theirPort = await unusedPort();
  await once(elsewhere.listen(theirPort, "127.0.0.1"), "listening");
  await authority.start({ httpPort: theirPort });
  const ourPort = await unusedPort();
  for (let start = 1; start <= 6; start++) {
    await serve(server, authority, ourPort);
    await expect.poll(() => server.log.split("The next try is in").length - 1).toBe(start);
  }
  elsewhere.close();
  expect(server.log).toMatch(/Another server answers for parlor.test. Point .* in 2 minutes/);
  expect(server.log).toMatch(/ordered too often this hour. The next try is in (59|60) minutes/);
  expect(ordersOf(server)).toBe(4);
  const plain = await fetch(`http://127.0.0.1:${ourPort}/`);
  expect([plain.status, await plain.text()]).toEqual([
    503,
    expect.stringContaining("no certificate yet"),
  ]);
});

for (const [name, terms, cure] of [
  ["a closed port", {}, "open ports 80 and 443"],
  ["a name with no address", { address: "" }, "A (or|and) AAAA record"],
  ["a refusal by the authority", { refusesAccounts: true }, "external.*The authority has refused"],
] as const) {
  test(`${name} is told with its cure`, async ({ server, authority }) => {
    await authority.start({ httpPort: await unusedPort(), ...terms });
    await serve(server, authority, await unusedPort());
    await expect.poll(() => server.log).toContain("The next try is in 2 minutes");
    expect(server.log).toMatch(new RegExp(cure, "i"));
    expect(ordersOf(server)).toBe(1);
  });
}

test("an authority that is not trusted is told with its cure", async ({ server, authority }) => {
  await authority.start({ httpPort: await unusedPort() });
  const flags = ["--domain", DOMAIN, "--http-bind", "127.0.0.1:0"];
  await server.start(...flags, "--acme-directory", authority.directory);
  await expect.poll(() => server.log).toContain("SSL_CERT_FILE names a private authority's");
});
