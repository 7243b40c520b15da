// Wraps the repository's own test runner, outside the sandbox of each test file.
import { createRequire } from 'node:module';
import { Capture } from '../../../execution/capture.ts';

type Runner = (...given: unknown[]) => Promise<unknown>;

const path = process.env.OGUARD_JEST_RUNNER!;
const loaded = createRequire(path)(path) as Runner & { default?: Runner };

export default async function runAndRecord(...given: unknown[]): Promise<unknown> {
  const capture = new Capture();
  capture.start((given[2] as { global?: typeof globalThis }).global);
  try {
    const result = await (loaded.default ?? loaded)(...given);
    capture.take(given[4] as string);
    return result;
  } finally {
    capture.stop();
  }
}
