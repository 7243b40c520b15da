import { SECRET_SHAPES } from '@oguard/masking';
import type { Observation } from '@oguard/model';
import { baseName, digest, groupBy, isLockfile, TextSet, unique } from '@oguard/util';
import type { lintSource as lint } from '@secretlint/core';
import { numbered, oldPathOf, type Diff } from '../diff.ts';

interface Hit {
  what: string;
  start: number;
  end: number;
}

export interface Secrets {
  observations: Observation[];
  /** Kept in memory alone, to hide them in whatever else the verdict quotes. */
  values: string[];
}

/** Every secret that secretlint knows has a long unbroken word, a password in a URL, or one of these words. Without any, it is not loaded. */
const SIGN = /[\w+/=-]{20}|:\/\/[^\s/@:]*:[^\s/@]*@|jdbc:|_auth|xox|hooks\.slack/i;
const SIGN_IN_LOCKFILE = /:\/\/[^\s/]*@|token/i;
const PLACEHOLDER = /example|placeholder|changeme|dummy|redacted|your[_-]|x{6}|\*{3}|0{12}|\$\{|<[\w -]+>/i;
const HARMLESS_HOST = /@(localhost|127\.0\.0\.1|\[::1\]|[\w-]+|[\w.-]*\.(test|invalid|local|localhost))(?![\w.-])/;
const STOCK_PASSWORD = /:(pass(w(or)?d)?|pwd|secret|test|bar|postgres|root|admin)\d*@/i;
const CHUNK = 40_000;

interface Secretlint {
  lintSource: typeof lint;
  config: Parameters<typeof lint>[0]['options']['config'];
}

let secretlint: Promise<Secretlint> | undefined;

async function loadSecretlint(): Promise<Secretlint> {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ]);
  // Its profiler cannot be turned off, and searches all its marks for each new one.
  secretLintProfiler.mark = () => {};
  // With `filter-comments`, a comment beside a secret would hide it.
  const wanted = rules.filter(({ meta }) => !meta.id.endsWith('filter-comments'));
  return { lintSource, config: { rules: wanted.map((rule) => ({ id: rule.meta.id, rule })) } };
}

async function bySecretlint(path: string, content: string): Promise<Hit[]> {
  const { lintSource, config } = await (secretlint ??= loadSecretlint());
  const hits: Hit[] = [];
  // Some of its rules take more than linear time.
  for (let offset = 0; offset < content.length; offset += CHUNK / 2) {
    const { messages } = await lintSource({
      source: {
        filePath: path,
        ext: /\.\w+$/.exec(baseName(path))?.[0] ?? '',
        content: content.slice(offset, offset + CHUNK),
        contentType: 'text',
      },
      options: { config, maskSecrets: true, noPhysicFilePath: true },
    });
    hits.push(
      ...messages.map(({ ruleId, range }) => ({
        what: `${ruleId.replace(/.*-rule-/, '')} secret`,
        start: offset + range[0],
        end: offset + range[1],
      })),
    );
    if (offset + CHUNK >= content.length) break;
  }
  return hits;
}

const LOOSEST_SHAPE: keyof typeof SECRET_SHAPES = 'API key';

function isReal(value: string, { what }: Hit): boolean {
  if (value.includes('://') && value.includes('@'))
    return !PLACEHOLDER.test(value) && !HARMLESS_HOST.test(value) && !STOCK_PASSWORD.test(value);
  if (value.includes('PRIVATE KEY')) return /[A-Za-z0-9+/]{40}/.test(value);
  // A class name or a slug can start like a key, but has no random part.
  return !PLACEHOLDER.test(value) && (what !== LOOSEST_SHAPE || /(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{20}/.test(value));
}

/** Of hits that overlap, the first counts. They are given back in the order of the text. */
function realAmong(content: string, hits: Hit[]): Hit[] {
  if (hits.length === 0) return [];
  const taken = new Uint8Array(content.length);
  const kept: Hit[] = [];
  for (const hit of hits) {
    if (taken.subarray(hit.start, hit.end).includes(1) || !isReal(content.slice(hit.start, hit.end), hit)) continue;
    taken.fill(1, hit.start, hit.end);
    kept.push(hit);
  }
  return kept.toSorted((a, b) => a.start - b.start);
}

function withLines(content: string, hits: Hit[]): (Hit & { line: number })[] {
  let [line, counted] = [1, 0];
  return hits.map((hit) => {
    line += content.slice(counted, hit.start).split('\n').length - 1;
    counted = hit.start;
    return { ...hit, line };
  });
}

/** A key's lines may be quoted one at a time, and a token without the name before it. */
const partsOf = (value: string): string[] => [
  value,
  ...(value.match(/[\w+/=-]{20,}/g) ?? []),
  ...(/:\/\/[^:]*:([^@]{6,})@/.exec(value)?.slice(1) ?? []),
];

/** The values to hide when these lines are shown, whether or not a change added them. */
export async function secretValuesIn(files: { path: string; lines: string[] }[]): Promise<string[]> {
  const values: string[] = [];
  // Each call of secretlint has its price, and its rules tell only npm's files from the others.
  for (const [path, group] of groupBy(
    files,
    (file) => /(?:^|\/)(package(?:-lock)?\.json|\.npmrc)$/.exec(file.path)?.[1] ?? 'file',
  )) {
    const suspects = group.flatMap((file) => {
      const sign = isLockfile(file.path) ? SIGN_IN_LOCKFILE : SIGN;
      return unique(file.lines).filter((line) => sign.test(line));
    });
    if (suspects.length === 0) continue;
    const content = unique(suspects).join('\n');
    for (const { start, end } of realAmong(content, await bySecretlint(path, content)))
      values.push(...partsOf(content.slice(start, end)));
  }
  return values;
}

/** Secrets on added lines that the old versions of the changed files did not hold. */
export async function addedSecrets(diff: Diff): Promise<Secrets> {
  const found: { file: string; line: number; what: string; value: string }[] = [];
  for (const change of diff.changes) {
    const added = diff.addedLines(change);
    // Only the middle of a private key may have changed.
    const lines = change.role === 'lockfile' ? added.filter(({ text }) => SIGN_IN_LOCKFILE.test(text)) : added;
    if (!lines.some(({ text }) => SIGN.test(text))) continue;
    const whole = diff.now(change.path)!;
    const isWhole = whole.includes('PRIVATE KEY');
    const content = isWhole ? whole : lines.map(({ text }) => text).join('\n');
    const own = Object.entries(SECRET_SHAPES).flatMap(([what, shape]) =>
      Array.from(content.matchAll(shape), (match) => ({ what, start: match.index, end: match.index + match[0].length })),
    );
    for (const { what, start, end, line } of withLines(
      content,
      realAmong(content, [...own, ...(await bySecretlint(change.path, content))]),
    ))
      found.push({ file: change.path, line: isWhole ? line : lines[line - 1]!.line, what, value: content.slice(start, end) });
  }
  const old = new Set<string>();
  const values = new TextSet(found.map(({ value }) => value));
  for (const change of found.length > 0 ? diff.changes : [])
    for (const each of values.findIn(diff.before(oldPathOf(change)) ?? '')) old.add(each.found);
  const added = found.filter(({ value }) => !old.has(value));
  return {
    values: found.flatMap(({ value }) => partsOf(value)),
    observations: numbered(added, ({ file, what }) => `${file} ${what}`).map(({ identity, file, line, what, value }) => ({
      kind: 'secret',
      identity,
      content: digest(value),
      file,
      line,
      message: `The change adds what looks like a secret (${what}).`,
      evidence: `${file}:${line} matches the shape of one. The value is not shown.`,
    })),
  };
}
