import { blankCommand, buildsReferences, shellJoin, type CheckKind, type Command, type Project } from '@oguard/model';
import { dangerOf, recognise, runningOnce, type Recognised } from './programs.ts';
import { joinSegments, type Segment } from './script.ts';
import { TARGET, type Target } from './targets.ts';

export type Discovered = 'test' | 'typecheck' | 'lint';

/** Names that say what a target is for, likeliest first. */
const NAMES: Record<Discovered, string[]> = {
  test: ['test', 'test:unit', 'test:lib', 'test:run', 'test:ci', 'test-unit', 'unit', 'tests', 'vitest', 'jest', 'vite:test'],
  typecheck: [
    'typecheck',
    'type-check',
    'test:types',
    'check:types',
    'check-types',
    'types:check',
    'type:check',
    'lint:types',
    'test:typecheck',
    'check:ts',
    'check:type',
    'ts:check',
    'tsc:check',
  ],
  lint: [
    'lint:check',
    'lint:ci',
    'lint',
    'test:eslint',
    'test:lint',
    'check:lint',
    'lint:eslint',
    'lint:js',
    'eslint:lint',
    'eslint',
    'oxlint',
  ],
};
/** Names that may hold any mix of checks. Only what is recognised is taken from them. */
const MIXED = ['test', 'check', 'lint', 'validate', 'verify', 'ci', 'tsc', 'types'];

const OTHER_SUITES = ['test:integration', 'test:e2e', 'e2e', 'test:browser', 'test:smoke'];

interface Step {
  segment: Segment;
  found: Recognised;
}

export interface Findings {
  commands: Command[];
  /** What a test script does before it starts its runner. */
  preparations: Command[];
  refused: Project['refused'];
}

export interface CommandContext {
  project: { name: string; root: string; home: string };
  target(name: string): Target | undefined;
  /** The ids of the builds that a target needs. */
  needsOf(target: Target): string[];
}

/** A target's segments as one command that runs whole. */
export function wholeCommand(id: string, kind: CheckKind, target: Target, segments: Segment[], context: CommandContext): Command {
  const cwd = segments[0]?.cwd ?? context.project.root;
  return {
    ...blankCommand(id, kind, context.project, joinSegments(segments.map(runningOnce), cwd), target.origin),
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

/** The commands of one kind, from the first target that has any. */
export function findCommands(kind: Discovered, context: CommandContext): Findings {
  const refused: Project['refused'] = [];
  for (const name of [...NAMES[kind], ...MIXED.filter((mixed) => !NAMES[kind].includes(mixed))]) {
    const target = context.target(name);
    if (!target) continue;
    const found = commandsIn(kind, target, NAMES[kind].includes(name), context);
    refused.push(...found.refused);
    if (found.commands.length > 0)
      return kind === 'test' ? withOtherSuites({ ...found, refused }, target, context) : { ...found, refused };
  }
  return { commands: [], preparations: [], refused };
}

/** A `test` script speaks for the whole project. Without one, the integration tests are as much its suite as the unit tests. */
function withOtherSuites(found: Findings, main: Target, context: CommandContext): Findings {
  for (const name of OTHER_SUITES) {
    const target = context.target(name);
    if (!target || main.segments.some((segment) => segment.trail.includes(name))) continue;
    if (main.name === 'test' || name !== 'test:integration') {
      found.refused.push({ kind: 'test', name, reason: `it is not part of ${main.name}` });
      continue;
    }
    const more = commandsIn('test', target, true, context);
    for (const command of more.commands)
      found.commands.push({ ...command, id: `test:${context.project.name}#${found.commands.length + 1}` });
    found.preparations.push(...more.preparations);
    found.refused.push(...more.refused);
  }
  return found;
}

/** `dedicated` means that the target is for this kind, so its unrecognised commands are too. */
export function commandsIn(kind: Discovered, target: Target, dedicated: boolean, context: CommandContext): Findings {
  const steps = target.segments
    .map((segment) => ({ segment, found: recognise(segment) }))
    .filter((step) => belongs(step, kind, dedicated));
  const refused = steps.flatMap(({ found }) => (found.danger ? [{ kind, name: target.name, reason: found.danger }] : []));
  const safe = steps.filter((step) => !step.found.danger);
  const isKnown = (step: Step): boolean => step.found.role === kind && step.found.tool !== 'other';
  const first = safe.findIndex(isKnown);
  // Without its runner, what remains of a test script would pass and prove nothing.
  if (kind === 'test' && refused.length > 0 && !safe.some((step) => step.found.role === 'test'))
    return { commands: [], preparations: [], refused };

  const before = kind === 'lint' || first < 0 ? [] : safe.slice(0, first).filter((step) => step.found.role !== kind);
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
      group.map((step) => step.segment),
      context,
    );
  const preparations = before.length > 0 ? [whole(`pre${target.name}:${context.project.name}`, 'build', before)] : [];

  const commands = groups.map((group, index): Command => {
    const command = whole(`${kind}:${context.project.name}${index > 0 ? `#${index + 1}` : ''}`, kind, group);
    const needs = [...command.needs, ...preparations.map((preparation) => preparation.id)];
    const { segment, found } = group[0]!;
    if (!isKnown(group[0]!)) return { ...command, needs };
    return {
      ...command,
      needs,
      serial: (context.project.root === context.project.home && buildsReferences({ line: segment.text })) || undefined,
      tool: found.tool,
      launcher: found.launcher,
      args: found.args,
      env: segment.env,
      line: shellJoin([...found.launcher, ...found.args]),
    };
  });
  return { commands, preparations, refused };
}

function belongs({ segment, found }: Step, kind: Discovered, dedicated: boolean): boolean {
  const trail = segment.trail.map((name) => name.replace(TARGET, ''));
  const declared = trail
    .flatMap((name) => (Object.keys(NAMES) as Discovered[]).filter((other) => NAMES[other].includes(name)))
    .at(-1);
  if (found.role === 'unknown') return dedicated && (declared ?? kind) === kind;
  if (found.role !== 'typecheck' || found.tool !== 'tsc') return found.role === kind;
  // Before a test runner, a compiler that emits is a build.
  const checksOnly =
    found.args.includes('--noEmit') || declared === 'typecheck' || declared === 'lint' || trail.includes('check');
  return kind === 'typecheck' ? checksOnly || dedicated : kind === 'test' && dedicated && !checksOnly && !found.danger;
}
