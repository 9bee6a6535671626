import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, runQuietly } from './shell.mjs';
import { toolchainVariables } from './toolchain.mjs';

/** Configures one of CMakePresets.json's presets on first use, then builds `targets` of it. */
export function buildPreset(preset, ...targets) {
  const env = toolchainVariables();
  const folder = join(root, 'build', preset);
  if (!existsSync(join(folder, 'build.ninja'))) {
    const configure = ['cmake', '--preset', preset];
    const [command, ...args] = preset.startsWith('wasm') ? ['emcmake', ...configure] : configure;
    runQuietly(command, args, { env });
  }
  runQuietly('cmake', ['--build', folder, '--target', ...targets], { env });
  return folder;
}
