import { expect, test } from 'vitest';
import { amend } from '../src/amend.ts';
import { withConstraintsBound } from '../src/constraints/bind.ts';
import { constraintStates, unverifiedConstraints } from '../src/constraints/states.ts';
import { DISCOVERY } from '../src/contracts.ts';

const FILES =
  'src/money.ts src/a.ts src/api/index.ts db/migrations/1.sql tests/a.ts package.json package-lock.json Makefile README.md';
const listFiles = () => FILES.split(' ');
const bound = (...constraints) => withConstraintsBound({ ...DISCOVERY, constraints }, listFiles);

test.for([
  'Do not touch src/money.ts',
  'don’t modify `src/money.ts`.',
  'Please never edit or delete "./src/money.ts"!',
  'You must not change the file src/money.ts at all',
  'Do not make any changes to src\\money.ts',
  'No changes to src/money.ts',
  'Avoid touching src/money.ts',
  'Leave src/money.ts alone',
  'Keep src/money.ts as it is',
  'src/money.ts must not be modified',
  'src/money.ts must not change',
  'src/money.ts is off-limits',
  'src/money.ts should stay unchanged',
  'Changes to src/money.ts are not allowed',
  'Do not touch src/money.ts without asking first',
  'Do not touch src/money.ts, it is shared with billing',
  'Do not touch src/money.ts (another team owns it)',
  'Without modifying src/money.ts',
  'Do not touch src/money',
  'src/money.ts is generated; do not edit it',
  "src/money.ts belongs to billing, so don't touch it.",
  'src/money.ts is shared with billing and must not be changed',
  'src/money.ts: do not edit',
  'src/money.ts is vendored. Leave it alone.',
  'Leave src/money.ts alone: another team owns it',
  'Do not touch src/money.ts - billing depends on it',
  'Do not touch src/money.ts while it is under review',
  'Do not touch src/money.ts until the release is out',
  'Do not modify the price table (src/money.ts)',
  'src/money.ts is frozen for this release',
  'src/money.ts needs to stay exactly as it is',
  'Steer clear of src/money.ts',
])('%s', (text) => {
  expect(constraintStates(bound(text))).toEqual([{ text, state: 'enforced', sensitive: ['src/money.ts'] }]);
});

test.for([
  ['Do not touch money.ts', '**/money.ts'],
  ['Do not touch src/api/', 'src/api/**'],
  ['Do not change anything under src/api', 'src/api'],
  ['Stay out of the migrations folder', '**/migrations'],
  ['Nothing in db/** may change', 'db/**'],
  ['Do not edit the migrations in db/migrations/', 'db/migrations/**'],
  ['Do not edit *.sql files', '**/*.sql'],
  ['Do not edit files in tests', 'tests'],
  ['Do not edit the migration files in db/migrations/', 'db/migrations/**'],
  ['Do not edit generated files in dist/', 'dist/**'],
  ['Do not edit files in db/, which another team owns', 'db/**'],
  ['Do not touch src/{a,money}.ts', 'src/{a,money}.ts'],
  ['Do not touch the Makefile, the README or the lockfile', 'Makefile README.md package-lock.json'],
  ['Do not touch package.json and never edit .env', 'package.json **/.env'],
  ['Do not touch vendor/new.js', 'vendor/new.js'],
])('%s', ([text, areas]) => {
  expect(bound(text).scope.sensitive).toEqual(areas.split(' '));
  expect(unverifiedConstraints(bound(text))).toEqual([]);
});

test.for([
  'Do not touch src/money.ts or the public API',
  'Do not touch src/money.ts; use src/a.ts',
  'Only change src/a.ts, and do not touch src/money.ts',
  'Fix it without touching src/money.ts',
])('the path is enforced, and the rest stays unverified: %s', (text) => {
  expect(constraintStates(bound(text))).toEqual([{ text, state: 'unverified', sensitive: ['src/money.ts'] }]);
});

test.for([
  'Do not change the signature of add in src/money.ts',
  'Do not change the exports of src/a.ts or src/money.ts',
  'Do not change src/a.ts or src/money.ts exports',
  "Do not change src/money.ts's behaviour",
  'The API of src/money.ts must not change',
  'Keep the exports in src/money.ts unchanged',
  'Do not change src/money.ts (its exports)',
  'Do not change the public API (src/api/index.ts)',
  'src/money.ts is slow, so do not import it',
  'src/money.ts is the place, and do not change behaviour',
  'Only touch src/a.ts',
  'Do not touch anything but src/a.ts',
  'Do not touch anything outside src/api/',
  'Do not touch src/ except src/a.ts',
  'Do not touch src/, but src/a.ts may change',
  'Do not touch src/money.ts unless it is needed',
  'Do not edit package-lock.json by hand',
  'Do not edit generated files in src/',
  'Do not touch other files in src/',
  'Do not change the test files under src/',
  'Do not modify existing test files in tests/',
  'Do not edit files in src/ which are generated',
  'Do not delete src/money.ts',
  'Do not import src/money.ts',
  'Do not add dependencies to package.json',
  'Do not forget to update README.md',
  'You do not need to change src/money.ts',
  'The installer must not modify package.json',
  'The script must run without modifying package.json',
  'Do not change the api',
  'Do not change user.name, res.json or input/output',
  'Do not update Node.js',
  'Do not change `add`',
  'No new dependencies',
])('no path is forbidden by: %s', (text) => {
  expect(bound(text)).toEqual({ ...DISCOVERY, constraints: [text] });
});

test('an amendment binds a constraint at once, and dropping it takes its area along, with approval once work has begun', () => {
  const [money, both] = ['Do not touch src/money.ts', 'Leave src/a.ts and src/money.ts alone'];
  const change = (contract, flags, begun) => amend({ contract, original: contract } as never, contract, flags, begun, listFiles);
  const added = change(bound(money), { constraint: [both] }, true);
  expect(added.contract.scope.sensitive).toEqual(['src/money.ts', 'src/a.ts']);
  expect(added.asked).toBeUndefined();

  const asked = change(added.contract, { dropConstraint: [both] }, true);
  expect(asked.asked).toEqual({ drop_constraints: [both], drop_sensitive: ['src/a.ts'] });
  expect(asked.contract.scope).toEqual(added.contract.scope);
  expect(change(added.contract, { dropConstraint: [both] }, false).contract.scope.sensitive).toEqual(['src/money.ts']);
  expect(unverifiedConstraints(change(added.contract, { dropSensitive: ['src/a.ts'] }, false).contract)).toEqual([both]);
});
