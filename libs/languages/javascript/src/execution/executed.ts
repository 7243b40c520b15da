// Turns what V8 said of transformed scripts into the stretches of the source files that ran.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Executed } from '@oguard/model';
import { groupBy, isTestSide } from '@oguard/util';
import type { Captured } from './capture.ts';
import { encodeSpans } from './spans.ts';
import { tokensOf, type Tokens } from './tokens.ts';

type Script = Captured['scripts'][number];

/** A file that cannot be traced is left out, which reads as "not recorded" and never as "not run". */
export function readCaptures(folder: string, root: string): Executed | undefined {
  if (!existsSync(folder)) return undefined;
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8');
  const captures = readdirSync(folder).flatMap((name) => (name.endsWith('.json') ? [JSON.parse(read(name)) as Captured] : []));
  const tokens = new Map<string, Tokens | undefined>();
  const trace = ({ source, path }: Script): Tokens | undefined => {
    try {
      if (!tokens.has(source)) tokens.set(source, tokensOf(read(source), path, readFileSync(join(root, path), 'utf8')));
    } catch {
      tokens.set(source, undefined);
    }
    return tokens.get(source);
  };
  // Many tests run the same parts of a file.
  const known = new Map<string, string | undefined>();
  const executed: Executed = {};
  // Several of a runner's projects may each run one test file.
  for (const [test, own] of groupBy(captures, (capture) => capture.test)) {
    const files: Record<string, string> = (executed[test] = {});
    for (const [path, scripts] of groupBy(
      own.flatMap((capture) => capture.scripts),
      (script) => script.path,
    )) {
      if (path === test || isTestSide(path)) continue;
      const name = JSON.stringify(scripts);
      if (!known.has(name)) known.set(name, spansOf(scripts.map((script) => [script, trace(script)])));
      if (known.get(name)) files[path] = known.get(name)!;
    }
  }
  return executed;
}

function spansOf(scripts: [Script, Tokens | undefined][]): string | undefined {
  const spans: [number, number][] = [];
  for (const [{ functions }, tokens] of scripts) {
    // Without its top level, the script was loaded before this test began.
    if (!tokens || functions[0]?.[0] !== 0 || !functions[0][2]) return undefined;
    const ran = new Uint8Array(functions[0][1]);
    for (const [start, end, did] of functions.toSorted((a, b) => a[0] - b[0] || b[1] - a[1])) ran.fill(Number(did), start, end);
    let open: [number, number] | undefined;
    tokens.places.forEach((place, index) => {
      if (ran[tokens.offsets[index]!] === 0) open = undefined;
      else if (open) open[1] = place;
      else spans.push((open = [place, place]));
    });
  }
  const bounds: number[] = [];
  for (const [first, last] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (first > (bounds.at(-1) ?? -1)) bounds.push(first, last);
    else bounds[bounds.length - 1] = Math.max(last, bounds.at(-1)!);
  }
  return encodeSpans(bounds);
}
