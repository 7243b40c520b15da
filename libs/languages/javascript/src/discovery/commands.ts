import { blankCommand, buildsReferences } from '@oguard/common';
import type { CheckKind, Command, Project } from '@oguard/model';
import { clip, shellJoin } from '@oguard/util';
import { coverageOf, withoutThresholds } from './coverage.ts';
import { dangerOf, prepares, programOf, recognise, runningOnce, type Recognised } from './programs.ts';
import { MIXED, NAMES, purposeOf, type Discovered, type Purpose } from './script-names.ts';
import { joinSegments, type Segment } from './script.ts';
import { compilerOf } from '../tools/table.ts';
import { TARGET, type Target } from './targets.ts';

interface Step {
  segment: Segment;
  found: Recognised;
}

export type Refusal = Pick<Project['refused'][number], 'reason' | 'missing'>;

export interface Findings {
  commands: Command[];
  /** What a script does before it starts its runner or its checker. */
  preparations: Command[];
  refused: (Project['refused'][number] & { program?: string })[];
  /** The scripts that the commands came from, and those that these call. */
  called?: string[];
}

export interface CommandContext {
  project: { name: string; root: string; home: string };
  target(name: string): Target | undefined;
  /** The ids of the builds that a target needs. */
  needsOf(target: Target): string[];
}

/** A browser is slow to start and keeps the processor busy, and a server takes a fixed port. */
const END_TO_END = { endToEnd: true, when: 'final', serial: true } as const;

/** A target's segments as one command that runs whole. */
export function wholeCommand(id: string, kind: CheckKind, target: Target, segments: Segment[], context: CommandContext): Command {
  const cwd = segments[0]?.cwd ?? context.project.root;
  return {
    ...blankCommand(id, kind, context.project, joinSegments(segments.map(runningOnce), cwd), target.origin),
    definedAs: target.definedAs,
    cwd,
    launcher: segments[0]?.literal ? recognise(segments[0]).launcher : [],
    script: (segments.findLast(({ script }) => script && !script.name.startsWith('post')) ?? segments[0])?.script,
    envFiles: target.envFiles,
    nx: target.nx && { ...target.nx, isWhole: isAllOf(target, segments) },
    needs: context.needsOf(target),
    inputs: target.inputs,
    outputs: target.outputs,
  };
}

/** Whether Nx may run the target for these segments: it does nothing else, and nothing that we would have to change. */
const isAllOf = (target: Target, segments: Segment[]): boolean =>
  target.segments.every((segment) =>
    segments.includes(segment)
      ? !dangerOf(segment) && runningOnce(segment) === segment
      : /^(echo|true)\b[^&|;>]*$/.test(segment.text),
  );

/** The commands of the first target that runs any tests. */
export function findTests(context: CommandContext): Findings {
  const refused: Findings['refused'] = [];
  for (const name of [...NAMES.test, ...MIXED.filter((mixed) => !NAMES.test.includes(mixed))]) {
    const target = context.target(name);
    if (!target) continue;
    const found = commandsIn('test', target, NAMES.test.includes(name), context);
    refused.push(...found.refused);
    if (found.commands.length > 0) return { ...found, refused };
  }
  return { commands: [], preparations: [], refused };
}

/** `dedicated` means that the target is for this kind, so its unrecognised commands are too. `whyNot` may leave out more steps. */
export function commandsIn(
  kind: Discovered,
  target: Target,
  dedicated: boolean,
  context: CommandContext,
  whyNot: (segment: Segment) => Refusal | undefined = () => undefined,
): Findings {
  const all = target.segments.map((segment) => ({ segment, found: recognise(segment) }));
  const steps = stepsFor(kind, all, target, dedicated);
  const reasons = new Map(
    steps.map((step) => [step, step.found.danger && !step.found.fixes ? { reason: step.found.danger } : whyNot(step.segment)]),
  );
  const safe = steps.filter((step) => !reasons.get(step));
  const isKnown = (step: Step): boolean => step.found.role === kind && step.found.tool !== 'other';
  const isSetUp = (step: Step): boolean => step.found.role !== kind && prepares(step.segment);
  // Without its runner or its checker, what remains of a script would pass and prove nothing.
  const isHollow =
    safe.length < steps.length && !safe.some((step) => (kind === 'test' ? step.found.role === 'test' : !isSetUp(step)));
  const refused = steps
    .filter((step) => !safe.includes(step))
    .map((step) => ({
      kind,
      name:
        isHollow && purposeOf(target.name) !== undefined && (kind === 'test' || steps.length === all.length)
          ? target.name
          : clip(step.segment.words.join(' '), 80),
      ...reasons.get(step)!,
      ...(step.found.role === 'lint' && step.found.danger && { program: programOf(step.found.launcher) }),
    }));
  if (isHollow) return { commands: [], preparations: [], refused };

  const before =
    kind === 'lint'
      ? safe.filter((step) => isSetUp(step) && !safe.every(isSetUp))
      : safe.slice(0, Math.max(0, safe.findIndex(isKnown))).filter((step) => step.found.role !== kind);
  const rest = safe.filter((step) => !before.includes(step));
  const unknown = rest.filter((step) => !isKnown(step));
  const groups =
    kind === 'lint'
      ? rest.map((step) => [step])
      : [...rest.filter(isKnown).map((step) => [step]), ...(unknown.length > 0 ? [unknown] : [])];
  const whole = (id: string, as: CheckKind, group: Step[]): Command =>
    wholeCommand(
      id,
      as,
      target,
      group.map((step) => (as === 'test' ? withoutThresholds(step.segment) : step.segment)),
      context,
    );
  // One script may prepare for checks of two kinds.
  const prefix = `pre${target.name}${kind === 'test' || NAMES[kind].includes(target.name) ? '' : `-${kind}`}`;
  const preparations = before.length > 0 ? [whole(`${prefix}:${context.project.name}`, 'build', before)] : [];

  const commands = groups.map((group, index): Command => {
    const { segment, found } = group[0]!;
    const plain = whole(`${kind}:${context.project.name}${index > 0 ? `#${index + 1}` : ''}`, kind, group);
    const coverage =
      kind === 'test' &&
      coverageOf(
        group.map((step) => step.segment),
        index === groups.length - 1 ? target.segments : [],
      );
    const command = {
      ...plain,
      needs: [...plain.needs, ...preparations.map((preparation) => preparation.id)],
      ...(found.fixes && { editsFiles: true }),
      ...(coverage && { coverage }),
      ...(group.every((step) => step.found.endToEnd) && END_TO_END),
    };
    if (!isKnown(group[0]!)) return command;
    return {
      ...command,
      serial: (context.project.root === context.project.home && buildsReferences({ line: segment.text })) || command.serial,
      tool: found.tool,
      launcher: found.launcher,
      args: found.args,
      env: segment.env,
      line: shellJoin([...found.launcher, ...found.args]),
      ...(segment.patterns?.length && { patterns: segment.patterns }),
    };
  });
  return { commands, preparations, refused, called: [target.name, ...steps.flatMap(({ segment }) => namesOf(segment))] };
}

const namesOf = ({ trail }: Segment): string[] => trail.map((name) => name.replace(TARGET, ''));

/** What the innermost script with a telling name is for. A `pre` or `post` script is for what its own script is. */
function purposeAt(segment: Segment, target: Target): Purpose | undefined {
  const names = [target.name, ...namesOf(segment)];
  return names.map((name) => purposeOf(name) ?? purposeOf(name.replace(/^(pre|post)/, ''))).findLast(Boolean);
}

/** The steps of a target that are checks of one kind, or that prepare for those. */
function stepsFor(kind: Discovered, all: Step[], target: Target, dedicated: boolean): Step[] {
  if (kind === 'test') return all.filter((step) => dedicatedToTests(step, target, dedicated));
  const isUsual = NAMES[kind].includes(target.name);
  const checks = ({ segment, found }: Step): boolean => {
    if (compilerOf(found)?.emits) return kind === 'typecheck' && (dedicated || !emits({ segment, found }, target));
    if (found.role !== 'unknown') return found.role === kind;
    return !prepares(segment) && purposeAt(segment, target) === kind && (dedicated || MIXED.includes(target.name));
  };
  const last = all.findLastIndex(checks);
  return all.filter((step, index) => {
    if (checks(step)) return true;
    if (step.found.role !== 'unknown') return false;
    const purpose = purposeAt(step.segment, target);
    if (isUsual) return purpose === kind || purpose === 'build' || (purpose === 'format' && kind === 'lint');
    return index < last && prepares(step.segment) && purpose !== 'test' && purpose !== 'suite';
  });
}

function dedicatedToTests(step: Step, target: Target, dedicated: boolean): boolean {
  const { segment, found } = step;
  // Before a test runner, a compiler that emits is a build.
  if (compilerOf(found)?.emits) return dedicated && emits(step, target) && !found.danger;
  if (found.role !== 'unknown') return found.role === 'test' && (dedicated || !found.endToEnd);
  const isStatic = (name: string): boolean => name === 'check' || NAMES.typecheck.includes(name) || name.includes('lint');
  return dedicated && !isStatic(namesOf(segment).findLast((name) => isStatic(name) || NAMES.test.includes(name)) ?? '');
}

function emits({ segment, found }: Step, target: Target): boolean {
  const purpose = purposeAt(segment, target);
  return !found.args.includes('--noEmit') && purpose !== 'typecheck' && purpose !== 'lint';
}
