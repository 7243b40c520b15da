import { relative } from 'node:path';
import type { Scene } from '../scene.ts';
import type { Call, Launch } from '../syntax/call.ts';
import { isGlob } from '../syntax/patterns.ts';
import { kindOf } from './files.ts';
import { FindExpression, type Action, type Entry } from './find-expression.ts';
import { targetsOf, within } from './paths.ts';
import { unsavedWork } from './work.ts';
import { zoneOf } from './zones.ts';

/** `find` as the commands it runs, each on a hole for what it matches. Printing is `echo`. */
export function launchedByFind(call: Call, scene: Scene): Launch[] {
  const args = call.args.filter((arg) => !/^-[HLPE]$/.test(arg));
  const count = [...args, '-'].findIndex((arg) => /^[-(!]/.test(arg));
  const starts = count === 0 ? ['.'] : args.slice(0, count);
  const expression = new FindExpression(args.slice(count));
  return expression.actions.map((action) => {
    const matches = scene.holes.add('{}', () => starts.flatMap((start) => matchesUnder(start, expression, action, call, scene)));
    return { words: (action.words ?? ['echo', '{}']).map((word) => word.replaceAll('{}', matches)) };
  });
}

/** Only the matches that could be a loss. Trying the unsaved files, rather than walking the tree, costs the same at any size. */
function matchesUnder(start: string, expression: FindExpression, action: Action, call: Call, scene: Scene): string[] {
  return targetsOf(start, call, scene, true).flatMap(({ path, where }) => {
    const zone = where === 'here' ? zoneOf(path, scene) : undefined;
    const top = path === scene.landmarks.root ? path : zone?.kind === 'worktree' ? zone.top : undefined;
    const work = top === undefined ? undefined : unsavedWork(top, scene);
    if (!work) return (expression.names.length > 0 ? expression.names : ['*']).map((name) => `${path}/${name}`);
    const files = [...work.map((change) => change.path), `${top}/.git/HEAD`].filter((file) => within(file, path));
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
