const tensormorph = require('tensormorph');

import('./check.js')
  .then(({ check }) => check(tensormorph))
  .then((report) => console.log(JSON.stringify(report)));
