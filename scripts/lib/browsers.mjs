import { findProgram, stop } from './shell.mjs';

/** The path of Chromium: the CHROMIUM variable, or the first one on PATH. */
export function findChromium() {
  return (
    process.env.CHROMIUM ||
    findProgram('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable') ||
    stop('Chromium was not found. Put it on PATH, or set CHROMIUM to the path of the program.')
  );
}

/** The headers that make a page cross-origin isolated, so that it may use threads. */
export const isolationHeaders = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
