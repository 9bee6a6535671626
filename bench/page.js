// Puts a run's output into docs/performance.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { root } from '../scripts/lib/shell.mjs';
import { drawChart } from './chart.js';

const PAGE = join(root, 'docs/performance.md');

/** Replaces what stands between `<!-- name -->` and `<!-- /name -->` for each of `sections`. */
export async function writeSections(sections) {
  const page = readFileSync(PAGE, 'utf8').replace(
    /<!-- ([\w ]+) -->[^]*?<!-- \/\1 -->/g,
    (old, name) =>
      name in sections ? `<!-- ${name} -->\n\n${sections[name]}\n\n<!-- /${name} -->` : old,
  );
  writeFileSync(PAGE, await format(page, { filepath: PAGE }));
}

export function writeChart(tables) {
  writeFileSync(join(root, 'docs/performance.svg'), drawChart(tables));
}
