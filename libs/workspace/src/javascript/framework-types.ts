// A framework writes ignored types for its routes and content when it builds or serves. A change outdates them.
import { blankCommand, type Command } from '@oguard/model';

/** `starts` finds a script that runs the framework. `file` is installed only by versions that have the command. */
const TYPE_GENERATORS = [
  { starts: /\bnext (build|dev)\b/, file: 'next/dist/cli/next-typegen.js', line: 'next typegen' },
  { starts: /\breact-router (build|dev)\b/, file: '@react-router/dev', line: 'react-router typegen' },
  { starts: /\bastro (build|dev)\b/, file: 'astro', line: 'astro sync' },
];

/** The framework's own type generator, where no script runs it. */
export function frameworkGenerators(
  project: { name: string; root: string },
  scripts: string[],
  isInstalled: (file: string) => boolean,
): Command[] {
  return TYPE_GENERATORS.filter(
    ({ starts, file, line }) =>
      scripts.some((script) => starts.test(script)) && !scripts.some((script) => script.includes(line)) && isInstalled(file),
  ).map(({ line }) => ({
    ...blankCommand(`framework-types:${project.name}#generate`, 'build', project, line, line),
    env: { NEXT_TELEMETRY_DISABLED: '1', ASTRO_TELEMETRY_DISABLED: '1' },
    generates: 'anywhere',
  }));
}
