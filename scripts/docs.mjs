// Writes docs/api from the doc comments. `--check` fails if it is out of date, and changes nothing.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { installDependencies } from './lib/dependencies.mjs';
import { buildPackage } from './lib/package.mjs';
import { root, run, stop } from './lib/shell.mjs';

const docs = join(root, 'docs');
const committed = join(docs, 'api');

function generate(folder) {
  run(join(docs, 'node_modules', '.bin', 'typedoc'), ['--out', folder], { cwd: docs });
}

const pagesIn = (folder) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);

// The source's types include those that the build generates for the kernels.
await buildPackage();
installDependencies('docs');
if (process.argv.includes('--check')) {
  const fresh = join(root, 'build', 'api');
  generate(fresh);
  if (!isDeepStrictEqual(pagesIn(fresh), pagesIn(committed)))
    stop('docs/api differs from the doc comments. Run `npm run docs`.');
} else {
  generate(committed);
}
