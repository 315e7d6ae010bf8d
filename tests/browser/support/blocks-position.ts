import { decode, encode } from "@msgpack/msgpack";
import type { Player } from "./player.ts";
import type { Server } from "./server.ts";

export type Position = {
  /** A row on each line, with # for a filled cell. */
  grid: string;
  tray: number[];
  next: number[];
  held: ("bomb" | "turn" | "new_tray")[];
};

/** A piece as docs/protocol-games.md writes it, from rows such as "##/#.". */
export function piece(family: number, drawing: string): number {
  const marks = drawing.split("/").flatMap((row) => [...row.padEnd(5)]);
  return marks.reduce((bits, mark, bit) => (mark === "#" ? bits | (1 << bit) : bits), family << 25);
}

/** Opens a Power run that was dealt this position, since play earns power-ups only by luck. */
export async function openPowerAt(player: Player, server: Server, position: Position) {
  await player.page.goto("/run/start/blocks/power");
  await player.boardIsLive();
  const address = player.page.url();
  await player.page.goto("about:blank");
  await server.stop();

  const stored = Buffer.from(server.query("SELECT encode(deal, 'hex') FROM runs"), "hex");
  const deal = decode(stored) as { board: object };
  const { grid, tray, next, held } = position;
  const cells = [...grid.replace(/\s/g, "")].map((mark, at) => (mark === "#" ? 1 + (at % 11) : 0));
  Object.assign(deal.board, { cells, tray, next, power_ups: { held, earned: 0 } });
  const hex = Buffer.from(encode(deal)).toString("hex");
  server.query(`UPDATE runs SET deal = decode('${hex}', 'hex')`);

  await server.start();
  await player.page.goto(address);
  await player.boardIsLive();
}
