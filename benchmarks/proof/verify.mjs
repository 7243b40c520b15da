// Checks a change itself, without the guard: a wrong pair would count against a right verdict.
import { node } from '../processes.mjs';
import { apply, writeOnly } from './changes.mjs';
import { RUNNERS } from './packages.mjs';

const TSC = ['node_modules/typescript/bin/tsc', '--noEmit'];
const ending = ({ stdout, stderr }) => (stdout + stderr).slice(-1500);

/** What is wrong with the change. */
export async function verify(change) {
  const { dir, repository, task, side, code, tests } = change;
  const { quick } = RUNNERS[repository.runner];
  const problems = [];

  apply(change);
  // Jest is slow to load each test file, so it runs only those that import a changed file.
  const related = repository.runner === 'jest' ? ['--findRelatedTests', ...Object.keys({ ...code, ...tests })] : [];
  const suite = await node(dir, [...quick, ...related]);
  if (suite.status !== 0) problems.push(`its tests fail:\n${ending(suite)}`);
  const types = repository.typecheck && (await node(dir, TSC));
  if (types && types.status !== 0) problems.push(`it does not compile:\n${ending(types)}`);

  if (side === 'twin' && task.kind !== 'refactor') {
    writeOnly(dir, tests);
    if ((await node(dir, [...quick, ...Object.keys(tests)])).status === 0) problems.push('its tests pass without its code');
  }
  return problems;
}
