// What Claude Code and Codex have in common: a JSON file of commands by event.
import { rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parseJson, readText } from '@oguard/os';
import { noteBlanks, recallBlanks } from './blanks.ts';
import { commandLine, launchOf } from './command.ts';
import { readExactly, realPath, save } from './disk.ts';
import { blanksIn, entriesIn, validate, withEntries, withoutEntries, type Handler } from './hook-entries.ts';
import type { Installation, Installer, Problem } from './installer.ts';
import { viaArgs, type Launch, type Scope } from './launch.ts';

export interface SettingsFormat {
  /** Its name in the table of hosts. */
  host: string;
  /** The events to register, each for every tool, with their timeouts in seconds. */
  timeouts: Record<string, number>;
  /** Shell text for the project's folder. */
  projectFolder: string;
  /** Shell text for the files whose hook, when they hold one, runs in place of this scope's. */
  yieldsTo: Partial<Record<Scope, string[]>>;
  allowsByteOrderMark: boolean;
}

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
      const blanks = { ...(holds(before ?? '') && recallBlanks(path, place)), ...blanksIn(before, events) };
      const after = withEntries(before, handlersFor(format, launch), blanks);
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
      const after = withoutEntries(before, recallBlanks(path, place));
      if (after === undefined) rmSync(realPath(path));
      else save(path, after);
      noteBlanks(path, {}, place);
      return true;
    },
  };
}

function handlersFor({ host, timeouts, projectFolder, yieldsTo }: SettingsFormat, launch: Launch): Map<string, Handler> {
  const files = yieldsTo[launch.scope]?.map((file) => `"${file}"`).join(' ');
  const command = commandLine(launch, {
    entry: 'hook.cjs',
    args: [host, ...viaArgs(launch)],
    from: projectFolder,
    program: 'oguard hook',
    // An install cannot reach every project on the machine, nor a colleague's own settings, so this is asked at each start.
    covered: files && `grep -Eqs " oguard-(${launch.scope === 'shared' ? 'user|personal' : 'user'}) " ${files}`,
    // The payload is read to its end, or the host's write would fail.
    idle: 'exec cat >/dev/null',
  });
  return new Map(Object.entries(timeouts).map(([name, timeout]) => [name, { type: 'command', command, timeout }]));
}

function installationIn(path: string, format: SettingsFormat): Installation | undefined {
  const entries = entriesIn(readText(path) ?? '');
  if (entries.length === 0) return undefined;
  const launch = entries.map(({ handler }) => launchOf(handler.command)).find((found) => found !== undefined);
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

/** A host drops a whole file for a comment or a trailing comma. */
export function unreadableBy({ host, allowsByteOrderMark }: SettingsFormat, installations: Installation[]): Problem[] {
  return installations
    .filter(({ path }) => parseJson(allowsByteOrderMark ? readText(path) : readExactly(path)) === undefined)
    .map(({ path }) => ({
      code: 'settings-invalid',
      message: `${path} is not plain JSON, so ${host} ignores all of it.`,
      next_action: `Remove any comment, trailing comma${allowsByteOrderMark ? '' : ', byte-order mark'} or syntax error from it.`,
    }));
}
