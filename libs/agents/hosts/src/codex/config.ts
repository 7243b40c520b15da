// Reads from Codex's config.toml whether it will run a hook. The guard never writes there: trust is the user's to give.
import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readText } from '@oguard/os';
import { messageOf } from '@oguard/util';
import { parse } from 'smol-toml';
import { readExactly, realPath } from '../install/disk.ts';
import { entriesIn, type Entry } from '../install/hook-entries.ts';
import type { Problem } from '../install/installer.ts';
import type { Place, Project } from '../install/place.ts';

interface Config {
  features?: { hooks?: boolean; codex_hooks?: boolean };
  projects?: Record<string, { trust_level?: string }>;
  hooks?: { state?: Record<string, { trusted_hash?: string; enabled?: boolean }> };
}

interface Layer {
  path: string;
  config: Config;
  error?: string;
}

/** Codex resolves links in CODEX_HOME, and its trust records carry the result. */
export const codexHome = (): string =>
  process.env.CODEX_HOME ? realPath(resolve(process.env.CODEX_HOME)) : join(homedir(), '.codex');

function layerIn(folder: string): Layer {
  const path = join(folder, 'config.toml');
  try {
    return { path, config: parse(readExactly(path)?.replace(/^\uFEFF/, '') ?? '', { integersAsBigInt: 'asNeeded' }) as Config };
  } catch (error) {
    return { path, config: {}, error: messageOf(error).split('\n')[0]! };
  }
}

export function configObstacles(hooksFile: string, needsProjectTrust: boolean, { project }: Place): Problem[] {
  const user = layerIn(codexHome());
  const trusted = project !== undefined && isTrusted(project, user.config);
  const layers = [...(trusted ? [layerIn(join(project.root, '.codex'))] : []), user];
  const broken = layers.find(({ error }) => error !== undefined);
  if (broken) return [{ code: 'settings-invalid', message: `${broken.path}: ${broken.error}`, next_action: 'Mend that file.' }];
  const untrusted: Problem = {
    code: 'project-untrusted',
    message: 'Codex does not trust this project, so it loads none of its hooks.',
    next_action: 'Start `codex` here and trust the folder.',
  };
  return [...switchedOff(layers), ...(needsProjectTrust && !trusted ? [untrusted] : []), ...unreviewed(hooksFile, user.config)];
}

const isTrusted = ({ root, main }: Project, { projects }: Config): boolean =>
  (projects?.[root]?.trust_level ?? projects?.[main]?.trust_level) === 'trusted';

function switchedOff(layers: Layer[]): Problem[] {
  const flagOf = ({ config }: Layer): boolean | undefined => config.features?.hooks ?? config.features?.codex_hooks;
  const deciding = layers.find((layer) => flagOf(layer) !== undefined);
  if (!deciding || flagOf(deciding)) return [];
  return [
    {
      code: 'hooks-disabled',
      message: `${deciding.path} sets features.hooks to false, which turns the hooks off.`,
      next_action: 'Remove that setting.',
    },
  ];
}

const snakeCase = (event: string): string => event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();

/** Codex's digest of a hook: its JSON with the defaults filled in and the keys sorted. */
function hashOf({ event, command, handler: { timeout = 600 } }: Entry): string {
  const identity = { event_name: snakeCase(event), hooks: [{ async: false, command, timeout, type: 'command' }] };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}

const REVIEW = 'Start `codex` here and trust the hooks when it asks, or under /hooks. Until then it skips them without a word.';

const TRUST_PROBLEMS = {
  'hook-untrusted': { state: 'have not been reviewed', action: REVIEW },
  'hook-modified': { state: 'have changed since they were reviewed', action: REVIEW },
  'hooks-disabled': { state: 'are switched off', action: 'Start `codex` and switch them on under /hooks.' },
};

function unreviewed(file: string, config: Config): Problem[] {
  const trustProblemOf = (entry: Entry): keyof typeof TRUST_PROBLEMS | undefined => {
    const record = config.hooks?.state?.[`${file}:${snakeCase(entry.event)}:${entry.path[0]}:${entry.path.at(-1)}`];
    if (record?.enabled === false) return 'hooks-disabled';
    if (record?.trusted_hash === undefined) return 'hook-untrusted';
    return record.trusted_hash === hashOf(entry) ? undefined : 'hook-modified';
  };
  const entries = entriesIn(readText(file) ?? '');
  return Object.entries(TRUST_PROBLEMS).flatMap(([code, { state, action }]) => {
    const events = entries.filter((entry) => trustProblemOf(entry) === code).map(({ event }) => event);
    if (events.length === 0) return [];
    return [{ code, message: `In Codex, these hooks of ${file} ${state}: ${events.join(', ')}.`, next_action: action }];
  });
}
