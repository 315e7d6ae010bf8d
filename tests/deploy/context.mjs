// Copies the files that `.dockerignore` leaves into a new folder. Usage: node context.mjs FOLDER

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const dockerignore = createRequire(new URL("../browser/", import.meta.url))("@balena/dockerignore");

const folder = process.argv[2];
if (!folder) throw new Error("Name the folder to copy into.");
const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
const files = execFileSync("git", listing, { encoding: "utf8" }).split("\0").filter(existsSync);
const rules = dockerignore().add(readFileSync(".dockerignore", "utf8"));
for (const file of rules.filter(files)) cpSync(file, join(folder, file));
