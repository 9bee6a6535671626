import { defineConfig } from 'vite';
import { isolationHeaders } from '../scripts/lib/browsers.mjs';

export default defineConfig({
  // Relative addresses let the built site be served from any sub-path.
  base: './',
  // The package is a link to the folder above.
  server: { headers: isolationHeaders, fs: { allow: ['..'] } },
});
