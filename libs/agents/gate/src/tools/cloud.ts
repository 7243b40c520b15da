import { Options } from '@oguard/shell';
import { firstOf, naming, subcommands, type Family, type Tool } from './tool.ts';

const deletes = (what: string): string => `Deletes ${what} {}, with any data it holds.`;
const OBJECTS = 'Deletes stored objects in bulk {}.';
const RECURSIVE = /(^| )(--recursive|-[a-z]*[rR][a-z]*)( |$)|\*/;
const READS_OR_LOCAL = /^(config|auth|components|context)\b|(^| )(read|list|describe|get|create) (.* )?(delete|destroy)\b/;
const LOOPBACK = /^(https?:\/\/)?(localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0)\b/;

const ghApi: Tool = ({ args }) => {
  const options = new Options(args, '-X --method -H -f -F --jq -q');
  const [command, path = ''] = options.operands;
  const lasting = !/\/(comments|labels|reactions|caches|assignees|requested_reviewers)\b/.test(path);
  return command === 'api' && lasting && /^delete$/i.test(options.value('-X --method') ?? '')
    ? naming('Deletes a resource on GitHub {}.', [path])
    : undefined;
};

const curl: Tool = ({ args }) => {
  const options = new Options(args, '-X --request -H -d -u -o');
  const url = options.operands.find((operand) => /^https?:\/\//.test(operand));
  if (!url || LOOPBACK.test(url) || !/^delete$/i.test(options.value('-X --request') ?? '')) return undefined;
  // The path may hold a token, so only the host is named.
  return naming('Deletes a resource on a remote server {}.', [url.replace(/\/\/.*@/, '//').split('/')[2] ?? '']);
};

export const CLOUD: Family = {
  aws: subcommands(
    ['s3 rm', OBJECTS, { with: /--recursive/ }],
    ['s3 rm', 'Deletes a stored object in production {}.', { with: /s3:\/\/\S*(prod|backup)/ }],
    ['s3 rb', deletes('a bucket')],
    ['s3 sync', 'Deletes the objects at the destination that the source lacks {}.', { with: /--delete/ }],
    [
      '\\S+ (batch-)?(delete|terminate|purge)-(?!message|tags|.*-tagging|change-set).*|schedule-key-deletion|close-account',
      deletes('an AWS resource'),
    ],
  ),
  gcloud: subcommands(
    ['storage rm', OBJECTS, { with: RECURSIVE }],
    ['storage rsync', OBJECTS, { with: /--delete-unmatched/ }],
    ['... delete|destroy', deletes('a Google Cloud resource'), { unless: READS_OR_LOCAL }],
  ),
  gsutil: subcommands(
    ['rm', OBJECTS, { with: RECURSIVE }],
    ['rb', deletes('a bucket')],
    ['rsync', OBJECTS, { with: / -r?dr? /, unless: / -n / }],
  ),
  bq: subcommands(['rm', deletes('a BigQuery table or dataset')]),
  az: subcommands([
    '... delete|delete-batch|purge',
    deletes('an Azure resource'),
    { unless: /^(config|extension|alias|cache|account)\b/ },
  ]),
  rclone: subcommands(
    ['purge|delete', OBJECTS, { unless: / -n( |$)/ }],
    ['sync', 'Deletes the files at the destination that the source lacks {}.', { unless: / -n( |$)/ }],
  ),
  's3cmd mc': subcommands(['rm|del', OBJECTS, { with: RECURSIVE }], ['rb', deletes('a bucket')]),
  'gh glab': firstOf(
    subcommands(
      ['repo delete', 'Deletes the hosted repository {}, with its issues and pull requests.'],
      ['repo archive', 'Makes the hosted repository read-only {}.'],
      [
        'repo edit',
        'Changes who can see the repository, which can erase its stars or expose its code.',
        { with: /--visibility/ },
      ],
      ['repo sync', "Replaces a branch's history with its source's.", { with: /--force/ }],
      ['release delete|delete-asset', 'Deletes a published release or its files {}.'],
      [
        'secret|variable|issue|gist|project|ssh-key|gpg-key delete|remove',
        'Deletes a hosted secret, issue or other record {} for good.',
      ],
    ),
    ghApi,
  ),
  'vercel vc': subcommands(
    ['rm|remove', 'Deletes a project or its deployments {}.'],
    ['projects?|domains?|env|dns|alias|blob rm|remove|del', 'Deletes a Vercel resource {}.'],
  ),
  'netlify ntl': subcommands(['sites:delete', deletes('a site')]),
  'fly flyctl': subcommands(
    ['destroy', deletes('an app')],
    ['apps?|volumes?|vol|machines?|postgres|pg|mpg|redis destroy|delete|rm', deletes('a Fly resource')],
  ),
  heroku: subcommands(
    ['pg:reset|pg:backups:restore', 'Wipes a Heroku database {}, with all its data.'],
    ['(\\w+:)?destroy|apps:delete', deletes('a Heroku app or add-on')],
  ),
  firebase: subcommands(
    ['firestore:(databases:)?delete|database:remove', 'Deletes stored data {}.'],
    ['functions:delete|hosting:(disable|sites:delete)', 'Takes down a deployed function or site {}.'],
  ),
  wrangler: subcommands(['... delete', deletes('a Cloudflare resource'), { unless: /--local|\bkey delete/ }]),
  railway: subcommands(
    ['delete|down', deletes('a project or deployment')],
    ['volume|environment delete', deletes('a Railway resource')],
  ),
  'doctl hcloud linode-cli oci scw': subcommands([
    '... delete|destroy|terminate|rm',
    deletes('a cloud resource'),
    { unless: READS_OR_LOCAL },
  ]),
  curl,
};
