import { hasHole, Options, startsWithHole } from '@oguard/shell';
import type { Repository, Subcommand } from './git-repository.ts';
import { firstReason } from './tool.ts';

export const push: Subcommand = (args, repository) => {
  const options = new Options(args, '-o --push-option --repo --receive-pack');
  if (options.has('-n --dry-run')) return undefined;
  if (options.has('--mirror --prune')) return 'Overwrites or deletes every branch of the remote that differs from this clone.';
  const forced = options.has('-f --force --force-with-lease');
  const deleting = options.has('-d --delete');
  if (forced && options.has('--all --branches'))
    return 'Force-pushes every branch, protected ones too, replacing their history on the remote.';
  if (forced && options.has('--tags')) return 'Force-pushes every tag, replacing those published on the remote.';
  const given = options.operands.slice(1).filter((refspec) => forced || deleting || /^[+:]/.test(refspec));
  const refspecs = forced && given.length === 0 ? implied(repository) : repository.fill(given);
  return firstReason(refspecs, (refspec) => judgeRefspec(refspec, deleting || refspec.startsWith(':'), repository));
};

/** The current branch, and the one that git's settings would send it to. */
function implied(repository: Repository): string[] {
  const destination = repository.ask('rev-parse', '--abbrev-ref', `${repository.switchedTo() ?? ''}@{push}`);
  return destination ? [destination.slice(destination.indexOf('/') + 1)] : ['HEAD'];
}

function judgeRefspec(refspec: string, deleting: boolean, repository: Repository): string | undefined {
  const ref = refspec
    .slice(refspec.indexOf(':') + 1)
    .trim()
    .replace(/^\+?(refs\/heads\/)?/, '');
  const [branch] = /^(HEAD|@)$/.test(ref) ? repository.fill([repository.branch() ?? '*']) : [ref];
  const verb = deleting ? 'Deletes' : 'Force-pushes';
  if (branch === undefined || startsWithHole(branch) || branch.startsWith('*'))
    return `${verb} a branch that is unknown until the command runs, and may be a protected one.`;
  if (/^(refs\/tags\/|v\d+\.\d)/.test(branch) && !hasHole(branch))
    return `${verb} the published tag ${branch.replace('refs/tags/', '')}.`;
  if (!repository.isProtected(branch)) return undefined;
  const name = repository.context.holes.show(branch).split('$')[0];
  return deleting
    ? `Deletes the protected branch ${name} on the remote.`
    : `Force-pushes the protected branch ${name}, replacing its history on the remote.`;
}
