// DSH's own packages behind the protocol of `symwalk query --stdin`: a tool call per line in, a line out.
// The line holds only a count and the time inside `ctx.lsp.query`, so DSH pays nothing for being measured.
// Usage: node dsh.mjs SERVERS_JSON, from the workspace root. Copied beside DSH's node_modules to run.
import { createInterface } from "node:readline";
import { Context } from "@deepseek-ai/cordis";
import Files from "@deepseek-ai/dsh-fs-local";
import Lsp from "@deepseek-ai/dsh-lsp";
import * as Stdio from "@deepseek-ai/dsh-lsp-stdio";
import Subprocess from "@deepseek-ai/dsh-subprocess-local";

const ctx = new Context();
await ctx.plugin(Lsp);
await ctx.plugin(Subprocess);
await ctx.plugin(Files, { cwd: process.cwd() });
await ctx.plugin(Stdio, { servers: JSON.parse(process.argv[2]) });

for await (const line of createInterface({ input: process.stdin })) {
  const call = JSON.parse(line);
  const position = { line: call.line - 1, character: call.character - 1 };
  const request = { operation: call.operation, filePath: call.file_path, position, workspaceRoot: process.cwd() };
  const began = performance.now();
  try {
    const { locations } = await ctx.lsp.query(request);
    console.log(JSON.stringify({ count: locations.length, ms: performance.now() - began }));
  } catch (error) {
    console.log(JSON.stringify({ error: String(error) }));
  }
}
await ctx.fiber.dispose();
