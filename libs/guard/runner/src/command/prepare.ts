import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { CONFINED, COPY_ORDERS } from '@oguard/common';
import { settingOf } from '@oguard/javascript';
import type { RunSpec } from '@oguard/model';
import {
  assetsDir,
  buildId,
  isReadable,
  makeRunnerFolder,
  readText,
  requireFlag,
  runnerFoldersList,
  scriptEnvironment,
  stateDirOf,
  writeAtomically,
} from '@oguard/os';
import { foldersUpFrom, shellQuote } from '@oguard/util';

export interface Prepared {
  env: NodeJS.ProcessEnv;
  line: string;
}

/** Where our reporters note each test file as it starts and ends. */
export const journalIn = (scratch: string): string => join(scratch, 'journal');

export function prepare(spec: RunSpec, scratch: string): Prepared {
  // Nx passes over one that it cannot read, too.
  const envFiles = spec.envFiles.map((file) => join(spec.dir, file)).filter(isReadable);
  const fromFiles = envFiles.toReversed().map((file) => parseEnv(readText(file) ?? ''));
  const { variables, inShell } = settingOf(spec.script, spec.dir, spec.home);
  const own = scriptEnvironment(join(spec.dir, spec.cwd), { ...variables, ...spec.env });
  const env = Object.assign({}, ...fromFiles, own) as NodeJS.ProcessEnv;
  // As in Nx, a file's value may name other variables.
  for (const name of fromFiles.flatMap(Object.keys).filter((each) => !(each in own)))
    env[name] = env[name]?.replace(
      /(?<!\\)\$(?:\{(\w+)(?::?-([^}]*))?\}|(\w+))/g,
      (_, braced?: string, fallback: string = '', bare: string = '') => env[braced ?? bare] || fallback,
    );
  if (spec.env[COPY_ORDERS])
    env.NODE_OPTIONS = `--require ${JSON.stringify(join(assetsDir(), 'copy-guard.cjs'))} ${env.NODE_OPTIONS ?? ''}`.trim();
  if (needsOwnUvEnvironment(spec, env)) env.UV_NO_SYNC = process.env.UV_NO_SYNC;
  if (spec.env[CONFINED]) Object.assign(env, confinement(spec, scratch, env));
  if (spec.line.includes('{report}')) env.OGUARD_JOURNAL = journalIn(scratch);
  if (/vitest|experiment\.cjs/.test(spec.line)) env.OGUARD_FOLDERS = runnerFoldersList(spec.home, scratch);
  const places: Record<string, string> = {
    report: join(scratch, 'report.json'),
    scratch,
    assets: assetsDir(),
    plugins: spec.line.includes('{plugins}') ? placePlugins(spec.dir) : '',
    root: spec.dir,
    home: spec.home,
  };
  return {
    env,
    line: inShell(
      spec.line.replace(/(?<!\$)\{(report|scratch|assets|plugins|root|home)\}/g, (_, name: string) => shellQuote(places[name]!)),
    ),
  };
}

function confinement({ dir, home }: RunSpec, scratch: string, { NODE_OPTIONS = '' }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const temporary = makeRunnerFolder(runnerFoldersList(home, scratch));
  return {
    [CONFINED]: JSON.stringify({ copy: dir, scratch, temporary }),
    // What the user's own preloads do as they start is none of the edited code's doing.
    NODE_OPTIONS: `${NODE_OPTIONS} ${requireFlag(join(assetsDir(), 'edit-preload.cjs'))}`.trim(),
    TMPDIR: temporary,
    TMP: temporary,
    TEMP: temporary,
  };
}

/** Vite loads a file from outside its workspace only if that is under `node_modules`, and may refuse even then. */
function placePlugins(dir: string): string {
  const folder = join(stateDirOf(dir), 'node_modules', buildId());
  for (const name of readdirSync(assetsDir()))
    if (/-(reporter|recorder|runner)\.mjs$/.test(name) && !existsSync(join(folder, name)))
      writeAtomically(join(folder, name), readText(join(assetsDir(), name))!);
  return folder;
}

/** A copy has no `.venv`. There uv may make one from its cache, unless it would take one of the user's in its place. */
function needsOwnUvEnvironment({ dir, home, cwd, line }: RunSpec, env: NodeJS.ProcessEnv): boolean {
  if (dir === home || env.UV_PROJECT_ENVIRONMENT || line.includes('--active')) return false;
  return !foldersUpFrom(cwd).some((folder) => existsSync(join(dir, folder, '.venv')));
}
