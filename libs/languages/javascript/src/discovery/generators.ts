// Finds the steps that make code or types which git ignores.
import { posix } from 'node:path';
import type { Command } from '@oguard/model';
import { commandsIn } from '@oguard/shell';
import { isCode, wordsOf } from '@oguard/util';
import { wholeCommand, type CommandContext } from './commands.ts';
import { outwardEffectOf } from './outward.ts';
import { dangerOf } from './programs.ts';
import type { Segment } from './script.ts';

const AT_INSTALL = ['postinstall', 'prepare'];
const MAIN_NAMES = ['codegen', 'generate', 'gen'];

const GENERATES = /^(gen|generate|codegen|typegen)$/;
/** Scripts that generate something which no check reads, or which is new each time. */
const NOT_CODE =
  /^(docs?|readme|changelog|licen[cs]es?|contributors|migrations?|keys?|certs?|secrets?|env|icons?|watch|dev|site|static|report)$/;
/** Tools whose output lies where it is easily overlooked, in `node_modules` or a hidden folder. */
const KNOWN_TOOL =
  /^((prisma|zenstack|kubb|buf) generate|svelte-kit sync|(nuxt|nuxi|wxt) prepare|astro sync|(next|react-router) typegen|panda codegen|(graphql-codegen|gql-gen|relay-compiler|fumadocs-mdx|openapi-typescript)( |$))/;
/** They ask questions, scaffold new source, or build a whole site. */
const NO_GENERATOR =
  /^(plop|hygen|yo|ng|nx|nest|turbo|lerna|drizzle-kit|typeorm|knex|sequelize(-cli)?|typedoc|hexo|(nuxt|nuxi) generate)( |$)/;
const WRITES = /\b(writeFile|cpSync|copyFile|createWriteStream|outputFile)/;
const REACHES_OUT = /https?:|\bfetch\(|homedir|\.git\b|husky/;

const callsIn = ({ text }: Segment): string[] => commandsIn(text).map(({ program, args }) => [program, ...args].join(' '));

function isNamedAsGenerator(name: string): boolean {
  const words = wordsOf(name.replace(/([a-z])([A-Z])/g, '$1 $2'));
  return words.some((word) => GENERATES.test(word)) && !words.some((word) => NOT_CODE.test(word));
}

/** `names` are the project's scripts and targets. `read` gives a file of the repository. */
export function findGenerators(names: string[], context: CommandContext, read: (path: string) => string | undefined): Command[] {
  const sourceOf = ({ words, cwd }: Segment): string =>
    words.flatMap((word) => (isCode(word) ? (read(posix.join(cwd, word)) ?? []) : [])).join('\n');
  const isKnown = (segment: Segment): boolean => callsIn(segment).some((call) => KNOWN_TOOL.test(call));
  const isUnfit = (segment: Segment): boolean =>
    Boolean(dangerOf(segment) ?? outwardEffectOf(segment, read)) || callsIn(segment).some((call) => NO_GENERATOR.test(call));
  // An install does much else, such as setting up git hooks and downloading browsers.
  const generatesAtInstall = (segment: Segment): boolean =>
    isKnown(segment) ||
    [...segment.trail, ...segment.words.slice(0, 2)].some(isNamedAsGenerator) ||
    (WRITES.test(sourceOf(segment)) && !REACHES_OUT.test(sourceOf(segment)));

  const main = MAIN_NAMES.find((name) => names.includes(name));
  const others = names.filter((name) => !/^(pre|post)/.test(name) && isNamedAsGenerator(name));
  const seen = new Set<string>();
  return [...AT_INSTALL, ...(main ? [main] : []), ...others].flatMap((name) => {
    const target = context.target(name);
    const atInstall = AT_INSTALL.includes(name);
    if (!target || (!atInstall && target.segments.some(isUnfit))) return [];
    const steps = target.segments.filter(
      (step) => !seen.has(step.text) && (!atInstall || (generatesAtInstall(step) && !isUnfit(step))),
    );
    if (steps.length === 0) return [];
    for (const step of steps) seen.add(step.text);
    const isHidden = atInstall || steps.some((step) => isKnown(step) || `${step.text}${sourceOf(step)}`.includes('node_modules'));
    const command = wholeCommand(`${name}:${context.project.name}#generate`, 'build', target, steps, context);
    // A hit in Nx's cache would hide what it reads and writes.
    return { ...command, nx: target.nx && { ...target.nx, isWhole: false }, generates: isHidden ? 'anywhere' : 'ignored files' };
  });
}
