// Writes values and calls as source text.
import type { Callable, Step, TaggedValue, Value } from '@oguard/model';

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

export const quoted = (text: string): string =>
  `'${JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\"|\\.|'/g, (match) => (match === '\\"' ? '"' : match === "'" ? "\\'" : match))}'`;

export const accessOf = (key: string | number): string =>
  typeof key === 'number' ? `[${key}]` : IDENTIFIER.test(key) ? `.${key}` : `[${quoted(key)}]`;

/** What a caller writes for a callable, once it has imported it. */
export const nameOf = ({ name }: Callable): string => name.replace(/^exports\./, '');

export class Printer {
  private functions = 0;

  /** `spy` is the text for one of the functions, counted in the order in which they are written. */
  constructor(
    private readonly callables: Record<number, Callable>,
    private readonly spy?: { index: number; text: string },
  ) {}

  readonly value = (value: Value): string => {
    if (Array.isArray(value)) return `[${value.map(this.value).join(', ')}]`;
    if (typeof value === 'string') return quoted(value);
    return typeof value === 'object' && value !== null ? this.tagged(value) : String(value);
  };

  /** The first step calls the callable, and a later one acts on `holder`. */
  call(callable: number, holder: string | undefined, { name }: Step, args: string[] | undefined): string {
    const list = args ? `(${args.join(', ')})` : '';
    if (holder !== undefined) return `${holder}${name === '' ? '' : accessOf(name)}${list}`;
    const target = this.callables[callable]!;
    return `${target.isClass ? 'new ' : ''}${nameOf(target)}${list}`;
  }

  private tagged(value: TaggedValue): string {
    switch (value.is) {
      case 'undefined':
        return 'undefined';
      case 'opaque':
        return '{}';
      case 'thrown':
        return value.message === undefined ? `a ${value.name}` : `${value.name}(${quoted(value.message)})`;
      case 'function':
        return this.functions++ === this.spy?.index ? this.spy.text : (value.source?.replace(/\n\s*/g, '\n  ') ?? '() => {}');
      case 'object': {
        const keyOf = (key: string): string => (key === '__proto__' ? `['${key}']` : IDENTIFIER.test(key) ? key : quoted(key));
        const fields = value.fields.map(([key, field]) => `${keyOf(key)}: ${this.value(field)}`);
        return fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
      }
      case 'made': {
        const [first, ...rest] = value.steps.map((step, index) =>
          this.call(value.callable, index === 0 ? undefined : 'made', step, step.args?.map(this.value)),
        );
        return rest.length === 0 ? first! : `(() => { const made = ${first}; ${rest.join('; ')}; return made; })()`;
      }
      case 'built':
        return this.built(value.type, value.args);
    }
  }

  private built(type: string, args: Value[]): string {
    const [first] = args;
    if (type === 'Number' || type === 'BigInt') return `${first as string}${type === 'BigInt' ? 'n' : ''}`;
    if (type === 'Date' && typeof first === 'number') return `new Date('${new Date(first).toISOString()}')`;
    return `${type === 'Buffer' ? 'Buffer.from' : `new ${type}`}(${args.map(this.value).join(', ')})`;
  }
}
