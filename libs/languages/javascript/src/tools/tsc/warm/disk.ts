import { statSync } from 'node:fs';
import { ts } from './typescript.ts';

/** Some file systems count time in steps of this size. */
const COARSEST_CLOCK_MS = 2000;

/** Remembers what the compiler asked of the disk, so that it is known when one of the answers no longer holds. */
export class Disk {
  /** Goes up whenever an import might now lead elsewhere. */
  generation = 0;
  private readonly answers = new Map<string, { ask(): unknown; answer: unknown }>();
  private readonly sources = new Map<string, { stamp: string | undefined; text: string | undefined }>();
  private readonly manifests = new Set<string>();

  readonly fileExists = (path: string): boolean => this.remember(`file ${path}`, () => ts.sys.fileExists(path));
  readonly directoryExists = (path: string): boolean => this.remember(`folder ${path}`, () => ts.sys.directoryExists(path));
  readonly getDirectories = (path: string): string[] => this.remember(`list ${path}`, () => ts.sys.getDirectories(path));
  readonly realpath = (path: string): string => this.remember(`link ${path}`, () => ts.sys.realpath!(path));

  /** For what the compiler reads to resolve an import. */
  readonly readFile = (path: string): string | undefined => {
    this.manifests.add(path);
    return this.remember(`text ${path}`, () => this.textOf(path));
  };

  get manifestsRead(): string[] {
    return [...this.manifests];
  }

  /** Asks everything again. */
  refresh(): void {
    const holds = [...this.answers.values()].every((each) => String(each.ask()) === String(each.answer));
    if (holds) return;
    this.answers.clear();
    this.manifests.clear();
    this.generation++;
  }

  /** The text that a file has now. */
  textOf(path: string): string | undefined {
    const stats = statSync(path, { throwIfNoEntry: false });
    const isSettled = stats !== undefined && stats.ctimeMs < Date.now() - COARSEST_CLOCK_MS;
    const stamp = isSettled ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : undefined;
    const known = this.sources.get(path);
    if (stamp !== undefined && known?.stamp === stamp) return known.text;
    const read = ts.sys.readFile(path);
    // The same string is quicker to compare, and is held in memory once.
    const text = read === known?.text ? known?.text : read;
    this.sources.set(path, { stamp, text });
    return text;
  }

  private remember<Answer>(question: string, ask: () => Answer): Answer {
    if (!this.answers.has(question)) this.answers.set(question, { ask, answer: ask() });
    return this.answers.get(question)!.answer as Answer;
  }
}
