// A test can use a function without running it, through `toString`.

type Range = [start: number, end: number, parts: number[]];

/** Collects the texts of functions that code asks for. */
export class FunctionTexts {
  private readonly texts = new Set<string>();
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
  markAsRun(ranges: Range[], readScript: () => string): boolean {
    const script = this.texts.size > 0 ? readScript() : '';
    let isTaken = false;
    for (const text of this.texts)
      for (let from = script.indexOf(text); from >= 0; from = script.indexOf(text, from + text.length)) {
        const inside = ranges.filter(([start, end]) => start >= from && end <= from + text.length);
        isTaken ||= inside.length > 0;
        for (const [, , parts] of inside) parts.push(0);
      }
    return isTaken;
  }

  stop(): void {
    this.restore?.();
    this.restore = undefined;
  }
}
