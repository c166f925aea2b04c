// For tests that play gems.

export const COLUMNS = 7;
const RED = 0;

export const battleOf = (player) => player.read(({ stage }) => stage.game.table.battle);

/** Four red gems, each touching the one before. */
export async function redLine(player) {
  const { gems } = (await battleOf(player)).teams[0];
  const touch = (a, b) =>
    Math.abs((a % COLUMNS) - (b % COLUMNS)) <= 1 && Math.abs(Math.floor(a / COLUMNS) - Math.floor(b / COLUMNS)) <= 1;
  const reds = gems.filter((gem) => gem.colour === RED).map((gem) => gem.cell);
  const longer = (line) =>
    reds.filter((cell) => !line.includes(cell) && touch(cell, line.at(-1))).map((cell) => [...line, cell]);
  const lines = reds
    .map((cell) => [cell])
    .flatMap(longer)
    .flatMap(longer)
    .flatMap(longer);
  const isDiagonal = ([a, b]) => ![1, COLUMNS].includes(Math.abs(a - b));
  return lines.find(isDiagonal);
}

/** Where cells lie on the page. */
export const placesOf = (player, cells) =>
  player.read(({ stage }, wanted) => {
    const [board] = stage.game.table.boards;
    const { left, top, size } = board.placement;
    return wanted.map((cell) => board.centreOf(cell)).map(([x, y]) => ({ x: left + x * size, y: top + y * size }));
  }, cells);

/** Leaves the button down. */
export async function drag(player, cells) {
  const [first, ...rest] = await placesOf(player, cells);
  await player.page.mouse.move(first.x, first.y);
  await player.page.mouse.down();
  for (const { x, y } of rest) await player.page.mouse.move(x, y);
}
