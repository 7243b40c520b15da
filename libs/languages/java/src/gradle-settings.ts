// Which projects a Gradle settings script declares, and where they are.
import { posix } from 'node:path';

const STRING_OR_COMMENT = /("""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

export const withoutComments = (script: string): string =>
  script.replace(STRING_OR_COMMENT, (_, literal?: string) => literal ?? ' ');

interface Declared {
  path: string;
  folder: string;
  /** Gradle makes `:a` for `:a:b`, though it is most often a bare folder. */
  isImplied: boolean;
}

/** `isComputed` says that the script may hold more than its text shows. */
export function projectsIn(settings: string): { projects: Declared[]; isComputed: boolean } {
  const moved = new Map(
    Array.from(
      settings.matchAll(/project\(\s*["']:?([^"']+)["']\s*\)\.projectDir\s*=[^"'\n]*["'](?:\$\{?\w+\}?\/)?([^"']+)/g),
      (match) => [match[1]!, match[2]!],
    ),
  );
  const included = new Set(
    [...settings.matchAll(/\binclude\b\s*\(?((?:\s*["'][^"'$]+["']\s*,?)+)/g)].flatMap((match) =>
      Array.from(match[1]!.matchAll(/["']:?([^"']+)["']/g), (each) => each[1]!),
    ),
  );
  const all = new Set([...included].flatMap((path) => path.split(':').map((_, at, names) => names.slice(0, at + 1).join(':'))));
  return {
    projects: Array.from(all, (path) => ({
      path: `:${path}`,
      folder: posix.normalize(moved.get(path) ?? path.replaceAll(':', '/')),
      isImplied: !included.has(path),
    })),
    isComputed:
      /\binclude\b\s*\(?\s*([^\s"'(]|["'][^"']*\$)/.test(settings) ||
      (settings.match(/\bprojectDir\s*=/g)?.length ?? 0) > moved.size ||
      (included.size === 0 && /\bapply\s*\(?\s*from\b/.test(settings)),
  };
}

/** The folders of the builds that it includes. Undefined where one is computed, and so may be any. */
export function includedBuilds(settings: string): string[] | undefined {
  const folders = Array.from(settings.matchAll(/\bincludeBuild\b[\s(]*(?:["']([^"'$]+)["'])?/g), (match) => match[1]);
  return folders.every((folder) => folder !== undefined) ? folders : undefined;
}
