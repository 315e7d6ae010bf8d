// A room for each heat, over WebSocket only.

import { createServer } from "node:http";
import { Server } from "socket.io";
import { LANES, LANES_INTERVAL_MS, Racer, startOfNextHeat } from "./race.mjs";

const http = createServer((_, response) => response.end()).listen(
  Number(process.env.PORT),
  "127.0.0.1",
);
const io = new Server(http, { transports: ["websocket"], serveClient: false });

class Heat {
  name = crypto.randomUUID();
  startsAt = startOfNextHeat();
  /** @type {import("./race.mjs").Lane[]} */
  lanes = [];
  sent = "";
  timer = setInterval(() => this.sendLanes(), LANES_INTERVAL_MS);

  sendLanes() {
    const now = this.lanes.map((lane) => lane.progress + lane.timeMs).join();
    if (now !== this.sent) io.to(this.name).emit("lanes", this.lanes);
    this.sent = now;
    if (this.lanes.every((lane) => lane.timeMs)) clearInterval(this.timer);
  }
}

/** @type {Heat | undefined} */
let filling;

io.on("connection", (socket) => {
  socket.once("race", () => {
    if (filling?.startsAt !== startOfNextHeat() || filling.lanes.length === LANES) {
      filling = new Heat();
    }
    const lane = { name: socket.id, progress: 0, timeMs: 0 };
    filling.lanes.push(lane);
    socket.join(filling.name);
    const racer = new Racer(lane, filling.startsAt, (name, body) => socket.emit(name, body));
    socket.on("move", (/** @type {import("./pour.mjs").Move} */ move) => racer.move(move));
  });
});
