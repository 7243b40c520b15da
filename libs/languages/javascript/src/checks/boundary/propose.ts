import { posix } from 'node:path';
import { blankCommand } from '@oguard/common';
import type { CheckContext, CruiseRequest, Proposal } from '@oguard/model';
import { isCode, isGuardFile } from '@oguard/util';

export function proposeCruises({ tree, radius }: CheckContext, requests: CruiseRequest[]): Proposal[] {
  return requests.map(({ name, cwd, config, whole, beyondIndex, aliases = {}, files, reason }) => {
    const args = [
      ...(config ? ['--config', posix.relative(cwd, config)] : []),
      ...(whole ? ['--whole'] : []),
      ...(beyondIndex ? ['--beyond-index'] : []),
      ...Object.entries(aliases).flatMap(([specifier, file]) => ['--alias', `${specifier}=${file}`]),
    ];
    const id = `boundary:${name}`;
    const command = blankCommand(
      id,
      'boundary',
      { name: radius.ownerOf(cwd), root: cwd },
      'dependency-cruiser',
      config ?? 'built in',
    );
    const inputs = [...tree.files.keys()].filter((path) => (isCode(path) || path.endsWith('.json')) && !isGuardFile(path));
    const footprint = { files: inputs, ignored: [], missing: [], outputs: [], opaque: false };
    return { id, command: { ...command, tool: 'depcruise', args }, files, reason, distance: 0, covers: [], footprint };
  });
}
