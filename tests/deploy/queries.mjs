// Asks a Prometheus that scrapes real nodes about the shipped dashboard and alerts.
//
//   node queries.mjs URL answers QUERY
//   node queries.mjs URL have-data

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** @typedef {{ name: string, query: string, health: string }} Rule */
/** @typedef {{ panels: { targets: { expr: string }[] }[] }} Dashboard */

const [prometheus, command, ...words] = process.argv.slice(2);

/** @param {string} path */
async function get(path) {
  const answer = await (await fetch(`${prometheus}/api/v1/${path}`)).json();
  assert.equal(answer.status, "success", `${decodeURIComponent(path)}: ${answer.error}`);
  return answer.data;
}

/** @param {string} path */
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

/** @param {string} query */
async function requireData(query) {
  /** @type {{ result: { value: [number, string] }[] }} */
  const { result } = await get(`query?query=${encodeURIComponent(query)}`);
  const hasNumber = result.some(({ value }) => Number.isFinite(Number(value[1])));
  assert.ok(hasNumber, `no data for ${query}`);
}

/** @param {Rule[]} rules */
async function requireDataEverywhere(rules) {
  /** @type {Dashboard} */
  const { panels } = JSON.parse(read("../../deploy/monitoring/dashboard.json"));
  const queries = panels.flatMap(({ targets }) => targets.map(({ expr }) => expr));
  assert.ok(queries.length > 0 && rules.length > 0, "there is nothing to check");
  for (const query of queries) await requireData(query.replaceAll("$__rate_interval", "10m"));

  const ruleTests = read("alerts.test.yml");
  for (const { name, query, health } of rules) {
    assert.equal(health, "ok", `${name} has not been evaluated`);
    assert.ok(ruleTests.includes(`alertname: ${name}\n`), `${name} has no test`);
    // A sound system raises no alert, so ask for the measure without its threshold.
    await requireData(query.replace(/ (==|>|<) [\d.]+$/, ""));
  }
  console.log(`${queries.length} dashboard queries and ${rules.length} alerts have data`);
}

/** @type {{ groups: { rules: Rule[] }[] }} */
const { groups } = await get("rules");
const rules = groups.flatMap((group) => group.rules);
if (command === "answers") {
  await requireData(words.join(" "));
} else {
  assert.equal(command, "have-data");
  await requireDataEverywhere(rules);
}
