// Looks up what a style sheet or a script uses in MDN's tables, for the oldest browsers.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { BrowserName, CompatData, Identifier } from "@mdn/browser-compat-data";
import * as acorn from "acorn";
import { simple as walkScript } from "acorn-walk";
import * as css from "css-tree";

const TABLES: CompatData = createRequire(import.meta.url)("@mdn/browser-compat-data");
const OLDEST: Partial<Record<BrowserName, string>> = JSON.parse(
  readFileSync(new URL("../../../client/oldest-browsers.json", import.meta.url), "utf8"),
);
/** The last edition that they all read in full. */
const SYNTAX = 2021;

function isSupported(feature: Identifier | undefined, hasPrefix = false): boolean {
  const rank = (version: string): number => {
    const [major = 0, minor = 0] = version.replace("≤", "").split(".").map(Number);
    return major * 100 + minor;
  };
  return Object.entries(OLDEST).every(([browser, version]) => {
    const isReached = (since: unknown) => typeof since === "string" && rank(since) <= rank(version);
    const statements = feature?.__compat?.support[browser as BrowserName];
    if (!statements) return true;
    return [statements]
      .flat()
      .filter((it) => !it.flags && !it.alternative_name && (hasPrefix || !it.prefix))
      .some((it) => isReached(it.version_added) && !isReached(it.version_removed));
  });
}

function entry(table: Identifier | undefined, name: string): Identifier | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}

/** What some of the browsers lack. Whatever stands under `@supports` is passed over. */
export function missingForStyles(sheet: string): string[] {
  const missing = new Set<string>();
  const { properties, selectors, types } = TABLES.css;
  const check = (name: string, feature?: Identifier, hasPrefix = false): void => {
    if (!isSupported(feature, hasPrefix)) missing.add(name);
  };
  const options = { parseCustomProperty: true, parseAtrulePrelude: false };
  css.walk(css.parse(sheet, options), function (node) {
    const property = this.declaration?.property ?? "";
    switch (node.type) {
      case "Atrule":
        if (node.name === "supports") return css.walk.skip;
        check(`@${node.name}`, entry(TABLES.css["at-rules"], node.name));
        if (node.prelude && /[<>]|\bor\b|not ?\(|\(\(/.test(css.generate(node.prelude))) {
          missing.add(`@${node.name} ${css.generate(node.prelude)}`);
        }
        break;
      case "Rule":
        if (this.rule) missing.add("nesting");
        break;
      case "Raw":
        if (!this.atrulePrelude && node.value.includes("{")) missing.add("nesting");
        break;
      case "Declaration": {
        const isTwin = (it: css.CssNode) =>
          it.type === "Declaration" && it.property === `-webkit-${node.property}`;
        const hasPrefix = this.block?.children.some(isTwin);
        if (this.atrule?.name !== "font-face" && !node.property.startsWith("-")) {
          check(node.property, entry(properties, node.property), hasPrefix);
        }
        break;
      }
      case "Identifier":
        // A phone has no cursor, and a list of fonts has its own fallbacks.
        if (
          !["cursor", "font-family"].includes(property) &&
          isSupported(entry(properties, property))
        ) {
          check(`${property}: ${node.name}`, entry(entry(properties, property), node.name));
        }
        break;
      case "Operator":
        if (property === "content") check("content: /", properties?.content?.alt_text);
        break;
      case "Function":
        for (const table of [types, types?.color, types?.gradient, types?.image]) {
          check(`${node.name}()`, entry(table, node.name));
        }
        break;
      case "Dimension":
        if (/^[dsl]v/.test(node.unit)) {
          check(node.unit, types?.length?.viewport_percentage_units_dynamic);
        } else {
          check(node.unit, entry(types?.length, node.unit));
        }
        break;
      case "PseudoClassSelector":
      case "PseudoElementSelector":
        if (!node.name.startsWith("-")) check(`:${node.name}`, entry(selectors, node.name));
        break;
    }
    return undefined;
  });
  return [...missing].sort();
}

/**
 * A member's owner is not known, so one counts as missing if no owner of that name has it.
 * Plain words, such as `run`, are passed over: our own objects have members of those names.
 */
export function missingForScript(script: string): string[] {
  const missing = new Set<string>();
  const globals = { ...TABLES.api, ...TABLES.javascript.builtins } as Identifier;
  const owners = Object.values(globals) as Identifier[];
  walkScript(acorn.parse(script, { ecmaVersion: SYNTAX, sourceType: "module" }), {
    Identifier({ name }) {
      const isGlobal = /^[A-Z]|^structuredClone$/.test(name);
      if (isGlobal && !isSupported(entry(globals, name))) missing.add(name);
    },
    MemberExpression({ object, property, computed }) {
      if (computed || property.type !== "Identifier") return;
      const { name } = property;
      const owner = object.type === "Identifier" ? entry(globals, object.name) : undefined;
      const own = entry(owner, `${name}_static`) ?? entry(owner, name);
      const guesses = /[A-Z]/.test(name) ? owners.flatMap((it) => entry(it, name) ?? []) : [];
      const meanings = own ? [own] : guesses;
      if (meanings.length > 0 && !meanings.some((it) => isSupported(it))) missing.add(`.${name}`);
    },
  });
  return [...missing].sort();
}
