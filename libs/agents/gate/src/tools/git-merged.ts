// A squash or a rebase puts a branch's work on the trunk under other commits. Git is only read: a trial merge would write objects.

type Ask = (...args: string[]) => string | undefined;

const TRUNKS = ['main', 'master', 'trunk', 'develop', 'dev'];
const MOST_COMMITS = 300;
const PATCH = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-renames',
  '--no-color',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--binary',
  '--unified=0',
];

/** What a patch removes and adds, without the places, which move with other work. */
const essenceOf = (patch: string): string => patch.replace(/^(index|@@) .*\n/gm, '').trim();

/** Whether a trunk, or the current branch, has all of a branch's work. The `leaving` branches do not count. */
export function isMerged(branch: string, leaving: string[], ask: Ask): boolean {
  const names = [...TRUNKS, ask('branch', '--show-current') ?? ''].filter((name) => name !== '' && !leaving.includes(name));
  const refs = [...names.map((name) => `refs/heads/${name}`), ...[...TRUNKS, 'HEAD'].map((name) => `refs/remotes/*/${name}`)];
  const trunks = new Set(ask('for-each-ref', '--format=%(objectname)', ...refs)?.split('\n'));
  const tip = `refs/heads/${branch}`;
  return [...trunks].some((trunk) => trunk !== '' && (wasRebased(tip, trunk, ask) || wasSquashed(tip, trunk, ask)));
}

const wasRebased = (tip: string, trunk: string, ask: Ask): boolean =>
  ask('rev-list', '--cherry-pick', '--right-only', `${trunk}...${tip}`, '--') === '';

function wasSquashed(tip: string, trunk: string, ask: Ask): boolean {
  const base = ask('merge-base', trunk, tip);
  const changed = base && ask('diff-tree', '-r', '--name-only', '--no-renames', '-z', base, tip);
  // Commits that undo each other hold work that the trunk never had.
  if (!changed) return false;
  const paths = changed.split('\0').flatMap((path) => (path === '' ? [] : `:(top,literal)${path}`));
  if (ask('diff-tree', '-r', '--name-only', trunk, tip, '--', ...paths) === '') return true;

  // The trunk has changed those files since, so the squash is looked for in its history.
  const whole = ask('diff-tree', '-r', ...PATCH, base, tip);
  const commits = ask('log', `--max-count=${MOST_COMMITS}`, '--format=%x00', ...PATCH, `${base}..${trunk}`, '--', ...paths);
  const wanted = whole && essenceOf(whole);
  return (commits ?? '').split('\0').some((patch) => essenceOf(patch) === wanted);
}
