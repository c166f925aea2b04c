import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * Gives a server a second address, whose round trip takes `delayMs`. TCP loses nothing, so a loss is played as TCP
 * shows it: the piece comes a round trip late and holds up all behind it.
 */
export async function slowLink(t, url, { delayMs, lossPercent = 0 }) {
  const { hostname, port } = new URL(url);
  const sockets = new Set();
  let seed = 1;
  const isLost = () => (seed = (seed * 48_271) % 2_147_483_647) % 100 < lossPercent;

  const forward = (from, to) => {
    let queue = Promise.resolve();
    const later = (ms, deliver) => (queue = Promise.all([queue, sleep(ms)]).then(deliver));
    sockets.add(from.setNoDelay());
    from.on("data", (piece) => later(delayMs / 2 + (isLost() ? delayMs : 0), () => to.write(piece)));
    from.on("close", () => later(delayMs / 2, () => to.end()));
    // A close follows.
    from.on("error", () => {});
  };
  const proxy = createServer((near) => {
    const far = connect(Number(port), hostname);
    forward(near, far);
    forward(far, near);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  /** Breaks every open connection. New ones still work. */
  const cut = () => sockets.forEach((socket) => socket.destroy());
  t.after(() => {
    cut();
    proxy.close();
  });
  return { url: `http://127.0.0.1:${proxy.address().port}/`, cut };
}
