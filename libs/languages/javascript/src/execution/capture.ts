// Runs inside a test process. It asks V8 which functions ran, so no code is changed. A fault here must never fail a test.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { Session, type Debugger, type Profiler } from 'node:inspector';
import { isAbsolute, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeAtomically } from '@oguard/os';
import { FunctionTexts } from './function-texts.ts';

export interface Captured {
  test: string;
  /** `source` names a file beside this one that holds the script as it ran. */
  scripts: { path: string; source: string; functions: [start: number, end: number, ran: boolean][] }[];
}

const withMap = (script: string, map: string | undefined): string =>
  map ? `${script}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}` : script;

export class Capture {
  // Read now, as a test may replace the environment.
  private readonly root = process.env.OGUARD_ROOT;
  private readonly folder = process.env.OGUARD_CAPTURES;
  private session: Session | undefined;
  private readonly texts = new FunctionTexts();

  /** `realm` is the global object that the test's code sees. */
  start(realm: typeof globalThis = globalThis): void {
    try {
      this.texts.watch(realm);
      (this.session = new Session()).connect();
      this.ask('Profiler.enable');
      // Counting calls would keep V8 from optimising. Without, it reports a function once for each start.
      this.ask('Profiler.startPreciseCoverage', { callCount: false, detailed: false });
    } catch {
      this.session = undefined;
    }
  }

  /** Saves what ran since the start. `mapOf` gives the source map, as JSON, of a script that does not carry its own. */
  take(testFile: string | undefined, mapOf?: (url: string) => string | undefined): void {
    try {
      const test = this.pathOf(testFile ?? '');
      if (!this.session || test === undefined) return;
      const { result } = this.ask('Profiler.takePreciseCoverage') as Profiler.TakePreciseCoverageReturnType;
      const scripts = result.flatMap(({ url, scriptId, functions }) => {
        const path = this.pathOf(url);
        if (path === undefined) return [];
        const ranges = functions.map(({ ranges: [whole] }): Captured['scripts'][0]['functions'][0] => [
          whole!.startOffset,
          whole!.endOffset,
          whole!.count > 0,
        ]);
        const source = `${createHash('sha1').update(`${url} ${ranges[0]![1]}`).digest('hex')}.js`;
        if (!existsSync(join(this.folder!, source))) this.save(source, withMap(this.sourceOf(scriptId), mapOf?.(url)));
        this.texts.markAsRun(ranges, () => readFileSync(join(this.folder!, source), 'utf8'));
        return [{ path, source, functions: ranges }];
      });
      this.save(`${randomUUID()}.json`, JSON.stringify({ test, scripts } satisfies Captured));
    } catch {
      // The file then has no record, and is chosen by its imports.
    }
  }

  stop(): void {
    this.texts.stop();
    this.session?.disconnect();
    this.session = undefined;
  }

  /** The debugger is slow to start, so only the first process that meets a script pays for it. */
  private sourceOf(scriptId: string): string {
    this.ask('Debugger.enable');
    return (this.ask('Debugger.getScriptSource', { scriptId }) as Debugger.GetScriptSourceReturnType).scriptSource;
  }

  private pathOf(url: string): string | undefined {
    if (url.includes('node_modules')) return undefined;
    const full = url.startsWith('file:') ? fileURLToPath(url) : url.replace(/\?.*/, '');
    const path = isAbsolute(full) ? relative(this.root!, full).split(sep).join('/') : '..';
    return path.startsWith('..') ? undefined : path;
  }

  private save(name: string, content: string): void {
    writeAtomically(join(this.folder!, name), content);
  }

  /** A session in the same thread answers before `post` returns. */
  private ask(method: string, parameters: object = {}): unknown {
    let answer: object | undefined;
    this.session!.post(method, parameters, (_error, result) => (answer = result));
    if (!answer) throw new Error(`${method} failed`);
    return answer;
  }
}
