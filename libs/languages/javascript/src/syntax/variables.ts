import { unique } from '@oguard/util';

const NAMED = [
  // JavaScript: `process.env.NAME`, `import.meta.env?.NAME`, `env['NAME']`.
  /\benv\??\.([A-Za-z_]\w*)/g,
  /\benv(?:iron)?(?:\?\.)?\[['"`](\w+)['"`]\]/g,
  // Python, Rust and Java.
  /\b(?:environ\.get|getenv|env::var(?:_os)?|(?:option_)?env!)\(\s*['"](\w+)['"]/g,
];
const TAKEN_APART = /\{([^{}]{1,2000})\}\s*=\s*(?:process|import\.meta)\.env\b/g;

/** The environment variables that a file's text names. One whose name is computed is not found. */
export function variablesIn(text: string): string[] {
  if (!text.includes('env')) return [];
  const named = NAMED.flatMap((pattern) => Array.from(text.matchAll(pattern), (match) => match[1]!));
  const takenApart = Array.from(text.matchAll(TAKEN_APART), (match) => match[1]!.match(/(?<=^\s*|,\s*)\w+/g) ?? []);
  return unique([...named, ...takenApart.flat()]);
}
