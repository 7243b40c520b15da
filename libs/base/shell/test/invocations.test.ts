import { expect, it } from 'vitest';
import { commandsIn } from '../src/invocations.ts';

const lines = (text: string) =>
  commandsIn(text).map(({ program, args, statusHidden }) => [program, ...args].join(' ') + (statusHidden ? ' (hidden)' : ''));

it('gives the base name and the arguments', () => {
  expect(commandsIn('CI=1 ./node_modules/.bin/vitest run "a b" $FILE')).toEqual([
    { program: 'vitest', path: './node_modules/.bin/vitest', args: ['run', 'a b', '$FILE'], statusHidden: false },
  ]);
});

it.each([
  'sudo -u dev env A=1 time timeout -k 5 60 oguard approve',
  'sh -c "oguard approve"',
  'eval oguard approve',
  'npx --yes oguard@latest approve',
  'npm exec -- oguard approve',
  'pnpm --filter web exec oguard approve',
  'pnpm dlx oguard approve',
  'pnpm oguard approve',
  'bunx oguard approve',
  'yarn oguard approve',
  'script -qec "oguard approve" /dev/null',
  'G=oguard; $G approve',
  'f() { oguard "$@"; }; f approve',
  'bash <<EOF\noguard approve\nEOF',
])('peels %s', (text) => {
  expect(lines(text)).toEqual(['oguard approve']);
});

it.each([
  ['yarn test', ['yarn test']],
  ['npm run test:unit', ['npm run test:unit']],
  ['echo oguard approve', ['echo oguard approve']],
  ['cat <<EOF\noguard approve\nEOF', ['cat']],
  ['ls | xargs vitest run', ['ls (hidden)', 'vitest run {}']],
  ['find . -exec jest {} +', ['find . -exec jest {} +', 'jest {} (hidden)']],
  ['npx vitest run | tail -n 8', ['vitest run (hidden)', 'tail -n 8']],
  ['set -o pipefail; jest | tail', ['set -o pipefail (hidden)', 'jest', 'tail']],
  ['bash -eo pipefail -c "jest | tail; ls"', ['jest', 'tail', 'ls']],
  ['tsc && jest || true', ['tsc (hidden)', 'jest (hidden)', 'true']],
  ['jest || exit 1; ls', ['jest', 'exit 1', 'ls']],
  ['jest; ls', ['jest (hidden)', 'ls']],
  ['jest &', ['jest (hidden)']],
  ['! jest', ['jest (hidden)']],
  ['(cd a && jest) > log', ['cd a', 'jest']],
  ['if jest; then ls; fi', ['jest (hidden)', 'ls']],
  ['echo "$(jest)"', ['jest (hidden)', 'echo $(jest)']],
  ['script -c jest /dev/null', ['jest (hidden)']],
])('reads %j', (text, expected) => {
  expect(lines(text)).toEqual(expected);
});

it('lists the commands of PowerShell, and knows when their status is hidden', () => {
  expect(commandsIn("pwsh -Command 'npx.cmd oguard approve a1; npm test'")).toEqual([
    { program: 'oguard', path: 'oguard', args: ['approve', 'a1'], statusHidden: true },
    { program: 'npm', path: 'npm', args: ['test'], statusHidden: false },
  ]);
});
