import { posix } from 'node:path';
import { wordsOfOption, type Executor } from '../executor.ts';

const FLAGS = {
  maxWarnings: '--max-warnings',
  ignorePath: '--ignore-path',
  rulesdir: '--rulesdir',
  resolvePluginsRelativeTo: '--resolve-plugins-relative-to',
  suppressionsLocation: '--suppressions-location',
  reportUnusedDisableDirectives: '--report-unused-disable-directives-severity',
};

export const eslintExecutor: Executor = (options, root, has) => {
  // The executor takes the flat config nearest the project, which ESLint 9 would not find from the root.
  const folders = root.split('/').map((_, cut, parts) => parts.slice(0, parts.length - cut).join('/'));
  const flat = folders
    .flatMap((folder) =>
      ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((extension) => posix.join(folder, `eslint.config.${extension}`)),
    )
    .find(has);
  const words = [
    'eslint',
    ...wordsOfOption(options.eslintConfig ?? flat).flatMap((path) => ['--config', path]),
    ...Object.entries(FLAGS).flatMap(([name, flag]) =>
      wordsOfOption(options[name])
        .filter((value) => value !== '-1')
        .flatMap((value) => [flag, value]),
    ),
    ...(options.quiet === true ? ['--quiet'] : []),
    ...(options.noEslintrc === true ? ['--no-eslintrc'] : []),
    ...wordsOfOption(options.lintFilePatterns ?? root),
  ];
  return { cwd: '.', words };
};
