// The package as Node.js sees it, whose version 20 has no WebSocket of its own.

// @ts-expect-error Its types would bring Node's globals into the check of the page.
import NodeSocket from "ws";
import { Client as PortableClient } from "./client.js";

export * from "./index.js";

/** @template [Schema=any] @extends {PortableClient<Schema>} */
export class Client extends PortableClient {
  /** @param {string} server @param {ConstructorParameters<typeof PortableClient>[1]} [options] */
  constructor(server, options) {
    super(server, { WebSocket: NodeSocket, ...options });
  }
}
