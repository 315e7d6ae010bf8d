import { EventEmitter, once } from "node:events";
import WebSocket from "ws";

type Message = { type?: string; starts_at?: number; round?: number; state?: { board: Tower } };
type Tower = { slabs: number[] };

/** A scripted guest in a tournament of Stack by the rule Slide. They take a lane in each round. */
export class Entrant {
  private slabs: number[] = [];
  private seq = 0;
  private round = 0;
  private readonly events = new EventEmitter();

  private constructor(private readonly socket: WebSocket) {}

  static async enter(url: string, code: string, name: string): Promise<Entrant> {
    const post = (path: string, init = {}) =>
      fetch(`${url}/api/v1/${path}`, { method: "POST", ...init });
    const { token } = await (await post("guests")).json();
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    await post(`races/${code}/entrants`, { headers, body: JSON.stringify({ name }) });
    const socket = new WebSocket(`${url.replace("http", "ws")}/ws`, "parlor.json");
    const entrant = new Entrant(socket);
    socket.on("message", (data) => entrant.read(code, JSON.parse(String(data))));
    await once(socket, "open");
    entrant.send({ type: "hello", protocol: 1, token });
    entrant.send({ type: "join_lobby", code });
    return entrant;
  }

  /** Puts up to this many more slabs in their places. */
  async sort(moves = Number.POSITIVE_INFINITY): Promise<void> {
    if (this.slabs.length === 0) await once(this.events, "board");
    for (let made = 0; made < moves; made++) {
      const to = this.slabs.findIndex((width, place) => width !== place + 1);
      if (to < 0) break;
      const from = this.slabs.indexOf(to + 1);
      this.slabs.splice(to, 0, ...this.slabs.splice(from, 1));
      this.send([0, ++this.seq, 0, from, to]);
    }
  }

  private read(code: string, { type, starts_at, round = 0, state }: Message): void {
    if (type === "lobby" && starts_at && round > this.round) {
      this.round = round;
      this.send({ type: "enter_race", code });
    } else if (type === "snapshot" && state) {
      this.slabs = state.board.slabs;
      this.seq = 0;
      this.events.emit("board");
    } else if (type === "lobby" && !starts_at) {
      this.slabs = [];
    }
  }

  private send(message: unknown): void {
    this.socket.send(JSON.stringify(message));
  }
}
