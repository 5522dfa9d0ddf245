// Evaluates the expressions on standard input in order, and prints one marked line for each.
import { readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

const { folder, home, mark, jobs } = JSON.parse(readFileSync(0, 'utf8'));
process.chdir(folder);
Object.defineProperty(process.argv, 1, {
  get() {
    throw new Error('process.argv[1] exists only inside DSH');
  },
});
const dshHomePath = (...parts) => join(home, ...parts);
const evaluate = new Function('baseUrl', 'dshHomePath', 'return eval(arguments[2])');
const plain = (_, value) => {
  if (typeof value === 'function' || value instanceof Promise || value instanceof RegExp) {
    throw new Error('the result is not a plain value');
  }
  return value;
};

const disabled = new Set();
for (const { row, code, baseUrl, condition } of jobs) {
  let line = '"skipped"';
  if (!disabled.has(row)) {
    try {
      const value = evaluate(baseUrl, dshHomePath, code);
      line = JSON.stringify({ value: condition ? Boolean(value) : (value ?? null) }, plain);
      if (condition && value) disabled.add(row);
    } catch (error) {
      line = JSON.stringify({ error: String(error).split('\n')[0] });
      if (condition) disabled.add(row);
    }
  }
  writeSync(1, `\n${mark}${line}\n`);
}
process.exit(0);
