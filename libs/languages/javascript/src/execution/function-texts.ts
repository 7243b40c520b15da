// A test can use a function without running it, through `toString`.

type Range = [start: number, end: number, ran: boolean];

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

  /** A function whose text was taken counts as run, and so do those inside it. */
  markAsRun(ranges: Range[], readScript: () => string): void {
    if (this.texts.size === 0 || ranges.every(([, , ran]) => ran)) return;
    const script = readScript();
    for (const text of this.texts)
      for (let from = script.indexOf(text); from >= 0; from = script.indexOf(text, from + text.length))
        for (const range of ranges) if (range[0] >= from && range[1] <= from + text.length) range[2] = true;
  }

  stop(): void {
    this.restore?.();
    this.restore = undefined;
  }
}
