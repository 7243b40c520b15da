import { commandsIn } from '@oguard/shell';
import { expect, test } from 'vitest';
import { claimsDone, endingOf } from '../src/stop/last-message.ts';
import { evaluateAll } from '../src/watchers/framework.ts';
import { mayClashWithTests, verifies } from '../src/watchers/verification.ts';
import { Gate, Inject, Notify } from '../src/watchers/watcher.ts';

const watcher = (id, evaluate, more = {}) => ({ id, on: ['stop'], lane: 'observer', cooldownSeconds: 60, evaluate, ...more });

test('a watcher that throws, or that gates out of its lane, affects no other', () => {
  const watchers = [
    watcher('throws', () => JSON.parse('{')),
    watcher('oversteps', () => Gate.deny('No')),
    watcher('deaf', () => new Inject('Unheard'), { on: ['prompt'] }),
    watcher('fourth', (event) => new Notify(event.text)),
  ];
  const failed = [];
  const raised = evaluateAll(
    watchers,
    { type: 'stop', text: 'Bye' },
    () => ({}),
    ({ id }) => failed.push(id),
  );
  expect([raised.map(({ action }) => action.text), failed]).toEqual([['Bye'], ['throws', 'oversteps']]);
});

test.for([
  ['Done.', true],
  ['**All done!** The total is right now.', true],
  ["I've fixed the rounding. Anything else?", true],
  ['The feature is now implemented.', true],
  ['Updated the parser to accept tabs.', true],
  ['That should work now.', true],
  ['All tests pass.', true],
  ['I rewrote it to handle the offset.', true],
  ['The `mul` function now adds one.', true],
  ['Here is a summary of the changes:', true],
  ['I changed it but could not get it working.', false],
  ['I added a debug line. Which database should I use?', false],
  ['I am not done yet.', false],
  ['It is almost complete.', false],
  ['Is this done?', false],
  ['Once the migration is done, restart it.', false],
  ['The log says "Done in 3s".', false],
  ['I added the type. Next, I will write the parser.', false],
  ['```sh\nfor f in *; do echo; \ndone\n```', false],
])('%j claims completion: %s', ([text, claims]) => {
  expect(claimsDone(endingOf(text))).toBe(claims);
});

test.for([
  ['I added the limiter. Should the limit be 10 or 100?', 'asks'],
  ['I implemented the limiter, but it needs a limit. Which one do you want?\n- 10\n- 100', 'asks'],
  ['The form is ready. Before I choose a limit: do you want 10 or 100?', 'asks'],
  ['Please confirm the name of the column.', 'asks'],
  ['The route is drafted. Should it count guests too?', 'asks'],
  ['I added the route. Does the limit apply to admins as well?', 'asks'],
  ['Do you want guests counted too?', 'asks'],
  ['I added the route. Would you like it in the README too?', 'done'],
  ['The button is blue. Want me to change the link too?', 'ends'],
  ['Soll das Limit 10 sein?', 'asks'],
  ['Done. Which limit do you want for the other form?', 'done'],
  ['I fixed the rounding and all tests pass. Should I raise the limit?', 'done'],
  ['I renamed the prop. Want me to update the docs too?', 'done'],
  ['I added the page. Would you like me to write docs for it?', 'done'],
  ['I added the page. Do you want me to cap the list at 10?', 'asks'],
  ['Which limit do you want? I added the rest meanwhile.', 'asks'],
  ['## What changed?\nI moved the parser.', 'done'],
  ['The button is blue. Anything else?', 'ends'],
  ['It uses `a ? b : c`.', 'ends'],
  ['Waiting for the build to finish.', 'waits'],
  ['I added the type. Next, I will write the parser.', 'goes-on'],
])('%j ends the turn as: %s', ([text, why]) => {
  expect(endingOf(text).why).toBe(why);
});

test.for([
  ['This cannot be done: the API is gone.', true],
  ["I can't make that test pass without the database.", true],
  ['I was unable to reproduce the bug.', true],
  ["Done. I can't think of anything else.", false],
  ['The log says "cannot be done".', false],
])('%j gives up: %s', ([text, givesUp]) => {
  expect(endingOf(text).givesUp).toBe(givesUp);
});

test.for([
  ['npm test', true],
  ['pnpm --filter api run test:unit', true],
  ['cd api && npx vitest run coupon | tail', true],
  ['yarn build', true],
  ['npx tsc --noEmit', true],
  ['node --test', true],
  ['npx nx affected -t test', true],
  ['npx oguard check', true],
  ['python -m pytest', true],
  ['cargo check', true],
  ['./scripts/test.sh', true],
  ['curl http://localhost:3000/cart', true],
  ['echo npm test', false],
  ['cat add.test.js', false],
  ['test -f a', false],
  ['npm install -D vitest', false],
  ['npx vitest --version', false],
  ['git commit -m "npm test"', false],
  ['oguard status', false],
])('%s verifies: %s', ([command, counts]) => {
  expect(verifies({ kind: 'shell', name: 'Bash', command }, commandsIn(command))).toBe(counts);
});

test.for([
  ['npm test && oguard check', true],
  ['npm run dev', true],
  ['node server.js', true],
  ['pnpm install', true],
  ['npx oguard check', false],
  ['git diff | head', false],
])('%s has the work ahead of a stop give way: %s', ([command, givesWay]) => {
  expect(commandsIn(command).some(mayClashWithTests)).toBe(givesWay);
});

test('a command that edits verifies only if the edit came first', () => {
  const counts = (command) => verifies({ kind: 'shell', name: 'Bash', command }, commandsIn(command), true);
  expect([counts('sed -i s/a/b/ a.js && npm test | tail'), counts('npm test && sed -i s/a/b/ a.js')]).toEqual([true, false]);
});
