import { parseArgs } from 'node:util';
import { stop } from '../scripts/lib/shell.mjs';
import { measure } from './measure.js';
import { runTable } from './table.js';

const SUITES = ['dilation', 'layout', 'image'];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    'no-peers': { type: 'boolean' },
    time: { type: 'string', default: '100' },
  },
});
const names = positionals.length > 0 ? positionals : SUITES;
if (!names.every((name) => SUITES.includes(name))) stop(`The suites are ${SUITES.join(', ')}.`);

const session = {
  wants: (name) => new RegExp(flags.only, 'i').test(name),
  print: (text) => console.log(`${text}\n`),
  async measure(problem, entry) {
    if (entry.native || (entry.peer && flags['no-peers'])) return;
    const time = await measure(problem, { budget: Number(flags.time), ...entry });
    if (time === 'wrong' && !entry.peer) stop(`Wrong answer to ${JSON.stringify(problem)}`);
    return time;
  },
};
for (const name of names) {
  for (const table of (await import(`./suites/${name}.js`)).tables) await runTable(table, session);
}
