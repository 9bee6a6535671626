// Builds the package, installs the peers and runs the benchmark. Try `npm run bench -- --help`.
import { installDependencies } from './lib/dependencies.mjs';
import { buildPackage } from './lib/package.mjs';

await buildPackage();
installDependencies('bench');
await import('../bench/main.js');
