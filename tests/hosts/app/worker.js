import * as tensormorph from 'tensormorph';
import { check } from './check.js';

check(tensormorph)
  .catch(String)
  .then((report) => postMessage(report));
