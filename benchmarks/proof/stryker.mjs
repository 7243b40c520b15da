// StrykerJS on the lines that a change adds. It is installed beside the repositories, and is no dependency of ours.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../tools/scratch.mjs';
import { node, succeeded } from '../processes.mjs';
import { apply } from './changes.mjs';
import { HOME } from './shelves.mjs';

/** Version 10 needs Node 22. */
const VERSION = '9.6.1';
const FOLDER = join(HOME, 'stryker');
const PROGRAM = join(FOLDER, 'node_modules/@stryker-mutator/core/bin/stryker.js');
const [CONFIG, REPORT] = [join(FOLDER, 'config.json'), join(FOLDER, 'report.json')];
const SETTINGS = {
  vitest: { testRunner: 'vitest' },
  jest: { testRunner: 'jest' },
  node: { testRunner: 'tap', tap: { testFiles: ['test/*.test.js'], nodeArgs: ['--test-reporter=tap'] } },
};

export function installStryker() {
  if (existsSync(PROGRAM)) return;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), '{ "private": true }\n');
  const parts = ['core', 'vitest-runner', 'jest-runner', 'tap-runner'].map((part) => `@stryker-mutator/${part}@${VERSION}`);
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--legacy-peer-deps'];
  // StrykerJS imports these from its own folder, though it runs the repository's Vitest.
  const peers = ['typescript@5.5.4', 'vitest@3.2.4', 'vite@6.4.1'];
  execFileSync('npm', ['install', ...flags, ...parts, ...peers], { cwd: FOLDER });
}

/** Each new source file, and each run of added lines in the others, as `file:first-last`. */
function rangesOf({ dir, code }) {
  const sources = Object.keys(code).filter((file) => /(?<!\.d)\.[cm]?[jt]s$/.test(file));
  return sources.flatMap((file) => {
    if (!git(dir, 'ls-files', file)) return [file];
    const hunks = [...git(dir, 'diff', '--unified=0', '--', file).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)];
    return hunks
      .filter(([, , count]) => count !== '0')
      .map(([, first, count = '1']) => `${file}:${first}-${Number(first) + Number(count) - 1}`);
  });
}

/** Gives the seconds of the whole command, and how many mutants it made. */
export async function runStryker(change) {
  apply(change);
  const mutate = rangesOf(change);
  if (mutate.length === 0) return { mutants: 0 };
  const settings = SETTINGS[change.repository.runner];
  const plugins = [`@stryker-mutator/${settings.testRunner}-runner`];
  const reporting = { reporters: ['json'], jsonReporter: { fileName: REPORT } };
  writeFileSync(CONFIG, JSON.stringify({ ...settings, ...reporting, plugins, mutate, coverageAnalysis: 'perTest' }));
  rmSync(REPORT, { force: true });
  const run = await node(change.dir, [PROGRAM, 'run', CONFIG]);
  // One of its own mutants of a regular expression may not compile, and then no test runs.
  if (run.status !== 0 && /Invalid regular expression/.test(run.stdout + run.stderr)) return { mutants: 0 };
  const { seconds } = succeeded(run);
  const mutants = Object.values(JSON.parse(readFileSync(REPORT, 'utf8')).files).flatMap((file) => file.mutants);
  return { seconds, mutants: mutants.length, killed: mutants.filter(({ status }) => status === 'Killed').length };
}
