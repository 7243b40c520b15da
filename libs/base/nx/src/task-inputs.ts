// What the real runs of one Nx task read, by Nx's hash. Nx knows only the inputs that are declared.
import { join } from 'node:path';
import { firstChanged, stampFiles } from '@oguard/git';
import type { Stamps } from '@oguard/model';
import { readJson, workDirOf, writeAtomically } from '@oguard/os';
import { digest, inputName, isInside, parseInput } from '@oguard/util';
import type { TargetOrders } from './protocol.ts';

const MOST_HASHES = 10;

export class TaskInputs {
  private readonly path: string;
  /** The latest comes first. */
  private readonly runs: [hash: string, stamps: Stamps][];
  /** The changed files that the task may read, and that its hash leaves out. */
  private readonly undeclared: string[];

  /** `hashed` are the files in Nx's hash, from the repository root. */
  constructor(
    private readonly orders: TargetOrders,
    task: string,
    private readonly hashed: ReadonlySet<string>,
  ) {
    this.path = join(workDirOf(orders.home), 'nx/inputs', `${digest(orders.workspace, task)}.json`);
    this.runs = (readJson(this.path) as TaskInputs['runs'] | undefined) ?? [];
    this.undeclared = orders.changed.filter((path) => !hashed.has(path)).map((path) => inputName('read', path));
  }

  of(hash: string): Stamps | undefined {
    return this.runs.find(([each]) => each === hash)?.[1];
  }

  /** Whether a real run would read what the one that made this entry read. */
  allow(hash: string): boolean {
    const own = this.of(hash);
    if (!own && this.orders.needsOwnRun) return false;
    // An entry that the user made is judged by the last run that we saw.
    const stamps = own ?? this.outsideHash(this.runs[0]?.[1] ?? {});
    return this.undeclared.every((input) => own?.[input]) && firstChanged(this.orders.dir, stamps) === undefined;
  }

  /** `outputs` are paths or globs from the repository root. What a task finds of its own outputs is no input. */
  keep(hash: string, observed: Stamps, outputs: string[]): void {
    const folders = outputs.filter((output) => !output.startsWith('!')).map((output) => output.replace(/\/?[^/]*[*{].*$/, ''));
    const inputs = Object.entries(observed).filter(([input]) => {
      const { path } = parseInput(input);
      return !path.startsWith('/') && !folders.some((folder) => isInside(path, folder) || isInside(folder, path));
    });
    const stamps = { ...stampFiles(this.orders.dir, this.undeclared), ...Object.fromEntries(inputs) };
    const others = this.runs.filter(([each]) => each !== hash);
    writeAtomically(this.path, JSON.stringify([[hash, stamps], ...others].slice(0, MOST_HASHES)));
  }

  private outsideHash(stamps: Stamps): Stamps {
    const isContent = (input: string): boolean => /^(load|read) /.test(input) && !this.hashed.has(parseInput(input).path);
    return Object.fromEntries(Object.entries(stamps).filter(([input]) => isContent(input)));
  }
}
