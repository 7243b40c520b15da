import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setUp } from '@oguard/check-executor';
import { discover, openRepository } from '@oguard/engine';
import { shownLine } from '@oguard/model';
import { findInstalled, readText } from '@oguard/system';
import type { Command } from 'commander';
import { example } from '../options.ts';
import { show } from '../output.ts';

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
  const repository = openRepository(process.cwd());
  const { root } = repository;
  const model = await discover(repository);
  const written = setUp({
    read: (path) => readText(join(root, path)),
    write(path, content) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    },
  });
  const projects = model.projects.map(({ name, root: folder, commands, refused }) => ({
    name,
    root: folder,
    commands: commands.map(({ id, kind, tool, line, origin }) => ({
      id,
      kind,
      tool,
      command: shownLine({ line }),
      from: origin,
    })),
    refused,
  }));
  const notes = [
    ...model.doubts,
    ...(model.usesNx && !findInstalled(root, 'oguard')
      ? ['Nx cannot load the plugin until oguard is a devDependency of this repository. Add it before the next nx command.']
      : []),
  ];
  show({ package_manager: model.packageManager, nx: model.usesNx, projects, written, notes }, () =>
    [
      `Package manager: ${model.packageManager}${model.usesNx ? ', with Nx' : ''}`,
      ...projects.flatMap(({ name, root: folder, commands, refused }) => [
        `${name} (${folder})`,
        ...commands.map(({ kind, command, from }) => `  ${kind.padEnd(9)} ${command}  [${from}]`),
        ...refused.map(({ kind, name: script, reason }) => `  ${kind.padEnd(9)} ${script} is never run, because ${reason}`),
      ]),
      written.length > 0 ? `Wrote ${written.join(' and ')}.` : 'Nothing to write.',
      ...notes,
    ].join('\n'),
  );
}
