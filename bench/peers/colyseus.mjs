// A room for each player, tuned: small buffers, no heartbeat, no timer, and a patch per move.

import { Room, Server } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { deal, pour } from "./pour.mjs";

Encoder.BUFFER_SIZE = 1024;
const Game = schema({ seq: t.uint32(), units: t.array("uint8") }, "Game");

class Table extends Room {
  maxClients = 1;

  onCreate() {
    const game = new Game();
    game.seq = 0;
    game.units.push(...deal());
    this.state = game;
    // Turning patches off starts a 60 Hz clock, unless the room has a timestep at that moment.
    this.setTimestep(() => {});
    this.patchRate = null;
    this.setTimestep(undefined);
    this.onMessage("move", (client, /** @type {import("./pour.mjs").Move} */ move) => {
      if (pour(game, move) > 0) this.broadcastPatch();
      else client.send("refused");
    });
  }
}

const server = new Server({
  transport: new WebSocketTransport({ pingInterval: 0 }),
  greet: false,
  gracefullyShutdown: false,
});
server.define("table", Table);
await server.listen(Number(process.env.PORT), "127.0.0.1");
