// What most hosts have in common: a JSON file of commands by event.
import { rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { stripComments } from 'jsonc-parser';
import { parseJson, readText } from '@oguard/os';
import { settingOf, type Level } from '../protocol/settings-levels.ts';
import { noteBlanks, recallBlanks } from './blanks.ts';
import { commandLine, launchOf, type Script } from './command.ts';
import { readExactly, realPath, save } from './disk.ts';
import { blanksIn, entriesIn, validate, withEntries, withoutEntries, type Handler, type Layout } from './hook-entries.ts';
import type { Installation, Installer, Problem } from './installer.ts';
import { viaArgs, type Launch, type Scope } from './launch.ts';

type Extra = 'comment' | 'byte-order mark';

export interface SettingsFormat {
  /** Its name in the table of hosts. */
  host: string;
  /** The events to register, each for every tool, with their timeouts in seconds. */
  timeouts: Record<string, number>;
  layout: Layout;
  handler(this: void, command: string, seconds: number, event: string): Handler;
  /** Shell text for the project's folder. */
  projectFolder: string;
  /** Shell text for the files whose hook, when they hold one, runs in place of this scope's. */
  yieldsTo: Partial<Record<Scope, string[]>>;
  showsFailure: NonNullable<Script['showsFailure']>;
  /** What the host reads, beyond plain JSON. */
  allows: Extra[];
}

export const claudeHandler = (command: string, timeout: number): Handler => ({ type: 'command', command, timeout });

export function settingsInstaller(format: SettingsFormat): Omit<Installer, 'sites'> {
  const events = Object.keys(format.timeouts);
  const holds = (text: string): boolean => entriesIn(text).length > 0;
  return {
    entry: 'hook.cjs',
    holds,
    read: (path) => installationIn(path, format),
    add(path, launch, place) {
      const before = readExactly(path);
      validate(path, before ?? '', events);
      const blanks = { ...(holds(before ?? '') && recallBlanks(path, place)), ...blanksIn(before, events, format.layout) };
      const after = withEntries(before, handlersFor(format, launch), blanks, format.layout);
      if (after === before) return false;
      save(path, after);
      noteBlanks(path, blanks, place);
      return true;
    },
    remove(path, place) {
      if (!readText(path)?.includes('oguard')) return false;
      const before = readExactly(path)!;
      validate(path, before, []);
      if (!holds(before)) return false;
      const after = withoutEntries(before, recallBlanks(path, place), format.layout);
      if (after === undefined) rmSync(realPath(path));
      else save(path, after);
      noteBlanks(path, {}, place);
      return true;
    },
  };
}

function handlersFor(format: SettingsFormat, launch: Launch): Map<string, Handler> {
  const { host, timeouts, handler, projectFolder, yieldsTo, showsFailure } = format;
  const files = yieldsTo[launch.scope]?.map((file) => `"${file}"`).join(' ');
  // A user's file for hooks alone is seldom there, and to look for it takes no process.
  const ifThere = format.layout === 'flat' && yieldsTo[launch.scope]?.length === 1 ? `[ -f ${files} ] && ` : '';
  const command = commandLine(launch, {
    entry: 'hook.cjs',
    args: [host, ...viaArgs(launch)],
    from: projectFolder,
    program: 'oguard hook',
    // An install cannot reach every project on the machine, nor a colleague's own settings, so this is asked at each start.
    covered: files && `${ifThere}grep -Eqs " oguard-(${launch.scope === 'shared' ? 'user|personal' : 'user'}) " ${files}`,
    // The payload is read to its end, or the host's write would fail.
    idle: 'exec cat >/dev/null',
    showsFailure,
  });
  return new Map(Object.entries(timeouts).map(([name, timeout]) => [name, handler(command, timeout, name)]));
}

function installationIn(path: string, format: SettingsFormat): Installation | undefined {
  const entries = entriesIn(readText(path) ?? '');
  if (entries.length === 0) return undefined;
  const launch = entries.map(({ command }) => launchOf(command)).find((found) => found !== undefined);
  const wanted = launch && handlersFor(format, launch);
  const faults = Object.keys(format.timeouts).flatMap((name) => {
    const [entry, second] = entries.filter(({ event }) => event === name);
    if (!entry) return [`${name} is missing`];
    if (second) return [`${name} is there twice`];
    if (entry.narrowed) return [`${name} has a matcher`];
    return isDeepStrictEqual(entry.handler, wanted?.get(name)) ? [] : [`${name} is outdated`];
  });
  return { path, launch, faults };
}

/** A host drops a whole file for what it does not allow. */
export function unreadableBy({ host, allows }: SettingsFormat, installations: Installation[]): Problem[] {
  const isReadable = (path: string): boolean => {
    const text = (allows.includes('byte-order mark') ? readText(path) : readExactly(path)) ?? '';
    return parseJson(allows.includes('comment') ? stripComments(text, ' ') : text) !== undefined;
  };
  const refused = (['comment', 'trailing comma', 'byte-order mark'] as const).filter((kind) => !allows.includes(kind as Extra));
  return installations
    .filter(({ path }) => !isReadable(path))
    .map(({ path }) => ({
      code: 'settings-invalid',
      message: `${path} is not plain JSON, so ${host} ignores all of it.`,
      next_action: `Remove any ${refused.join(', ')} or syntax error from it.`,
    }));
}

/** The problem, if the file that decides this setting gives it the value that turns hooks off. */
export function switchedOffBy(levels: Level[], name: string, off: boolean): Problem[] {
  const setting = settingOf(levels, name);
  if (setting?.value !== off) return [];
  return [
    {
      code: 'hooks-disabled',
      message: `${setting.file} sets ${name} to ${off}, which turns the hooks off.`,
      next_action: `Remove ${name} from that file.`,
    },
  ];
}
