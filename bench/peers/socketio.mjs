// A game for each socket, over WebSocket only.

import { createServer } from "node:http";
import { Server } from "socket.io";
import { deal, pour } from "./pour.mjs";

const http = createServer().listen(Number(process.env.PORT), "127.0.0.1");

new Server(http, { transports: ["websocket"], serveClient: false }).on("connection", (socket) => {
  const game = { seq: 0, units: deal() };
  socket.emit("game", game);
  socket.on("move", (/** @type {import("./pour.mjs").Move} */ move) => {
    const units = pour(game, move);
    if (units > 0) socket.emit("diff", { seq: move.seq, from: move.from, to: move.to, units });
    else socket.emit("refused");
  });
});
