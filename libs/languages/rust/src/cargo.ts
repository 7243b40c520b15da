import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { badSetup, changeTimes, notInstalled } from '@oguard/common';
import type { CheckProvider, CheckReport, Execution, FileReport, Site } from '@oguard/model';
import { pathWithin, readJson, workDirOf, writeAtomically } from '@oguard/os';
import { clip, digest, unique } from '@oguard/util';
import { deeperFlags, unifiedFeatures, type Unified } from './features.ts';
import { compilerErrors, partOf, testsIn } from './libtest.ts';
import { CARGO_ENV, metadataOf, testTargets, type CargoSettings, type Metadata, type Package } from './metadata.ts';

type Cargo = (...args: string[]) => Promise<Execution>;

export const FETCH_CRATES = 'Run `cargo fetch`, which also brings Cargo.lock up to date.';
export const CHOOSE_A_TOOLCHAIN = 'Install or choose a Rust toolchain, so that `cargo --version` works.';

export const CANNOT_RESOLVE = /--offline|--locked|failed to download|no matching package|linker `.*` not found/;

const complaintOf = ({ stderr }: Execution): string => clip(/^error[^]*/m.exec(stderr)?.[0].trim() ?? stderr.trim(), 1500);

/** Why Cargo failed before it ran anything. */
function failureOf(run: Execution, site: Site, workspace: string, manifest: string): CheckReport {
  const diagnostics = compilerErrors(run.stdout, site.dir, workspace);
  if (diagnostics.length > 0) return { diagnostics, incomplete: true };
  if (run.exitCode === 127) return notInstalled('cargo');
  if (run.exitCode !== null && !CANNOT_RESOLVE.test(run.stderr))
    return { diagnostics: [{ file: manifest, line: 1, message: complaintOf(run) }], incomplete: true };
  const reason = `Cargo cannot build this offline: ${complaintOf(run).split('\n')[0]}`;
  return badSetup({ reason, nextAction: FETCH_CRATES });
}

/** Rustup puts a `cargo` on the PATH even when it has no toolchain to run, which is no fault of the manifest. */
async function missingToolchain({ exec }: Site, cwd: string): Promise<CheckReport | undefined> {
  const run = await exec(['cargo', '--version'], { cwd, env: CARGO_ENV });
  if (run.exitCode === 0 || run.exitCode === 127) return undefined;
  const reason = `Cargo does not start: ${complaintOf(run).split('\n')[0]}`;
  return badSetup({ reason, nextAction: CHOOSE_A_TOOLCHAIN });
}

/**
 * Cargo goes by modification times. Those say nothing where copies share a build folder, or where an older file
 * was moved in, so there the repository's own packages are built anew.
 */
async function forgetStaleBuilds(cargo: Cargo, target: string, { workspace_root: root, packages }: Metadata): Promise<void> {
  const note = join(target, 'oguard.json');
  const last = readJson(note) as { root: string; at: number } | undefined;
  const at = Date.now();
  const folders = packages.map(({ manifest_path }) => dirname(manifest_path));
  const isBackdated = (folder: string): boolean =>
    changeTimes(folder, /^(\..*|target|node_modules)$/).some(
      ({ changed, modified }) => changed > last!.at && modified < changed - 1000,
    );
  if (last && (last.root !== root || folders.some(isBackdated))) {
    const names = packages.flatMap(({ name, dependencies }) => [
      name,
      ...dependencies.filter(({ path }) => path).map((each) => each.name),
    ]);
    const cleaned = await cargo('clean', ...unique(names).flatMap((name) => ['-p', name]));
    if (cleaned.exitCode !== 0) rmSync(target, { recursive: true, force: true });
  }
  writeAtomically(note, JSON.stringify({ root, at }));
}

async function runTests(
  cargo: Cargo,
  own: Package & Unified,
  files: string[],
  site: Site,
  workspace: string,
): Promise<CheckReport> {
  const reports: FileReport[] = [];
  let failure: CheckReport = {};
  for (const { target, runs } of testTargets(own, own.enabled)) {
    const [file, started] = [pathWithin(site.dir, target.src_path)!, Date.now()];
    if (files.length > 0 && !files.includes(file)) continue;
    const report: FileReport = { file, tests: [], errors: [] };
    let built = true;
    for (const flags of runs) {
      const whole = await cargo('test', ...selecting(own), ...flags, '--no-fail-fast', '--message-format=json');
      const run = own.deeper.length > 0 ? partOf(whole, target.name.replaceAll('-', '_')) : whole;
      const found = testsIn(run.stdout, workspace);
      if (!found && run.exitCode !== 0 && !run.stdout.includes('"build-finished","success":true')) {
        [built, failure] = [false, failureOf(run, site, workspace, pathWithin(site.dir, own.manifest_path)!)];
        break;
      }
      // A target with a harness of its own is one test.
      report.tests.push(
        ...(found?.tests ??
          (run.exitCode === 0 && flags[0] !== '--doc' ? [{ path: [target.name], status: 'passed' as const, errors: [] }] : [])),
      );
      const isExplained = found?.complete && found.tests.some(({ status }) => status === 'failed');
      if (run.exitCode === 0 && found?.complete === false)
        report.errors.push({ message: 'A test ended the process before all had run.' });
      if (run.exitCode !== 0 && !isExplained)
        report.errors.push({ message: complaintOf(run).replace(/\S*\/deps\/\S*/g, 'the test program') });
    }
    if (built) reports.push({ ...report, durationMs: Date.now() - started });
  }
  return { ...failure, files: reports };
}

/** A name alone is ambiguous where a package depends on its own earlier release. */
const specOf = ({ id, name }: Package): string => (id.startsWith('path+') ? id : name);

const selecting = (own: Package & Unified): string[] => [
  '-p',
  specOf(own),
  ...(own.flags.length > 0 ? ['--features', own.flags.join(',')] : []),
  ...deeperFlags(own, specOf),
];

export const cargo: CheckProvider = {
  async run({ kind, cwd, settings }, files, site) {
    const manifest = pathWithin(site.dir, join(site.dir, cwd, 'Cargo.toml'))!;
    const [metadata, asked] = await metadataOf(site, cwd);
    const found = metadata?.packages.find(({ manifest_path }) => pathWithin(site.dir, manifest_path) === manifest);
    if (!found) return (await missingToolchain(site, cwd)) ?? failureOf(asked, site, site.dir, manifest);
    const own = { ...found, ...unifiedFeatures(metadata!)(found) };
    const workspace = metadata!.workspace_root;
    // Copies come and go, and share one folder so that dependencies are built once.
    const target = join(
      workDirOf(site.home),
      'cache/cargo',
      digest(site.dir === site.home, pathWithin(site.dir, workspace)).slice(0, 8),
    );
    const lockfile = join(workspace, 'Cargo.lock');
    const hadLockfile = existsSync(lockfile);
    const flags = ['--offline', ...((settings as CargoSettings).locked && hadLockfile ? ['--locked'] : [])];
    // Only the order of its two streams tells which package a test is from.
    const merged = ['sh', '-c', 'exec "$@" 2>&1', 'sh'];
    const run: Cargo = (...args) =>
      site.exec([...(args[0] === 'test' && own.deeper.length > 0 ? merged : []), 'cargo', ...args, ...flags], {
        cwd,
        env: { ...CARGO_ENV, CARGO_TARGET_DIR: target },
      });
    try {
      await forgetStaleBuilds(run, target, metadata!);
      if (kind === 'test') return await runTests(run, own, files, site, workspace);
      const library = own.targets.some((each) => each.kind.some((name) => /lib|proc-macro/.test(name))) ? ['--lib'] : [];
      const checked = await run(
        'check',
        ...selecting(own),
        ...library,
        '--bins',
        '--tests',
        '--examples',
        '--message-format=json',
      );
      return checked.exitCode === 0 ? {} : failureOf(checked, site, workspace, manifest);
    } finally {
      if (!hadLockfile) rmSync(lockfile, { force: true });
    }
  },
};
