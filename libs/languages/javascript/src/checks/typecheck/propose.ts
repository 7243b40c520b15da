import type { ChangedFile, CheckContext, Command, Footprint, Project, Proposal, Proposals } from '@oguard/model';
import { isCode, isInside, listed } from '@oguard/util';
import { frameworkOf } from '../../tools/table.ts';
import { withOtherCompilers } from './compilers.ts';
import { sinceBaseline } from './since-baseline.ts';

const bearsOnTypes = ({ path, from, role }: ChangedFile): boolean =>
  role !== 'guard' && role !== 'lockfile' && (isCode(path) || isCode(from ?? '') || path.endsWith('.json'));

const isOwn = ({ kind, provided }: Command): boolean => kind === 'typecheck' && !provided;

/** Otherwise it is a framework's checker, or a step comes before it, and either may read any file. */
const isCompilerAlone = ({ tool, launcher, needs }: Command): boolean =>
  tool === 'tsc' && !launcher.includes('vue-tsc') && needs.length === 0;

const readsProse = (command: Command): boolean =>
  !isCompilerAlone(command) && (command.needs.length > 0 || frameworkOf(command)?.readsProse !== false);

/** Below this many files the whole check is about as quick, and serves final mode too. */
const LARGE_PROJECT = 100;

const checksFilesApart = ({ launcher, args, inferred, untested }: Command): boolean =>
  !untested &&
  launcher.join(' ') === 'tsc' &&
  (inferred === true || args.includes('--noEmit')) &&
  !args.some((arg) => /^(-b|--build)$|\.[cm]?tsx?$/.test(arg));

export function proposeTypechecks(context: CheckContext): Proposals {
  const { model, radius } = context;
  const checked = new Set(model.projects.filter((project) => project.commands.some(isOwn)).map((project) => project.name));
  // Where its own project checks a file's bodies, consumers need look only at what they can see of it.
  const internal = radius.changes.filter(
    (change) => bearsOnTypes(change) && checked.has(change.project) && change.declarationDigest !== undefined,
  );
  const visible = radius.changes.filter(
    (change) => bearsOnTypes(change) && (change.declarations || !checked.has(change.project)),
  );
  const changes = radius.changes.filter(bearsOnTypes);
  const proposals: Proposals = { proposed: [], skipped: [] };
  const places = new Map<string, { root: string; mayNarrow: boolean }>();

  for (const project of model.projects.filter(({ name }) => checked.has(name))) {
    const holds = (path: string | undefined): boolean => path !== undefined && isInside(path, project.root);
    const inside = radius.changes.filter((change) => change.role !== 'guard' && (holds(change.path) || holds(change.from)));
    const own = inside.filter(bearsOnTypes);
    const isAffected = radius.affected.has(project.name);
    const regenerated = context.regenerated?.(project.name);
    const concerned = inside.length > 0 || regenerated !== undefined || isAffected;
    const footprint = concerned ? radius.footprintOfProject(project.name) : undefined;
    const seen = footprint && own.length === 0 ? seenBy(project, visible, new Set(footprint.files), context) : [];
    const otherCause = radius.upgraded.get(project.name) ?? regenerated;
    const byDeclarations = footprint && (reasonFor(own, seen) ?? otherCause);
    // Syntax cannot tell whether an edit changed an inferred type, and the file's own type check can.
    const mayBeSame = (change: ChangedFile): boolean => change.status === 'modified' && internal.includes(change);
    const unlessSame =
      context.warm && !otherCause && seen.length > 0 && seen.every(mayBeSame) ? seen.map(({ path }) => path) : undefined;
    const seenAs =
      context.mode === 'final'
        ? undefined
        : new Map(internal.filter((change) => !holds(change.path)).map((change) => [change.path, change.declarationDigest!]));
    // Final mode leaves a check out only where it cannot read anything that changed.
    const inFinalMode = (command: Command): string | undefined => {
      if (context.mode !== 'final' || !footprint) return undefined;
      const readsAnything = !isCompilerAlone(command) || footprint.outputs.length + footprint.ignored.length > 0;
      const readable = readsAnything ? inside.filter(({ role }) => role !== 'prose' || readsProse(command)) : [];
      if (readable.length > 0) return `${listed(readable.map(({ path }) => path))} changed, and it may read that`;
      return isAffected && (readsAnything || radius.changes.some(bearsOnTypes)) ? `${project.name} is affected` : undefined;
    };
    // An edit that no other file can see gives no error in another file. Final mode takes that on nobody's word.
    const mayNarrow = context.mode === 'fast' && !otherCause && (footprint?.files.length ?? 0) >= LARGE_PROJECT;
    const isLocal = mayNarrow && changes.every((change) => !change.declarations);
    const later = context.mode === 'fast' ? withOtherCompilers(project.commands.filter(isOwn)) : [];
    places.set(project.name, { root: project.root, mayNarrow });
    for (const command of project.commands.filter(isOwn)) {
      const reason = byDeclarations ?? (footprint && byTemplates(command, project, footprint, context)) ?? inFinalMode(command);
      // Some checkers read Markdown pages.
      const prose = readsProse(command) ? inside.filter(({ role }) => role === 'prose').map(({ path }) => path) : [];
      if (footprint && reason)
        proposals.proposed.push({
          id: command.id,
          command: later.includes(command) ? { ...command, when: 'final' } : command,
          files: isLocal && checksFilesApart(command) ? own.map((change) => change.path) : [],
          reason,
          distance: own.length > 0 ? 0 : 1,
          covers: [],
          footprint: { ...footprint, files: [...footprint.files, ...prose], outputs: outputsRead(command, footprint) },
          seenAs,
          // Declarations leave out decorators, such as the one that gives a component its selector.
          unlessSame: frameworkOf(command) ? undefined : unlessSame,
        });
      else
        proposals.skipped.push({
          id: command.id,
          kind: 'typecheck',
          project: project.name,
          files: [],
          reason: concerned ? 'no declaration that it can see changed' : 'the project is not affected',
        });
    }
  }
  const awaited = new Set(proposals.proposed.flatMap(({ unlessSame }) => unlessSame ?? []));
  const proposed = proposals.proposed.map((proposal) => ({
    ...proposal,
    since: sinceBaseline(proposal, context, { ...places.get(proposal.command.project)!, changes, awaited }),
  }));
  return { proposed: proposed.map((proposal) => waitingFor(proposal, proposed)), skipped: proposals.skipped };
}

/** The reason to run a framework's checker for files that are no code: its project's own, and those of a library that has no such check. */
function byTemplates(
  command: Command,
  { root }: Project,
  { files }: Footprint,
  { model, radius }: CheckContext,
): string | undefined {
  const framework = frameworkOf(command);
  if (!framework) return undefined;
  const hasOwnCheck = (name: string): boolean =>
    model.projects.some((each) => each.name === name && each.commands.some(({ tool }) => tool === command.tool));
  const paths = radius.changes
    .filter(({ role }) => role !== 'guard')
    .filter(framework.alsoChecks)
    .filter(({ path, from = path, project }) => isInside(from, root) || (files.includes(path) && !hasOwnCheck(project)))
    .map(({ path }) => path);
  return paths.length > 0 ? `${listed(paths)} changed` : undefined;
}

/** A consumer waits only where a warm checker will compare each of the files. */
function waitingFor(proposal: Proposal, all: Proposal[]): Proposal {
  const { unlessSame } = proposal;
  if (!unlessSame) return proposal;
  const isCompared = (path: string): boolean => all.some((other) => !other.unlessSame && other.since?.compare.includes(path));
  if (!unlessSame.every(isCompared)) return { ...proposal, unlessSame: undefined };
  return {
    ...proposal,
    reason: `it can see ${listed(unlessSame)}, and runs only if the compiler finds a changed declaration there`,
  };
}

/** Where an import leads both to the project's own source and to its output, the compiler takes the source. */
function outputsRead({ tool, project }: Command, { outputs, ignored }: Footprint): Footprint['outputs'] {
  if (tool !== 'tsc' || ignored.length > 0) return outputs;
  return outputs.filter((output) => output.certain || output.project !== project);
}

/** The changes among `visible` that a project's code may import. */
function seenBy(project: Project, visible: ChangedFile[], inputs: Set<string>, { radius, tree }: CheckContext): ChangedFile[] {
  const usedHere = (path: string): boolean => [...radius.dependantsOf([path])].some((user) => isInside(user, project.root));
  return visible.filter(
    ({ path, from, role }) =>
      inputs.has(path) ||
      (from !== undefined && usedHere(from)) ||
      (!tree.files.has(path) && (role === 'unplaced' || usedHere(path))),
  );
}

function reasonFor(own: ChangedFile[], seen: ChangedFile[]): string | undefined {
  if (own.length > 0) return `${listed(own.map(({ path }) => path))} changed`;
  return seen.length > 0 ? `it can see declarations in ${listed(seen.map(({ path }) => path))}, which changed` : undefined;
}
