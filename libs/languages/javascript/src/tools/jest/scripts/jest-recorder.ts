// Wraps the repository's own test runner, outside the sandbox of each test file.
import { createRequire } from 'node:module';
import { Capture } from '../../../execution/capture.ts';
import { followEvents, type Environment } from '../follow-events.ts';

type Runner = (...given: [unknown, { id?: string }, Environment, unknown, string]) => Promise<unknown>;

const path = process.env.OGUARD_JEST_RUNNER!;
const loaded = createRequire(path)(path) as Runner & { default?: Runner };

const runAndRecord: Runner = async (...given) => {
  const [, project, environment, , file] = given;
  const capture = new Capture();
  capture.start(environment.global);
  const finished = followEvents(environment, file, capture);
  try {
    const result = await (loaded.default ?? loaded)(...given);
    capture.take({ file, pipeline: project.id ?? '', finished });
    return result;
  } finally {
    capture.stop();
  }
};

export default runAndRecord;
