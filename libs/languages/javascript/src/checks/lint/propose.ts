import { posix } from 'node:path';
import type { CheckContext, Command, Project, Proposal, Proposals } from '@oguard/model';
import { baseName, isCode, isInside, isProse, listed, matcher } from '@oguard/util';
import { splitArguments } from '../../tools/arguments.ts';
import { linterOf, TOOLS } from '../../tools/table.ts';
import { type LinterDescriptor } from '../../tools/descriptor.ts';

/** The names of files that may change a linter's rules. One linter may read another's config. */
const SETTINGS = [
  /prettier|^\.editorconfig$|^tsconfig.*\.json$|^package\.json$/,
  ...Object.values(TOOLS).flatMap((tool) => (tool.kind === 'lint' ? tool.settings : [])),
];
/** Beyond this, the list of files no longer fits a command line. */
const MOST_FILES = 400;

export function proposeLint(context: CheckContext): Proposals {
  const proposals: Proposals = { proposed: [], skipped: [] };
  for (const project of context.model.projects) {
    for (const command of project.commands.filter(({ kind, provided }) => kind === 'lint' && !provided)) {
      const proposal = propose(context, project, command);
      if (proposal) proposals.proposed.push(proposal);
      else
        proposals.skipped.push({
          id: command.id,
          kind: 'lint',
          project: project.name,
          files: [],
          reason: 'no file that it lints changed',
        });
    }
  }
  return proposals;
}

function propose(context: CheckContext, project: Project, command: Command): Proposal | undefined {
  const { radius, tree, mode } = context;
  const changes = radius.changes.filter((change) => change.role !== 'guard');
  const base = { id: command.id, command, distance: 0, covers: [] };
  const whole = (reason: string): Proposal => {
    const footprint = radius.footprintOfProject(project.name);
    const prose = [...tree.files.keys()].filter((path) => isProse(path) && isInside(path, project.root));
    return { ...base, files: [], reason, footprint: { ...footprint, files: [...footprint.files, ...prose], outputs: [] } };
  };

  const related = (folder: string): boolean => isInside(project.root, folder) || isInside(folder, project.root);
  const isSetting = (path: string): boolean => SETTINGS.some((name) => name.test(baseName(path))) && !isProse(path);
  const setting = changes.find(({ path }) => isSetting(path) && related(posix.dirname(path)));
  const wholeReason = setting ? `${setting.path} changed, and may change its rules` : radius.upgraded.get(project.name);
  if (wholeReason) return whole(wholeReason);

  const linter = linterOf(command);
  const own = changes.filter(({ path, from }) => isInside(path, project.root) || isInside(from ?? path, project.root));
  const changed = listed(own.map(({ path }) => path));
  if (mode === 'final') {
    // A config may lint any kind of file, and a rule may follow types or imports, so no choice of files is safe.
    if (own.some(({ path }) => linter?.mayLintProse !== false || !isProse(path)))
      return whole(`${changed} changed, and final mode lints the whole project`);
    const [input] = radius.inputsChanged(command);
    if (input) return whole(`${input} changed, and is an input of its Nx target`);
    return radius.affected.has(project.name)
      ? whole(`${project.name} is affected, and its rules may follow types or imports`)
      : undefined;
  }
  if (!linter) return own.length > 0 ? whole(`${changed} changed, and this command can only run whole`) : undefined;

  const files = changes
    .map(({ path }) => path)
    .filter((path) => tree.files.has(path))
    .filter(linted(context, project, command, linter))
    .toSorted();
  if (files.length === 0) return undefined;
  if (files.length > MOST_FILES) return whole(`${files.length} of its files changed`);
  return {
    ...base,
    files,
    reason: 'these files changed',
    footprint: { ...radius.footprintOfFiles(project.name, files), outputs: [] },
  };
}

/** Whether the repository's own command would have linted a file. */
function linted(
  { model }: CheckContext,
  project: Project,
  command: Command,
  linter: LinterDescriptor,
): (path: string) => boolean {
  const { positionals, valuesOf } = splitArguments(command.args, linter.flags);
  const patterns = (positionals.length > 0 ? positionals : ['.']).map((pattern) => posix.join(command.cwd, pattern));
  const named = matcher(patterns);
  const byExtension = matcher(patterns.filter((pattern) => /\.[\w{]/.test(baseName(pattern))));
  const extensions = valuesOf(/^--ext$/).flatMap((value) => value.split(','));
  const readable = (path: string): boolean => {
    if (extensions.length > 0)
      return extensions.some((extension) => path.endsWith(extension.startsWith('.') ? extension : `.${extension}`));
    return isCode(path) || linter.alsoLints?.test(path) === true;
  };
  const nested = model.projects.filter(
    (other) =>
      other !== project && isInside(other.root, project.root) && other.commands.some(({ tool }) => tool === command.tool),
  );
  return (path) => named(path) && (readable(path) || byExtension(path)) && !nested.some((other) => isInside(path, other.root));
}
