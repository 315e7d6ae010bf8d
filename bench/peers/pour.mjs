// The peers' game: Pour on 14 cups, kept as one flat list. 0 is air.

const CUPS = 14;
const EMPTY_CUPS = 2;
const CAPACITY = 4;

/** @typedef {{ seq: number, units: number[] }} Game */
/** @typedef {{ seq: number, from: number, to: number }} Move */

/** @type {{ cups: number[][] }} */
const { cups } = JSON.parse(String(process.env.DEAL));
const DEAL = cups.flatMap((cup) =>
  Array.from({ length: CAPACITY }, (_, at) => (cup[at] ?? -1) + 1),
);

/** @returns {Game} */
export function deal() {
  return { seq: 0, units: [...DEAL] };
}

/**
 * From 0 to 1: how many units lie on their own colour, of all that do on a sorted board.
 * @param {Game} game
 */
export function progress({ units }) {
  let joined = 0;
  for (let place = 1; place < units.length; place++) {
    if (place % CAPACITY && units[place] && units[place] === units[place - 1]) joined++;
  }
  return joined / ((CUPS - EMPTY_CUPS) * (CAPACITY - 1));
}

/**
 * The place of the cup's lowest air, or the end of the cup if it is full.
 * @param {Game} game
 * @param {number} cup
 */
function surface({ units }, cup) {
  let place = cup * CAPACITY;
  while (place < (cup + 1) * CAPACITY && units[place]) place++;
  return place;
}

/**
 * Returns how many units were poured, which is 0 if the move is refused.
 * @param {Game} game
 * @param {Move} move
 */
export function pour(game, { seq, from, to }) {
  const areCups = [from, to].every((cup) => Number.isInteger(cup) && cup >= 0 && cup < CUPS);
  if (!areCups || from === to || seq !== game.seq + 1) return 0;
  const { units } = game;
  const [top, landing] = [surface(game, from) - 1, surface(game, to)];
  const colour = top >= from * CAPACITY ? units[top] : undefined;
  if (!colour || (landing > to * CAPACITY && units[landing - 1] !== colour)) return 0;
  const most = Math.min(top + 1 - from * CAPACITY, (to + 1) * CAPACITY - landing);
  let count = 0;
  for (; count < most && units[top - count] === colour; count++) {
    units[top - count] = 0;
    units[landing + count] = colour;
  }
  if (count > 0) game.seq = seq;
  return count;
}
