import { isGuardFile, type CheckContext, type Proposal } from '@oguard/model';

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
