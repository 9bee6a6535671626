import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Ends the script with one message and no stack trace. */
export function stop(message) {
  console.error(message);
  process.exit(1);
}

/** Runs a command in the project's root, and ends the script if it fails. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0)
    stop(`${[command, ...args].join(' ')} failed${error ? `: ${error.message}` : ''}`);
}

/** Like `run`, with output on stderr: `npm pack --json` and its like own stdout. */
export function runQuietly(command, args, options = {}) {
  run(command, args, { stdio: ['ignore', 2, 2], ...options });
}

/** The path of a program that one of the project's npm dependencies provides. */
export function npmBin(name) {
  return join(root, 'node_modules', '.bin', name);
}

/** The full path of the first of these programs that is on PATH. */
export function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
