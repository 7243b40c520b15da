import type { CheckContext, Proposals } from '@oguard/model';
import { languageOf, listed, unique } from '@oguard/util';

/** The compilers and linters of adapters' units. */
export function proposeProvided({ model, radius, tree }: CheckContext): Proposals {
  const proposals: Proposals = { proposed: [], skipped: [] };
  for (const command of model.projects.flatMap(({ commands }) => commands)) {
    const { id, kind, project, provided } = command;
    if (!provided || kind === 'test') continue;
    const { language, check } = provided;
    const declared = radius.inputsChanged(command);
    const footprint = radius.affected.has(project) || declared.length > 0 ? radius.footprintOfUnit(command) : undefined;
    const inputs = new Set(footprint?.files);
    const changed = radius.changes
      .map(({ path }) => path)
      .filter((path) => inputs.has(path) && (!language || languageOf(path) === language || check.configFiles?.includes(path)))
      // A language's linter looks at each file by itself.
      .filter((path) => !language || kind !== 'lint' || radius.ownerOf(path) === project)
      .concat(declared);
    const own = changed.filter((path) => radius.ownerOf(path) === project);
    // A declared input may change what is said of any file.
    const eachFile = check.eachFile && declared.length === 0;
    const files = eachFile ? own.filter((path) => tree.files.has(path)) : [];
    if (footprint && (eachFile ? files : changed).length > 0)
      proposals.proposed.push({
        id,
        command,
        files,
        reason: `${listed(eachFile ? files : unique(changed))} changed`,
        distance: own.length > 0 ? 0 : 1,
        covers: [],
        footprint,
      });
    else
      proposals.skipped.push({
        id,
        kind,
        project,
        files: [],
        reason: footprint ? 'no file that it reads changed' : 'the project is not affected',
      });
  }
  return proposals;
}
