// The parts of a repository for which the guard has no command at all.
import { posix } from 'node:path';
import type { BlindSpot, Obstacle, RepositoryModel } from '@oguard/model';
import { baseName, counted, isTestSide, isTypeScript, listed, shellJoin } from '@oguard/util';
import { inPolicy, inProjects, isSample, scopeOf, spot, type Overview } from './overview.ts';
import { productCodeOf } from './test-spots.ts';

/** Languages that have no adapter: what marks a project of one, and how its tests are usually run. */
const OTHER_LANGUAGES = [
  { name: 'Go', manifest: /^go\.mod$/, ending: '.go', command: 'go test ./...', programs: /\b(go|gotestsum)\b/ },
  {
    name: 'Ruby',
    manifest: /^Gemfile$/,
    ending: '.rb',
    command: 'bundle exec rake test',
    programs: /\b(bundle|rake|rspec|rails)\b/,
  },
  {
    name: 'PHP',
    manifest: /^composer\.json$/,
    ending: '.php',
    command: 'vendor/bin/phpunit',
    programs: /\b(php\w*|composer|pest)\b/,
  },
  { name: 'C#', manifest: /\.csproj$/, ending: '.cs', command: 'dotnet test', programs: /\bdotnet\b/ },
  { name: 'Elixir', manifest: /^mix\.exs$/, ending: '.ex', command: 'mix test', programs: /\bmix\b/ },
  { name: 'Swift', manifest: /^Package\.swift$/, ending: '.swift', command: 'swift test', programs: /\b(swift|xcodebuild)\b/ },
  { name: 'Dart', manifest: /^pubspec\.yaml$/, ending: '.dart', command: 'dart test', programs: /\b(dart|flutter)\b/ },
];
/** Such a command may run anything. */
const RUNS_ANYTHING = /^(make|just|task|bazel|(ba)?sh|\.\/)/;

export function discoverySpots({ obstacle }: RepositoryModel, failedPlugins: Obstacle[]): BlindSpot[] {
  return [...(obstacle ? [obstacle] : []), ...failedPlugins].map(({ reason, nextAction }) =>
    spot('discovery-incomplete', reason, nextAction),
  );
}

/** TypeScript with a config of its own, that neither a type check nor a build reads. */
export function typeSpots(overview: Overview): BlindSpot[] {
  const unchecked = overview.projects.filter(
    (project) =>
      overview.filesOf(project).includes(posix.join(project.root, 'tsconfig.json')) &&
      !scopeOf(project, overview).some(({ commands }) => commands.some(({ kind }) => kind === 'typecheck' || kind === 'build')) &&
      productCodeOf(project, overview).some(isTypeScript),
  );
  if (unchecked.length === 0) return [];
  const names = unchecked.map(({ name }) => name);
  const nextAction =
    overview.howToInstall(unchecked[0]!) ?? 'Install typescript, and add a `typecheck` script such as `tsc --noEmit`.';
  return [
    spot(
      'no-typecheck',
      `Nothing checks the types${inProjects(names, overview)}, though there is a tsconfig.json.`,
      nextAction,
      names,
    ),
  ];
}

export function languageSpots({ projects, alwaysRun, filesOf }: Overview): BlindSpot[] {
  const commands = [...projects.flatMap((project) => project.commands.filter(({ kind }) => kind === 'test')), ...alwaysRun];
  if (commands.some(({ provided, line }) => provided?.plugin !== undefined || RUNS_ANYTHING.test(line))) return [];
  const files = projects
    .flatMap(filesOf)
    .filter((path) => !isSample(path) && !/(^|\/)(docs?|vendor|ios|android|\.[^/]+)\//.test(path));
  return OTHER_LANGUAGES.flatMap(({ name, manifest, ending, command, programs }) => {
    const found = files.find((path) => manifest.test(baseName(path)) && !isTestSide(path));
    if (!found || !files.some((path) => path.endsWith(ending)) || commands.some(({ line }) => programs.test(line))) return [];
    const id = `${ending.slice(1)}-tests`;
    const line = found.includes('/') ? `${shellJoin(['cd', posix.dirname(found)])} && ${command}` : command;
    const entry = `checks: { ${id}: { command: ${JSON.stringify(line)}, when: final } }`;
    return spot(
      'language-unknown',
      `The guard has no command for the ${name} code of ${found}.`,
      `To run its tests, ${inPolicy(entry)}.`,
    );
  });
}

/** `submodules` are those that are not checked out, and `absent` counts the files that a sparse checkout leaves out. */
export function checkoutSpots(submodules: string[], absent: number): BlindSpot[] {
  const ofSubmodules = spot(
    'not-checked-out',
    `The guard cannot see into ${listed(submodules)}, as that submodule is not checked out.`,
    'Run `git submodule update --init`.',
  );
  const ofSparse = spot(
    'not-checked-out',
    `This sparse checkout leaves out ${counted(absent, 'file')}, so a change that reaches one cannot be checked.`,
    'Add the folders that use your code, with `git sparse-checkout add`.',
  );
  return [...(submodules.length > 0 ? [ofSubmodules] : []), ...(absent > 0 ? [ofSparse] : [])];
}
