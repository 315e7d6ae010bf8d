import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const DAY_MS = 86_400_000;

export const BACK_ENDS = ["SQLite", "Postgres and Redis"] as const;
export type BackEnd = (typeof BACK_ENDS)[number];

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. tests/run sets it.`);
  return value;
}

function psql(url: string, command: string): string {
  const flags = ["--no-psqlrc", "--tuples-only", "--no-align", "--command", command];
  return execFileSync("psql", [...flags, url], { encoding: "utf8" }).trim();
}

function freshDatabase(): string {
  const url = new URL(setting("PARLOR_TEST_POSTGRES_URL"));
  const name = `browser_${randomBytes(6).toString("hex")}`;
  psql(url.href, `CREATE DATABASE ${name}`);
  url.pathname = name;
  return url.href;
}

/** A real server with nothing in it, on a port of its own. */
export class Server {
  url = "";
  log = "";
  /** What the last start printed. */
  greeting = "";
  /** Read at each start, beside this process's own. */
  readonly variables: Record<string, string> = {};
  /** Read at each start. */
  redisUrl?: string;
  private readonly folder = mkdtempSync(join(tmpdir(), "parlor-browser-"));
  private readonly flags = ["--data-dir", this.folder];
  private readonly database?: string;
  private process?: ChildProcess;
  private aheadMs = 0;

  /** Scripted play is faster than any person's, and is held only if `holdsFastRuns`. */
  constructor(backEnd: BackEnd, holdsFastRuns = false, database?: string) {
    this.flags.push("--min-move-ms", holdsFastRuns ? "60000" : "0");
    if (process.env.PARLOR_WEB_DIR) this.flags.push("--web-dir", process.env.PARLOR_WEB_DIR);
    if (backEnd === "Postgres and Redis") {
      this.database = database ?? freshDatabase();
      this.flags.push("--database-url", this.database);
      this.redisUrl = setting("PARLOR_TEST_REDIS_URL");
    }
  }

  /** A second start takes the port of the first. */
  async start(...flags: string[]): Promise<void> {
    const address = this.url ? new URL(this.url).host : "127.0.0.1:0";
    if (this.redisUrl) flags.push("--redis-url", this.redisUrl);
    const env = { ...process.env, ...this.variables, PARLOR_TEST_CLOCK: String(this.now()) };
    const words = ["--bind", address, ...this.flags, ...flags];
    const server = spawn(setting("PARLOR_BIN"), words, { env });
    this.process = server;
    server.stderr.on("data", (text) => {
      this.log += text;
    });
    // The greeting is one write.
    const [printed] = await Promise.race([once(server.stdout, "data"), once(server, "close")]);
    this.greeting = String(printed);
    const url = /Parlor is running at (\S+)/.exec(this.greeting)?.[1];
    if (!url) throw new Error(`The server did not start:\n${this.log}`);
    this.url = url;
  }

  /** The time on the server's clock, less the moment that its start took. */
  now(): number {
    return Date.now() + this.aheadMs;
  }

  /** Moves the server's clock forward. A release build takes no notice, and is waited for. */
  advanceTo(time: number): void {
    const stepMs = Math.max(time - this.now(), 0);
    this.aheadMs += stepMs;
    if (this.process?.stdin?.writable) this.process.stdin.write(`${stepMs}\n`);
  }

  /** A second node of the same site, which the caller removes. */
  async anotherNode(): Promise<Server> {
    const node = new Server("Postgres and Redis", false, this.database);
    await node.start();
    return node;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.process?.exitCode === null && !this.process.signalCode && this.process.kill(signal)) {
      await once(this.process, "exit");
    }
  }

  async restart(...flags: string[]): Promise<void> {
    await this.stop();
    await this.start(...flags);
  }

  /** The link that the last start printed, for the site's first owner. */
  get ownerLink(): string {
    return /^http\S+\/admin#\w+$/m.exec(this.greeting)?.[0] ?? "";
  }

  /** Runs `parlor admin` against this server. */
  admin(...words: string[]): string {
    const flags = ["--url", this.url, "--data-dir", this.folder];
    return execFileSync(setting("PARLOR_BIN"), ["admin", ...flags, ...words], { encoding: "utf8" });
  }

  /** For arranging what no deal can be relied on to bring. */
  query(sql: string): string {
    if (!this.database) throw new Error("Only the Postgres back end takes queries.");
    return psql(this.database, sql);
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.folder, { recursive: true });
  }
}
