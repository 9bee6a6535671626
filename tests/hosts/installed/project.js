// Acts as a user does, in folders outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { root } from '../../../scripts/lib/shell.mjs';

// What the npm script and the test runner around us have set is not a user's.
export const userVariables = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(VITEST|NODE_ENV$|npm_(package|lifecycle)_|npm_config_local_prefix$)/.test(name),
  ),
);

/** Resolves to the output of a program that succeeds and ends by itself. */
export async function exec(cwd, program, ...args) {
  const options = { cwd, env: userVariables, timeout: 600_000, killSignal: 'SIGKILL' };
  try {
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

export function install(folder, source) {
  return exec(folder, 'npm', 'install', '--prefix', '.', '--no-audit', '--no-fund', source);
}

/** The path of a file among the development dependencies, the root's or ours. */
export function tool(path) {
  return ['.', 'tests/hosts'].map((at) => join(root, at, 'node_modules', path)).find(existsSync);
}

/** A copy of the app in which these development dependencies can be imported too. */
export function copyOf(app, ...packages) {
  const copy = mkdtempSync(`${app}-`);
  cpSync(app, copy, { recursive: true });
  for (const name of packages) {
    const link = join(copy, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(tool(name), link);
  }
  return copy;
}
