import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { inspect, parseEnv } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withoutTags } from '../src/masker.ts';
import { maskerOf, maskerOfRun } from '../src/maskers.ts';

function folderWith(files) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'og-masking-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content as string);
  }
  return root;
}

const maskerIn = (root, run = {}, options = {}) =>
  maskerOfRun({ dir: root, home: root, cwd: '.', envFiles: [], line: '', env: {}, ...run }, { searches: false, ...options });
const masking = (env, files = {}) => maskerIn(folderWith({ '.env': env, ...files }));

describe('a value is hidden however its file is written', () => {
  test.each([
    ['export', 'export A=tr0ub4dor&3', 'tr0ub4dor&3'],
    ['blanks around the sign', '  A = tr0ub4dor  ', 'tr0ub4dor'],
    ['a colon', 'A: tr0ub4dor', 'tr0ub4dor'],
    ['a byte-order mark and CRLF', '\uFEFFA=tr0ub4dor\r\nB=1\r\n', 'tr0ub4dor'],
    ['UTF-16', Buffer.from('\uFEFFA=tr0ub4dor\r\n', 'utf16le'), 'tr0ub4dor'],
    ['a comment after it', 'A=tr0ub4dor # the old one', 'tr0ub4dor'],
    ['a # that a shell keeps', 'A=tr0ub#4dor', 'tr0ub#4dor'],
    ['a # at which dotenv stops', 'A=tr0ub4dor#9', 'tr0ub4dor'],
    ['double quotes', 'A="two w0rds # here" # comment', 'two w0rds # here'],
    ['single quotes', "A='pa$$w0rd\\n'", 'pa$$w0rd\\n'],
    ['backticks', 'A=`it\'s "m1ne"`', 'it\'s "m1ne"'],
    ['an escaped quote', 'A="say \\"fr1end\\" now"', 'say "fr1end" now'],
    ['a quote that is never closed', 'A="tr0ub4dor', '"tr0ub4dor'],
    ['several lines', 'A="first-l1ne\r\nsecond-l1ne"\r\n', 'first-l1ne\nsecond-l1ne'],
    ['one of several lines', 'A="first-l1ne\\nsecond-l1ne"', 'second-l1ne'],
    ['a reference', 'P=x1\nS=y2\nA=${P}-$S-z', 'x1-y2-z'],
    ['a default', 'A=${UNSET:-tr0ub4dor}', 'tr0ub4dor'],
    ['an escaped dollar', 'A=tr0ub\\$4dor', 'tr0ub$4dor'],
    ['the first of two', 'A=tr0ub4dor\nA=other-0ne', 'tr0ub4dor'],
    ['the password of a URL', 'A=postgres://app:p%40ssw0rd@db/shop', 'p@ssw0rd'],
    ['a key in a query', 'A=https://api.test/v1?api_key=k3y-k3y&b=1', 'k3y-k3y'],
    ['a field of JSON', `A='{"id":1,"client_secret":"s3cr3t-9"}'`, 's3cr3t-9'],
    ['a plain word', 'OWNER=margaret', 'margaret'],
    ['a short password', 'DB_PASS=abc', 'abc'],
    ['a number that is a secret', 'ADMIN_PIN=4821', '4821'],
    ['a leading slash', 'A=/k9+Zr2/Qx7w=', '/k9+Zr2/Qx7w='],
    ['letters outside ASCII', 'A=pässwörter', 'pässwörter'],
  ])('%s', (_, file, value) => {
    expect(masking(file).text(`got ${value} here`)).toBe('got *** here');
  });

  test("and as Node's own parser reads it", () => {
    const file = 'A="one\\ntw0-tw0"\nB=\'x"y z-9-9-9\'\nC=un quoted 77 # no\nexport D="abc-123\\"def"\n';
    const masker = masking(file);
    expect(Object.values(parseEnv(file)).map((value) => masker.text(value!))).toEqual(['***', '***', '***', '***']);
  });
});

test('a value is hidden however it is printed', () => {
  const value = 'a"b\\c\'d e/f&g-0123456789-0123456789-0123456789';
  const masker = masking(`A=\`${value}\``);
  const printed = [JSON.stringify(value), inspect(value), encodeURIComponent(value), btoa(value), `'${value.slice(0, 30)}…'`];
  expect(printed.map((text) => masker.text(text).replace(/["'`=…]/g, ''))).toEqual(printed.map(() => '***'));
  expect(masking('PASSWORD=swordfish').text('a\\nswordfish swordfishes')).toBe('a\\n*** swordfishes');
});

test('plainly public values stay, as do the words that tools print', () => {
  const values = 'true FALSE 3000 production test localhost http://localhost:3000/api 15m 1.2.3 en-US debug failed root'.split(
    ' ',
  );
  const file = `${values.map((value, index) => `V${index}=${value}`).join('\n')}\nTOKEN_TTL=3600\nDB_PASSWORD=error\nEMPTY=\n`;
  const text = `${values.join(' ')} 3600 error {root}/a.js`;
  expect(masking(file, { '.env.example': 'A=change-me-1' }).text(`${text} change-me-1`)).toBe(`${text} change-me-1`);
});

test('paths and the shape of a report stay, and so does a title that its file spells out', () => {
  const masker = masking('DB_NAME=billing\nDB_PASSWORD=invoices\nSECRET=tests\nKEY=line-item-2\nPIN=1234', {
    'billing/invoices.test.js': "test('sums invoices', () => {});",
    'line-item-2.ts': '',
  });
  const paths = 'at {root}/billing/invoices.test.js:3 billing/gone.ts(1,2): billing/invoices.test.js line-item-2.ts(4,5):';
  expect(masker.text(`${paths} billing invoices`)).toBe(`${paths} *** ***`);
  const report = (title, message) => ({
    files: [
      {
        file: '{root}/billing/invoices.test.js',
        tests: [{ path: ['sums invoices', title], status: 'failed', line: 1234, errors: [{ message }] }],
      },
    ],
  });
  expect(masker.document(report('with line-item-2', 'no billing for 1234'))).toEqual(report('with ***', 'no *** for ***'));
});

test('two values get different tags, which are not shown', () => {
  const root = folderWith({ '.env': 'A=first-s3cret\nB=second-s3cret' });
  const [first, second] = maskerIn(root, {}, { tags: true }).text('first-s3cret second-s3cret').split(' ');
  expect(first).not.toBe(second);
  expect([withoutTags(first!), maskerOf(root).text(second!)]).toEqual(['***', '***']);
});

test('values that name each other without end are cut short', () => {
  const chain = Array.from({ length: 60 }, (_, n) => `A${n + 1}=$A${n}$A${n}$A${n + 1}`);
  expect(masking(['A0=tr0ub4dor', ...chain].join('\n')).text('tr0ub4dor')).toBe('***');
});
