const FIRST = 0xe000;
const CAPACITY = 0x1900;
export const HOLE = '[\ue000-\uf8ff]';
const HOLES = new RegExp(HOLE, 'g');
const MOST_VALUES = 50_000;

type Lookup = () => string[] | undefined;

export const hasHole = (text: string): boolean => text.search(HOLES) >= 0;

export const startsWithHole = (text: string): boolean => hasHole(text.slice(0, 1));

export const replaceHoles = (text: string, by: string): string => text.replace(HOLES, by);

/** A path as seen from `cwd`. A leading hole may turn out to be absolute, so it is left alone. */
export const from = (cwd: string, path: string): string =>
  path.startsWith('/') || startsWithHole(path) ? path : `${cwd}/${path}`;

/**
 * Values that the text alone does not give, such as `$DIR` or `$(find ...)`. Each is one private-use character, so it travels
 * through variables, pipes and `sh -c` as plain text, and is looked up only if a judgement depends on it.
 */
export class Holes {
  readonly #holes: { source: string; lookup?: Lookup | undefined; values?: string[] | undefined }[] = [{ source: '…' }];

  add(source: string, lookup?: Lookup): string {
    if (this.#holes.length === CAPACITY) return String.fromCharCode(FIRST);
    return String.fromCharCode(FIRST + this.#holes.push({ source: this.show(source).slice(0, 4096), lookup }) - 1);
  }

  /** The text as it was written. */
  show(text: string): string {
    return text.replace(HOLES, (hole) => this.#holes[hole.charCodeAt(0) - FIRST]?.source ?? '');
  }

  /** Every value that the text can take. Holes that cannot be looked up stay. */
  fill(text: string): string[] {
    let texts = [text];
    for (const hole of new Set(text.match(HOLES))) {
      const values = this.#valuesOf(hole);
      if (values && values.length * texts.length <= MOST_VALUES)
        texts = texts.flatMap((each) => values.map((value) => each.replaceAll(hole, () => value)));
    }
    return texts;
  }

  lines(text: string): string[] {
    return this.fill(text).flatMap((each) => each.split('\n').filter(Boolean));
  }

  #valuesOf(character: string): string[] | undefined {
    const hole = this.#holes[character.charCodeAt(0) - FIRST];
    if (hole?.lookup) {
      const { lookup } = hole;
      hole.lookup = undefined;
      hole.values = lookup()?.flatMap((value) => this.fill(value));
    }
    return hole?.values;
  }
}
