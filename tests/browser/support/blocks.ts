import { at, type Box, centre, type Player, type Point, type Solver } from "./player.ts";

type Cell = { row: number; column: number };
export type Placement = { slot: number; cells: Cell[]; completes: number };

/** From a held piece's lower edge to the finger, in cells. */
const ABOVE_FINGER = 1.2;

const indexOf = ({ row, column }: Cell, size: number) => row * size + column;
const isCell = (label: string) => /, (empty|filled)$/.test(label);
const range = (length: number) => [...Array(length).keys()];

/** Every legal placement on the board on show, from the top left. */
export async function placements(player: Solver): Promise<Placement[]> {
  const labels = await player.board();
  const filled = labels.filter(isCell).map((label) => label.endsWith("filled"));
  const size = Math.sqrt(filled.length);
  const isFree = (cell: Cell) => cell.column < size && filled[indexOf(cell, size)] === false;
  const pieces = labels.slice(0, -filled.length).map(shapeOf);
  return range(filled.length).flatMap((corner) =>
    pieces.flatMap((shape, slot) => {
      const cells = shape.map(({ row, column }) => ({
        row: row + Math.floor(corner / size),
        column: column + (corner % size),
      }));
      const fits = cells.length > 0 && cells.every(isFree);
      return fits ? [{ slot, cells, completes: fullLines(filled, cells) }] : [];
    }),
  );
}

/** Holds a piece over its place, and returns the function that drops it. */
export async function hold(player: Solver, { slot, cells }: Placement) {
  const controls = await player.controls();
  const grid = controls.filter((control) => isCell(control.label));
  const boxes: Box[] = cells.map((cell) => at(grid, indexOf(cell, Math.sqrt(grid.length))));
  const step = at(boxes, 0).width;
  const [xs, ys] = [boxes.map((box) => box.x), boxes.map((box) => box.y)];
  const middle = (sides: number[]) => (Math.min(...sides) + Math.max(...sides) + step) / 2;
  const y = player.hasTouch ? Math.max(...ys) + step * (1 + ABOVE_FINGER) : middle(ys);
  return player.drag(centre(at(controls, slot)), { x: middle(xs), y });
}

export async function place(player: Solver, placement: Placement): Promise<void> {
  await (await hold(player, placement))();
}

/** Packs the grid from the top left, and clears whenever it can. */
export function tidiest(options: Placement[]): Placement {
  return options.find((option) => option.completes > 0) ?? at(options, 0);
}

/** Plays until a line has cleared, starting afresh if the game ends first. */
export async function scoreOnce(player: Player): Promise<void> {
  for (;;) {
    await player.boardIsLive();
    const placement = tidiest(await placements(player));
    await place(player, placement);
    if (placement.completes > 0) return;
    if (await isStuck(player)) await player.press(/again/);
  }
}

/** Packs this many pieces, or fewer if the game ends first. */
export async function playWell(player: Player, pieces: number): Promise<void> {
  for (let placed = 0; placed < pieces && !(await isStuck(player)); placed++) {
    const options = await placements(player);
    if (options.length > 0) await place(player, tidiest(options));
  }
}

/** Scatters pieces without clearing, until none fits. */
export async function playBadly(player: Player): Promise<void> {
  for (let turn = 1; !(await isStuck(player)); turn++) {
    const options = await placements(player);
    const wasteful = options.filter((option) => option.completes === 0);
    const choices = wasteful.length > 0 ? wasteful : options;
    if (choices.length > 0) await place(player, at(choices, (turn * 37) % choices.length));
    else await spendPowerUp(player);
  }
}

/** The middle of the first control with such a label. */
export async function spot(player: Player, label: RegExp): Promise<Point> {
  const controls = await player.controls();
  return centre(
    at(
      controls.filter((control) => label.test(control.label)),
      0,
    ),
  );
}

export async function filledCells(player: Player): Promise<string[]> {
  return (await player.board()).flatMap((label) => /^(\w+), filled$/.exec(label)?.[1] ?? []);
}

/** Taps a power-up, if one is held, and then something that it can be used on. */
async function spendPowerUp(player: Player): Promise<void> {
  const held = (await player.board()).find((label) => /^(Bomb|Turn|New tray)$/.test(label));
  if (!held) return;
  await player.tap(await spot(player, new RegExp(held)));
  if (held !== "New tray")
    await player.tap(await spot(player, held === "Bomb" ? /filled/ : /shaped/));
}

export function isStuck(player: Player): Promise<boolean> {
  return player.page.locator(".stage button").first().isDisabled();
}

function shapeOf(label: string): Cell[] {
  const names = /shaped ([^.]+)/.exec(label)?.[1]?.split(" ") ?? [];
  return names.map((name) => ({
    row: Number(name.slice(1)) - 1,
    column: name.charCodeAt(0) - "A".charCodeAt(0),
  }));
}

function fullLines(filled: boolean[], added: Cell[]): number {
  const size = Math.sqrt(filled.length);
  const has = (cell: Cell) =>
    filled[indexOf(cell, size)] ||
    added.some((other) => indexOf(other, size) === indexOf(cell, size));
  const rows = range(size).filter((row) => range(size).every((column) => has({ row, column })));
  const columns = range(size).filter((column) => range(size).every((row) => has({ row, column })));
  return rows.length + columns.length;
}
