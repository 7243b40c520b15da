import { unique } from '@oguard/util';

/** `process.env.NAME`, `import.meta.env?.NAME`, `env['NAME']` and `getenv('NAME')`. Other languages have these forms too. */
const NAMED = [/\benv\??\.([A-Za-z_]\w*)/g, /\benv(?:\?\.)?\[['"`](\w+)['"`]\]/g, /\bgetenv\(\s*['"](\w+)['"]/g];
const TAKEN_APART = /\{([^{}]{1,2000})\}\s*=\s*(?:process|import\.meta)\.env\b/g;

/** The environment variables that a file's text names, also by the patterns of its own language. A computed name is not found. */
export function variablesIn(text: string, ofLanguage: RegExp[] = []): string[] {
  const namedBy = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), (match) => match[1]!);
  const own = ofLanguage.flatMap(namedBy);
  if (!text.includes('env')) return unique(own);
  const takenApart = namedBy(TAKEN_APART).flatMap((names) => names.match(/(?<=^\s*|,\s*)\w+/g) ?? []);
  return unique([...NAMED.flatMap(namedBy), ...own, ...takenApart]);
}
