import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";

export async function unusedPort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

type Terms = {
  /** The port at which it checks a name, in place of 80. */
  httpPort: number;
  /** What every name stands for. With none, no name has an address. */
  address?: "127.0.0.1" | "";
  validSeconds?: number;
  refusesAccounts?: boolean;
};

/** Pebble, a small ACME authority, with a name server of its own. All of it is on loopback. */
export class Authority {
  directory = "";
  log = "";
  private readonly folder = mkdtempSync(join(tmpdir(), "parlor-pebble-"));
  private readonly processes: ChildProcess[] = [];
  private management = "";

  /** The certificate of the authority's own server. */
  get certificateFile(): string {
    return join(this.folder, "pebble.crt");
  }

  async start(terms: Terms): Promise<void> {
    const address = async () => `127.0.0.1:${await unusedPort()}`;
    const names = await address();
    const listenAddress = await address();
    this.management = await address();
    const request = `req -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble
      -keyout pebble.key -out pebble.crt -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE`;
    execFileSync("openssl", request.split(/\s+/), { cwd: this.folder, stdio: "ignore" });
    const pebble = {
      listenAddress,
      managementListenAddress: this.management,
      certificate: "pebble.crt",
      privateKey: "pebble.key",
      httpPort: terms.httpPort,
      tlsPort: terms.httpPort,
      certificateValidityPeriod: terms.validSeconds ?? 3600,
      externalAccountBindingRequired: terms.refusesAccounts ?? false,
    };
    writeFileSync(join(this.folder, "pebble.json"), JSON.stringify({ pebble }));
    const unused = ["http01", "https01", "tlsalpn01", "defaultIPv6"].map((flag) => `-${flag}=`);
    const answers = `-defaultIPv4=${terms.address ?? "127.0.0.1"}`;
    this.run(
      "pebble-challtestsrv",
      `-dns01=${names}`,
      `-management=${await address()}`,
      answers,
      ...unused,
    );
    this.run("pebble", "-config=pebble.json", `-dnsserver=${names}`);
    this.directory = `https://${listenAddress}/dir`;
    await expect.poll(() => this.fetch(this.directory).catch(() => "")).toContain("newOrder");
  }

  /** What the certificates that it issues lead back to. */
  root(): Promise<string> {
    return this.fetch(`https://${this.management}/roots/0`);
  }

  async remove(): Promise<void> {
    const running = this.processes.filter((child) => child.exitCode === null && child.kill());
    await Promise.all(running.map((child) => once(child, "exit")));
    rmSync(this.folder, { recursive: true });
  }

  private run(program: string, ...flags: string[]): void {
    const env = { ...process.env, PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0" };
    const child = spawn(program, flags, { cwd: this.folder, env });
    for (const output of [child.stdout, child.stderr]) {
      output.on("data", (text) => {
        this.log += text;
      });
    }
    this.processes.push(child);
  }

  private fetch(url: string): Promise<string> {
    const ca = readFileSync(this.certificateFile);
    return new Promise((resolve, reject) => {
      get(url, { ca, agent: false }, (response) => resolve(text(response))).on("error", reject);
    });
  }
}
