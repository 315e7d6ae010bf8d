// The peers' game: Pour on 14 cups, kept as one flat list. 0 is air.

const CUPS = 14;
const CAPACITY = 4;
const COLOURS = 12;

/** @typedef {{ seq: number, units: { [place: number]: number } }} Game */
/** @typedef {{ seq: number, from: number, to: number }} Move */

/** @returns {number[]} */
export function deal() {
  const filled = Array.from({ length: COLOURS * CAPACITY }, (_, place) => (place % COLOURS) + 1);
  return filled.concat(Array((CUPS - COLOURS) * CAPACITY).fill(0));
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
