// A bot that sorts a Stack tower. The messages are described in docs/protocol.md.
//
//   node --experimental-websocket examples/bot.mjs http://127.0.0.1:8080

const ACTION = 0;
const TAKEN = 1;
const MOVE = 0;

/** @type {(why: string) => never} */
const fail = (why) => {
  console.error(why);
  process.exit(1);
};

const server = process.argv[2] ?? fail("Usage: node --experimental-websocket bot.mjs URL");
if (!globalThis.WebSocket) fail("Run Node with --experimental-websocket.");

const guest = await Promise.resolve()
  .then(() => fetch(new URL("/api/v1/guests", server), { method: "POST" }))
  .then((response) => response.json())
  .catch((error) => fail(`No guest: ${error.cause?.message ?? error.message}`));
if (guest.error) fail(`No guest: ${guest.error.message}`);

const socket = new WebSocket(new URL("/ws", server.replace(/^http/, "ws")), "parlor.json");
/** @param {object} message */
const send = (message) => socket.send(JSON.stringify(message));

let seq = 0;
/** @type {number[]} The widths, from the top down. */
let slabs = [];

// An insertion sort. It waits for each answer, so there is never a move to take back.
function play() {
  const from = slabs.findIndex((width, place) => width < (slabs[place - 1] ?? 0));
  if (from < 0) return; // Sorted: `finished` is on its way.
  const to = slabs.findIndex((width) => width > (slabs[from] ?? 0));
  send([ACTION, ++seq, MOVE, from, to]);
}

/** @param {number[]} diff A Slide diff, without the run's own tag. */
function patch([, from = 0, to = 0, ...appended]) {
  slabs.splice(to, 0, ...slabs.splice(from, 1));
  // The move that sorts a round brings the next. Cut by `count`, since arrays may grow.
  const [_sorting, _timeBonus, _clockMs, _par, count, ...widths] = appended;
  if (count) slabs = widths.slice(0, count);
}

socket.onopen = () => send({ type: "hello", protocol: 1, token: guest.token });
socket.onerror = () => fail("The socket failed.");
socket.onclose = ({ code, reason }) => fail(`The socket closed: ${code} ${reason}`);
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (Array.isArray(message)) {
    const [tag, _seq, _timeMs, _unsaved, action, ...diff] = message;
    if (tag !== TAKEN || action !== MOVE) return;
    patch(diff);
    return play();
  }
  // No default: a client ignores what it does not know.
  switch (message.type) {
    case "welcome":
      return send({ type: "start", game: "stack", mode: "tower-slide" });
    case "snapshot":
      seq = message.state.tally.seq;
      slabs = message.state.board.slabs;
      return play();
    case "refused":
      return fail(`Move ${message.seq} was refused: ${message.reason}`);
    case "error":
      return fail(`${message.request} failed: ${message.error.message}`);
    case "superseded":
      return fail("Another socket took the run.");
    case "finished": {
      const { outcome, review } = message.result;
      const result = `${outcome.ending}, ${outcome.moves} moves, ${outcome.merit.score} points`;
      // A server keeps a run that is too fast for a person off its leaderboards.
      const note = review ? ` (${review}, so not ranked)` : "";
      console.log(`${guest.me.name}: run ${message.run} ${result}${note}`);
      process.exit(0);
    }
  }
};
