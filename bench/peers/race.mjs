// What both peers do in a race: judge moves, commit the result to Postgres, and rank it in Redis.

import pg from "pg";
import { createClient } from "redis";
import { deal, pour, progress } from "./pour.mjs";

export const LANES = 8;
/** As often as Parlor sends them in a crowd. */
export const LANES_INTERVAL_MS = 1000;
const COUNTDOWN_MS = 8000;
const SHORTEST_COUNTDOWN_MS = 3000;
const LEADERBOARD = `peer:${process.pid}`;

const postgres = new pg.Pool({ connectionString: process.env.DATABASE_URL });
const redis = await createClient({ url: process.env.REDIS_URL }).connect();
await postgres.query(
  "CREATE TABLE results (player text PRIMARY KEY, moves int NOT NULL, time_ms int NOT NULL)",
);

/** @typedef {{ name: string, progress: number, timeMs: number }} Lane */
/** @typedef {(name: string, message: object) => void} Send */

let nextStart = 0;

export function startOfNextHeat() {
  if (nextStart < Date.now() + SHORTEST_COUNTDOWN_MS) nextStart = Date.now() + COUNTDOWN_MS;
  return nextStart;
}

export class Racer {
  game = deal();

  /**
   * @param {Lane} lane
   * @param {number} startsAt
   * @param {Send} send
   */
  constructor(lane, startsAt, send) {
    this.lane = lane;
    this.startsAt = startsAt;
    this.send = send;
    send("countdown", { startsAt });
    setTimeout(() => send("board", this.game), startsAt - Date.now());
  }

  /** @param {import("./pour.mjs").Move} move */
  move(move) {
    const units = pour(this.game, move);
    if (units === 0) return this.send("refused", move);
    this.lane.progress = progress(this.game);
    if (this.lane.progress < 1) return this.send("diff", { ...move, units });
    this.finish({ ...move, units });
  }

  /**
   * The last move is answered once the result is committed.
   * @param {object} diff
   */
  async finish(diff) {
    const { name } = this.lane;
    const timeMs = Date.now() - this.startsAt;
    const text = "INSERT INTO results VALUES ($1, $2, $3)";
    await postgres.query({ name: "result", text, values: [name, this.game.seq, timeMs] });
    this.lane.timeMs = timeMs;
    this.send("diff", diff);
    const [, rank, total, top] = await Promise.all([
      redis.zAdd(LEADERBOARD, { score: timeMs, value: name }),
      redis.zRank(LEADERBOARD, name).then(Number),
      redis.zCard(LEADERBOARD),
      redis.zRangeWithScores(LEADERBOARD, 0, 9),
    ]);
    const neighbours = await redis.zRangeWithScores(LEADERBOARD, Math.max(rank - 2, 0), rank + 2);
    this.send("standings", { rank, total, top, neighbours });
  }
}
