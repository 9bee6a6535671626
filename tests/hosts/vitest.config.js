import { fileURLToPath } from 'node:url';

const dist = fileURLToPath(new URL('../../dist/', import.meta.url));

export default {
  test: {
    root: import.meta.dirname,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        // The checkout's build, beside other libraries.
        extends: true,
        resolve: {
          alias: { 'tensormorph/tfjs': `${dist}tfjs.js`, tensormorph: `${dist}index.js` },
        },
        test: {
          name: 'libraries',
          include: ['libraries/*.test.js'],
          server: { deps: { external: [/\/dist\//] } },
        },
      },
      {
        // The packed tarball, installed in a copy of app/ outside the checkout.
        extends: true,
        test: {
          name: 'installed',
          include: ['installed/*.test.js'],
          globalSetup: 'installed/setup.js',
        },
      },
    ],
  },
};
