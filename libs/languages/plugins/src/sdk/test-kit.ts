// Runs a plugin as the guard does, in its own process and held to its capabilities, on files that a test gives.
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ChangeFacts, CheckReport, FileChange, RuleFinding, Unit, UnitCheck } from '@oguard/model';
import { assetsDir, makeTemporaryDir, removeDir, writeAtomically } from '@oguard/os';
import { isTestSide } from '@oguard/util';
import { askPlugin } from '../ask.ts';
import type { PluginPlace } from '../code.ts';
import { describePlugin, type DescribedPlugin } from '../describe.ts';

type Files = Record<string, string>;

/** The guard's own check of a plugin's rule ids, from the bundle. */
function checkRuleNames(rules: string[]): void {
  const script = createRequire(import.meta.filename)(join(assetsDir(), 'rule-names.cjs')) as {
    refuseBuiltInNames(rules: string[]): void;
  };
  script.refuseBuiltInNames(rules);
}

async function withPlugin<T>(
  url: URL,
  files: Files,
  use: (plugin: DescribedPlugin, place: PluginPlace) => Promise<T>,
): Promise<T> {
  const [entry, dir] = [fileURLToPath(url), makeTemporaryDir(process.cwd())];
  try {
    for (const [path, text] of Object.entries(files)) writeAtomically(join(dir, path), text);
    const home = dirname(entry);
    const described = await describePlugin(basename(entry), { dir: home, home });
    checkRuleNames(described.rules);
    return await use(described, { dir, home });
  } finally {
    removeDir(dir);
  }
}

function changeOf(path: string, before: string | undefined, after: string | undefined): FileChange {
  const old = before?.split('\n') ?? [];
  const lines = (after?.split('\n') ?? []).map((text, index) => ({ line: index + 1, text }));
  const addedLines = lines.filter(({ text }) => !old.includes(text) || old.splice(old.indexOf(text), 1).length === 0);
  const status = before === undefined ? 'added' : after === undefined ? 'deleted' : 'modified';
  return { path, status, project: 'root', isTest: isTestSide(path), symbols: [], before, after, addedLines };
}

/** The findings of a plugin's rules on a change from one set of files to another. */
export function testRules(
  plugin: URL,
  { before = {}, after, ...facts }: { before?: Files; after: Files } & Partial<ChangeFacts>,
): Promise<(RuleFinding & { rule: string })[]> {
  const paths = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  const given: ChangeFacts = {
    mode: 'final',
    kind: 'discovery',
    goal: '',
    changes: paths.map((path) => changeOf(path, before[path], after[path])),
    projects: [{ name: 'root', root: '.', dependencies: [], affected: true }],
    ...facts,
  };
  return withPlugin(plugin, after, async (described, place) => {
    const found = await askPlugin(described, place, 'rules', { facts: given });
    return Object.entries(found).flatMap(([rule, findings]) => findings.map((finding) => ({ rule, ...finding })));
  });
}

/** The units that a plugin's adapter finds among the files, with the report of each of their checks. */
export function testAdapter(
  plugin: URL,
  files: Files,
): Promise<(Unit & { reports: { check: UnitCheck; report: CheckReport }[] })[]> {
  return withPlugin(plugin, files, async (described, place) => {
    const { units } = await askPlugin(described, place, 'discover', { files: Object.keys(files) });
    const results = units.map((unit) => ({ ...unit, reports: [] as { check: UnitCheck; report: CheckReport }[] }));
    for (const { root, checks, reports } of results)
      for (const check of checks) {
        const given =
          check.tests ?? (check.eachFile ? Object.keys(files).filter((path) => root === '.' || path.startsWith(`${root}/`)) : []);
        reports.push({
          check,
          report: await askPlugin(described, place, 'run', { check: { cwd: root, ...check }, files: given }),
        });
      }
    return results;
  });
}
