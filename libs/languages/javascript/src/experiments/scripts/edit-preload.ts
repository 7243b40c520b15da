// Loaded into every Node process of a run on edited code, such as a fix with one hunk undone.
import { syncBuiltinESMExports } from 'node:module';
import type { CONFINED } from '@oguard/common';
import { beforePrograms, requireFlag } from '@oguard/os';
import { confine } from '../confine.ts';
import { Ports } from '../ports.ts';
import type { Bounds } from '../protocol.ts';

// Importing the name would load the whole model into each process.
const variable: typeof CONFINED = 'OGUARD_CONFINED';
const given = process.env[variable];

function refuse(deed: string): never {
  throw new Error(`Code that oguard edited may not ${deed}`);
}

if (given) {
  const bounds = JSON.parse(given) as Bounds;
  confine({ bounds: () => bounds, refuse }, new Ports(bounds));
  const preload = requireFlag(__filename);
  beforePrograms(({ env: { NODE_OPTIONS = '', TMPDIR = bounds.temporary }, addVariables }) =>
    addVariables({
      TMPDIR,
      [variable]: given,
      NODE_OPTIONS: NODE_OPTIONS.includes(preload) ? NODE_OPTIONS : `${NODE_OPTIONS} ${preload}`.trim(),
    }),
  );
  syncBuiltinESMExports();
}
