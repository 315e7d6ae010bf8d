import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** A name for this machine that, like an address on a home network, is not a secure context. */
const HOME_NETWORK = "--host-resolver-rules=MAP parlor.test 127.0.0.1";

function chromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  // The shell has no window of its own to draw, which on two cores is much of the work.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Install Chromium, or set CHROMIUM to its program.");
  return found;
}

export default defineConfig({
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    actionTimeout: 30_000,
    launchOptions: { executablePath: chromium(), args: [HOME_NETWORK] },
  },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    ...["picture", "icons", "screenshots", "big-screens", "loading", "smoothness"].map((name) => ({
      name,
      testMatch: `${name}.ts`,
    })),
  ],
});
