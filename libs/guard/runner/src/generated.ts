// Tells whether the working tree's generated files are what their generator would make now.
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstChanged, MISSING, stampFiles, tryGit } from '@oguard/git';
import type { Build, GeneratorRun, RunEvidence } from '@oguard/model';
import { generatorInputsAmong } from '@oguard/planner';
import type { Memos } from '@oguard/store';
import { digest, inputName, parseInput } from '@oguard/util';
import { inputsInRepository } from './outputs.ts';

const NO_OUTPUT = /^\.(git|oguard|cache|vite|vite-temp|nx|turbo)$|\.(log|tsbuildinfo)$/;

export class Generated {
  constructor(
    private readonly root: string,
    private readonly memos: Memos,
  ) {}

  /** The changed files that it may read. Without any, its output is the user's own affair. */
  changedInputs({ command, changes = [] }: Build): string[] {
    return generatorInputsAmong(changes, command, this.lastRun({ command }));
  }

  /** Whether its last run tells what it would make now. */
  isKnown(build: Build): boolean {
    const run = this.lastRun(build);
    if (!run || firstChanged(this.root, run.inputs) !== undefined) return false;
    const changed = this.changedInputs(build);
    // What failed may work now, and that matters only once an input has changed.
    return run.outputs ? changed.every((path) => inputName('read', path) in run.inputs) : changed.length === 0;
  }

  isStale(build: Build): boolean {
    if (this.changedInputs(build).length === 0) return false;
    const outputs = this.lastRun(build)?.outputs;
    return !outputs || Object.entries(outputs).some(([path, content]) => contentOf(this.root, path) !== content);
  }

  /** Runs it in a copy of the working tree, and notes what it read and wrote. */
  async watch<Run extends { evidence: RunEvidence }>(build: Build, dir: string, start: () => Promise<Run>): Promise<Run> {
    const { command, changes = [] } = build;
    const before = timesUnder(dir);
    const run = await start();
    const { ending, exitCode, observed } = run.evidence;
    if (ending === 'cancelled') return run;
    const after = timesUnder(dir);
    const written = [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
    const ignored = ignoredAmong(dir, written);
    // What it generates is committed, and the repository's own commands take that as it stands.
    if (ignored.length === 0 && written.length > 0) tryGit(dir, ['checkout-index', '--all', '--force']);

    const isWritten = new Set(written);
    const inputs = Object.entries(inputsInRepository(run.evidence)).filter(([input]) => !isWritten.has(parseInput(input).path));
    const seen: GeneratorRun = {
      inputs: Object.fromEntries(inputs),
      isComplete: inputs.length > 0 && !observed?.runner.unseen && !/[&|;<]/.test(command.line),
      outputs:
        ending === 'exited' && exitCode === 0
          ? Object.fromEntries(ignored.map((path) => [path, contentOf(dir, path)]))
          : undefined,
    };
    const suspects = generatorInputsAmong(changes, command, seen).map((path) => inputName('read', path));
    this.memos.put('generators', command.id, digest(command.line), {
      ...seen,
      inputs: { ...stampFiles(dir, suspects), ...seen.inputs },
    });
    return run;
  }

  private lastRun({ command }: Pick<Build, 'command'>): GeneratorRun | undefined {
    return this.memos.get('generators', command.id, digest(command.line)) as GeneratorRun | undefined;
  }
}

/** Generated files often hold the path of their tree. */
function contentOf(dir: string, path: string): string {
  return existsSync(join(dir, path)) ? digest(readFileSync(join(dir, path), 'utf8').replaceAll(dir, '')) : MISSING;
}

/** When each file was last written, installed packages included. */
function timesUnder(dir: string): Map<string, number | undefined> {
  const times = new Map<string, number | undefined>();
  const folders = [''];
  for (const folder of folders)
    for (const entry of readdirSync(join(dir, folder), { withFileTypes: true }).filter(({ name }) => !NO_OUTPUT.test(name))) {
      const path = folder + entry.name;
      if (entry.isDirectory()) folders.push(`${path}/`);
      else if (entry.isFile()) times.set(path, lstatSync(join(dir, path), { throwIfNoEntry: false })?.ctimeMs);
    }
  return times;
}

function ignoredAmong(dir: string, paths: string[]): string[] {
  const { stdout } = tryGit(dir, ['check-ignore', '-z', '--stdin'], { input: paths.join('\0') });
  return stdout.toString().split('\0').filter(Boolean);
}
