import { execFileSync } from 'node:child_process';
import { measure } from '../measure.js';

function coldStart(...args) {
  const script = `import { coldStart } from '${new URL('../cold-start.js', import.meta.url)}';
    console.log(JSON.stringify(await coldStart(...${JSON.stringify(args)})));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script]));
}

export const open = () => ({
  version: `Node ${process.versions.node}`,
  measure,
  coldStart,
  close() {},
});
