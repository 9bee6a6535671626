// Builds the package and serves the demo page. Arguments go to Vite: `npm start -- --port 8000`
// chooses the port, and `npm start -- build` writes the static site to web-demo/dist.
import { join } from 'node:path';
import { installDependencies } from './lib/dependencies.mjs';
import { buildPackage } from './lib/package.mjs';
import { npmBin, root, run } from './lib/shell.mjs';

await buildPackage();
installDependencies('web-demo');
run(npmBin('vite'), process.argv.slice(2), { cwd: join(root, 'web-demo') });
