import { expect, test } from 'vitest';
import { SteadyRepo } from '../support/in-process.ts';
import { LONG } from '../support/long.ts';
import { rules } from '../support/repo.ts';

/** A runner that the guard cannot know. Each file of `test/` holds a title and a sum, as in `adds two|2 3|5`. */
const RUNNER = `mkdir -p reports; status=0
for file in test/*.case; do
  IFS='|' read -r title numbers sum < "$file"
  got=$(sh add.sh $numbers); failure=''
  [ "$got" = "$sum" ] || { failure="<failure message='expected $sum, got $got'/>"; status=1; }
  echo "<testsuite name='add'><testcase name='$title' file='$file' line='1'>$failure</testcase></testsuite>" > "reports/\${file#test/}.xml"
done
exit $status
`;

const FILES = {
  '.oguard/policy.yaml': 'version: 1\nchecks:\n  test:\n    command: sh run.sh\n    junit: reports/*.xml\n',
  'run.sh': RUNNER,
  'add.sh': 'echo $(($1 + ${2#-}))\n',
  'test/two.case': 'adds two|2 3|5\n',
  'test/old.case': 'was always wrong|1 1|3\n',
};

test('a command that writes JUnit XML gives a result for each test, and proves a bugfix', async () => {
  const repo = SteadyRepo.of(FILES);
  await repo.run('start', '--kind', 'bugfix', '--goal', 'Fix negatives', '--acceptance', 'Adds a negative');
  repo.edit('add.sh', '${2#-}', '$2').write({ 'test/negative.case': 'adds a negative|2 -3|-1\n' });
  const verdict = await repo.final();
  expect(verdict).toMatchObject({ reproduction: { state: 'proven' }, acceptance: [{ state: 'proven' }] });
  expect(rules(verdict)).toEqual(['warn test.inherited']);
  expect(repo.git('status', '--porcelain')).not.toContain('reports');

  const fault = await repo.edit('add.sh', '$1 + $2', '$1 + $2 + ($2 == 3)').fast();
  expect(fault.violations[0]).toMatchObject({ severity: 'block', message: 'Test failed: add > adds two', file: 'test/two.case' });
});

test.runIf(LONG)('a named check gives results too, and a report of an earlier run is unknown', async () => {
  const repo = SteadyRepo.of({
    ...FILES,
    '.gitignore': 'reports\n',
    '.oguard/policy.yaml': 'version: 1\nchecks:\n  sums:\n    command: sh run.sh\n    junit: [reports]\n    when: fast\n',
    'run.sh': `[ -e reports/cached ] && exit 0\n${RUNNER}`,
    'test/old.case': null,
  });
  await repo.run('start', '--goal', 'Tidy', '--acceptance', 'Adds two');
  expect((await repo.edit('add.sh', '${2#-}', '$2').fast()).acceptance).toMatchObject([{ state: 'proven' }]);
  await repo.sh('sh run.sh; touch reports/cached');
  const stale = await repo.edit('add.sh', '+', '-').final();
  expect(stale.acceptance).toMatchObject([{ state: 'unknown' }]);
  expect(stale.violations.map(({ message }) => message)).toContain(
    'The JUnit report reports/two.case.xml is from an earlier run.',
  );
});
