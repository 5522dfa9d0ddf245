// The official MCP client, driven by lines. Usage: node mcp_client.mjs COMMAND ARGS...
// It prints what the server says of itself, then the result of each call that it reads. A call with `"abort": true` is
// cancelled at its first progress notification.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const require = createRequire(`${process.env.SYMWALK_SERVERS}/npm/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "symwalk-tests", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
console.log(JSON.stringify({ instructions: client.getInstructions(), ...(await client.listTools()) }));

for await (const line of createInterface({ input: process.stdin })) {
  const { abort, ...call } = JSON.parse(line);
  const controller = new AbortController();
  const options = { signal: controller.signal, onprogress: () => abort && controller.abort() };
  const result = client.callTool({ name: "lsp", arguments: call }, undefined, options);
  console.log(JSON.stringify(await result.catch((error) => ({ aborted: controller.signal.aborted, error: `${error}` }))));
}
await client.close();
