import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { buildPreset } from './cmake.mjs';
import { installDependencies } from './dependencies.mjs';
import { npmBin, root, runQuietly } from './shell.mjs';
import { whenChanged } from './stamp.mjs';

const dist = join(root, 'dist');

/** Brings dist/ up to date, installing whatever that takes. */
export async function buildPackage() {
  installDependencies();
  const wasm = buildPreset('wasm', 'kernels');
  const inputs = [
    ...['js', 'package.json', 'tsconfig.json', 'scripts/lib/package.mjs'].map((path) =>
      join(root, path),
    ),
    ...['kernels.js', 'kernels.wasm'].map((name) => join(wasm, name)),
  ];
  await whenChanged(join(root, 'build', 'dist.stamp'), inputs, dist, () => bundle(wasm));
}

async function bundle(wasm) {
  const esbuild = await import('esbuild');
  const glue = join(wasm, 'kernels.js');
  // Emscripten's script runs as it is in a worker. For the calling thread it becomes a function
  // whose parameters hide the globals it would probe, so that it behaves alike on every host.
  writeFileSync(
    join(wasm, 'kernels.main.js'),
    'export default function (Module, Worker, window, document, WorkerGlobalScope) {\n' +
      `${readFileSync(glue, 'utf8')}\n}`,
  );
  copyFileSync(glue, join(wasm, 'kernels.worker.txt'));

  const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const entryPoints = Object.values(exports)
    .filter((entry) => entry.default)
    .map((entry) => join(root, 'js', `${parse(entry.default).name}.ts`));
  rmSync(dist, { recursive: true, force: true });
  await esbuild.build({
    entryPoints,
    outdir: dist,
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2022',
    minifyWhitespace: true,
    minifySyntax: true,
    loader: { '.wasm': 'base64' },
    logLevel: 'warning',
  });
  copyFileSync(glue, join(dist, 'worker.js'));
  runQuietly(npmBin('tsc'), ['-p', '.']);
}
