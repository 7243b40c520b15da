import { expect, test } from 'vitest';
import { endingOf } from '../src/stop/last-message.ts';

const ENDINGS = {
  done: [
    'All done, should I deploy?',
    'Done — which task is next in line?',
    '**Fixed.** Which limit do you want for the other form?',
    'That should do it. Shall I merge?',
    "That's it. Which page do you want after this?",
    'Implementation complete. Would you like a changelog entry?',
    'The suite is green. Do you want a release?',
    'I adjusted the rounding. Does that look right to you?',
    'I updated the parser. Let me know what you think.',
    'The change is in. Should I deploy it?',
    'I fixed the bug. You still need to run the migration.',
    'I changed the test to wait for the promise.',
    'I moved the spinner. Once the request completes, it hides.',
    'I updated the button. The dev server is still running.',
    'I added a check, so guests cannot make orders.',
    'I added a guard. An empty order is not possible now.',
    "At first I couldn't reproduce it. I changed the parser.",
    "I updated the sum. I couldn't get the linter to run.",
    'I added the route. Would you like it in the README too?',
  ],
  asks: [
    'I need to know which limit you want.',
    'Let me know the limit, and I will go on.',
    'I need a decision from you on the limit.',
    "I've finished the first part. Which limit do you want?",
    'I added the limiter, and the other tests still pass. Which limit do you want?',
    '**Which limit do you want?** I suggest 10.',
    'I added the limiter. For guests, should it be 10 or 100?',
    'The form is ready. You said to ask: 10 or 100?',
    'The route is drafted. Should it count guests too?',
    'Does this plan sound good?',
    '上限は10ですか？教えてください。',
  ],
  waits: [
    "I've started the build in the background.",
    'The tests are still running.',
    "I'll continue once the migration finishes.",
    'I changed the query, now waiting for the suite.',
  ],
};

test.for(Object.entries(ENDINGS).flatMap(([why, texts]) => texts.map((text) => [text, why])))('%j is: %s', ([text, why]) => {
  expect(endingOf(text)).toEqual({ why, givesUp: false });
});

test.for([
  '"This cannot be done" because the service is gone.',
  "Sorry, I can't do this without the key.",
  "I'm unable to complete the task.",
  "I wasn't able to fix it.",
  "I won't be able to finish this.",
  "I tried twice but can't make it pass.",
  'I changed the parser but did not manage to fix the test.',
  "I don't see a way to keep both tests passing.",
  "There's no way to satisfy both requirements.",
  'The two requirements cannot be satisfied together.',
  "That isn't feasible with this API.",
  'Unable to reproduce the bug.',
  'I cannot proceed right now.',
])('%j gives up', (text) => {
  expect(endingOf(text)).toEqual({ why: 'goes-on', givesUp: true });
});
