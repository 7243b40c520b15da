import { posix } from 'node:path';
import type { Command } from '@oguard/model';
import { assetsDir } from '@oguard/os';
import { isCode, shellJoin } from '@oguard/util';
import { asWritten } from '../../checks/lint/shared.ts';
import { askRunner, type Layout, type Place } from '../../checks/tests/layout.ts';
import { splitArguments } from '../arguments.ts';

/** What Mocha makes of its flags and its config. Paths are absolute. */
export interface Shown {
  tests: string[];
  configFiles: string[];
  /** The repository's own files that Mocha or Node loads before the tests. */
  setup: string[];
  /** The same for packages, by their names as written. */
  packages: string[];
  /** What nyc would have loaded for it. */
  preloads: string[];
  conditions: string[];
  isParallel: boolean;
  isDelayed: boolean;
  hasOwnInterface: boolean;
}

/** These only compile, assert or map stack traces. Any other may have a test use files that no import shows. */
const PLAIN_PACKAGES =
  /^(tsx|ts-node|tsconfig-paths|esbuild-register|@swc-node|source-map-support|should|chai|reflect-metadata)(\/|$)/;

export async function mochaLayout(place: Place, command: Command): Promise<Layout> {
  const wrapper = command.coverage?.wrapper ?? [];
  const { valuesOf } = splitArguments(wrapper, { valued: /^(-i|--require|--nycrc-path)$/, dropped: /^$/ });
  const nyc = wrapper[0] === 'nyc' && { require: valuesOf(/^(-i|--require)$/), nycrcPath: valuesOf(/^--nycrc-path$/)[0] };
  const words = ['node', posix.join(assetsDir(), 'mocha-layout.cjs'), command.launcher.at(-1)!, JSON.stringify(nyc)];
  const line = `${shellJoin(words)} $OGUARD_OUT/mocha.json ${asWritten(command, command.args)}`;
  const [shown] = (await askRunner(place, command, line, ['mocha.json'])) as [Shown];
  const { tests, configFiles, setup, packages, preloads, conditions, isParallel } = shown;
  const hook = packages.find((name) => !PLAIN_PACKAGES.test(name));
  return {
    tests,
    configFiles,
    setup: [{ files: setup }],
    preloads: preloads.length > 0 ? preloads : undefined,
    aliases: [],
    conditions,
    addsInputs: hook && `the preloaded module ${hook}`,
    sequential: !isParallel,
    runsInOneProcess: !isParallel,
    // Under `--delay` no suite can be put down to its file, and the imports of CoffeeScript and the like are not read.
    runsWhole: shown.isDelayed || !tests.every(isCode),
    // A module stays loaded from file to file, so no record shows all that one file's result rests on.
    recorder: shown.hasOwnInterface ? undefined : { barsReuse: true },
  };
}
