// Notes what a test uses beyond its own process, since that decides how its trials may be run.
import fs from 'node:fs';
import { join, relative, sep } from 'node:path';
import { before, beforePrograms, beforeWrites, isUnder } from '@oguard/os';
import { programName } from './confine.ts';
import { beforeConnections, beforeListening, type Ports } from './ports.ts';
import type { Probes } from './probes.ts';

// Taken now, as a test may mock it.
const { existsSync } = fs;

const TOOLS_FOLDER = /[\\/](node_modules|\.oguard)[\\/]/;
/** A Node notes its own claims, and a compiler makes none. */
const MAKES_NO_CLAIM = /^(node|esbuild)(\.exe)?$/;

export function watchClaims(probes: Probes, ports: Ports): void {
  beforeWrites((path) => {
    if (!probes.trial) return;
    const { active, bounds } = probes.trial;
    if (isUnder(path, bounds.copy) && !TOOLS_FOLDER.test(path.slice(bounds.copy.length))) probes.claim('copy');
    if (!active || !path.startsWith(bounds.temporary + sep)) return;
    const entry = join(bounds.temporary, relative(bounds.temporary, path).split(sep)[0]!);
    if (!existsSync(entry)) probes.note({ made: entry });
  });
  beforeListening((address) => {
    const isFixed = 'port' in address ? address.port !== 0 : !ports.isOwn(address);
    if (isFixed) probes.claim('port');
  });
  beforeConnections((address, socket) => {
    socket.prependOnceListener('connect', () => ports.isOwn(address) || probes.claim('service', false));
  });
  beforePrograms((start) => {
    if (!probes.trial) return;
    const program = programName(start);
    if (!probes.trial.active) probes.note({ program });
    if (start.line !== undefined || !MAKES_NO_CLAIM.test(program)) probes.claim('program');
  });
  before(process, 'dlopen', () => probes.trial && probes.claim('native'));
}
