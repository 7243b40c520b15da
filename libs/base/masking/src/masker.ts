// Hides private values in text, and leaves alone what a verdict is worked out from: paths, titles and the shape of a report.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { memoize, digest, groupBy, TextSet } from '@oguard/util';
import { readEnvFile } from './env-files.ts';
import type { Kind, PrivateValue } from './private-values.ts';
import { maskShapes } from './shapes.ts';

const RANKS: Kind[] = ['plain', 'named', 'distinctive'];

/** Fields of a report that name a file, or hold one of a few fixed words. */
const STRUCTURE = /^(file|filePath|filename|started|paused|status|severity|ruleId|code|hash)$/;
/** Fields that hold what a command said. */
const PROSE = /^(message|stack|reason|output)$/;

/** Test runners cut a long value short. So much of its start is enough to know it by. */
const KNOWN_START = 8;
const LONGEST_CUT = 1000;
const LONGEST_PATH = 300;
const ENDS_PATH = /[\s:'"`,=<>|\\]/;

interface Span {
  start: number;
  end: number;
}

interface MaskerOptions {
  /** Where a relative path may start. */
  folders: string[];
  /**
   * Each mask gets two letters that follow from its value, so that failures which differ only in a private value still differ.
   * They are for comparing, and `withoutTags` takes them out of what is shown.
   */
  tags?: boolean;
  /** What it is given is about the code alone, as a compiler's words are, so an ordinary word is there by chance. */
  isAboutCode?: boolean;
}

export const withoutTags = (text: string): string => text.replace(/\*\*\*~[a-z]{0,2}/g, '***');

const tagOf = (value: string): string =>
  `~${digest(value)
    .slice(0, 4)
    .replace(/../g, (byte) => String.fromCodePoint(97 + (Number.parseInt(byte, 16) % 26)))}`;

export class Masker {
  private readonly kinds: Map<string, Kind>;
  private readonly set: TextSet;
  private readonly byStart: Map<string, string[]>;
  private readonly tagOf = memoize(tagOf);
  private readonly exists = memoize((path: string) => this.placesOf(path).some((place) => existsSync(place)));
  private readonly sourceOf = memoize((path: string) =>
    this.placesOf(path)
      .map((place) => readEnvFile(place))
      .find(Boolean),
  );

  constructor(
    values: PrivateValue[],
    private readonly options: MaskerOptions,
  ) {
    const weakestFirst = values.toSorted((a, b) => RANKS.indexOf(a.kind) - RANKS.indexOf(b.kind));
    this.kinds = new Map(weakestFirst.map(({ text, kind }) => [text, kind]));
    this.set = new TextSet(this.kinds.keys());
    const long = [...this.kinds.keys()].filter(({ length }) => length > 2 * KNOWN_START);
    this.byStart = groupBy(long, (text) => text.slice(0, KNOWN_START));
  }

  text(text: string): string {
    return this.hide(text, this.options.isAboutCode ? 'named' : 'plain');
  }

  /** For a report or another document. Only its strings change, so it stays readable as what it was. */
  document<T>(document: T): T {
    const visit = (value: unknown, key: string, file: string | undefined): unknown => {
      if (typeof value === 'string') return this.field(value, key, file);
      if (Array.isArray(value)) return value.map((each) => visit(each, key, file));
      if (value === null || typeof value !== 'object') return value;
      const own = 'file' in value && typeof value.file === 'string' ? value.file : file;
      return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, visit(inner, name, own)]));
    };
    return visit(document, '', undefined) as T;
  }

  private field(value: string, key: string, file: string | undefined): string {
    if (STRUCTURE.test(key)) return value;
    if (PROSE.test(key)) return this.text(stripVTControlCharacters(value));
    if (key !== 'path' || file === undefined) return this.hide(value, 'distinctive');
    // A test's title is how a criterion finds it. What its own file spells out did not come from an env file.
    const isWritten = (text: string): boolean => this.sourceOf(file)?.includes(text) === true;
    const masked = this.hide(value, 'named', isWritten);
    return masked === value || isWritten(value) ? value : masked;
  }

  private hide(text: string, weakest: Kind, isKept: (found: string) => boolean = () => false): string {
    const spans: Span[] = [];
    for (const { start, found } of this.set.findIn(text)) {
      const span = { start, end: start + found.length };
      const kind = this.kinds.get(found)!;
      if (RANKS.indexOf(kind) < RANKS.indexOf(weakest) || span.end <= (spans.at(-1)?.end ?? 0)) continue;
      if ((kind === 'distinctive' || isWholeWord(text, span)) && !this.isInPath(text, span, kind) && !isKept(found))
        spans.push(span);
    }
    const pieces: string[] = [];
    let done = 0;
    for (const { start, end } of [...spans, ...this.cutValuesIn(text)].toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      if (start >= done) pieces.push(text.slice(done, start), '***', this.options.tags ? this.tagOf(text.slice(start, end)) : '');
      done = Math.max(done, end);
    }
    const masked = maskShapes(pieces.join('') + text.slice(done));
    return this.options.tags ? masked : withoutTags(masked);
  }

  /** The start of a value, before an ellipsis. */
  private cutValuesIn(text: string): Span[] {
    const spans: Span[] = [];
    let floor = 0;
    for (const { index: end } of this.byStart.size > 0 ? text.matchAll(/['"`]?(…|\.{3,})/g) : []) {
      for (let start = Math.max(floor, end - LONGEST_CUT); start + KNOWN_START <= end; start++) {
        if (!this.byStart.get(text.slice(start, start + KNOWN_START))?.some((value) => value.startsWith(text.slice(start, end))))
          continue;
        spans.push({ start, end });
        break;
      }
      floor = end;
    }
    return spans;
  }

  /** A database may be named as a folder is. A finding must keep its file. */
  private isInPath(text: string, span: Span, kind: Kind): boolean {
    let { start, end } = span;
    if (end - start > LONGEST_PATH) return false;
    while (start > 0 && span.start - start < LONGEST_PATH && !ENDS_PATH.test(text[start - 1]!)) start--;
    while (end < text.length && end - span.end < LONGEST_PATH && !ENDS_PATH.test(text[end]!)) end++;
    const path = text
      .slice(start, end)
      .replace(/^[([]/, '')
      .replace(/\(\d+$|[)\].]{1,3}$/, '');
    const isLikePath = path.startsWith('{root}/') || (kind === 'plain' && /\.[a-z]{1,6}$/.test(path));
    // A bare word is no path just because a folder has that name.
    return (kind !== 'distinctive' && isLikePath) || (/[/.]/.test(path) && this.exists(path));
  }

  private placesOf(path: string): string[] {
    return path.includes('\0') ? [] : this.options.folders.map((folder) => resolve(folder, path.replace(/^\{root\}/, '.')));
  }
}

/** In escaped text, a letter or a digit before it may be the end of `\n` or `%20`. */
function isWholeWord(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - 3), start);
  const joinsBefore = /[\p{L}\d]$/u.test(before) && !/(\\[nrt]|%[\dA-F]{2})$/.test(before);
  return !joinsBefore && !/^[\p{L}\d]/u.test(text.slice(end, end + 1));
}
