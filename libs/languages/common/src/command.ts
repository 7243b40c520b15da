import type { CheckKind, Command, PlannedCheck, PolicyCheck } from '@oguard/model';

/** How long a command may go without a sign of progress. */
export const DEFAULT_TIMEOUT_SECONDS = 600;
/** A command that shows progress may take this many times its time limit, so that a loop which prints still ends. */
export const TIMEOUTS_IN_ALL = 10;

/** It may take a port, or write a file that another command uses. Linters and compilers only read the code. */
export const runsTheCode = ({ kind }: Pick<Command, 'kind'>): boolean =>
  ['test', 'coverage', 'command', 'metric', 'build'].includes(kind);

/** A command with this variable has its Node processes load the guard of its copy. It names the file with that guard's orders. */
export const COPY_ORDERS = 'OGUARD_COPY';

/** A command with this variable runs code that the guard edited, so its Node processes are held to what is harmless. */
export const CONFINED = 'OGUARD_CONFINED';

/** A test file's check, run with its whole suite. Nothing that is known of it alone shortens that run. The caller gives it a key. */
export const inWholeSuite = (check: PlannedCheck): PlannedCheck => ({
  ...check,
  command: { ...check.command, withWholeSuite: true },
  alone: check,
  onBaseline: check.onBaseline && inWholeSuite(check.onBaseline),
  standIn: undefined,
  subset: undefined,
  reuse: undefined,
});

export const NO_INPUTS: Command['inputs'] = { globs: [], variables: [], commands: [] };

export function blankCommand(
  id: string,
  kind: CheckKind,
  project: { name: string; root: string },
  line: string,
  origin: string,
): Command {
  return {
    id,
    kind,
    project: project.name,
    cwd: project.root,
    tool: 'other',
    line,
    launcher: [],
    args: [],
    env: {},
    envFiles: [],
    origin,
    needs: [],
    inputs: NO_INPUTS,
    outputs: [],
    timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
  };
}

export function withSettings(command: Command, check: PolicyCheck): Command {
  return {
    ...command,
    timeoutSeconds: check.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    when: check.when ?? command.when,
    requires: check.requires,
    noBaseline: check.baseline === false,
    serial: check.serial ?? command.serial,
    // A runner that the guard knows reports to it directly.
    ...(check.junit !== undefined && command.tool === 'other' && { junit: [check.junit].flat() }),
  };
}

/** Whether its run gives a result for each test, and not only an exit status. */
export const reportsEachTest = ({ tool, junit }: Pick<Command, 'tool' | 'junit'>): boolean =>
  tool !== 'other' || junit !== undefined;

/** `tsc -b` builds, and so writes, the projects that its config refers to. */
export const buildsReferences = ({ line }: Pick<Command, 'line'>): boolean => /\btsc (-b|--build)\b/.test(line);

/** A command as a person would type it. */
export const shownLine = ({ line }: Pick<Command, 'line'>): string =>
  line.replace(/node \{assets\}\/nx-target\.cjs (\S+) (\S+)/g, 'nx run $1:$2');

/** Node's own coverage counts every file that is loaded, so none of ours may be. */
export const measuresEveryFile = ({ kind, tool }: Command): boolean => kind === 'coverage' && tool === 'node-test';
