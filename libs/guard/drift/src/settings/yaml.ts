import { lineFinder, parseYaml, tooDeep } from '@oguard/util';

/** A YAML config as JSON, with the lines that its keys had. Undefined when it does not parse. */
export function asJson(file: string, text: string): { json: string; lineOf(path: string[]): number } | undefined {
  const parsed = parseYaml(text);
  if (parsed.fault?.kind === 'too-deep') throw tooDeep(file);
  if (parsed.fault) return undefined;
  const lineAt = lineFinder(text);
  // A path leaves out the lists on its way, so it may lead only to something above the key.
  return {
    json: JSON.stringify(parsed.value ?? {}),
    lineOf: (path) => lineAt(text.indexOf(path.at(-1)!, parsed.offsetOf(path))),
  };
}
