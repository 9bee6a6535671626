// Builds the package and serves the demo page. Arguments go to Vite: `npm start -- --port 8000`.
import { buildPackage } from './lib/package.mjs';
import { npmBin, run } from './lib/shell.mjs';

await buildPackage();
run(npmBin('vite'), ['web-demo', ...process.argv.slice(2)]);
