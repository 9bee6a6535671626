// Runs code that the demo or the docs show, as a user would: in Node, against the built package.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { root } from '../../../scripts/lib/shell.mjs';

/** The lines that the code prints, which must be those that its comments promise. */
export async function printedBy(code) {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '-e', code],
    { cwd: root },
  );
  const lines = stdout.trimEnd().split('\n');
  expect(lines).toEqual(
    [...code.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map((match) => match[1]),
  );
  return lines;
}

export function exportsOf(code) {
  const folder = join(root, 'build', 'snippets');
  const file = join(folder, `${createHash('sha256').update(code).digest('hex')}.mjs`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, code.replace(/^console\.log.*$/gm, ''));
  return import(file);
}
