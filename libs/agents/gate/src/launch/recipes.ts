// The shell text that `make` and `just` would run. Plain rules and variables are read, and no includes or patterns.
import { resolve } from 'node:path';
import { from, hasHole, Options, type Call, type Launch } from '@oguard/shell';
import type { ShellContext } from '../context.ts';

interface Recipe {
  needs: string[];
  lines: string[];
}

interface Dialect {
  files: string[];
  fileFlags: string;
  folderFlags: string;
  /** The names that a line's head defines, and those that it needs. */
  header(head: string, rest: string): { names: string[]; needs: string[] };
  reference: RegExp;
}

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

const MAKE: Dialect = {
  files: ['GNUmakefile', 'makefile', 'Makefile'],
  fileFlags: '-f --file',
  folderFlags: '-C --directory',
  header: (head, rest) => ({ names: wordsOf(head), needs: wordsOf(rest) }),
  reference: /\$\$|\$[({]([^(){}]*)[)}]|\$([@<^*?])/g,
};

const JUST: Dialect = {
  files: ['justfile', 'Justfile', '.justfile'],
  fileFlags: '-f --justfile',
  folderFlags: '-d --working-directory',
  header: (head, rest) => ({ names: wordsOf(head.replace(/^@/, '')).slice(0, 1), needs: wordsOf(rest.replace(/[()]/g, ' ')) }),
  reference: /\{\{\s*([^{}]*?)\s*\}\}/g,
};

const DEEPEST_VARIABLE = 5;

function recipesIn(text: string, dialect: Dialect, variables: Map<string, string>): Map<string, Recipe> {
  const recipes = new Map<string, Recipe>();
  let open: Recipe[] = [];
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    if (dialect === MAKE ? line.startsWith('\t') : /^\s+\S/.test(line)) {
      for (const recipe of open) recipe.lines.push(line.replace(/^[\s@+-]+/, ''));
      continue;
    }
    const [, name, value] = /^(?:export\s+)?([\w-]+)\s*[:?]*=\s*(.*)/.exec(line) ?? [];
    const [, head, rest = '', inline] = /^([^#:\s][^#:]*):+([^#;]*)(?:;(.*))?/.exec(line) ?? [];
    if (name !== undefined) {
      if (!variables.has(name)) variables.set(name, dialect === JUST ? value!.replace(/^(["'])(.*)\1$/, '$2') : value!);
    } else if (head !== undefined) {
      const { names, needs } = dialect.header(head, rest);
      open = names.map((each) => recipes.get(each) ?? recipes.set(each, { needs: [], lines: [] }).get(each)!);
      for (const recipe of open) {
        recipe.needs.push(...needs);
        if (inline) recipe.lines.push(inline);
      }
    }
  }
  return recipes;
}

export function launchedByRecipes({ program, args, cwd }: Call, context: ShellContext): Launch[] | undefined {
  const dialect = /^g?make$/.test(program) ? MAKE : program === 'just' ? JUST : undefined;
  if (!dialect) return undefined;
  const options = new Options(args, `${dialect.fileFlags} ${dialect.folderFlags}`);
  const [folder = ''] = context.holes.fill(from(cwd, options.value(dialect.folderFlags) ?? '.'));
  if (hasHole(folder) || options.has('-n --dry-run')) return undefined;
  const named = options.values(dialect.fileFlags);
  const file = (named.length > 0 ? named : dialect.files)
    .map((name) => resolve(folder, name))
    .find((path) => context.read(path) !== undefined);
  if (file === undefined) return undefined;

  const assignments = options.operands.filter((word) => word.includes('='));
  const variables = new Map([
    ['MAKE', 'make'],
    ...assignments.map((word): [string, string] => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)]),
  ]);
  const recipes = recipesIn(context.read(file)!, dialect, variables);
  const expand = (text: string, depth = 0): string =>
    text.replace(dialect.reference, (whole, name?: string) => {
      const value = variables.get(name ?? '');
      if (whole === '$$') return '$';
      return value === undefined || depth === DEEPEST_VARIABLE ? '${UNKNOWN}' : expand(value, depth + 1);
    });

  const seen = new Set<string>();
  const launchesOf = (name: string): Launch[] => {
    const recipe = recipes.get(name);
    if (!recipe || seen.has(name)) return [];
    seen.add(name);
    // Each line has a shell of its own, unless the recipe is one script.
    const scripts = recipe.lines[0]?.startsWith('#!') ? [recipe.lines.join('\n')] : recipe.lines;
    return [
      ...recipe.needs.flatMap((need) => wordsOf(expand(need))).flatMap(launchesOf),
      ...scripts.map((script) => ({ script: expand(script), cwd: resolve(folder), key: `${file} ${name}`, file })),
    ];
  };
  const wanted = options.operands.filter((word) => !assignments.includes(word));
  return (wanted.length > 0 ? wanted : [...recipes.keys()].filter((name) => !/^\.|%/.test(name)).slice(0, 1)).flatMap(launchesOf);
}
