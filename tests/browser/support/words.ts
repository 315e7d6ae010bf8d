import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const LANGUAGES = ["en", "km"] as const;
export type Language = (typeof LANGUAGES)[number];
export const THEMES = ["forest", "classic", "sunset", "ocean", "night", "candy"] as const;

const CLIENT = join(import.meta.dirname, "../../../client");

/** A language's messages by their keys, for steps that must work in any language. */
export function words(language: Language): (key: string) => string {
  const lines = readdirSync(CLIENT, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(`${language}.properties`))
    .flatMap((path) => readFileSync(join(CLIENT, path), "utf8").split("\n"));
  return (key) => {
    const line = lines.find((line) => line.startsWith(`${key} = `));
    if (!line) throw new Error(`There is no message ${key}`);
    return line.slice(`${key} = `.length);
  };
}
