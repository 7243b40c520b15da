// A test can use a function without running it, through `toString`.
import { isContext, Script, type Context } from 'node:vm';

type Range = [start: number, end: number, parts: number[]];
type Place = [from: number, to: number];

/** Collects the texts of functions that code asks for. */
export class FunctionTexts {
  private readonly texts = new Set<string>();
  private readonly places = new Map<string, Place[]>();
  /** By the object that was changed. */
  private readonly restorers = new Map<object, () => void>();

  /** Each realm has a `toString` of its own, which takes any realm's functions. So the runner's and every new one are watched too. */
  watch(realm: typeof globalThis): void {
    this.stop();
    for (const each of [realm, globalThis]) this.watchRealm(each.Function.prototype);
    // oxlint-disable-next-line typescript/unbound-method
    const original = Script.prototype.runInContext;
    const known = new WeakSet<Context>();
    Script.prototype.runInContext = new Proxy(original, {
      apply: (target, self, given: [Context]): unknown => {
        if (typeof given[0] === 'object' && isContext(given[0]) && !known.has(given[0])) {
          known.add(given[0]);
          this.watchRealm(target.call(new Script('(() => {}).constructor.prototype'), given[0]) as object);
        }
        return Reflect.apply(target, self, given);
      },
    });
    this.restorers.set(Script.prototype, () => (Script.prototype.runInContext = original));
  }

  private watchRealm(prototype: { toString(): string }): void {
    if (this.restorers.has(prototype)) return;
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
    // Code may have frozen its realm's prototypes.
    Reflect.set(prototype, 'toString', watching);
    this.restorers.set(prototype, () => Reflect.set(prototype, 'toString', original));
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
    for (const restore of this.restorers.values()) restore();
    this.restorers.clear();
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
