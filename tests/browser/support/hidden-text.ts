/**
 * Runs in the page. Finds text that runs off the screen or out of its button or card, that is
 * clipped, or that lies under something else even when scrolled to. Only `name` may be shortened.
 */
export function hiddenText(name: string): string[] {
  const found = document.documentElement.scrollWidth > innerWidth ? ["the page is too wide"] : [];
  const front = document.querySelector("dialog[open]") ?? document.body;
  const walker = document.createTreeWalker(front, NodeFilter.SHOW_TEXT);
  const isOutside = (inner: DOMRect, outer: DOMRect) =>
    inner.left < outer.left - 1 || inner.right > outer.right + 1;
  // A line's box is taller than its letters, so only its middle half must show.
  const isAboveOrBelow = (line: DOMRect, outer: DOMRect) =>
    line.top + line.height / 4 < outer.top || line.bottom - line.height / 4 > outer.bottom;

  const isClipped = (lines: DOMRect[], holder: Element | null): boolean => {
    for (let box = holder; box && box !== document.documentElement; box = box.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(box);
      const edges = box.getBoundingClientRect();
      if (overflowX === "hidden" && lines.some((line) => isOutside(line, edges))) return true;
      if (overflowY === "hidden" && lines.some((line) => isAboveOrBelow(line, edges))) return true;
      if (overflowY === "auto") break;
    }
    return false;
  };

  const isCovered = (line: DOMRect, holder: Element): boolean =>
    [0.1, 0.5, 0.9].some((share) => {
      const top = document.elementFromPoint(line.x + line.width * share, line.y + line.height / 2);
      if (top?.contains(holder) || holder.contains(top)) return false;
      // A link with no face of its own makes a daily's words lead to its leaderboard.
      if (top?.matches(".returning .daily > .round")) return false;
      // A request floats over the screen until it is answered, but must leave the way back free.
      if (top?.closest(".callout")) return Boolean(holder.closest("header"));
      return (
        !top ||
        getComputedStyle(top).background.includes("rgb(") ||
        Boolean(top.closest("button, .button"))
      );
    });

  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    const holder = text.parentElement;
    const words = text.textContent?.trim();
    if (!words || !holder?.checkVisibility({ visibilityProperty: true })) continue;
    if (holder.closest(".unseen, textarea, [inert], .toast")) continue;
    const line = holder.closest(".name, h1") ?? holder;
    if (name && words.includes(name) && getComputedStyle(line).textOverflow === "ellipsis")
      continue;
    holder.scrollIntoView({ block: "center" });
    const range = new Range();
    range.selectNodeContents(text);
    const lines = [...range.getClientRects()].filter((line) => line.width > 0);
    const box = (
      holder.closest("a, button, .card, .sheet") ?? document.body
    ).getBoundingClientRect();
    if (lines.some((line) => isOutside(line, box))) found.push(`sticks out: ${words}`);
    else if (isClipped(lines, holder)) found.push(`clipped: ${words}`);
    // The banner lies over all else, but takes no pointer, so it would seem to lie under it.
    else if (holder.closest(".banner")) continue;
    else if (lines.some((line) => isCovered(line, holder))) found.push(`covered: ${words}`);
    else if (holder.matches(".code") && lines.length > 1) found.push(`wraps: ${words}`);
  }
  for (const scrolled of document.querySelectorAll("html, .sheet, .sheet-body, .overlay")) {
    scrolled.scrollTop = 0;
  }
  return found;
}
