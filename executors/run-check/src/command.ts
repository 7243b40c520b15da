import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseEnv, stripVTControlCharacters } from 'node:util';
import { shellQuote, type RunEvidence, type RunSpec } from '@oguard/model';
import {
  assetsDir,
  buildId,
  stateDirOf,
  writeAtomically,
  maskSecrets,
  parseJson,
  readText,
  removeDir,
  runShell,
  scriptEnvironment,
  withPackages,
} from '@oguard/system';

const REQUIRES_TIMEOUT_MS = 30_000;

export async function runCommand(spec: RunSpec, scratch: string, signal: AbortSignal): Promise<RunEvidence> {
  const cwd = join(spec.dir, spec.cwd);
  const reportPath = join(scratch, 'report.json');
  mkdirSync(scratch, { recursive: true });
  const fromFiles = spec.envFiles.toReversed().map((file) => parseEnv(readText(join(spec.dir, file)) ?? ''));
  const env: NodeJS.ProcessEnv = Object.assign({}, ...fromFiles, scriptEnvironment(cwd, spec.env)) as NodeJS.ProcessEnv;
  // A short root such as /app is also the start of other words.
  const roots = [spec.dir, spec.home]
    .flatMap((dir) => [pathToFileURL(dir).href, dir])
    .map((dir) => new RegExp(`(?<=^|[^\\w.}-]|\\\\[nt]|\\dm)${dir.replace(/\W/g, '\\$&')}(?![\\w-])`, 'g'));
  const portable = (text: string): string =>
    maskSecrets(
      roots.reduce((result, root) => result.replace(root, '{root}'), text),
      env,
    );
  const started = performance.now();

  const precondition =
    spec.requires === undefined ? undefined : await runShell(spec.requires, { cwd, env, signal, timeoutMs: REQUIRES_TIMEOUT_MS });
  const unmet = precondition?.exitCode === 0 ? undefined : precondition;
  const places: Record<string, string> = {
    report: reportPath,
    scratch,
    assets: assetsDir(),
    plugins: spec.line.includes('{plugins}') ? placePlugins(spec.dir) : '',
    root: spec.dir,
  };
  const line = spec.line.replace(/(?<!\$)\{(report|scratch|assets|plugins|root)\}/g, (_, name: string) =>
    shellQuote(places[name]!),
  );
  const run =
    unmet ?? (await runShell(withPackages(spec.dir, line), { cwd, env, signal, timeoutMs: spec.timeoutSeconds * 1000 }));
  const report = readText(reportPath);
  removeDir(scratch);
  return {
    ending: unmet && unmet.ending !== 'cancelled' ? 'unmet' : run.ending,
    exitCode: run.exitCode,
    output: portable(stripVTControlCharacters(run.output)),
    truncated: run.truncated,
    // A report that was cut short is no report.
    ...(report !== undefined && parseJson(report) !== undefined ? { report: portable(report) } : {}),
    moved: [],
    steady: true,
    durationMs: Math.round(performance.now() - started),
  };
}

/** Vite loads a file from outside its workspace only if that is under `node_modules`, and may refuse even then. */
function placePlugins(dir: string): string {
  const folder = join(stateDirOf(dir), 'node_modules', buildId());
  for (const name of readdirSync(assetsDir()).filter(
    (each) => each.endsWith('-reporter.mjs') && !existsSync(join(folder, each)),
  )) {
    writeAtomically(join(folder, name), readText(join(assetsDir(), name))!);
  }
  return folder;
}
