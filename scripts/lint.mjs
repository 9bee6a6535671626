// Checks formatting, lints, types and the API reference. `--fix` only reformats.
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { buildPreset } from './lib/cmake.mjs';
import { installDependencies } from './lib/dependencies.mjs';
import { buildPackage } from './lib/package.mjs';
import { npmBin, root, run } from './lib/shell.mjs';
import { filesUnder } from './lib/stamp.mjs';
import { condaEnvironment, toolchainVariables } from './lib/toolchain.mjs';

const clangTools = condaEnvironment('clang-tools', ['clang-tools=21', 'clang=21']);
const cppFiles = ['src', 'bindings', 'tests/cpp']
  .flatMap((folder) => filesUnder(join(root, folder)))
  .filter((file) => /\.(cc|h)$/.test(file));

/** Lints as the shipped code is compiled: for wasm, against Emscripten's headers. */
async function clangTidy() {
  const tests = buildPreset('wasm-tests', 'unit_tests');
  const exec = promisify(execFile);
  const { stdout } = await exec('em++', ['--cflags', '-pthread', '-fwasm-exceptions'], {
    env: toolchainVariables(),
  });
  const flags = [
    ...stdout.trim().split(/\s+/),
    ...['-std=c++20', '-msimd128', '-Wall', '-Wextra', '-Isrc', '-Itests/cpp'],
    ...['-isystem', join(tests, 'googletest-include')],
  ];
  const queue = cppFiles.filter((file) => file.endsWith('.cc'));
  const drain = async () => {
    for (let file; (file = queue.pop());) {
      await exec(join(clangTools, 'clang-tidy'), ['--quiet', file, '--', ...flags], {
        cwd: root,
      }).catch((error) => {
        console.error(error.stdout || error.message);
        process.exitCode = 1;
      });
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, drain));
}

installDependencies();
if (process.argv.includes('--fix')) {
  run(join(clangTools, 'clang-format'), ['-i', ...cppFiles]);
  run(npmBin('prettier'), ['--write', '--log-level=warn', '.']);
} else {
  run(join(clangTools, 'clang-format'), ['--dry-run', '--Werror', ...cppFiles]);
  run(npmBin('prettier'), ['--check', '.']);
  await buildPackage();
  installDependencies('web-demo');
  for (const project of ['.', 'web-demo']) run(npmBin('tsc'), ['-p', project, '--noEmit']);
  run(npmBin('eslint'), ['--max-warnings=0', '.']);
  run(process.execPath, ['scripts/docs.mjs', '--check']);
  await clangTidy();
}
