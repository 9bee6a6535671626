import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../../../scripts/lib/shell.mjs';
import { exec, install } from './project.js';

export default async function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), 'tensormorph-'));
  const packed = await exec(root, 'npm', 'pack', '--json', '--pack-destination', scratch);
  const tarball = join(scratch, JSON.parse(packed)[0].filename);
  const app = join(scratch, 'app');
  cpSync(join(root, 'tests/hosts/app'), app, { recursive: true });
  await install(app, tarball);
  provide('paths', { scratch, tarball, app });
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
