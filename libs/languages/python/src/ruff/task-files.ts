// Finds the calls of ruff in the files where a Python project keeps its commands.
import { posix } from 'node:path';
import type { RepositoryView } from '@oguard/model';
import { isInside, parseYaml } from '@oguard/util';
import { parseCall, type ParsedCall, type Subcommand } from './call.ts';

export interface FoundCall extends ParsedCall {
  source: string;
}

type View = Pick<RepositoryView, 'files' | 'read'>;

const TASK_FILES = [
  'Makefile',
  'justfile',
  'Justfile',
  'Taskfile.yml',
  'tox.ini',
  'tox.toml',
  'noxfile.py',
  'hatch.toml',
  'pyproject.toml',
  '.gitlab-ci.yml',
];
const PRE_COMMIT = '.pre-commit-config.yaml';
const SCRIPT_OR_WORKFLOW = /^(scripts\/(lint|check|test|ci)[\w-]*(\.sh)?|\.github\/workflows\/[^/]+\.ya?ml)$/;

const CALL = /(?<![\w.-])ruff(?:@[\w.]+)? +(check|format)(?![\w-])([^&|;"'\]\n]*)(?=(.*))/g;
/** What stands before words that only speak of a command. */
const SPEAKS = /(^|\W)(name|echo|printf?|desc|description|help)\W[^&;]*$/;
const FOLDER = /(?:\bcd|--directory|poetry -C)[ =]([\w./-]+)/;
const PLAIN = /^[\w@%+=:,./*-]+$/;

/** The calls in a folder's own task files, scripts and workflows. */
export function callsIn(folder: string, view: View): FoundCall[] {
  const { files, read } = view;
  const below = (path: string): string => (folder === '.' ? path : path.slice(folder.length + 1));
  const sources = [
    ...[...TASK_FILES, PRE_COMMIT].map((name) => posix.join(folder, name)),
    ...files.filter((path) => isInside(path, folder) && SCRIPT_OR_WORKFLOW.test(below(path))),
  ];
  return sources.flatMap((source) => {
    const text = read(source)?.replaceAll('\r\n', '\n');
    if (!text?.includes('ruff')) return [];
    const calls = source.endsWith(PRE_COMMIT)
      ? callsOfHooks(folder, text)
      : callsInText(folderOfSteps(folder, text, view), text, view);
    return calls.map((call) => ({ ...call, source }));
  });
}

/** A workflow may run its steps in the Python project's folder. */
function folderOfSteps(folder: string, text: string, { files }: View): string {
  const named = Array.from(text.matchAll(/working-directory: *["']?([\w./-]+)/g), ([, path]) => posix.join(folder, path!));
  return (
    named.map((path) => path.replace(/\/$/, '')).find((path) => files.includes(posix.join(path, 'pyproject.toml'))) ?? folder
  );
}

/** As shell text, a command a line: variables are filled in, and lists of words are joined. */
function asCommands(text: string): string[] {
  const assigned = text.matchAll(/^(?:export )?(\w+) *[:?]?= *["']?([^"'#\n]*?)["']? *$/gm);
  const values = new Map(Array.from(assigned, ([, name, value]) => [name!, value!]));
  const action = /uses: *\S+\/ruff-action\b.*((?:\n(?! *- ).*)*)/g;
  return text
    .replace(
      action,
      (_, options: string) => `run: ruff ${/args: *["']?((?:check|format)[^"'\n]*)/.exec(options)?.[1] ?? 'check'}`,
    )
    .replace(/(^|\s)#.*/gm, '$1')
    .replace(/\\\n\s*/g, ' ')
    .replace(
      /\$[({]?(\w+)[)}]?|\{\{ *(\w+) *\}\}/g,
      (whole, name?: string, inBraces?: string) => values.get(name ?? inBraces!) ?? whole,
    )
    .replace(/\$?\{\{.*?\}\}/g, '$')
    .replace(/\{posargs:([^}]*)\}/g, '$1')
    .replace(/["'], *["']/g, ' ')
    .split('\n');
}

function callsInText(folder: string, text: string, { files }: View): ParsedCall[] {
  return asCommands(text).flatMap((line) =>
    [...line.matchAll(CALL)].flatMap(({ 1: subcommand, 2: words = '', 3: after = '', index }) => {
      const before = line.slice(0, index);
      if (SPEAKS.test(before)) return [];
      const cwd = posix.join(folder, FOLDER.exec(before)?.[1] ?? '.').replace(/\/$/, '');
      const call = parseCall(subcommand as Subcommand, cwd, words.split(/\s+/).filter(Boolean));
      // Whatever else stands there is a variable that could not be filled in, or holds no Python.
      const targets = call.targets.filter((target) => files.some((path) => isInside(path, posix.join(cwd, target))));
      const flags = call.flags.filter((flag) => PLAIN.test(flag) && !flag.endsWith('='));
      const isTolerated = /^\|\| *(true|:|echo)/.test(after) || /^\t@?-/.test(before);
      return { ...call, flags, targets, isGate: call.isGate && !isTolerated };
    }),
  );
}

interface Filters {
  files?: unknown;
  exclude?: unknown;
}

interface Hook extends Filters {
  id?: unknown;
  entry?: unknown;
  args?: unknown;
  stages?: unknown;
}

const SUBCOMMANDS: Record<string, Subcommand | undefined> = { ruff: 'check', 'ruff-check': 'check', 'ruff-format': 'format' };

/** pre-commit fails a hook that edits a file, so even one that fixes or formats is a gate. */
function callsOfHooks(folder: string, text: string): ParsedCall[] {
  const config = (parseYaml(text).value ?? {}) as Filters & { repos?: unknown };
  const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value.filter(Boolean) : []);
  const hooks = listIn(config.repos).flatMap((repo) => listIn((repo as { hooks?: unknown }).hooks)) as Hook[];
  return hooks.flatMap((hook) => {
    const [, named, words = ''] = typeof hook.entry === 'string' ? (/\bruff (check|format)\b(.*)/.exec(hook.entry) ?? []) : [];
    const subcommand = (named as Subcommand | undefined) ?? SUBCOMMANDS[String(hook.id)];
    if (typeof subcommand !== 'string' || listIn(hook.stages).join() === 'manual') return [];
    const args = [...words.split(' ').filter(Boolean), ...listIn(hook.args).map(String)];
    const call = parseCall(subcommand, folder, [...args, subcommand === 'check' ? '--no-fix' : '--check']);
    // Its patterns are about paths from its own folder, which is the root wherever pre-commit can use it.
    const patterns = (key: keyof Filters): string[] => (folder === '.' ? [config[key], hook[key]].flatMap(asPattern) : []);
    return { ...call, only: ['\\.(pyi?|ipynb)$', ...patterns('files')], except: patterns('exclude') };
  });
}

/** One of Python's regular expressions as one of ours, if it can be. */
function asPattern(value: unknown): string[] {
  if (typeof value !== 'string' || value === '') return [];
  const source = /^\s*\(\?x\)/.test(value) ? value.replace('(?x)', '').replace(/(?<!\\)#.*|\s/g, '') : value;
  try {
    return [new RegExp(source).source];
  } catch {
    return [];
  }
}
