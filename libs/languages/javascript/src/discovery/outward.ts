// Steps of a build that change something beyond this machine, or a database.
import { commandsIn } from '@oguard/shell';
import { baseName, wordsOf } from '@oguard/util';
import { callsInScriptFiles, INTERPRETERS } from './script-files.ts';
import type { Segment } from './script.ts';

const DEPLOYS = 'it deploys';
const PUBLISHES = 'it publishes';
const UPLOADS = 'it uploads';
const MIGRATES = 'it changes a database';

/** Programs, a pattern for their arguments, and what such a call does. */
const CALLS: [programs: string, args: RegExp, effect: string][] = [
  ['vercel vc now', /^(?!(build|pull|env pull)\b)/, DEPLOYS],
  ['gh-pages surge ngh angular-cli-ghpages storybook-to-ghpages push-dir s3-deploy ftp-deploy ansible-playbook', /^/, DEPLOYS],
  ['wrangler', /\b(publish|upload|put|apply|execute|delete)\b/, DEPLOYS],
  [
    'kubectl helm terraform tofu pulumi railway',
    /\b(apply|up|upgrade|install|rollout|set|create|delete|destroy|push)\b/,
    DEPLOYS,
  ],
  ['aws', /\b(s3 (sync|mv|rm)|s3 cp .*\S s3:|(put|create|update|delete|start|publish)-)/, UPLOADS],
  ['gsutil gcloud az azcopy rclone s3cmd s5cmd', /\b(cp|copy|rsync|sync|put|upload(-batch)?|submit)\b/, UPLOADS],
  ['scp sftp ftp lftp ssh codecov coveralls chromatic percy', /^/, UPLOADS],
  ['rsync', /(^| )[\w.@${}-]+:\S*$/, UPLOADS],
  [
    'curl wget',
    /(^| )(-[a-zA-Z]*[TFd]\b|--(upload-file|form|data|json|post-)|(-X|--request|--method)[ =]?(POST|PUT|PATCH|DELETE))/,
    UPLOADS,
  ],
  ['sentry-cli', /\b(releases|deploys|upload\S*)\b/, UPLOADS],
  ['semantic-release release-it np clean-publish', /^/, PUBLISHES],
  ['git docker podman shopify clasp', /(^| )(--)?push\b/, PUBLISHES],
  ['gh nx', /^release\b/, PUBLISHES],
  ['eas', /^(build|submit|update)\b/, PUBLISHES],
  ['electron-builder', /(^| )(-p|--publish)[ =](?!never)/, PUBLISHES],
  ['prisma', /\b(migrate (?!diff|status)|db (push|seed|execute))/, MIGRATES],
  ['drizzle-kit supabase', /\b(push|up)\b/, MIGRATES],
  [
    'knex sequelize sequelize-cli typeorm mikro-orm',
    /\b(migrate:|db:|seed:|migration:(run|revert|up|down|fresh)|schema:)/,
    MIGRATES,
  ],
  ['psql mysql mongosh dbmate db-migrate node-pg-migrate migrate-mongo graphile-migrate flyway liquibase', /^/, MIGRATES],
];

const VERBS: [word: RegExp, effect: string][] = [
  [/^(pre|post)?deploy$/, DEPLOYS],
  [/^(publish|release)$/, PUBLISHES],
  [/^upload$/, UPLOADS],
  [/^(migrate|migrations?|seed)$/, MIGRATES],
];
/** With one of these, a name such as `build:release` or `copy-migrations.js` says what is made, and not what is done. */
const MAKES = /^((pre|post)?build|bundle|compile|copy|gen|generate|prepare|make|check|verify|notes)$/;
const FILE_TOOLS = /^(echo|printf|mkdir|rm|rimraf|del|cp|cpy|cpx|ncp|copyfiles|mv|shx|cd|touch|cat|ls|test|tsc|tar|zip)$/;

/** Why a step must be left out of a build, if it must. `read` gives a file of the repository, to look into the scripts that it starts. */
export function outwardEffectOf(
  { text, cwd, trail }: Segment,
  read: (path: string) => string | undefined = () => undefined,
): string | undefined {
  const own = commandsIn(text);
  const calls = [...own, ...callsInScriptFiles(own, cwd, read)].filter(({ args }) => !args.includes('--dry-run'));
  const byCall = calls.map(({ program, args }) => effectOfCall(program, args));
  // The first of the trail is the build itself.
  return [...byCall, ...(calls.length > 0 ? trail.slice(1).map(effectOfName) : [])].find(Boolean);
}

function effectOfCall(program: string, args: string[]): string | undefined {
  const known = CALLS.find(([programs, pattern]) => programs.split(' ').includes(program) && pattern.test(args.join(' ')));
  if (known) return known[2];
  if (FILE_TOOLS.test(program)) return undefined;
  const firstFlag = args.findIndex((arg) => arg.startsWith('-'));
  const subcommands = args.slice(0, firstFlag < 0 ? 3 : Math.min(firstFlag, 3)).filter((arg) => /^[\w:-]+$/.test(arg));
  const script = INTERPRETERS.test(program) ? args.find((arg) => /^[^-\s]\S*\.\w+$/.test(arg)) : undefined;
  if (MAKES.test(subcommands[0] ?? '')) return undefined;
  return [program, ...subcommands, baseName(script ?? '')].map(effectOfName).find(Boolean);
}

/** Going by the name of a script, a target or a file. */
export function effectOfName(name: string): string | undefined {
  const words = wordsOf(name.replace(/([a-z])([A-Z])/g, '$1 $2'));
  const effect = VERBS.find(([verb]) => words.some((word) => verb.test(word)))?.[1];
  return effect === UPLOADS || !words.some((word) => MAKES.test(word)) ? effect : undefined;
}
