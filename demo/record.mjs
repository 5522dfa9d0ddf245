// Makes tour.jsonl from script.json with the official MCP client. scripts/record-demo runs it.
import { appendFileSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

const require = createRequire(join(process.env.SYMWALK_SERVERS, "npm/"));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const here = (name) => join(import.meta.dirname, name);
const { title, task, steps } = JSON.parse(readFileSync(here("script.json"), "utf8"));
const root = realpathSync(here("bakery"));
const scratch = mkdtempSync(join(tmpdir(), "symwalk-demo-"));
const recording = join(scratch, "tour.jsonl");
const narrate = (fields) =>
  appendFileSync(recording, JSON.stringify({ type: "symwalk/narration", version: 1, ...fields }) + "\n");

// The script names a place by the text that starts there, which must occur once in its file.
function call([operation, file_path, text]) {
  const [before, ...after] = readFileSync(join(root, file_path), "utf8").split(text);
  if (after.length !== 1) throw new Error(`${file_path} holds "${text}" ${after.length} times`);
  const lines = before.split("\n");
  return { name: "lsp", arguments: { operation, file_path, line: lines.length, character: lines.at(-1).length + 1 } };
}

const client = new Client({ name: "record-demo", version: "1" });
try {
  narrate({ title, task, scripted: true });
  const args = ["mcp", "--config", here("../cordis.yml"), "--root", root, "--record", recording];
  await client.connect(new StdioClientTransport({ command: process.argv[2], args, env: process.env }));
  for (const { words, ask } of steps) {
    narrate({ words });
    const { isError, content } = await client.callTool(call(ask));
    if (isError || content.length > 1 || content[0].text.startsWith("No ")) {
      throw new Error(`${ask.join(" ")}: ${JSON.stringify(content)}`);
    }
  }
  // The root is the only path of this machine in a recording that stays inside its project.
  const tour = readFileSync(recording, "utf8").replaceAll(JSON.stringify(root), '"/bakery"');
  if (/"path":"\//.test(tour) || tour.includes(root)) throw new Error("the tour names a file outside the project");
  writeFileSync(here("tour.jsonl"), tour);
} finally {
  await client.close();
  rmSync(scratch, { recursive: true });
}
