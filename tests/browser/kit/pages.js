import { register } from "node:module";

register("./page-hooks.js", import.meta.url);

/** Loads a module of a game's page in Node. */
export const importPage = (game, file) => import(`../../../games/${game}/page/${file}`);
