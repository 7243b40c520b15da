/** Arguments, read the way most programs read them. Lists of flags are written as one string: `'-f --force'`. */
export class Options {
  readonly operands: string[] = [];
  /** How many operands stand before `--`, if there is one. */
  readonly beforeDashes: number | undefined;
  readonly #flags: [string, string | undefined][] = [];

  /** `valued` lists the flags that take a value. With `leading`, flags end at the first operand, as a wrapper's do. */
  constructor(args: string[], valued = '', leading = false) {
    const takesValue = new Set(valued.split(' '));
    for (let index = 0; index < args.length; index++) {
      const arg = args[index]!;
      const isFlag = /^-./s.test(arg);
      if (arg === '--' || (leading && !isFlag)) {
        if (arg === '--') this.beforeDashes = this.operands.length;
        this.operands = this.operands.concat(args.slice(isFlag ? index + 1 : index));
        break;
      }
      if (!isFlag) this.operands.push(arg);
      else if (takesValue.has(arg)) this.#flags.push([arg, args[++index]]);
      else if (arg.startsWith('--')) this.#flags.push(splitAt(arg, '='));
      else {
        for (let at = 1; at < arg.length; at++) {
          const flag = `-${arg[at]}`;
          this.#flags.push([flag, takesValue.has(flag) ? arg.slice(at + 1) || args[++index] : undefined]);
          if (takesValue.has(flag)) break;
        }
      }
    }
  }

  has(flags: string): boolean {
    const names = flags.split(' ');
    return this.#flags.some(([name]) => names.includes(name));
  }

  values(flags: string): string[] {
    const names = flags.split(' ');
    return this.#flags.flatMap(([name, value]) => (names.includes(name) && value !== undefined ? [value] : []));
  }

  value(flags: string): string | undefined {
    return this.values(flags).at(-1);
  }
}

export function splitAt(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}
