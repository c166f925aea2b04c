// The server answers this path with the modes that bring their own `mode.js`. See `gateway/http/files.rs`.

/** @type {[name: string, mode: import("./index.js").Mode][]} */
export const BROUGHT = [];
