// Each runner has its own way to put a test's groups and its title into `testsuite`, `classname` and `name`.
import { resolve } from 'node:path';
import type { FileReport } from '@oguard/model';
import { readText, statsOf } from '@oguard/os';
import { getOrInsert, groupBy, memoize } from '@oguard/util';
import type { JUnitCase } from './cases.ts';
import { withFullPaths } from './places.ts';

/** Suites that stand for a whole run, and karma's browsers, whose versions come and go. */
const NO_GROUP = /^(|default|undefined|root suite|mocha tests|tap-junit-suite|rspec\d*|pytest|.*\d+\.\d+.* \(.*\))$/i;
/** tap-xunit numbers all cases, so one new test would rename the rest. */
const NUMBER = /^#\d+ /;

const isFileName = (name: string): boolean => /^\S+\.([cm]?[jt]sx?|php|rb|py|xml)$/.test(name);

/** The cases as reports by their files' absolute paths. Those whose file is not known are under an empty name. */
export function fileReportsOf(cases: JUnitCase[], cwd: string): FileReport[] {
  const existing = memoize((path: string) => (statsOf(resolve(cwd, path))?.isFile() ? resolve(cwd, path) : undefined));
  const stringsOf = memoize(stringsIn);
  const reports = new Map<string, FileReport>();
  for (const each of withTapeTests(cases)) {
    const named = [each.file, ...[each.classname, ...each.suites].filter(isFileName)];
    const file = named.map((path) => path && existing(path)).find(Boolean) ?? '';
    const strings = file === '' ? new Map<string, number>() : stringsOf(file);
    const path = splitBySource(pathOf(each), strings);
    const report = getOrInsert(reports, file, () => ({ file, tests: [], errors: [], durationMs: 0 }));
    const errors = each.errors.map(({ message, stack = '' }) => ({ message, stack: withFullPaths(stack, cwd) }));
    report.tests.push({ path, status: each.status, line: each.line ?? strings.get(path.at(-1)!), errors });
    report.durationMs! += each.durationMs;
  }
  return [...reports.values()];
}

function pathOf({ suites, classname, name: written }: JUnitCase): string[] {
  const name = written.replace(NUMBER, '').trim();
  const groups = suites.filter((suite) => !NO_GROUP.test(suite) && !isFileName(suite));
  // AVA and Playwright give the whole path as the name, and Go a subtest's.
  const parts = /^Test[^\s/]*\//.test(name) ? name.split('/') : name.split(/ [›>] /);
  if (parts.length > 1 && (name.includes(' › ') || !name.includes(' > ') || isFileName(classname))) return [...groups, ...parts];

  // jest-junit and karma put the groups' titles before the test's.
  const owner = classname.slice(classname.indexOf('.') + 1);
  const group = [classname, owner, groups.at(-1)].find((each) => each && name.startsWith(`${each} `));
  if (group) return [...groups.filter((each) => !group.startsWith(each)), group, name.slice(group.length + 1)];
  // With no suite to tell two tests of one name apart, the class has to.
  const needsClass = groups.length === 0 && !NO_GROUP.test(classname) && !/^(test|(spec|test)\..*)$/.test(classname);
  return [...groups, ...(needsClass && classname.trim() !== name && !isFileName(classname) ? [classname] : []), name];
}

/** Where a runner has joined the titles with spaces, the test's own is the longest end of them that its file spells out. */
function splitBySource(path: string[], strings: Map<string, number>): string[] {
  const words = path.at(-1)!.split(' ');
  const at = words.findIndex((_, index) => strings.has(words.slice(index).join(' ')));
  return at > 0 ? [...path.slice(0, -1), words.slice(0, at).join(' '), words.slice(at).join(' ')] : path;
}

/** The titles that a file gives its tests, with their lines. */
function stringsIn(file: string): Map<string, number> {
  const lines = readText(file)?.split('\n') ?? [];
  return new Map(
    lines.flatMap((text, index) =>
      Array.from(
        text.matchAll(/\b(?:it|test|specify|example|scenario)(?:\.\w+)*[\s(]\s*(['"`])(.+?)\1/g),
        (match) => [match[2]!, index + 1] as const,
      ),
    ),
  );
}

/** For tape, tap-xunit makes a suite of each test, and a case of each assertion. The test stands for those that fail. */
function withTapeTests(cases: JUnitCase[]): JUnitCase[] {
  // Only tape's failures name an operator. Under another runner, any comment starts a suite.
  const isTape = ({ status, errors }: JUnitCase): boolean =>
    status !== 'failed' || /^\s*operator: /m.test(errors[0]?.message ?? '');
  const assertions = new Set(cases.filter(({ name, suites }) => NUMBER.test(name) && !NO_GROUP.test(suites.at(-1) ?? '')));
  if (![...assertions].every(isTape)) return cases;
  const tests = Array.from(groupBy([...assertions], ({ suites }) => suites.join('\0')).values(), (group): JUnitCase => {
    const errors = group.flatMap(({ name, errors: own }) =>
      own.map((error) => ({ ...error, message: `${name.replace(NUMBER, '')}\n${error.message}` })),
    );
    const status = (['failed', 'passed'] as const).find((wanted) => group.some((each) => each.status === wanted)) ?? 'skipped';
    const { suites } = group[0];
    return { ...group[0], suites: suites.slice(0, -1), name: suites.at(-1)!, status, errors, durationMs: 0 };
  });
  return [...cases.filter((each) => !assertions.has(each) || each.status !== 'failed'), ...tests];
}
