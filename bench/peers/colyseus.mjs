// A room for each heat, whose state is its lanes. It is tuned: small buffers and no heartbeat.

import { Room, Server } from "@colyseus/core";
import { Encoder, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { LANES, LANES_INTERVAL_MS, Racer, startOfNextHeat } from "./race.mjs";

Encoder.BUFFER_SIZE = 1024;
const Lane = schema({ name: t.string(), progress: t.float64(), timeMs: t.uint32() }, "Lane");
const Lanes = schema({ lanes: t.array(Lane) }, "Lanes");

class Heat extends Room {
  maxClients = LANES;
  /** @type {Map<string, Racer>} */
  racers = new Map();

  onCreate() {
    const state = new Lanes();
    this.state = state;
    this.patchRate = LANES_INTERVAL_MS;
    this.onMessage("race", (client) => {
      const lane = new Lane({ name: client.sessionId, progress: 0, timeMs: 0 });
      state.lanes.push(lane);
      const racer = new Racer(lane, startOfNextHeat(), (name, body) => client.send(name, body));
      this.racers.set(client.sessionId, racer);
    });
    this.onMessage("move", (client, /** @type {import("./pour.mjs").Move} */ move) => {
      this.racers.get(client.sessionId)?.move(move);
    });
  }
}

const server = new Server({
  transport: new WebSocketTransport({ pingInterval: 0 }),
  greet: false,
  gracefullyShutdown: false,
});
server.define("heat", Heat);
await server.listen(Number(process.env.PORT), "127.0.0.1");
