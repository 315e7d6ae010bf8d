import { execFileSync } from "node:child_process";
import { at, centre, type Solver } from "./player.ts";

export type Pour = [from: number, to: number];
/** Colours, bottom first. */
type Cup = string[];

const CAPACITY = 4;

/** A way to sort the board on show, though seldom the shortest. */
export async function plan(player: Solver): Promise<Pour[]> {
  await player.boardIsLive();
  const cups = (await player.board()).map((label) => {
    const contents = /: ([^.]+)/.exec(label)?.[1] ?? "";
    return contents === "empty" ? [] : contents.split(", ");
  });
  const pours = search(cups, new Set());
  if (!pours) throw new Error(`No solution for ${JSON.stringify(cups)}`);
  return pours;
}

/** A way through the first level at par, from the command line's solver. */
export function shortestOfFirstLevel(): Pour[] {
  const parlor = (words: string, input?: Buffer) =>
    execFileSync(String(process.env.PARLOR_BIN), words.split(" "), { input });
  const deal = parlor("deal pour --difficulty easy --level 1");
  return JSON.parse(String(parlor("solve pour - --json", deal))).moves;
}

export async function pour(player: Solver, pours: Pour[]): Promise<void> {
  const cups = await player.controls();
  await player.tap(...pours.flat().map((cup) => centre(at(cups, cup))));
}

export async function solve(player: Solver): Promise<void> {
  await pour(player, await plan(player));
}

function search(cups: Cup[], seen: Set<string>): Pour[] | undefined {
  const isSorted = (cup: Cup) => cup.length % CAPACITY === 0 && new Set(cup).size <= 1;
  if (cups.every(isSorted)) return [];
  const key = cups.map(String).sort().join("|");
  if (seen.has(key)) return undefined;
  seen.add(key);
  // Filling a cup comes before spending an empty one, which keeps solutions short.
  const targets = [...cups.entries()].sort(([, a], [, b]) => b.length - a.length);
  for (const [to, target] of targets) {
    for (const [from, source] of cups.entries()) {
      const moved = from === to || isSorted(source) ? undefined : poured(source, target);
      const rest = moved && search(cups.with(from, moved[0]).with(to, moved[1]), seen);
      if (rest) return [[from, to], ...rest];
    }
  }
  return undefined;
}

function poured(source: Cup, target: Cup): [Cup, Cup] | undefined {
  const [left, filled, colour] = [[...source], [...target], at(source, -1)];
  if ((target.at(-1) ?? colour) !== colour || target.length === CAPACITY) return undefined;
  while (left.at(-1) === colour && filled.length < CAPACITY) filled.push(...left.splice(-1));
  return [left, filled];
}
