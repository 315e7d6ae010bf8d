// Runs a Rust test program that was built for wasm32-unknown-unknown. It has no output there:
// a failed test panics, which traps and so fails this script.
import { readFileSync } from "node:fs";

const [, , program = ""] = process.argv;
const { instance } = await WebAssembly.instantiate(readFileSync(program));
const main = /** @type {(argc: number, argv: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
if (process.exitCode === 0) console.log("the tests pass on wasm too");
