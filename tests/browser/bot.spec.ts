import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "./support/fixtures.ts";

const BOT = fileURLToPath(new URL("../../examples/bot.mjs", import.meta.url));

const runBot = (url: string) =>
  promisify(execFile)(process.execPath, ["--experimental-websocket", BOT, url], {
    timeout: 60_000,
  });

test("the example bot wins a tower and is on its leaderboard", async ({ server, request }) => {
  const { stdout } = await runBot(server.url);

  const { token } = await (await request.post(`${server.url}/api/v1/guests`)).json();
  const headers = { Authorization: `Bearer ${token}` };
  const board = `${server.url}/api/v1/leaderboards/stack/tower-slide`;
  const rows = async () => (await (await request.get(board, { headers })).json()).rows;
  await expect.poll(rows).toMatchObject([{ rank: 1, outcome: { ending: "won" } }]);
  const [{ player, run, outcome }] = await rows();
  expect(stdout).toBe(
    `${player.name}: run ${run} won, ${outcome.moves} moves, ${outcome.merit.score} points\n`,
  );
});

test("the example bot says why it cannot play", async ({ server }) => {
  await server.stop();
  await expect(runBot(server.url)).rejects.toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("No guest: connect ECONNREFUSED"),
  });
});
