// Runs ruff so that it writes nothing: no fix, whatever its config says, and no cache.
import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { badSetup, notInstalled, trialOf, type Provider } from '@oguard/common';
import type { CheckReport, Execution, Site } from '@oguard/model';
import { pathWithin, readText } from '@oguard/os';
import { clip, isGuardFile, isInside } from '@oguard/util';
import type { RuffCall, RuffSettings } from './call.ts';
import { ruffBeside } from './checks.ts';
import { fixedBy } from './config.ts';
import { unformattedIn, violationsIn, type Violation } from './reports.ts';

const INSTALL = "Install ruff into the project's environment, or put it on the PATH.";

function start(
  site: Site,
  { venv }: RuffSettings,
  { cwd, flags }: RuffCall,
  words: string[],
  targets: string[],
): Promise<Execution> {
  const own = venv && resolve(site.home, ruffBeside(venv));
  const env = { NO_COLOR: '1', FORCE_COLOR: '', CLICOLOR_FORCE: '0' };
  return site.exec([own && existsSync(own) ? own : 'ruff', ...words, '--no-cache', ...flags, '--', ...targets], { cwd, env });
}

function unreadable({ exitCode, stdout, stderr }: Execution): CheckReport {
  const lines = `${stderr}\n${stdout}`.split('\n').map((line) => line.trim());
  const cause = clip(
    lines.filter((line) => /\w/.test(line) && !line.startsWith('warning:')).join(' ') || 'it printed nothing',
    300,
  );
  if (exitCode === null) return { problem: { reason: 'ruff was ended by a signal', nextAction: 'Check again.' } };
  return exitCode > 1
    ? badSetup({
        reason: `ruff could not check the code: ${cause}`,
        nextAction: 'Mend its configuration, or install the version that this needs.',
      })
    : badSetup({ reason: `The report of ruff cannot be read: ${cause}`, nextAction: 'Run the reproduce command to see why.' });
}

async function runCall(site: Site, settings: RuffSettings, call: RuffCall): Promise<Violation[] | CheckReport> {
  // The baseline may lack a folder that today's command names.
  const targets = (call.targets.length > 0 ? call.targets : ['.']).filter((path) => existsSync(join(site.dir, call.cwd, path)));
  if (targets.length === 0) return [];
  const report = join(site.scratch, 'ruff.json');
  rmSync(report, { force: true });
  const isFormat = call.subcommand === 'format';
  const words = isFormat
    ? ['format', '--diff']
    : ['check', '--no-fix', '--no-fix-only', '--output-format=json', `--output-file=${report}`];
  const run = await start(site, settings, call, words, targets);
  if (run.exitCode === 127) return notInstalled('ruff', INSTALL);
  const found = isFormat
    ? unformattedIn(run.stdout, run.stderr)
    : violationsIn(
        readText(report),
        fixedBy(call, (path) => readText(join(site.dir, path))),
      );
  if (!found || run.exitCode === null || (run.exitCode !== 0 && found.length === 0)) return unreadable(run);
  if (run.exitCode === 0) return [];

  const matches = (path: string) => (pattern: string) => new RegExp(pattern).test(path);
  const counts = (path: string): boolean =>
    !isGuardFile(path) &&
    !settings.others.some((other) => isInside(path, other)) &&
    (call.only ?? []).every(matches(path)) &&
    !call.except?.some(matches(path));
  return found
    .map((each) => ({ ...each, file: pathWithin(site.dir, resolve(site.dir, call.cwd, each.file)) ?? each.file }))
    .filter(({ file }) => counts(file));
}

export const ruff: Provider = {
  async run(check, _files, site) {
    const settings = check.settings as RuffSettings;
    let diagnostics: Violation[] = [];
    // Where two calls report one problem, it counts once, and as the stricter of them has it.
    for (const call of settings.calls.toSorted((a, b) => Number(b.failsOnFix ?? false) - Number(a.failsOnFix ?? false))) {
      const found = await runCall(site, settings, call);
      if (!Array.isArray(found)) return found;
      const nameOf = ({ file, line, message }: Violation): string => `${file}:${line} ${message.split('\n')[0]}`;
      const known = new Set(diagnostics.map(nameOf));
      diagnostics = [...diagnostics, ...found.filter((each) => !known.has(nameOf(each)))];
    }
    return { diagnostics };
  },

  async trial(check, _tests, site) {
    const settings = check.settings as RuffSettings;
    const call = settings.calls[0]!;
    const flags = call.subcommand === 'check' ? call.flags : call.flags.filter((flag) => /^--(config|isolated)\b/.test(flag));
    const run = await start(site, settings, { ...call, flags }, ['check', '--show-files'], call.targets);
    if (run.exitCode === 127) return { outcome: 'missing', names: ['ruff'], nextAction: INSTALL };
    return trialOf('ruff', run);
  },
};
