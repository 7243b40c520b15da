import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases, madeOf, scratch } from '../../../../tests/support/random-input.ts';
import { readBatch } from '../../../guard/promises/src/history/reader.ts';
import { HOSTS } from '../src/hosts.ts';

const dir = scratch();

test.each([
  ['claude', (text) => ({ type: 'assistant', message: { content: [{ type: 'text', text }] } })],
  [
    'codex',
    (text) => ({
      type: 'response_item',
      payload: { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] },
    }),
  ],
])("%s's history gives each message once, wherever its writes are cut", (host, recordOf) => {
  const path = join(dir, `${host}.jsonl`);
  const messages = fc.array(
    madeOf(['é', '日', '\n', '"', '}', '\u2028']).map((rest) => `I will run the tests ${rest}`),
    { maxLength: 5 },
  );
  fc.assert(
    fc.property(messages, fc.array(fc.nat(700)), fc.constantFrom('\n', '\r\n'), (texts, cuts, end) => {
      const bytes = Buffer.from(texts.map((text) => JSON.stringify(recordOf(text)) + end).join(''));
      writeFileSync(path, '');
      let [cursor, written] = [undefined, 0];
      const batches = [...cuts.toSorted((a, b) => a - b), bytes.length + 700].map((cut) => {
        appendFileSync(path, bytes.subarray(written, (written = cut)));
        const batch = readBatch(HOSTS.get(host).history, path, cursor);
        cursor = batch.cursor;
        return batch;
      });
      expect(batches.flatMap(({ faults }) => faults)).toEqual([]);
      expect(batches.flatMap(({ records }) => records.map(({ text }) => text))).toEqual(texts);
    }),
    cases(100),
  );
});
