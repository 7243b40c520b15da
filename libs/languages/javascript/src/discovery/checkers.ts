// Every static checker that a project's scripts run, each once.
import { mayDownload } from '@oguard/shell';
import type { Command, Project } from '@oguard/model';
import { clip } from '@oguard/util';
import { commandsIn, type CommandContext, type Findings, type Refusal } from './commands.ts';
import { outwardEffectOf } from './outward.ts';
import { programOf, recognise } from './programs.ts';
import { isNamedAsFixer, isVariant, MIXED, nameHas, NAMES, purposeOf } from './script-names.ts';
import type { Segment } from './script.ts';
import type { Target } from './targets.ts';

type Static = 'typecheck' | 'lint';

export interface CheckerContext extends CommandContext {
  /** The names of all the project's scripts and targets. */
  names: string[];
  isInstalled(program: string): boolean;
  mainBuild(): Command | undefined;
}

/** A name with one of these words asks about something other than the code. */
const LOOKS_OUTSIDE =
  /^(updates|upgrades?|outdated|audit|security|vulns?|vulnerabilities|links?|urls?|db|database|migrations?|health|env|deploy|deployment|release|publish|prod|production|staging|remote|live|auth|login)$/;
const OUTSIDE_PROGRAMS =
  /^(ncu|npm-check(-updates)?|taze|snyk|audit-ci|lychee|linkinator|markdown-link-check|blc|lhci|lighthouse|curl|wget|docker(-compose)?|ssh|gh|sonar(-scanner)?|lint-staged|nano-staged|pre-commit|lefthook|husky|commitlint|changeset|npm|pnpm|yarn|bunx?|expo-doctor)$/;
/** These look at what the build made, and some pack it into the project's folder. */
const READS_BUILD = /^(publint|attw|size-limit|bundlesize|bundlewatch|es-check|api-extractor)$/;
/** Flags that change how a result is shown or kept, and what is fixed or allowed, but not what is looked at. */
const INCIDENTAL =
  /^(--(fix.*|write|apply.*|unsafe|cache.*|no-cache|(no-)?color|pretty|quiet|format|max-warnings|deny-warnings|noEmit|check|list-different|output(-file)?|incremental)(=.*)?|-[fo])$/;
const TAKES_VALUE = /^(--(cache-(location|strategy)|format|max-warnings|output(-file)?|fix-type)|-[fo])$/;

export function findCheckers(kind: Static, context: CheckerContext): Findings {
  const found: Findings = { commands: [], preparations: [], refused: [] };
  const taken = new Map<string, Command>();
  const refusals: (Project['refused'][number] & { program?: string })[] = [];

  for (const name of candidates(kind, context.names)) {
    const target = context.target(name);
    if (!target) continue;
    const isMain = taken.size === 0 && (NAMES[kind].includes(name) || MIXED.includes(name));
    const isUsual = isMain && NAMES[kind].includes(name);
    const own = commandsIn(kind, target, purposeOf(name) === kind, context, (segment) =>
      isUsual ? undefined : whyNotRun(segment, target, context),
    );
    refusals.push(...own.refused);
    for (const command of own.commands) {
      const identity = identityOf(command);
      const known = taken.get(identity);
      if (known && !(fixes(known) && !fixes(command))) continue;
      if (fixes(command) && onlyFixes(name) && isRun(programOf(command.launcher), taken)) continue;
      taken.set(identity, isUsual || (isMain && kind === 'typecheck') ? command : asExtra(command, name, context));
      found.preparations.push(...own.preparations);
    }
  }
  found.commands = [...taken.values()].map((command, index) => ({
    ...command,
    id: `${kind}:${context.project.name}${index > 0 ? `#${index + 1}` : ''}`,
  }));
  // `prettier --write` leaves nothing out where `prettier --check` runs.
  const leftOut = refusals.filter(({ program }) => program === undefined || !isRun(program, taken));
  found.refused = [...new Map(leftOut.map(({ program: _program, ...refusal }) => [refusal.name, { ...refusal, kind }])).values()];
  return found;
}

function candidates(kind: Static, names: string[]): string[] {
  const usual = [...NAMES[kind], ...MIXED.filter((name) => !NAMES[kind].includes(name))];
  const isHook = (name: string): boolean => /^(pre|post)/.test(name) && names.includes(name.replace(/^(pre|post)/, ''));
  const others = names.filter(
    (name) => !usual.includes(name) && !isHook(name) && !isVariant(name) && (purposeOf(name) ?? 'build') !== 'build',
  );
  return [...usual, ...others.filter((name) => !onlyFixes(name)), ...others.filter(onlyFixes)];
}

const onlyFixes = (name: string): boolean => isNamedAsFixer(name) || purposeOf(name) === 'format';

const fixes = ({ editsFiles, args }: Command): boolean => editsFiles === true || args.includes('--fix-dry-run');

const isRun = (program: string, taken: Map<string, Command>): boolean =>
  [...taken.values()].some(({ launcher }) => programOf(launcher) === program);

function identityOf({ cwd, env, tool, launcher, args, line }: Command): string {
  const all = tool === 'other' && (launcher.length === 0 || line.includes('&&')) ? line.split(' ') : [...launcher, ...args];
  const words = all.filter((word, index) => !INCIDENTAL.test(word) && !TAKES_VALUE.test(all[index - 1] ?? '') && word !== '.');
  return JSON.stringify([cwd, env, words.toSorted()]);
}

/** Why a step of a script other than the usual one is left out, if it is. */
function whyNotRun(segment: Segment, target: Target, context: CheckerContext): Refusal | undefined {
  const { role, launcher } = recognise(segment);
  const program = programOf(launcher);
  if (segment.tolerated) return { reason: 'its script passes whatever it finds' };
  if (role === 'unknown') {
    const names = [target.name, ...segment.trail];
    if (names.some(isNamedAsFixer)) return { reason: 'it edits files' };
    if (OUTSIDE_PROGRAMS.test(program) || names.some((name) => nameHas(name, LOOKS_OUTSIDE)))
      return { reason: 'it may look beyond the code, at a service or at this machine' };
  }
  const isOptional = role === 'unknown' || mayDownload(segment.words[0] ?? '');
  if (isOptional && segment.literal && !launcher[0]?.includes('/') && !context.isInstalled(launcher[0] ?? ''))
    return { reason: `${clip(program, 40)} is not installed`, missing: program };
  const effect = role === 'unknown' ? outwardEffectOf(segment) : undefined;
  return effect === undefined ? undefined : { reason: effect };
}

/** What can only run whole waits for final mode, so that each edit stays as cheap as before. */
function asExtra(command: Command, name: string, context: CheckerContext): Command {
  if (command.tool !== 'other') return command;
  const readsBuild = READS_BUILD.test(programOf(command.launcher)) || nameHas(name, /^(build|dist|bundle|size)$/);
  const build = readsBuild ? context.mainBuild() : undefined;
  return {
    ...command,
    extra: true,
    when: 'final',
    ...(readsBuild && { editsFiles: true }),
    ...(build && !command.needs.includes(build.id) && { needs: [...command.needs, build.id] }),
  };
}
