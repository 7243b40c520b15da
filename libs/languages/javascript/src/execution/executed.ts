// Turns what V8 said of transformed scripts into the stretches of the source files that ran.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Executed, ExecutedFile } from '@oguard/model';
import { readText } from '@oguard/os';
import { getOrInsert, groupBy, isTestSide, memoize } from '@oguard/util';
import type { Captured } from './capture.ts';
import { Doubts } from './doubts.ts';
import { withKeptResults } from './kept-results.ts';
import { partsOf } from './parts.ts';
import { sharedVariablesIn, type SharedVariable } from './shared-variables.ts';
import { spansWhere, stretchesOf, type Stretch } from './stretches.ts';
import { tokensOf, type Tokens } from './tokens.ts';

type Script = Captured['scripts'][number];

const SHARED_HOOK = /\b(before|after|around)All\b|\b(before|after|suiteSetup|suiteTeardown)\s*[(:]/;

interface Traced {
  scripts: Stretch[][];
  ran: string;
  unentered: string;
}

/** A file that cannot be traced is left out, which reads as "not recorded" and never as "not run". */
export function readCaptures(folder: string, root: string): Executed | undefined {
  const names = (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith('.json'));
  if (names.length === 0) return undefined;
  const reader = new Reader(folder, root);
  const captures = names.map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')) as Captured);
  // Several of a runner's projects may each run one test file.
  const byTest = groupBy(captures, ({ test }) => test);
  const executed = Object.fromEntries(Array.from(byTest, ([test, own]) => [test, reader.executedBy(own)]));
  const turns = captures.flatMap(({ test, turn }) => (turn ? { test, ...turn } : [])).toSorted((a, b) => a.place - b.place);
  const byProcess = [...groupBy(turns, ({ process }) => String(process)).values()];
  const memosOf = memoize((path: string) =>
    sharedVariablesIn(path, readText(join(root, path)) ?? '', false, true).filter(({ kind }) => kind === 'memo'),
  );
  return Object.assign(
    executed,
    ...byProcess.map((own) =>
      withKeptResults(
        own.map(({ test }) => test),
        executed,
        memosOf,
      ),
    ),
  ) as Executed;
}

/** Many tests load the same files, and run the same parts of them. */
class Reader {
  private readonly textOf = memoize((path: string) => readText(join(this.root, path)) ?? '');
  private readonly variables = new Map<string, SharedVariable[]>();
  private readonly variablesOf = (path: string, isOfTests: boolean): SharedVariable[] =>
    getOrInsert(this.variables, `${isOfTests} ${path}`, () => sharedVariablesIn(path, this.textOf(path), isOfTests));
  private readonly doubts = new Doubts(this.textOf);
  private readonly tokens = new Map<string, Tokens | undefined>();
  private readonly traced = new Map<string, Traced | undefined>();

  constructor(
    private readonly folder: string,
    private readonly root: string,
  ) {}

  executedBy(captures: [Captured, ...Captured[]]): ExecutedFile {
    const [{ test, split }] = captures;
    const loaded = groupBy(
      captures.flatMap(({ scripts }) => scripts),
      ({ path }) => path,
    );
    const traceAll = (paths: string[]): [string, Traced][] =>
      paths.flatMap((path) => {
        const traced = this.trace(loaded.get(path)!);
        return traced ? [[path, traced] as [string, Traced]] : [];
      });
    const ofTests = [...loaded.keys()].filter((path) => path === test || isTestSide(path));
    // A test that hands its source to a compiler may run any of it unrecorded.
    const others = ofTests.some(this.doubts.usesCompiler) ? [] : [...loaded.keys()].filter((path) => !ofTests.includes(path));
    const sources = traceAll(others).filter(([, { ran }]) => ran !== '');
    const each = (field: 'ran' | 'unentered'): Record<string, string> =>
      Object.fromEntries(sources.map(([path, traced]) => [path, traced[field]]));
    const scriptsOf = (files: [string, Traced][]): Map<string, Stretch[][]> =>
      new Map(files.map(([path, { scripts }]) => [path, scripts]));

    const spans = each('ran');
    const isSplit = split && captures.length === 1 && split.parts.length > 2 && !this.doubts.hasSharedFixture(ofTests);
    const hasSharedHooks = (): boolean => [...loaded.keys()].some((path) => SHARED_HOOK.test(this.textOf(path)));
    const testCode = scriptsOf(isSplit ? traceAll(ofTests) : []);
    return {
      spans,
      finished: captures.find(({ finished }) => finished)?.finished,
      detail: {
        unentered: each('unentered'),
        pipeline: String(captures.map(({ pipeline }) => pipeline).toSorted()),
        doubt: this.doubts.about(captures, ofTests, spans),
        parts:
          isSplit && testCode.has(test)
            ? partsOf(split, hasSharedHooks(), scriptsOf(sources), testCode, this.variablesOf)
            : undefined,
      },
    };
  }

  /** `scripts` are those of one source file. */
  private trace(scripts: Script[]): Traced | undefined {
    return getOrInsert(this.traced, JSON.stringify(scripts), () => {
      const all = scripts.map((script) => {
        const tokens = this.tokensOf(script);
        return tokens && stretchesOf(script.functions, tokens);
      });
      const isTraced = all.every((stretches) => stretches !== undefined);
      return isTraced ? { scripts: all, ran: spansWhere(all, true), unentered: spansWhere(all, false) } : undefined;
    });
  }

  private tokensOf({ source, path }: Script): Tokens | undefined {
    return getOrInsert(this.tokens, source, () => {
      try {
        return tokensOf(readFileSync(join(this.folder, source), 'utf8'), path, readFileSync(join(this.root, path), 'utf8'));
      } catch {
        return undefined;
      }
    });
  }
}
