import { init } from 'tensormorph';
import { beforeAll, describe } from 'vitest';
import cases from '../conformance/dilation2d.json';
import reported from '../conformance/reported.json';
import { testCases } from '../support/conformance.js';

beforeAll(() => init());

describe('dilation2d.json', () => testCases(cases));
describe('reported.json', () => testCases(reported.filter(({ call }) => call.includes('2d'))));
