import { baseName, type Observation } from '@oguard/model';
import { SECRET_SHAPES } from '@oguard/system';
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
const PLACEHOLDER = /example|placeholder|changeme|dummy|redacted|your[_-]|x{6}|\*{3}|0{12}|\$\{|<[\w -]+>/i;
const HARMLESS_HOST = /@(localhost|127\.0\.0\.1|\[::1\]|[\w-]+|[\w.-]*\.(test|invalid|local|localhost))(?![\w.-])/;
const STOCK_PASSWORD = /:(pass(w(or)?d)?|pwd|secret|test|bar|postgres|root|admin)\d*@/i;
const CHUNK = 200_000;

async function bySecretlint(path: string, content: string): Promise<Hit[]> {
  const [{ lintSource }, { rules }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  // With `filter-comments`, a comment beside a secret would hide it.
  const config = {
    rules: rules.filter(({ meta }) => !meta.id.endsWith('filter-comments')).map((rule) => ({ id: rule.meta.id, rule })),
  };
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

function isReal(value: string, { what }: Hit): boolean {
  if (value.includes('://') && value.includes('@'))
    return !PLACEHOLDER.test(value) && !HARMLESS_HOST.test(value) && !STOCK_PASSWORD.test(value);
  if (value.includes('PRIVATE KEY')) return /[A-Za-z0-9+/]{40}/.test(value);
  // A class name or a slug can start like a key, but has no random part.
  return !PLACEHOLDER.test(value) && (what !== 'API key' || /(?<![A-Za-z\d])(?=[A-Za-z]*\d)[A-Za-z\d]{20}/.test(value));
}

/** Secrets on added lines that the old versions of the changed files did not hold. */
export async function addedSecrets(diff: Diff): Promise<Secrets> {
  const found: { file: string; line: number; what: string; value: string }[] = [];
  for (const change of diff.changes) {
    const added = diff.addedLines(change);
    // Only the middle of a private key may have changed.
    const lines = change.role === 'lockfile' ? added.filter(({ text }) => /:\/\/[^\s/]*@|token/i.test(text)) : added;
    if (!lines.some(({ text }) => SIGN.test(text))) continue;
    const whole = diff.now(change.path)!;
    const isWhole = whole.includes('PRIVATE KEY');
    const content = isWhole ? whole : lines.map(({ text }) => text).join('\n');
    const own = Object.entries(SECRET_SHAPES).flatMap(([what, shape]) =>
      Array.from(content.matchAll(shape), (match) => ({ what, start: match.index, end: match.index + match[0].length })),
    );
    const kept: Hit[] = [];
    for (const hit of [...own, ...(await bySecretlint(change.path, content))]) {
      const value = content.slice(hit.start, hit.end);
      if (kept.some(({ start, end }) => start < hit.end && hit.start < end) || !isReal(value, hit)) continue;
      kept.push(hit);
      const index = content.slice(0, hit.start).split('\n').length;
      found.push({ file: change.path, line: isWhole ? index : lines[index - 1]!.line, what: hit.what, value });
    }
  }
  const old = found.length > 0 ? diff.changes.map((change) => diff.before(oldPathOf(change)) ?? '') : [];
  const added = found.filter(({ value }) => !old.some((text) => text.includes(value)));
  return {
    // A key's lines may be quoted one at a time, and a token without the name before it.
    values: found.flatMap(({ value }) => [
      value,
      ...(value.match(/[\w+/=-]{20,}/g) ?? []),
      ...(/:\/\/[^:]*:([^@]{6,})@/.exec(value)?.slice(1) ?? []),
    ]),
    observations: numbered(added, ({ file, what }) => `${file} ${what}`).map(({ identity, file, line, what }) => ({
      kind: 'secret',
      identity,
      file,
      line,
      message: `The change adds what looks like a secret (${what}).`,
      evidence: `${file}:${line} matches the shape of one. The value is not shown.`,
    })),
  };
}
