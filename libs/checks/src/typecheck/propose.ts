import {
  isCode,
  isInside,
  listed,
  type ChangedFile,
  type CheckContext,
  type Command,
  type Project,
  type Proposals,
} from '@oguard/model';

const bearsOnTypes = ({ path, from, role }: ChangedFile): boolean =>
  role !== 'guard' && role !== 'lockfile' && (isCode(path) || isCode(from ?? '') || path.endsWith('.json'));

const isOwn = ({ kind, provided }: Command): boolean => kind === 'typecheck' && !provided;

/** Below this many files the whole check is about as quick, and serves final mode too. */
const LARGE_PROJECT = 100;

const checksFilesApart = ({ launcher, args, inferred }: Command): boolean =>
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
  const proposals: Proposals = { proposed: [], skipped: [] };

  for (const project of model.projects.filter(({ name }) => checked.has(name))) {
    const holds = (path: string | undefined): boolean => path !== undefined && isInside(path, project.root);
    const own = radius.changes.filter((change) => bearsOnTypes(change) && (holds(change.path) || holds(change.from)));
    const concerned = own.length > 0 || radius.affected.has(project.name);
    const footprint = concerned ? radius.footprintOfProject(project.name) : undefined;
    const reason = footprint && reasonFor(project, own, visible, new Set(footprint.files), context);
    const seenAs = new Map(
      internal.filter((change) => !holds(change.path)).map((change) => [change.path, change.declarationDigest!]),
    );
    // An edit that no other file can see gives no error in another file. Final mode takes that on nobody's word.
    const isLocal =
      context.mode === 'fast' &&
      (footprint?.files.length ?? 0) >= LARGE_PROJECT &&
      radius.changes.every((change) => !bearsOnTypes(change) || !change.declarations) &&
      !radius.upgraded.has(project.name);
    for (const command of project.commands.filter(isOwn)) {
      if (footprint && reason)
        proposals.proposed.push({
          id: command.id,
          command,
          files: isLocal && checksFilesApart(command) ? own.map((change) => change.path) : [],
          reason,
          distance: own.length > 0 ? 0 : 1,
          covers: [],
          footprint,
          seenAs,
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
  return proposals;
}

function reasonFor(
  project: Project,
  own: ChangedFile[],
  visible: ChangedFile[],
  inputs: Set<string>,
  { radius, tree }: CheckContext,
): string | undefined {
  if (own.length > 0) return `${listed(own.map((change) => change.path))} changed`;
  const usedHere = (path: string): boolean => [...radius.dependantsOf([path])].some((user) => isInside(user, project.root));
  const seen = visible.filter(
    ({ path, from, role }) =>
      inputs.has(path) ||
      (from !== undefined && usedHere(from)) ||
      (!tree.files.has(path) && (role === 'unplaced' || usedHere(path))),
  );
  return seen.length > 0
    ? `it can see declarations in ${listed(seen.map((change) => change.path))}, which changed`
    : radius.upgraded.get(project.name);
}
