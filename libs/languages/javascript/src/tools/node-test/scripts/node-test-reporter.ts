import { resolve } from 'node:path';
import type { TestEvent } from 'node:test/reporters';
import type { FileReport, ReportedError } from '@oguard/model';
import { note } from '../../../checks/tests/journal.ts';

type Wrapped = Error & { failureType?: string; cause?: unknown };

function errorOf(wrapped: Wrapped): ReportedError {
  const cause = (wrapped.cause ?? wrapped) as Partial<Error> | string;
  return typeof cause === 'object'
    ? { message: `${cause.name ?? 'Error'}: ${cause.message ?? ''}`, stack: cause.stack }
    : { message: String(cause) };
}

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const found: Omit<FileReport, 'file'> = { tests: [], errors: [] };
  const open: string[] = [];
  let complaints = '';
  const unfinished: string[] = [];
  for await (const event of events) {
    if (event.type === 'test:stderr' || (event.type === 'test:diagnostic' && /^(Error|Warning)/.test(event.data.message)))
      complaints += event.data.message;
    if (event.type === 'test:enqueue' && resolve(event.data.name) !== event.data.file) unfinished.push(event.data.name);
    if (event.type === 'test:start') open.splice(event.data.nesting, Infinity, event.data.name);
    if (event.type !== 'test:pass' && event.type !== 'test:fail') continue;
    note();

    const { name, nesting, file, line, details } = event.data;
    if (unfinished.includes(name)) unfinished.splice(unfinished.indexOf(name), 1);
    const skipped = Boolean(event.data.skip) || Boolean(event.data.todo);
    const error = event.type === 'test:fail' && !skipped ? (event.data.details.error as Wrapped) : undefined;
    const throughChildren = error?.failureType === 'subtestsFailed';
    if (nesting === 0 && resolve(name) === file) {
      // This stands for the file itself: one with no tests, or one whose process failed.
      if (error && !throughChildren)
        found.errors.push({
          message: /^\w*(Error|Warning).*(\n(?!\s+at ).+)*/m.exec(complaints)?.[0] ?? errorOf(error).message,
          stack: complaints,
        });
    } else if (details.type === 'suite' || throughChildren) {
      if (error && !throughChildren) found.errors.push(errorOf(error));
    } else {
      found.tests.push({
        path: [...open.slice(0, nesting), name],
        status: error ? 'failed' : skipped ? 'skipped' : 'passed',
        line,
        errors: error ? [errorOf(error)] : [],
      });
    }
  }
  const failed = found.errors.length > 0 || found.tests.some(({ status }) => status === 'failed');
  if (!failed && unfinished.length > 0)
    found.errors.push({ message: `The process ended before the test "${unfinished[0]}" had a result.` });
  yield JSON.stringify(found);
}
