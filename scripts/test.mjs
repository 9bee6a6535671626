// Builds and runs the test suites: all of them, or those named, as in `npm test -- native node`.
import { buildPreset } from './lib/cmake.mjs';
import { installDependencies } from './lib/dependencies.mjs';
import { buildPackage } from './lib/package.mjs';
import { npmBin, run, stop } from './lib/shell.mjs';

const vitest = (project) => () => run(npmBin('vitest'), ['run', '--project', project]);

const suites = {
  native: () =>
    run(`${buildPreset('native', 'unit_tests')}/tests/cpp/unit_tests`, ['--gtest_brief=1']),
  wasm: () =>
    run(process.execPath, [
      `${buildPreset('wasm-tests', 'unit_tests')}/tests/cpp/unit_tests.cjs`,
      '--gtest_brief=1',
    ]),
  node: vitest('node'),
  chromium: vitest('chromium'),
  demo() {
    installDependencies('web-demo');
    vitest('demo')();
  },
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);
const unknown = chosen.find((name) => !Object.hasOwn(suites, name));
if (unknown) stop(`There is no suite ${unknown}. Choose from ${Object.keys(suites).join(', ')}.`);

await buildPackage();
for (const name of chosen) {
  console.log(`\n== ${name} ==`);
  await suites[name]();
}
