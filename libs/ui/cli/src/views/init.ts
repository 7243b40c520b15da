import type { Initialised } from '@oguard/engine';

export const initText = ({ package_manager, nx, projects, written, notes }: Initialised): string =>
  [
    `Package manager: ${package_manager}${nx ? ', with Nx' : ''}`,
    ...projects.flatMap(({ name, root: folder, commands, refused }) => [
      `${name} (${folder})`,
      ...commands.map(({ kind, command, from }) => `  ${kind.padEnd(9)} ${command}  [${from}]`),
      ...refused.map(({ kind, name: script, reason }) => `  ${kind.padEnd(9)} ${script} is not run, because ${reason}`),
    ]),
    written.length > 0 ? `Wrote ${written.join(' and ')}.` : 'Nothing to write.',
    ...notes,
  ].join('\n');
