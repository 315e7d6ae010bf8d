import { expect } from "@playwright/test";
import { at, centre, type Player, type Solver } from "./player.ts";
import { DAY_MS } from "./server.ts";

export const RULES = ["Slide", "Lift", "Flip"] as const;
export type Rule = (typeof RULES)[number];
export type Move = [from: number, to: number];
/** One way of making a move: by dragging, tapping or typing. */
export type Hand = (player: Player, move: Move) => Promise<void>;

/** The daily's rule at a time, in milliseconds since 1970. */
export function dailyRule(time: number): Rule {
  return at(RULES, Math.floor(time / DAY_MS) % RULES.length);
}

/** The slabs on show, from the top down. */
export async function widths(player: Solver): Promise<number[]> {
  return (await player.board()).map((label) => Number(/slab (\d+)/.exec(label)?.[1]));
}

/** Drags a slab to a place, and returns the function that lets go. */
export async function hold(player: Solver, [from, to]: Move): Promise<() => Promise<unknown>> {
  const rows = await player.controls();
  return player.drag(centre(at(rows, from)), centre(at(rows, to)));
}

export const drag: Hand = async (player, move) => {
  await (await hold(player, move))();
};

export const tap: Hand = async (player, move) => {
  const rows = await player.controls();
  await player.tap(...move.map((place) => centre(at(rows, place))));
};

export const type: Hand = async (player, move) => {
  for (const place of move) await player.page.locator(".slab").nth(place).press("Enter");
};

/** A way to sort the tower on show, though seldom the shortest. */
export async function plan(player: Solver, rule: Rule): Promise<Move[]> {
  await player.boardIsLive();
  return sorting(await widths(player), rule);
}

export function sorting(slabs: number[], rule: Rule): Move[] {
  const moves: Move[] = [];
  const isSorted = () => slabs.every((width, place) => width === place + 1);
  const toTop = (from: number) => {
    if (from === 0 || isSorted()) return;
    moves.push([from, 0]);
    slabs.unshift(
      ...(rule === "Flip" ? slabs.splice(0, from + 1).reverse() : slabs.splice(from, 1)),
    );
  };
  if (rule === "Slide") return slides(slabs);
  for (let width = slabs.length; width > 0; width--) {
    if (rule === "Flip" && slabs[width - 1] === width) continue;
    toTop(slabs.indexOf(width));
    if (rule === "Flip") toTop(width - 1);
  }
  return moves;
}

function slides(slabs: number[]): Move[] {
  return [...slabs.keys()].flatMap((to): Move[] => {
    const from = slabs.indexOf(to + 1);
    slabs.splice(to, 0, ...slabs.splice(from, 1));
    return from === to ? [] : [[from, to]];
  });
}

/** Sorts the tower on show, and returns how many moves that took. */
export async function solve(player: Player, rule: Rule, hand: Hand = drag): Promise<number> {
  const moves = await plan(player, rule);
  for (const move of moves) await hand(player, move);
  return moves.length;
}

/** Sorts the rounds of Tower mode from the first up to the one with `size` slabs. */
export async function climb(player: Player, rule: Rule, size: number): Promise<void> {
  for (let slabs = 4; slabs <= size; slabs++) {
    await expect(player.page.locator(".slab")).toHaveCount(slabs);
    // Each round is the same work, so only the first, and the last move of the others, is by hand.
    const moves = await plan(player, rule);
    if (slabs > 4) await player.hurry(moves.splice(0, moves.length - 1));
    for (const move of moves) await tap(player, move);
  }
}
