import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root, runQuietly } from './shell.mjs';

/** Installs a folder's locked npm dependencies, unless npm did so after the lock last changed. */
export function installDependencies(folder = '.') {
  const cwd = join(root, folder);
  const installed = join(cwd, 'node_modules', '.package-lock.json');
  const locked = statSync(join(cwd, 'package-lock.json')).mtimeMs;
  // npm writes its two lock files moments apart, in either order.
  if (existsSync(installed) && statSync(installed).mtimeMs > locked - 2000) return;
  // No scripts: the root's `prepare` would call back here. The other flags undo what an outer
  // `npm pack --dry-run` or `npm install --omit=dev` hands down through the environment.
  runQuietly('npm', ['ci', '--ignore-scripts', '--include=dev', '--no-dry-run'], { cwd });
}
