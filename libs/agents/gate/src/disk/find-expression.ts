import type { Stats } from 'node:fs';
import { basename } from 'node:path';
import { hasHole, matcher, toRegExp } from '@oguard/shell';
import { statOf } from './files.ts';

export interface Entry {
  /** As `find` would print it. */
  printed: string;
  path: string;
  folder: boolean;
  /** Filled in by the expression. */
  reached: Set<Action>;
  pruned: boolean;
}

export interface Action {
  /** The command to run, or none for printing. */
  words?: string[];
}

/** 1 for yes and 0 for no. A test that is not modelled gives a half, which negation keeps. */
type Test = (entry: Entry, certain: boolean) => number;

const MAYBE = 0.5;
const NO_VALUE = /^-(depth|xdev|mount|follow|daystart|readable|writable|executable|nouser|nogroup|quit|ls|true)$/;

const MEASURES = new Map<string, (stats: Stats) => number>([
  ['-sizec', ({ size }) => size],
  ['-sizek', ({ size }) => Math.ceil(size / 2 ** 10)],
  ['-sizeM', ({ size }) => Math.ceil(size / 2 ** 20)],
  ['-sizeG', ({ size }) => Math.ceil(size / 2 ** 30)],
]);

/** The expression of a `find` command, as a test that notes which actions a file may reach. */
export class FindExpression {
  readonly actions: Action[] = [];
  readonly names: string[] = [];
  minDepth: number = 0;
  maxDepth: number = Infinity;
  readonly test: Test;
  readonly #words: string[];

  constructor(words: string[]) {
    this.#words = [...words];
    const test = this.#any();
    this.test = this.actions.length > 0 ? test : both(test, this.#action({}));
  }

  #any(): Test {
    const left = this.#all();
    if (!/^(-o|-or|,)$/.test(this.#words[0] ?? '')) return left;
    this.#words.shift();
    const right = this.#any();
    return (entry, certain) => {
      const first = left(entry, certain);
      return first === 1 ? 1 : Math.max(first, right(entry, certain && first === 0));
    };
  }

  #all(): Test {
    let test: Test = () => 1;
    while (this.#words.length > 0 && !/^(-o|-or|,|\))$/.test(this.#words[0]!)) test = both(test, this.#one());
    return test;
  }

  #one(): Test {
    const word = this.#words.shift() ?? '';
    if (word === '!' || word === '-not') {
      const count = this.names.length;
      const inner = this.#one();
      this.names.length = count;
      return (entry, certain) => 1 - inner(entry, certain);
    }
    if (word === '(') {
      const inner = this.#any();
      this.#words.shift();
      return inner;
    }
    if (/^-(exec|ok)(dir)?$/.test(word)) {
      const end = this.#words.findIndex((each) => each === ';' || each === '+');
      return this.#action({ words: this.#words.splice(0, end < 0 ? Infinity : end + 1).filter((_, index) => index !== end) });
    }
    if (word === '-delete') return this.#action({ words: ['rm', '{}'] });
    if (word === '-print' || word === '-print0') return this.#action({});
    if (word === '-prune')
      return (entry, certain) => {
        entry.pruned ||= certain;
        return 1;
      };
    if (word === '-empty') return ({ path, folder }) => Number(!folder && statOf(path)?.size === 0);
    if (word === '-a' || word === '-and') return () => 1;
    return NO_VALUE.test(word) ? () => MAYBE : this.#valued(word, this.#words.shift() ?? '');
  }

  #valued(word: string, value: string): Test {
    if (hasHole(value)) return () => MAYBE;
    if (word === '-type') return ({ folder }) => Number(value.includes(folder ? 'd' : 'f'));
    const [, sign, amount, unit = ''] = /^([+-])(\d+)([ckMG]?)$/.exec(value) ?? [];
    const measure = MEASURES.get(word + unit);
    if (measure && sign)
      return ({ path }) => {
        const stats = statOf(path);
        return stats ? Number(sign === '+' ? measure(stats) > Number(amount) : measure(stats) < Number(amount)) : MAYBE;
      };
    if (word === '-mindepth' || word === '-maxdepth') {
      this[word === '-mindepth' ? 'minDepth' : 'maxDepth'] = Number(value);
      return () => 1;
    }
    if (/^-i?regex$/.test(word) && !/\)[*+{]/.test(value)) {
      const regex = toRegExp(`^(?:${value.replace(/\\([(|)])/g, '$1')})$`, word === '-iregex' ? 'i' : '');
      return ({ printed }) => Number(regex.test(printed));
    }
    if (!/^-i?(name|path|wholename)$/.test(word)) return () => MAYBE;
    const pattern = matcher(value, '.', word.startsWith('-i') ? 'i' : '');
    const byName = /^-i?name$/.test(word);
    if (byName) this.names.push(value);
    return ({ printed }) => Number(pattern.test(byName ? basename(printed) : printed));
  }

  #action(action: Action): Test {
    this.actions.push(action);
    return ({ reached }) => {
      reached.add(action);
      return 1;
    };
  }
}

const both =
  (left: Test, right: Test): Test =>
  (entry, certain) => {
    const first = left(entry, certain);
    return first === 0 ? 0 : Math.min(first, right(entry, certain && first === 1));
  };
