import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reportOn } from '../src/junit.ts';
import { cases, madeOf, scratch } from '../../../../tests/support/random-input.ts';

const dir = scratch();
const sentence = madeOf(['a', ' ', ': ', '::', "'x'", '(1,2)', '%0A', ',', '<&>', 'error', 'b.ts(1,1): error TS1: c']).map(
  (inner) => `M${inner}.`,
);
const status = fc.constantFrom('passed', 'failed', 'skipped');

test('a JUnit report is read back, and one that is cut short is a problem', () => {
  const escaped = (text) => text.replace(/[<&>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const reports = join(dir, 'reports');
  mkdirSync(reports);
  const read = (xml) => {
    writeFileSync(join(reports, 'TEST-a.ATest.xml'), xml);
    const run = { exitCode: 0, stdout: '', stderr: '' };
    return reportOn({ tool: 'Maven', run, reports, root: '.', classes: new Map([['a.ATest', 'ATest.java']]) }, { dir });
  };
  const testCase = fc.record({
    status,
    name: sentence,
    nested: fc.array(fc.constant('Inner'), { maxLength: 2 }),
    tag: fc.constantFrom('failure', 'error'),
  });
  fc.assert(
    fc.property(fc.array(testCase, { maxLength: 4 }), fc.nat(), (tests, cut) => {
      const body = ({ name, tag }) => ({
        passed: '<system-out><![CDATA[<failure/>]]></system-out>',
        skipped: '<skipped/>',
        failed: `<${tag} type="E" message="${escaped(name)}">at a.ATest.t(ATest.java:9)</${tag}>`,
      });
      const elements = tests.map(
        (each) =>
          `<testcase name="${escaped(each.name)}" classname="${['a.ATest', ...each.nested].join('$')}">${body(each)[each.status]}</testcase>`,
      );
      const xml = `<?xml version="1.0"?>\n<testsuite>${elements.join('\n')}</testsuite>`;
      expect(read(xml).files[0].tests).toEqual(
        tests.map((each) => ({
          path: [...each.nested, each.name],
          status: each.status,
          errors: each.status === 'failed' ? [{ message: `E: ${each.name}`, stack: `${dir}/ATest.java:9` }] : [],
        })),
      );
      expect(read(xml.slice(0, cut % xml.length))).toHaveProperty('problem');
    }),
    cases(100),
  );
});

test('a stack leads from the line that threw, in a module beside that of the test', () => {
  const reports = join(dir, 'api/reports');
  for (const folder of [reports, join(dir, 'core/src/main/java/shop')]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(dir, 'core/src/main/java/shop/Tax.java'), '');
  const trace = 'at java.base/java.util.List.get(List.java:1)\nat app//shop.Tax.of(Tax.java:4)\nat shop.ATest.t(ATest.java:9)';
  writeFileSync(
    join(reports, 'TEST-shop.ATest.xml'),
    `<testsuite><testcase name="t"><error>${trace}</error></testcase></testsuite>`,
  );
  const run = { exitCode: 1, stdout: '', stderr: '' };
  const { files } = reportOn(
    { tool: 'Maven', run, reports, root: 'api', classes: new Map([['shop.ATest', 'ATest.java']]) },
    { dir },
  );
  expect(files[0].tests[0].errors[0].stack).toBe(`${dir}/core/src/main/java/shop/Tax.java:4\n${dir}/ATest.java:9`);
});
