// Starts the client. The bundler puts each file's address between the double braces.
const splash = document.getElementById("splash");
try {
  const wasm = fetch("{{client.wasm}}");
  const client = await import("{{client.js}}");
  await client.default({ module_or_path: wasm });
  splash.remove();
} catch (error) {
  document.getElementById("splash-failure").hidden = false;
  throw error;
}
