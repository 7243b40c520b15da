// What tools print: results are written out in each tool's format, and must be read back.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { holds } from '../../libs/guard/promises/src/keeping/predicates.ts';
import { inheritedAmong } from '../../libs/guard/proof/src/compare.ts';
import { reportOn } from '../../libs/languages/java/src/junit.ts';
import { metric } from '../../libs/languages/javascript/src/checks/command/metric.ts';
import { oxlint } from '../../libs/languages/javascript/src/tools/oxlint/descriptor.ts';
import { typeErrorsIn } from '../../libs/languages/javascript/src/tools/tsc/diagnostics.ts';
import { testsIn } from '../../libs/languages/rust/src/libtest.ts';
import { cases, madeOf, scratch } from './support.ts';

const dir = scratch();
const command = { id: 'c', cwd: 'app', args: [] };
const path = madeOf(['a', ' b', '(shop)/x', '[id]', '/c', 'é', ',', '%2C', '(1)'], 4).map((middle) => `f${middle}.ts`);
const sentence = madeOf(['a', ' ', ': ', '::', "'x'", '(1,2)', '%0A', ',', '<&>', 'error', 'b.ts(1,1): error TS1: c']).map(
  (inner) => `M${inner}.`,
);
const line = fc.integer({ min: 1, max: 30 });
const status = fc.constantFrom('passed', 'failed', 'skipped');

test("the compiler's own formatter is read back, plain or pretty", () => {
  const error = fc.record({ file: fc.option(path), line, first: sentence, more: fc.array(sentence, { maxLength: 2 }) });
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => '/', getNewLine: () => '\n' };
  fc.assert(
    fc.property(fc.array(error, { maxLength: 4 }), fc.boolean(), (errors, pretty) => {
      const diagnostics = errors.map(({ file, line: at, first, more }) => ({
        file: file ? ts.createSourceFile(file, 'x\n'.repeat(30), 99) : undefined,
        start: (at - 1) * 2,
        length: 1,
        code: 2304,
        category: ts.DiagnosticCategory.Error,
        messageText: { messageText: first, next: more.map((messageText) => ({ messageText })) },
      }));
      const format = pretty ? ts.formatDiagnosticsWithColorAndContext : ts.formatDiagnostics;
      const output = diagnostics.map((each) => `${format([each], host)}\n`.replace(/\p{Cc}\[\d+m/gu, '')).join('');
      expect(typeErrorsIn(command, output)).toEqual(
        errors.map(({ file, line: at, first, more }) => ({
          level: 'diagnostic',
          message: [`TS2304: ${first}`, ...more].join('\n  '),
          ...(file ? { file: `app/${file}`, line: at } : {}),
        })),
      );
    }),
    cases(200),
  );
});

test('lint annotations are read back, and warnings left out', () => {
  const escaped = (text, pattern) => text.replace(pattern, encodeURIComponent);
  const annotation = fc.record({
    file: path,
    line,
    title: sentence,
    text: sentence,
    severity: fc.constantFrom('error', 'warning'),
  });
  fc.assert(
    fc.property(fc.array(annotation, { maxLength: 4 }), (all) => {
      const output = all
        .map(({ file, line: at, title, text, severity }) => {
          const fields = `title=${escaped(title, /[%:,]/g)},file=${escaped(file, /[%:,]/g)},endLine=99,line=${at}`;
          return `::${severity} ${fields}::${escaped(`${text}\nhelp`, /[%\n]/g)}\n`;
        })
        .join('Some other line\n');
      const [{ failures }] = oxlint.driver.read({ ...command, kind: 'lint' }, [[]], { exitCode: 1, output });
      expect(failures.filter(({ level }) => level === 'diagnostic')).toEqual(
        all
          .filter(({ severity }) => severity === 'error')
          .map(({ file, line: at, title, text }) => ({
            level: 'diagnostic',
            file: `app/${file}`,
            line: at,
            message: `${title}: ${text}\nhelp`,
          })),
      );
    }),
    cases(200),
  );
});

const libtestRuns = fc.array(
  fc.record({
    status,
    suffix: fc.constantFrom('', ' - should panic'),
    printed: madeOf(['hello\n', '\n', 'test other ... ok\n', 'test other ... FAILED\n', 'failures:\n', 'running 1 test\n'], 3),
    message: sentence,
  }),
  { maxLength: 5 },
);

function libtestOutput(tests) {
  const named = tests.map((each, index) => ({ ...each, name: `m::t${index}` }));
  const having = (wanted) => named.filter((each) => each.status === wanted);
  const word = { passed: 'ok', failed: 'FAILED', skipped: 'ignored, slow' };
  const details = having('failed').map(
    ({ name, printed, message }) =>
      `---- ${name} stdout ----\n${printed}\nthread '${name}' panicked at src/lib.rs:7:5:\n${message}\n\n`,
  );
  return [
    `\nrunning ${tests.length} tests`,
    ...named.map((each) => `test ${each.name}${each.suffix} ... ${word[each.status]}`),
    ...(details.length > 0
      ? [`\nfailures:\n\n${details.join('')}\nfailures:`, ...having('failed').map(({ name }) => `    ${name}`)]
      : []),
    `\ntest result: ${details.length > 0 ? 'FAILED' : 'ok'}. ${having('passed').length} passed; ${details.length} failed; ${having('skipped').length} ignored\n`,
  ].join('\n');
}

test("libtest's report is read back, whatever the tests printed", () => {
  fc.assert(
    fc.property(libtestRuns, (tests) => {
      expect(testsIn(libtestOutput(tests), '/w')).toEqual({
        complete: true,
        tests: tests.map((each, index) => ({
          path: ['m', `t${index}`],
          status: each.status,
          errors: each.status === 'failed' ? [{ message: each.message, stack: '/w/src/lib.rs:7' }] : [],
        })),
      });
    }),
    cases(300),
  );
});

test("libtest's report is never complete when a later run is cut short", () => {
  fc.assert(
    fc.property(libtestRuns, libtestRuns, fc.nat(), (first, second, cut) => {
      const lines = libtestOutput(second).trim().split('\n');
      const output = `${libtestOutput(first)}\n${lines.slice(0, 1 + (cut % (lines.length - 1))).join('\n')}\n`;
      expect(testsIn(output, '/w').complete).toBe(false);
    }),
    cases(200),
  );
});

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

test("a runner's summary gives the number that passed, and no more", () => {
  const summaries = (passed, failed) => [
    ` Test Files  1 failed | 3 passed (4)\n      Tests  ${failed} failed | ${passed} passed (${passed + failed})`,
    `Test Suites: 2 passed, 2 total\nTests:       ${passed} passed, ${passed} total`,
    `# tests ${passed + failed}\n# pass ${passed}\n# fail ${failed}`,
    `  ${passed} passing (2ms)\n  ${failed} failing`,
    `===== ${failed} failed, ${passed} passed in 0.12s =====`,
    `test result: ok. ${passed} passed; ${failed} failed`,
  ];
  fc.assert(
    fc.property(fc.nat(5000), fc.nat(5000), (passed, failed) => {
      for (const output of summaries(passed, failed)) {
        const reaches = (count) =>
          holds({ predicate: 'tests_passed_at_least', count }, { output: `noise\n\n${output}\n` }, String);
        expect([output, reaches(passed), reaches(passed + 1)]).toEqual([output, true, false]);
      }
    }),
    cases(100),
  );
});

test("a metric's number is read as JavaScript or a locale prints it", () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).filter((value) => !Object.is(value, -0));
  const printed = fc.oneof(
    number.map((value) => [value, String(value)]),
    fc.integer().map((value) => [value, value.toLocaleString('en')]),
  );
  fc.assert(
    fc.property(
      printed,
      fc.constantFrom('', 'p95: ', 'size='),
      fc.constantFrom('', ' ms', 'kB', '%'),
      ([value, text], label, unit) => {
        expect(metric.read(command, [[]], { exitCode: 0, output: `1 of 2\n${label}${text}${unit}\r\n` })).toMatchObject([
          { value },
        ]);
      },
    ),
    cases(300),
  );
});

test('each diagnostic of the baseline excuses one like it, wherever that has moved', () => {
  const diagnostics = fc.array(
    fc.record({
      level: fc.constant('diagnostic'),
      file: fc.constantFrom('a', 'b'),
      message: fc.constantFrom('x', 'y'),
      line: fc.nat(3),
    }),
  );
  const count = (list, like) => list.filter(({ file, message }) => file === like.file && message === like.message).length;
  fc.assert(
    fc.property(diagnostics, diagnostics, (now, before) => {
      const inherited = inheritedAmong(now, before, now, []);
      expect(now.map((each) => count(inherited, each))).toEqual(
        now.map((each) => Math.min(count(now, each), count(before, each))),
      );
    }),
    cases(200),
  );
});
