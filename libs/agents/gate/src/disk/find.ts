import { relative } from 'node:path';
import { isGlob, Options, type Call, type Launch } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import { kindOf } from './files.ts';
import { FindExpression, type Action, type Entry } from './find-expression.ts';
import { ANY_DEPTH, targetsOf, within } from './paths.ts';
import { unsavedWork } from './work.ts';
import { zoneOf } from './zones.ts';

/** `find` as the commands it runs, each on a hole for what it matches. Printing is `echo`. */
export function launchedByFind(call: Call, context: ShellContext): Launch[] {
  const args = call.args.filter((arg) => !/^-[HLPE]$/.test(arg));
  const count = [...args, '-'].findIndex((arg) => /^[-(!]/.test(arg));
  const starts = count === 0 ? ['.'] : args.slice(0, count);
  const expression = new FindExpression(args.slice(count));
  return expression.actions.map((action) => {
    const matches = context.holes.add('{}', () =>
      starts.flatMap((start) => matchesUnder(start, expression, action, call, context)),
    );
    return { words: (action.words ?? ['echo', '{}']).map((word) => word.replaceAll('{}', matches)) };
  });
}

/** `fd` with a command to run, as the `find` that matches at least as much. */
export function launchedByFd(call: Call, context: ShellContext): Launch[] | undefined {
  const at = call.args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  if (at < 0) return undefined;
  const options = new Options(call.args.slice(0, at), '-e --extension -t --type -d -E --exclude');
  const [pattern = '', ...starts] = options.operands;
  const name = options.has('-g --glob') ? pattern : `*${/^\^?([\w-]+)\$?$/.exec(pattern)?.[1] ?? ''}*`;
  const extensions = options.values('-e --extension');
  const words = call.args.slice(at + 1);
  const tests = [
    '-not',
    '-path',
    '*/.git/*',
    '-name',
    name,
    ...(extensions.length > 0 ? ['-name', `*.@(${extensions.join('|')})`] : []),
  ];
  return launchedByFind(
    { ...call, args: [...starts, '-mindepth', '1', ...tests, '-exec', ...words, ...(words.includes('{}') ? [] : ['{}']), ';'] },
    context,
  );
}

/** Only the matches that could be a loss. Trying the unsaved files, rather than walking the tree, costs the same at any size. */
function matchesUnder(start: string, expression: FindExpression, action: Action, call: Call, context: ShellContext): string[] {
  return targetsOf(start, call, context, true).flatMap(({ path, where }) => {
    const zone = where === 'here' ? zoneOf(path, context) : undefined;
    const top = path === context.landmarks.root ? path : zone?.kind === 'worktree' ? zone.top : undefined;
    const work = top === undefined ? undefined : unsavedWork(top, context);
    if (!work) {
      const names = expression.names.length > 0 ? expression.names : ['*'];
      return names.flatMap((name) => [
        `${path}/${name}`,
        ...(kindOf(path) === 'folder' && expression.maxDepth > 1 ? [path + ANY_DEPTH + name] : []),
      ]);
    }
    const hooks = context.hookFiles.map((file) => file.path);
    const files = [...work.map((change) => change.path), `${top}/.git/HEAD`, ...hooks].filter((file) => within(file, path));
    const printedStart = isGlob(start) ? relative(call.cwd, path) : start.replace(/\/$/, '');
    const matches = new Set<string>();
    for (const file of files) {
      const steps = relative(path, file).split('/').filter(Boolean);
      for (let depth = expression.minDepth; depth <= Math.min(steps.length, expression.maxDepth); depth++) {
        const [printed = '', real = ''] = [printedStart, path].map((base) => [base, ...steps.slice(0, depth)].join('/'));
        const folder = depth < steps.length || kindOf(real) === 'folder';
        const entry: Entry = { printed, path: real, folder, reached: new Set(), pruned: false };
        expression.test(entry, true);
        if (entry.reached.has(action)) matches.add(action.words ? real : printed);
        if (entry.pruned) break;
      }
    }
    return [...matches];
  });
}
