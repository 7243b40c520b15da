// A test can use a function without running it, through `toString`.

type Range = [start: number, end: number, parts: number[]];
type Place = [from: number, to: number];

/** Collects the texts of functions that code asks for. */
export class FunctionTexts {
  private readonly texts = new Set<string>();
  private readonly places = new Map<string, Place[]>();
  private restore: (() => void) | undefined;

  watch({ Function: { prototype } }: typeof globalThis): void {
    this.stop();
    // oxlint-disable-next-line typescript/unbound-method
    const original = prototype.toString;
    const watching: typeof original = new Proxy(original, {
      apply: (target, self) => {
        // Libraries compare other functions' texts with that of `toString` itself.
        const text = Reflect.apply(target, self === watching ? original : self, []) as string;
        this.texts.add(text);
        return text;
      },
    });
    prototype.toString = watching;
    this.restore = () => (prototype.toString = original);
  }

  /** A function whose text was taken counts as run by the whole file, and so do those inside it. True if there is one. */
  markAsRun(ranges: Range[], name: string, readScript: () => string): boolean {
    const inside = this.placesIn(name, readScript).flatMap(([from, to]) =>
      ranges.filter(([start, end]) => start >= from && end <= to),
    );
    for (const [, , parts] of inside) parts.push(0);
    return inside.length > 0;
  }

  stop(): void {
    this.restore?.();
    this.restore = undefined;
  }

  /** Mocha takes the text of every test, and its files share their scripts, so each is searched once. */
  private placesIn(name: string, readScript: () => string): Place[] {
    const key = `${name} ${this.texts.size}`;
    if (!this.places.has(key)) {
      const script = this.texts.size > 0 ? readScript() : '';
      const places: Place[] = [];
      for (const text of this.texts)
        for (let from = script.indexOf(text); from >= 0; from = script.indexOf(text, from + text.length))
          places.push([from, from + text.length]);
      this.places.set(key, places);
    }
    return this.places.get(key)!;
  }
}
