// Works out what a command such as `git ls-files` would print, for the command that takes that as its arguments.
import { resolve } from 'node:path';
import { from, hasHole, isGlob, Options, type Call } from '@oguard/shell';
import type { ShellContext } from '../context.ts';
import { kindOf, namesIn, readText } from './files.ts';
import { gitCommand } from './work.ts';

/** The git commands that are run to learn what they print, with the only arguments that they may have. */
const LISTINGS = new Map([
  ['ls-files', /^(-[zomdic]+|--(others|modified|deleted|ignored|cached|directory|exclude-standard)|--|[^-].*)$/],
  ['diff', /^(-z|--(name-only|cached|staged|diff-filter=\w+)|--|[^-].*)$/],
  ['rev-parse', /^(--(show-toplevel|abbrev-ref|short|git-dir)|HEAD)$/],
  ['symbolic-ref', /^(--short|HEAD)$/],
  ['branch', /^--(show-current|merged(=.*)?|no-merged(=.*)?|format=%\(refname:short\))$/],
]);

/** A hole for what a command prints, where the disk can tell. */
export function printedBy(call: Call, context: ShellContext): string | undefined {
  const lookup = call.elsewhere ? undefined : LOOKUPS.get(call.program);
  return lookup && context.holes.add(`$(${call.program})`, () => lookup(call, context));
}

/** The text of a file, as it will be when the call runs. */
export function contentOf(file: string, { cwd }: Call, { holes, written }: ShellContext): string[] {
  return holes
    .fill(from(cwd, file))
    .map((path) =>
      path.startsWith('/dev/fd/')
        ? path.slice('/dev/fd/'.length)
        : (written.get(resolve(path)) ?? readText(path) ?? holes.add('$(cat)')),
    );
}

function gitListing(call: Call, context: ShellContext): string[] | undefined {
  const command = gitCommand(call, context);
  const { name } = command;
  const args = command.args
    .join('\0')
    .replace(/(merged)\0(?!-)/, '$1=')
    .split('\0')
    .filter(Boolean);
  const allowed = LISTINGS.get(name);
  const [folder = ''] = command.folders();
  if (!allowed || [folder, ...args].some(hasHole) || !args.every((arg) => allowed.test(arg))) return undefined;
  if (name === 'diff' && !args.includes('--name-only')) return undefined;
  return context.git
    .ask(folder, name, ...args)
    ?.split(/[\n\0]/)
    .filter(Boolean);
}

function ls({ args, cwd }: Call, { holes }: ShellContext): string[] | undefined {
  const options = new Options(args);
  const [folder = ''] = holes.fill(cwd);
  if (options.has('-l -R') || hasHole(folder)) return undefined;
  return (options.operands.length > 0 ? options.operands : ['.']).flatMap((path) => {
    if (isGlob(path) || options.has('-d') || kindOf(from(folder, path)) !== 'folder') return [path];
    return namesIn(from(folder, path)).filter((name) => options.has('-a -A') || !name.startsWith('.'));
  });
}

const LOOKUPS = new Map<string, (call: Call, context: ShellContext) => string[] | undefined>([
  ['git', gitListing],
  ['ls', ls],
  ['cat', (call, context) => new Options(call.args).operands.flatMap((file) => contentOf(file, call, context))],
]);
