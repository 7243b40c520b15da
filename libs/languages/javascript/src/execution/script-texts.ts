// The debugger can give a script's text, but starting it costs a quarter of a short test file's time.
import vm from 'node:vm';

/** Remembers the scripts that Vitest compiles, as it hands them to Node. */
export class ScriptTexts {
  private readonly texts = new Map<string, string[]>();
  private restore: (() => void) | undefined;

  /** `nameOf` turns a script's file name into the name under which it is asked for. */
  watch(nameOf: (filename: string) => string | undefined): void {
    this.stop();
    const original = vm.runInThisContext;
    vm.runInThisContext = (code, options): unknown => {
      const name = nameOf(typeof options === 'string' ? options : (options?.filename ?? ''));
      if (name !== undefined) this.texts.set(name, [...(this.texts.get(name) ?? []), code]);
      return original(code, options);
    };
    this.restore = () => (vm.runInThisContext = original);
  }

  /** Undefined unless exactly one text was seen with that name and length. */
  of(name: string, length: number): string | undefined {
    const [text, another] = new Set(this.texts.get(name)?.filter((each) => each.length === length));
    return another === undefined ? text : undefined;
  }

  stop(): void {
    this.restore?.();
    this.restore = undefined;
  }
}
