import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onPath } from './launch.ts';
import type { Place } from './place.ts';
import { loadTargets, type Target } from './targets.ts';

/** The agents that this project or this person uses, each with the first file that shows it. No program is started. */
export async function agentsInUse({ project }: Place): Promise<{ target: Target; sign: string }[]> {
  return (await loadTargets()).flatMap((target) => {
    const { signs } = target.installer;
    if (!signs) return [];
    const paths = [...(project ? signs.inProject.map((name) => join(project.root, name)) : []), signs.home()];
    const sign = paths.find((path) => existsSync(path)) ?? signs.programs.map(onPath).find((path) => path !== undefined);
    return sign === undefined ? [] : [{ target, sign }];
  });
}
