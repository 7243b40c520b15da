// Results are written out in each tool's format, and must be read back.
import fc from 'fast-check';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { metric } from '../src/checks/command/metric.ts';
import { oxlint } from '../src/tools/oxlint/descriptor.ts';
import { typeErrorsIn } from '../src/tools/tsc/diagnostics.ts';
import { cases, madeOf } from '../../../../tests/support/random-input.ts';

const command = { id: 'c', cwd: 'app', args: [] };
const path = madeOf(['a', ' b', '(shop)/x', '[id]', '/c', 'é', ',', '%2C', '(1)'], 4).map((middle) => `f${middle}.ts`);
const sentence = madeOf(['a', ' ', ': ', '::', "'x'", '(1,2)', '%0A', ',', '<&>', 'error', 'b.ts(1,1): error TS1: c']).map(
  (inner) => `M${inner}.`,
);
const line = fc.integer({ min: 1, max: 30 });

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
