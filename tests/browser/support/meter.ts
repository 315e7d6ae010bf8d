import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A way to a server that counts every byte sent back: headers, sockets and workers too. */
export class Meter {
  bytes = 0;
  private readonly sockets: Socket[] = [];
  private readonly listener = createServer((browser) => {
    const server = connect(Number(new URL(this.target).port), "127.0.0.1");
    server.on("data", (chunk) => {
      this.bytes += chunk.length;
    });
    browser.pipe(server).pipe(browser);
    for (const socket of [browser, server]) {
      this.sockets.push(socket.on("error", () => browser.destroy()));
    }
  });

  constructor(private readonly target: string) {}

  /** Returns the address to visit. */
  async open(): Promise<string> {
    await once(this.listener.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  close(): void {
    this.listener.close();
    for (const socket of this.sockets) socket.destroy();
  }
}
