import { HOSTILE, HOSTILE_FILE } from './hostile-text.ts';
import { SteadyRepo } from './in-process.ts';
import { manifest, nodeTest } from './sources.ts';

/** A session whose goal, criterion, code, file name, test title and failure are all hostile. */
export async function hostileRepo(whenDone?) {
  const repo = SteadyRepo.of(
    { 'package.json': manifest('single'), 'src/add.js': 'export const add = (a, b) => a + b;\n' },
    [],
    whenDone,
  );
  await repo.run(
    'start',
    '--kind',
    'refactor',
    '--goal',
    HOSTILE,
    '--acceptance',
    HOSTILE,
    '--constraint',
    HOSTILE,
    '--sensitive',
    'src/-*',
  );
  return repo.write({
    [HOSTILE_FILE]: nodeTest('', { [HOSTILE]: `/* <b>\u001B[2J\`\`\`\` */ throw new Error(${JSON.stringify(HOSTILE)})` }),
  });
}
