// Reports each load of a test file as soon as it has ended, to the program in this same process.
import { channel } from 'node:diagnostics_channel';
import type { TestEvent } from 'node:test/reporters';
import type { FileReport, ReportedError } from '@oguard/model';
import { LOAD_QUERY, LOAD_SUITE } from '../reload.ts';
import report from './node-test-reporter.ts';

const endsLoad = ({ type, data }: TestEvent): boolean =>
  (type === 'test:pass' || type === 'test:fail') && data.nesting === 0 && data.name === LOAD_SUITE;

const withPlainPaths = (error: ReportedError): ReportedError => ({ ...error, stack: error.stack?.replace(LOAD_QUERY, '') });

async function publish(events: TestEvent[]): Promise<void> {
  for await (const text of report(events)) {
    const { tests, errors } = JSON.parse(text) as FileReport;
    const own = tests.map((test) => ({ ...test, path: test.path.slice(1), errors: test.errors.map(withPlainPaths) }));
    channel(LOAD_SUITE).publish({ tests: own, errors });
  }
}

export default async function* reportEachLoad(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const ofLoad: TestEvent[] = [];
  for await (const event of events) {
    ofLoad.push(event);
    if (endsLoad(event)) await publish(ofLoad.splice(0));
  }
  yield '';
}
