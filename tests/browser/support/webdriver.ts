// WebKit and Firefox as Debian builds them, which Playwright cannot drive. Both take WebDriver's
// commands: WebKit over HTTP, and Firefox over its Marionette socket.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";

/** By their paths under a session, and by Marionette's names. */
const COMMANDS = {
  url: "WebDriver:Navigate",
  "execute/sync": "WebDriver:ExecuteScript",
  actions: "WebDriver:PerformActions",
} as const;

export type WebDriver = {
  send: (command: keyof typeof COMMANDS, parameters: object) => Promise<unknown>;
  quit: () => Promise<void>;
};

/** With a home of its own, and in a group of its own, so that its children end with it. */
function launch(home: string, program: string, words: string[]): () => Promise<void> {
  const env = { ...process.env, HOME: home, WEBKIT_DISABLE_COMPOSITING_MODE: "1", LANG: "C.UTF-8" };
  const child: ChildProcess = spawn(program, words, { env, detached: true, stdio: "ignore" });
  return async () => {
    if (child.pid && child.exitCode === null) {
      process.kill(-child.pid, "SIGTERM");
      await once(child, "exit");
    }
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  };
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

export async function webKit(): Promise<WebDriver> {
  const port = await freePort();
  const home = mkdtempSync(join(tmpdir(), "parlor-webkit-"));
  const quit = launch(home, "xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`]);
  const post = async (path: string, body: object) => {
    const request = { method: "POST", body: JSON.stringify(body) };
    const answer = await fetch(`http://127.0.0.1:${port}/${path}`, request);
    const { value } = await answer.json();
    if (!answer.ok) throw new Error(JSON.stringify(value));
    return value;
  };
  await expect(() => fetch(`http://127.0.0.1:${port}/status`)).toPass();
  const { sessionId } = await post("session", { capabilities: {} });
  return {
    send: (command, parameters) => post(`session/${sessionId}/${command}`, parameters),
    quit,
  };
}

export async function firefox(): Promise<WebDriver> {
  const home = mkdtempSync(join(tmpdir(), "parlor-firefox-"));
  writeFileSync(join(home, "user.js"), 'user_pref("marionette.port", 0);');
  const quit = launch(home, "firefox-esr", ["--headless", "--marionette", "--profile", home]);
  let port = 0;
  await expect(() => {
    port = Number(readFileSync(join(home, "MarionetteActivePort"), "utf8"));
    expect(port).toBeGreaterThan(0);
  }).toPass();
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  const chunks = socket[Symbol.asyncIterator]();
  // Each message is its length, a colon and JSON, and only one is under way at a time.
  const receive = async (): Promise<unknown[]> => {
    let bytes = Buffer.alloc(0);
    for (;;) {
      bytes = Buffer.concat([bytes, (await chunks.next()).value]);
      const body = bytes.subarray(bytes.indexOf(":") + 1);
      if (body.length >= Number.parseInt(String(bytes), 10)) return JSON.parse(String(body));
    }
  };
  const call = async (name: string, parameters: object) => {
    const message = JSON.stringify([0, 1, name, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = await receive();
    if (error) throw new Error(JSON.stringify(error));
    return (result as { value?: unknown } | null)?.value;
  };
  await receive();
  await call("WebDriver:NewSession", {});
  return { send: (command, parameters) => call(COMMANDS[command], parameters), quit };
}
