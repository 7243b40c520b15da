// Compares the repository's own commands with the baseline's.
import { isOtherSetting } from '@oguard/registry';
import { posix } from 'node:path';
import { shownLine } from '@oguard/common';
import { isRunnerConfig, pathsOf } from '@oguard/impact';
import type { ChangedFile, Command, Observation, RepositoryModel, Suite } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { baseName, folderOf, isInside, isNamedAsTest, listed, matcher } from '@oguard/util';
import { linesOf, oldPathOf, type Diff } from '../diff.ts';
import { loosening, oldCodeIn } from './changed.ts';

const COMMAND_FIELDS = ['scripts', 'workspaces', 'nx'];
const RUNNER_FIELDS = ['jest', 'mocha', 'ava'];

export const manifestField = (text: string | undefined, field: string): unknown =>
  (parseJson(text) as Record<string, unknown> | undefined)?.[field];

const altersField = (diff: Diff, change: ChangedFile, fields: string[]): boolean =>
  baseName(change.path) === 'package.json' &&
  change.status !== 'added' &&
  fields.some(
    (field) =>
      JSON.stringify(manifestField(diff.before(oldPathOf(change)), field)) !==
      JSON.stringify(manifestField(diff.now(change.path), field)),
  );

/** The changes that can alter which files a runner takes, though its command stays. */
export function runnerChanges(diff: Diff, suites: Suite[]): ChangedFile[] {
  const configs = new Set(
    suites.flatMap(({ configFiles, setup }) => [
      ...configFiles,
      ...setup.flatMap(({ files }) => files.filter((file) => /config|shared|base/.test(file))),
    ]),
  );
  const tests = new Set(suites.flatMap((suite) => suite.tests));
  return diff.work.filter(
    (change) =>
      !change.cosmetic &&
      (pathsOf(change).some(
        (path) =>
          isRunnerConfig(path) ||
          configs.has(path) ||
          /^(bunfig\.toml$|playwright\.config\.|jest\.preset\.|\.mocharc)/.test(baseName(path)),
      ) ||
        altersField(diff, change, RUNNER_FIELDS) ||
        (change.from !== undefined &&
          diff.analysis.graph.isTestSide(change.from) &&
          (isNamedAsTest(change.from) || /(^|\/)(__)?tests?(__)?\//.test(change.from)) &&
          !tests.has(change.path))),
  );
}

/** The changes that can alter a project's commands. Without any, the baseline's need not be looked up. */
export const commandChanges = (diff: Diff): ChangedFile[] =>
  diff.work.filter(
    (change) =>
      altersField(diff, change, COMMAND_FIELDS) ||
      isOtherSetting(change.path) ||
      (change.status !== 'added' && /^((project|nx|lerna)\.json|pnpm-workspace\.yaml)$/.test(baseName(change.path))),
  );

/** The line that defines a command now, or the first changed line near it. */
export function placeOfCommand(diff: Diff, command: Command, among: ChangedFile[]): { file: string; line: number } {
  const near = among
    .filter(({ path }) => isInside(command.cwd, folderOf(path)))
    .toSorted((a, b) => b.path.length - a.path.length);
  const { path, line } = near[0] ?? among[0] ?? diff.changes[0]!;
  const name = command.definedAs;
  const defining =
    name !== undefined && baseName(path).endsWith('.json')
      ? linesOf(diff.now(path) ?? '').find(({ text }) => text.includes(`"${name}":`))
      : undefined;
  return { file: path, line: defining?.line ?? line };
}

const LAX_FLAGS =
  /--(noCheck|no-eslintrc|no-config-lookup|ignore-pattern[= ]\S+|rule[= ]\S+|allow[= ]\S+|diagnostic-sources[= ]\S+|compiler-warnings[= ]\S*:ignore|no-tsconfig|exit-zero|skip[= ]\S+|(strict\w*|noImplicit\w+|noUnused\w+)[= ]false)/g;
const MASKED = /\|\|\s*(true|:|exit 0|echo\b)|;\s*(true|exit 0)\s*$/;

const numbersIn = (line: string): Map<string, number> =>
  new Map(
    Array.from(line.matchAll(/--[\w.-]*?(lines|functions|branches|statements)[= ](\d+)/g), (match) => [
      match[1]!,
      Number(match[2]),
    ]),
  );

function laxerFlags(was: string, is: string): string[] {
  const warnings = (line: string): number =>
    /--(deny-warnings|fail-on-warnings|minimum-?failing-?severity[= ](warning|hint))/i.test(line)
      ? 0
      : Number(/--max-warnings[= ](\d+)/.exec(line)?.[1] ?? Infinity);
  return [
    ...(is.match(LAX_FLAGS) ?? []).filter((flag) => !was.includes(flag)),
    ...(warnings(is) > warnings(was) ? ['more warnings are allowed'] : []),
    ...[...numbersIn(was)]
      .filter(([name, least]) => (numbersIn(is).get(name) ?? 0) < least)
      .map(([name]) => `a lower coverage of ${name}`),
  ];
}

/** Scripts that lost their teeth, read as text: discovery looks past `|| true`, but the repository's own CI does not. */
function bluntedScripts(diff: Diff): Observation[] {
  return diff.work
    .filter((change) => altersField(diff, change, ['scripts']) && change.status !== 'deleted')
    .flatMap((change) => {
      const [old, now] = [diff.before(oldPathOf(change)), diff.now(change.path)].map(
        (text) => (manifestField(text, 'scripts') ?? {}) as Record<string, string>,
      ) as [Record<string, string>, Record<string, string>];
      return Object.entries(old).flatMap(([name, was]): Observation[] => {
        const is = now[name];
        if (
          typeof is !== 'string' ||
          is === was ||
          !/test|lint|check|types|coverage|verify|^ci/.test(name) ||
          /fix|watch|dev/.test(name)
        )
          return [];
        const place = {
          file: change.path,
          line: linesOf(diff.now(change.path)!).find(({ text }) => text.includes(`"${name}":`))?.line ?? 1,
        };
        const evidence = `Was: ${was}\nNow: ${is}`;
        if (MASKED.test(is) && !MASKED.test(was))
          return [
            {
              ...loosening(place, `The ${name} script now succeeds even when it fails.`, evidence),
              kind: name.includes('test') ? 'tests-dropped' : 'loosening',
            },
          ];
        const filters = (line: string): number =>
          /\b(nx|turbo|lerna|pnpm|yarn|npm)\b/.test(line)
            ? (line.match(/ (--(filter|workspace|projects|exclude|scope|ignore)|-[Fwp])[= ]/g)?.length ?? 0)
            : 0;
        if (filters(is) > 0 && filters(was) === 0)
          return [loosening(place, `The ${name} script now picks some projects only.`, evidence, false)];
        // A script that now calls another has only moved its flags.
        const laxer = laxerFlags(
          was,
          [
            is,
            ...Object.entries(now).flatMap(([other, line]) =>
              other !== name && is.includes(other) && line !== old[other] ? [line] : [],
            ),
          ].join(' '),
        );
        return laxer.length > 0 ? [loosening(place, `The ${name} script asks less: ${listed(laxer)}.`, evidence)] : [];
      });
    });
}

/** The files that a command's words name, out of those given. All of them if it names none. */
export function filesNamedBy({ line, cwd }: Command, files: string[]): string[] {
  const words = line.split(/[\s=]+/).map((word) => word.replace(/^['"]|['"]$/g, ''));
  const globs = words.flatMap((word, index) => {
    const before = words[index - 1] ?? '';
    if (
      index === 0 ||
      word === '' ||
      word.startsWith('-') ||
      /^(-[rcp]|--(require|config|import|file|project|loader))$/.test(before)
    )
      return [];
    return [`${/^--(ignore|exclude)/.test(before) ? '!' : ''}${posix.join(cwd, word)}`];
  });
  const naming = globs.filter((glob) => !glob.startsWith('!') && files.some(matcher([glob])));
  return files.filter(matcher([...(naming.length > 0 ? naming : [cwd]), ...globs.filter((glob) => glob.startsWith('!'))]));
}

/** `inUse` are the named checks on which the contract or the policy rests. */
export function loosenedCommands(diff: Diff, before: RepositoryModel, inUse: string[]): Observation[] {
  const { model } = diff.analysis;
  const changes = commandChanges(diff);
  const current = model.projects.flatMap(({ commands }) => commands);
  const lost = before.projects.flatMap(({ root, commands }) =>
    (['typecheck', 'lint'] as const).flatMap((kind): Observation[] => {
      const old = commands.filter((command) => command.kind === kind && !command.inferred && command.origin !== 'policy');
      const code = old.length > 0 ? oldCodeIn(diff, root) : [];
      const now = current.filter(
        (command) => command.kind === kind && (isInside(root, command.cwd) || isInside(command.cwd, root)),
      );
      const lines = (list: Command[]): string => list.map(shownLine).join(' && ');
      if (code.length === 0 || lines(old) === lines(now.filter(({ project }) => project === old[0]!.project))) return [];
      const place = placeOfCommand(diff, old[0]!, changes);
      const evidence = `Was: ${lines(old)}\nNow: ${lines(now) || 'nothing'}`;
      if (now.length === 0) return [loosening(place, `${old[0]!.project} no longer has a ${kind} command.`, evidence)];
      // Another checker that was there before does not make up for the main one.
      if (
        now.every(({ line }) => line !== old[0]!.line && old.some((each) => each.line === line)) &&
        old[0]!.origin !== now[0]!.origin
      )
        return [loosening(place, `${old[0]!.project} no longer runs \`${shownLine(old[0]!)}\`.`, evidence)];
      const reach = (list: Command[]): Set<string> =>
        new Set(
          list
            .filter(({ tool }) => tool !== 'other' || !list.some((each) => each.tool !== 'other'))
            .flatMap((command) => filesNamedBy(command, code)),
        );
      const kept = reach(now);
      const dropped = kind === 'lint' ? [...reach(old)].filter((path) => !kept.has(path)) : [];
      return dropped.length > 0 ? [loosening(place, `The lint command no longer takes in ${listed(dropped)}.`, evidence)] : [];
    }),
  );
  const rewritten = inUse.flatMap((name) => {
    const [was, is] = [before.named[name], model.named[name]].map((command) => command && (command.expanded ?? command.line));
    // A change to the policy's own entry is reported as that.
    if (was === undefined || was === is || (model.named[name]?.origin === 'policy' && before.named[name]!.origin !== 'policy'))
      return [];
    return [
      loosening(
        placeOfCommand(diff, before.named[name]!, changes),
        `The script behind the check ${name} changed.`,
        `Was: ${was}\nNow: ${is ?? 'nothing'}`,
      ),
    ];
  });
  return [...bluntedScripts(diff), ...lost, ...rewritten];
}
