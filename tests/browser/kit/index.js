// What a browser test needs. Whatever the kit starts for a test ends with that test.

export { openPlayer } from "./player.js";
export { startServer } from "./server.js";
export { slowLink } from "./slow-link.js";
export { eventually } from "./wait.js";
