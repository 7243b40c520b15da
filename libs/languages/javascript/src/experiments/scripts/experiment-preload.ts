// Loaded first into every Node process and thread of an experiment.
import { syncBuiltinESMExports } from 'node:module';
import { types } from 'node:util';
import { Script } from 'node:vm';
import { before, beforePrograms, requireFlag } from '@oguard/os';
import { Recorder } from '../../replay/record.ts';
import { watchClaims } from '../claims.ts';
import { confine } from '../confine.ts';
import { Ports } from '../ports.ts';
import { Probes } from '../probes.ts';
import { FOLDER, STARTED_BY, type Whereabouts } from '../protocol.ts';

const folder = process.env[FOLDER];
const startedBy = process.env[STARTED_BY];

if (folder) {
  const probes = new Probes(folder);
  // Functions, since Jest gives each test file a copy of `process` that shares only those.
  Object.defineProperties(process, {
    __oguardProbe: { value: probes.probe },
    __oguardProbes: { value: () => probes },
    __oguardRecord: { value: new Recorder(probes).record },
  });
  // A test may put something else in the place of `process`, or run code in a context that has none.
  const offerProbe = (global: unknown): void => {
    if (typeof global === 'object' && global !== null && !types.isProxy(global))
      Reflect.defineProperty(global, '__oguardProbe', { value: probes.probe, configurable: true });
  };
  offerProbe(globalThis);
  before(Script.prototype, 'runInContext', offerProbe);
  if (startedBy) probes.continueFrom(JSON.parse(startedBy) as Whereabouts);

  const { scratch, temporary } = probes.readTrial().bounds;
  const ports = new Ports({ scratch, temporary });
  confine({ bounds: () => probes.trial?.active && probes.trial.bounds, refuse: (deed) => probes.refuse(deed) }, ports);
  watchClaims(probes, ports);

  // A program that a test starts takes part in the trial, whatever variables it is given.
  const preload = requireFlag(__filename);
  beforePrograms(({ env: { NODE_OPTIONS = '', TMPDIR = temporary }, addVariables }) => {
    if (!probes.trial) return;
    addVariables({
      TMPDIR,
      [FOLDER]: folder,
      [STARTED_BY]: probes.whereabouts,
      NODE_OPTIONS: NODE_OPTIONS.includes(preload) ? NODE_OPTIONS : `${preload} ${NODE_OPTIONS}`.trim(),
    });
  });
  syncBuiltinESMExports();
}
