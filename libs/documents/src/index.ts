export { parseJson } from './json.ts';
export type { Parsed } from './parsed.ts';
export { parseYaml } from './yaml.ts';
