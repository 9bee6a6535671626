import * as tensormorph from 'tensormorph';
import { check } from './check.js';

console.log(JSON.stringify(await check(tensormorph)));
