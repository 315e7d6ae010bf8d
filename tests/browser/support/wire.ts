import { decode, encode } from "@msgpack/msgpack";
import type { Page, WebSocketRoute } from "@playwright/test";

/** The page's way to its server, in the test's hands. */
export class Wire {
  /** While set, frames vanish in both directions and nothing is closed, as in a tunnel. */
  isSilent = false;
  /** Added to each time of day that the server tells. */
  aheadMs = 0;
  /** While set, what the server sends waits in it, as on a slow link. */
  private held?: (() => void)[];
  private client?: WebSocketRoute;
  private onAction?: (action: number[], server: WebSocketRoute) => void;

  static async tap(page: Page): Promise<Wire> {
    const wire = new Wire();
    await page.routeWebSocket("**/ws", (client) => {
      wire.client = client;
      const server = client.connectToServer();
      server.onMessage((frame) => {
        const pass = () => client.send(wire.dated(frame as Buffer));
        if (wire.held) wire.held.push(pass);
        else if (!wire.isSilent) pass();
      });
      client.onMessage((frame) => wire.isSilent || wire.forward(frame as Buffer, server));
    });
    return wire;
  }

  /** Holds the server's frames back, and gives the function that lets them go. */
  holdAnswers(): () => void {
    const held: (() => void)[] = [];
    this.held = held;
    return () => {
      this.held = undefined;
      for (const pass of held) pass();
    };
  }

  /** Ends the page's present socket, as its server might. */
  async hangUp(code: number): Promise<void> {
    await this.client?.close({ code });
  }

  /** Holds the next action back, and gives a function that sends other integers in its place. */
  holdNextAction(): Promise<(replacement: number[]) => void> {
    return new Promise((resolve) => {
      this.onAction = ([tag, seq], server) => {
        this.onAction = undefined;
        resolve((replacement) => server.send(Buffer.from(encode([tag, seq, ...replacement]))));
      };
    });
  }

  private dated(frame: Buffer): Buffer {
    const message = decode(frame) as { now?: number };
    if (!this.aheadMs || !message.now) return frame;
    return Buffer.from(encode({ ...message, now: message.now + this.aheadMs }));
  }

  private forward(frame: Buffer, server: WebSocketRoute): void {
    const message = decode(frame);
    if (this.onAction && Array.isArray(message)) this.onAction(message, server);
    else server.send(frame);
  }
}
