// The native peers, in one Python process that gets the same inputs and passes the same check.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../scripts/lib/shell.mjs';
import { condaEnvironment } from '../../scripts/lib/toolchain.mjs';
import { ARRAY_TYPES } from '../arrays.js';
import { familyOf, image, maxPlus } from '../families/index.js';
import { jobFor } from '../measure.js';

const PACKAGES = [
  'python=3.12',
  'tensorflow-cpu=2.19.1',
  'scipy',
  'scikit-image',
  'py-opencv=*=headless*',
];

const encode = ({ data, shape }, dtype) => ({
  dtype,
  shape,
  bytes: Buffer.from(data.buffer).toString('base64'),
});
const decode = ({ dtype, bytes }) =>
  new ARRAY_TYPES[dtype](new Uint8Array(Buffer.from(bytes, 'base64')).buffer);

function details(problem) {
  if (familyOf(problem) === maxPlus) return { windows: maxPlus.windowsOf(problem) };
  if (familyOf(problem) !== image) return {};
  const { mask, heights } = image.footprintOf(problem);
  return { mask: encode(mask, 'uint8'), weighted: Boolean(heights) };
}

export async function open() {
  const python = spawn(
    join(condaEnvironment('native-peers', PACKAGES), 'python'),
    [join(root, 'bench/contestants/native.py')],
    { stdio: ['pipe', 'pipe', 'inherit'], env: { ...process.env, TF_CPP_MIN_LOG_LEVEL: '2' } },
  );
  const replies = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  const ask = async (request) => {
    python.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, done } = await replies.next();
    if (done) throw new Error('The process of the native peers ended');
    return JSON.parse(value);
  };
  return {
    version: (await ask('versions')).join(', '),
    async measure(problem, { contestant, budget }) {
      const job = jobFor(problem);
      const inputs = job.inputs.map((input) => encode(input, problem.dtype));
      const { results, ms } = await ask({
        ...problem,
        ...details(problem),
        contestant,
        budget,
        inputs,
      });
      return results && (job.isRight(results.map(decode)) ? ms : 'wrong');
    },
    close: () => python.stdin.end(),
  };
}
