// Node's module hook for `importPage`. It resolves a game's imports by address, as a browser does.

const ROOT = new URL("../../../", import.meta.url).href;

export function resolve(specifier, context, next) {
  const [, game, file] = context.parentURL?.replace(ROOT, "").match(/^games\/([^/]+)\/page\/(.+)/) ?? [];
  if (!game) return next(specifier, context);
  const served = `${ROOT}assets/web/games/${game}/`;
  return next(new URL(specifier, served + file).href.replace(served, `${ROOT}games/${game}/page/`), context);
}
