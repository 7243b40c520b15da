import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { Command } from 'commander';
import { shownLine } from '@oguard/common';
import { discover, setUp } from '@oguard/engine';
import { findInstalled, readText } from '@oguard/os';
import { POLICY_PATH } from '@oguard/util';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';

export function init(program: Command): void {
  example(
    program
      .command('init')
      .description('optional: show what is discovered, write a policy file and register the Nx plugin')
      .action(run),
    'oguard init',
  );
}

async function run(): Promise<void> {
  const repository = currentRepository();
  const { root } = repository;
  const model = await discover(repository);
  const homes = model.projects.filter((project) => project.root === '.' || project.holdsMembers).map((project) => project.root);
  const written = homes.flatMap((home) => {
    // The policy is the repository's, wherever a workspace is.
    const placed = (path: string): string => (path === POLICY_PATH ? path : posix.join(home, path));
    return setUp({
      read: (path) => readText(join(root, placed(path))),
      write(path, content) {
        mkdirSync(dirname(join(root, placed(path))), { recursive: true });
        writeFileSync(join(root, placed(path)), content);
      },
    }).map(placed);
  });
  const projects = model.projects.map(({ name, root: folder, commands, refused, otherSuites = [] }) => ({
    name,
    root: folder,
    commands: commands.map(({ id, kind, tool, line, origin }) => ({
      id,
      kind,
      tool,
      command: shownLine({ line }),
      from: origin,
    })),
    refused: [
      ...refused,
      ...otherSuites.map((suite) => ({
        kind: 'test',
        name: suite.name,
        reason: 'nothing names it, and it may touch real services',
      })),
    ],
  }));
  const notes = [
    ...model.doubts,
    ...(homes.some((home) => existsSync(join(root, home, 'nx.json')) && !findInstalled(join(root, home), 'oguard'))
      ? ['Nx cannot load the plugin until oguard is a devDependency of this repository. Add it before the next nx command.']
      : []),
  ];
  show({ package_manager: model.packageManager, nx: model.usesNx, projects, written, notes }, () =>
    [
      `Package manager: ${model.packageManager}${model.usesNx ? ', with Nx' : ''}`,
      ...projects.flatMap(({ name, root: folder, commands, refused }) => [
        `${name} (${folder})`,
        ...commands.map(({ kind, command, from }) => `  ${kind.padEnd(9)} ${command}  [${from}]`),
        ...refused.map(({ kind, name: script, reason }) => `  ${kind.padEnd(9)} ${script} is not run, because ${reason}`),
      ]),
      written.length > 0 ? `Wrote ${written.join(' and ')}.` : 'Nothing to write.',
      ...notes,
    ].join('\n'),
  );
}
