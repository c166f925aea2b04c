// Pictures that modes draw beside a row's form. A mode that answers the call `MODE/preview` brings a `preview.js`.

/**
 * @import { Fields } from "./draft.js"
 * @typedef {{ element: HTMLElement, show: (fields: Fields) => unknown }} Preview It is shown each edit, saved or not.
 * @typedef {{ of: (table: string, id: string) => Preview | undefined }} Previewer The file's default export.
 */

/** @type {Previewer[]} */
let previewers = [];

/** A file that fails to load costs only its preview. @param {string[]} calls Those that the token allows. */
export async function loadPreviews(calls) {
  const files = calls.filter((path) => path.endsWith("/preview")).map((path) => import(`/games/${path}.js`));
  previewers = (await Promise.all(files.map((file) => file.catch(reportError)))).flatMap((file) => file?.default ?? []);
}

/** @param {string} table @param {string} id */
export const previewOf = (table, id) => previewers.map((previewer) => previewer.of(table, id)).find(Boolean);
