// The three repositories, and this benchmark's own copies of them.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git } from '../../tools/scratch.mjs';
import { repository } from '../measuring.mjs';
import { REPOSITORIES } from '../real-code.mjs';
import { install, projectNamed, restore } from '../truth/checkout.mjs';
import { HOME } from './shelves.mjs';

function nest() {
  const project = projectNamed('nest');
  install(project);
  restore(project, 'installed');
  return project.dir;
}

/** `original` makes the repository if need be. The other fields are as in real-code.mjs. */
export const SUBJECTS = {
  query: { ...REPOSITORIES.query, runner: 'vitest', original: () => repository('query') },
  zod: { ...REPOSITORIES.zod, runner: 'vitest', original: () => repository('zod') },
  nest: {
    runner: 'jest',
    original: nest,
    suites: ['.'],
    file: 'src/stock/stock.service.ts',
    harmless: ['wanted > count ? count : wanted', 'Math.min(wanted, count)'],
  },
};

/** The copy appears only when it is whole and `finish` has run in it. */
export function copyFolder(from, to, finish) {
  const part = `${to}.part`;
  for (const path of [part, to]) rmSync(path, { recursive: true, force: true });
  mkdirSync(dirname(to), { recursive: true });
  execFileSync('cp', ['-a', from, part]);
  finish?.(part);
  renameSync(part, to);
}

/** The copy for one tool, without any edit that an interrupted run left. `setUp` runs once, in a new copy. */
export function copyFor(tool, name, setUp) {
  const dir = join(HOME, `${name}-${tool}`);
  if (!existsSync(dir))
    copyFolder(SUBJECTS[name].original(), dir, (copy) => {
      rmSync(join(copy, '.oguard'), { recursive: true, force: true });
      setUp?.(copy);
    });
  git(dir, 'checkout', '.');
  return dir;
}
