import type { Page } from "@playwright/test";

declare global {
  interface Window {
    crowd: WebSocket[];
    tokens: string[];
  }
}

/** Scripted guests, each on a socket of their own, for screens that need more than a few people. */
export class Crowd {
  private constructor(private readonly page: Page) {}

  /** They live in `page` until it loads another. Their tokens take the place of its cookie. */
  static async gather(page: Page, names: string[]): Promise<Crowd> {
    await page.evaluate(async (names) => {
      [window.crowd, window.tokens] = [[], []];
      for (const name of names) {
        const { token } = await (await fetch("/api/v1/guests", { method: "POST" })).json();
        const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
        await fetch("/api/v1/me", { method: "PATCH", headers, body: JSON.stringify({ name }) });
        const socket = new WebSocket(`ws://${location.host}/ws`, "parlor.json");
        socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: 1, token }));
        await new Promise((welcomed) => socket.addEventListener("message", welcomed));
        window.crowd.push(socket);
        window.tokens.push(token);
      }
    }, names);
    return new Crowd(page);
  }

  /** Each asks the owner of this code to be friends. */
  ask(code: string): Promise<void> {
    return this.post("me/friends", { code });
  }

  joinClub(code: string): Promise<void> {
    return this.post(`clubs/codes/${code}`, { may_watch: true });
  }

  private async post(path: string, data: object): Promise<void> {
    await this.page.evaluate(
      async ({ path, body }) => {
        for (const token of window.tokens) {
          const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
          await fetch(`/api/v1/${path}`, { method: "POST", headers, body });
        }
      },
      { path, body: JSON.stringify(data) },
    );
  }

  /** The first of them makes a private race. Returns its code. */
  createRace(wanted: object): Promise<string> {
    return this.page.evaluate(async (wanted) => {
      const headers = {
        Authorization: `Bearer ${window.tokens[0]}`,
        "Content-Type": "application/json",
      };
      const body = JSON.stringify(wanted);
      return (await (await fetch("/api/v1/races", { method: "POST", headers, body })).json()).code;
    }, wanted);
  }

  async join(code: string): Promise<void> {
    await this.send({ type: "join_lobby", code }, '"type":"lobby"');
  }

  /** All get ready, take their lanes and see the board. */
  async start(code: string): Promise<void> {
    await this.send({ type: "ready", is_ready: true }, '"starts_at":\\d');
    await this.send({ type: "enter_race", code }, '"type":"snapshot"');
  }

  /** One of them sorts a tower of eight, after wasting this many pairs of moves. */
  async sortTower(who: number, wasted: number): Promise<void> {
    await this.page.evaluate(
      ({ who, wasted }) =>
        new Promise((finished) => {
          const socket = window.crowd[who] as WebSocket;
          let seq = 0;
          const slide = (from: number, to: number) =>
            socket.send(JSON.stringify([0, ++seq, 0, from, to]));
          socket.onmessage = ({ data }) => {
            const { type, state } = JSON.parse(data);
            if (type === "finished") finished(null);
            if (type !== "snapshot") return;
            const slabs: number[] = state.board.slabs;
            for (let move = 0; move < 2 * wasted; move++) slide(0, 1);
            for (const to of slabs.keys()) {
              const from = slabs.indexOf(to + 1);
              slabs.splice(to, 0, ...slabs.splice(from, 1));
              if (from !== to) slide(from, to);
            }
          };
          socket.send(JSON.stringify({ type: "start", game: "stack", mode: "slide-8" }));
        }),
      { who, wasted },
    );
  }

  /** The first of them makes these moves of Stack, which must finish their run. */
  async play(moves: number[][]): Promise<void> {
    await this.page.evaluate(
      (moves) =>
        new Promise((finished) => {
          const socket = window.crowd[0] as WebSocket;
          socket.onmessage = ({ data }) => data.includes('"type":"finished"') && finished(null);
          for (const [made, move] of moves.entries())
            socket.send(JSON.stringify([0, made + 1, 0, ...move]));
        }),
      moves,
    );
  }

  async resign(): Promise<void> {
    await this.send([0, 1, 2], '"type":"finished"');
  }

  /** Each sends the message, and waits for one that matches the pattern `answer`. */
  async send(message: unknown, answer: string): Promise<void> {
    await this.page.evaluate(
      async ({ message, answer }) => {
        const ask = (socket: WebSocket) =>
          new Promise((answered) => {
            socket.onmessage = ({ data }) => new RegExp(answer).test(data) && answered(null);
            socket.send(JSON.stringify(message));
          });
        await Promise.all(window.crowd.map(ask));
      },
      { message, answer },
    );
  }
}
