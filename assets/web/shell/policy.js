/** @import { Client } from "../net/client.js" */

const RELOADED_KEY = "pulsegate.reloaded-for";

/**
 * A page's security policy names the room nodes that the cluster had when it was loaded. To reach a newer one, the
 * page is loaded again, once for each node. The player keeps their seat.
 * @param {Client} client
 */
export function reloadForNewNodes(client) {
  addEventListener("securitypolicyviolation", ({ blockedURI }) => {
    const node = client.visit?.pass.node;
    if (!node || !blockedURI.startsWith(node) || sessionStorage.getItem(RELOADED_KEY) === node) return;
    sessionStorage.setItem(RELOADED_KEY, node);
    location.reload();
  });
}
