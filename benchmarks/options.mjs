// The command line of a benchmark.
import { parseArgs } from 'node:util';

/** Each flag is `[default, meaning]`. A list as the default is also the choices, and that flag may be repeated. */
export function options(flags) {
  const specs = Object.entries(flags).map(([name, [fallback]]) => [
    name,
    { type: fallback === false ? 'boolean' : 'string', multiple: Array.isArray(fallback) },
  ]);
  const { values } = parseArgs({ options: { ...Object.fromEntries(specs), help: { type: 'boolean' } } });
  if (values.help) {
    for (const [name, [fallback, meaning]] of Object.entries(flags))
      console.log(`--${name.padEnd(12)}${meaning}${fallback ? ` (${[fallback].flat().join(', ')})` : ''}`);
    process.exit(0);
  }
  const read = (name, fallback) => {
    const value = typeof fallback === 'number' ? Number(values[name] ?? fallback) : (values[name] ?? fallback);
    if (Number.isNaN(value)) throw new Error(`--${name} takes a number`);
    if (Array.isArray(value) && !value.every((each) => fallback.includes(each)))
      throw new Error(`--${name} takes ${fallback.join(', ')}`);
    return value;
  };
  return Object.fromEntries(Object.entries(flags).map(([name, [fallback]]) => [name, read(name, fallback)]));
}
