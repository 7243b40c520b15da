import type { CheckContext, Proposal } from '@oguard/model';
import { isGuardFile } from '@oguard/util';

/** The named commands that the contract asks for. Nothing says what they read, so the whole tree is their input. */
export function proposeNamed({ model, tree, radius }: CheckContext, wanted: ReadonlyMap<string, string>): Proposal[] {
  return [...wanted].flatMap(([name, reason]) => {
    const command = Object.hasOwn(model.named, name) ? model.named[name] : undefined;
    if (!command) return [];
    const footprint = {
      ...radius.footprintOfProject(command.project),
      files: [...tree.files.keys()].filter((path) => !isGuardFile(path)),
      missing: [],
      opaque: true,
    };
    return [{ id: name, command, files: [], reason, distance: 0, covers: [], footprint }];
  });
}

/** A metric is the same line on both sides, whatever the baseline's scripts say, and runs with nothing beside it. */
export const proposeMetrics = (context: CheckContext, names: string[]): Proposal[] =>
  proposeNamed(context, new Map(names.map((name) => [name, 'it is measured on the baseline and on the change']))).map(
    (proposal) => ({
      ...proposal,
      id: `metric:${proposal.id}`,
      command: {
        ...proposal.command,
        kind: 'metric',
        line: proposal.command.expanded ?? proposal.command.line,
        serial: true,
        when: proposal.command.when === 'ci' ? 'ci' : 'final',
      },
    }),
  );
