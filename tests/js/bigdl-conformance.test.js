import { init } from 'tensormorph';
import * as layers from 'tensormorph/bigdl';
import { beforeAll, describe } from 'vitest';
import cases from '../conformance/bigdl.json';
import { testCases } from '../support/conformance.js';

beforeAll(() => init());

describe('bigdl.json', () => testCases(cases, layers));
