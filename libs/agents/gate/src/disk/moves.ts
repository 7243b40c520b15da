import { basename } from 'node:path';
import { Options } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import { kindOf } from './files.ts';
import { targetsOf, within } from './paths.ts';

/** Where the files that will be at `path` are now, if an earlier `mv` or `ln -s` of the same command puts them there. */
export function originsOf(path: string, throughLink: boolean, context: ShellContext): string[] {
  return context.moves.reduceRight(
    (paths, call) => {
      const sources = new Options(call.args).operands;
      const [destination] = targetsOf(sources.pop() ?? '', call, context);
      if (destination?.where !== 'here') return paths;
      const pairs = sources
        .flatMap((source) => targetsOf(source, call, context))
        .filter(({ where }) => where === 'here')
        .map(({ path: from }) => ({
          from,
          to: kindOf(destination.path) === 'folder' ? `${destination.path}/${basename(from)}` : destination.path,
        }));
      return paths.flatMap((each) => {
        const origins = pairs.flatMap(({ from, to }) => {
          if (call.program === 'ln' && !throughLink && within(to, each)) return [];
          return within(each, to) ? [from + each.slice(to.length).replace(/\/\*$/, '')] : within(to, each) ? [from] : [];
        });
        const movedAway = call.program === 'mv' && pairs.some(({ from }) => from === each);
        return movedAway ? origins : [each, ...origins];
      });
    },
    [path],
  );
}
