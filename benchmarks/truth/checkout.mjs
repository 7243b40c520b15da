// A project on disk: making it, editing it, and putting it back.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commitAll, git } from '../../tools/scratch.mjs';
import { processes } from '../processes.mjs';
import { digest, HOME, recall, remember } from './cache.mjs';
import { PROJECTS, write } from './projects.mjs';

/** npm installs nothing newer, so a scaffold's version ranges always give the same packages. */
const PUBLISHED_BEFORE = '2026-12-30';
const CACHES_AMONG_PACKAGES = ['.cache', '.tmp', '.vite', '.vite-temp', '.vitest-cache'].map((name) => `node_modules/${name}`);
export const LOCKFILE = /package-lock\.json|pnpm-lock\.yaml/;

/** `newerNode` is the program for a project that needs a newer Node than this one. */
export function projectNamed(name, newerNode) {
  const { needsNode = 0, ...recipe } = PROJECTS[name];
  const node = parseInt(process.versions.node) >= needsNode ? process.execPath : newerNode;
  if (!node) throw new Error(`The project ${name} needs Node ${needsNode}. Name one with --node or BENCH_NODE.`);
  // `npm run` puts our own tools on the PATH, where they would stand in for any that the project lacks.
  const inherited = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const env = {
    PATH: [dirname(node), join(HOME, 'tools/node_modules/.bin'), ...inherited].join(delimiter),
    DO_NOT_TRACK: '1',
    NEXT_TELEMETRY_DISABLED: '1',
    NX_DAEMON: 'false',
    NX_NO_CLOUD: 'true',
    npm_config_update_notifier: 'false',
  };
  return { manager: 'npm', ...recipe, name, node, env, dir: join(HOME, `${name}-app`) };
}

/** What git ignores, but for the installed packages and the guard's state. */
function outputs({ dir }) {
  const ignored = git(dir, 'ls-files', '--others', '--ignored', '--exclude-standard', '--directory').split('\n');
  const caches = CACHES_AMONG_PACKAGES.filter((path) => existsSync(join(dir, path)));
  return [...ignored.filter((path) => path && !/(^|\/)node_modules\/|^\.oguard\//.test(path)), ...caches];
}

const archive = ({ name }, stage) => join(HOME, 'outputs', `${name}-${stage}.tar`);

/** `stage` is `installed`, or `built` once the project's commands have run. */
export const hasOutputs = (project, stage) => existsSync(archive(project, stage));

export function saveOutputs(project, stage) {
  const path = archive(project, stage);
  mkdirSync(dirname(path), { recursive: true });
  execFileSync('tar', ['-cf', `${path}.part`, '-T', '-'], { cwd: project.dir, input: outputs(project).join('\n') });
  renameSync(`${path}.part`, path);
}

/** Undoes every edit, and leaves the ignored outputs as they were at that stage. */
export function restore(project, stage) {
  git(project.dir, 'reset', '--quiet', '--hard');
  git(project.dir, 'clean', '--quiet', '--force', '-d', '--exclude=/.oguard');
  for (const path of outputs(project)) rmSync(join(project.dir, path), { recursive: true, force: true });
  execFileSync('tar', ['-xf', archive(project, stage)], { cwd: project.dir });
}

/** Makes the project, unless it is there. This alone needs the network. */
export function install(project) {
  if (existsSync(project.dir) && hasOutputs(project, 'installed')) return;
  console.error(`Making ${project.dir}`);
  for (const path of [project.dir, archive(project, 'installed'), archive(project, 'built')])
    rmSync(path, { recursive: true, force: true });
  mkdirSync(HOME, { recursive: true });
  const npm = { npm_config_before: PUBLISHED_BEFORE, npm_config_audit: 'false', npm_config_fund: 'false' };
  const env = { ...process.env, ...project.env, ...npm, CI: 'true' };
  project.make(project.dir, (cwd, command) => {
    const [program, ...args] = command.split(' ');
    execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  });
  git(project.dir, 'init', '--quiet', '--initial-branch=main');
  commitAll(project.dir, 'From npm');
  saveOutputs(project, 'installed');
}

/** `sources` changes with the project's own files. `versions` also changes with its packages, its scripts and its Node. */
export function identify({ dir, node, scripts }) {
  const entries = git(dir, 'ls-tree', '-r', 'HEAD').split('\n');
  // A scaffolder may choose the version of a dependency by the Node that runs it.
  const files = entries.filter((entry) => !LOCKFILE.test(entry) && !entry.endsWith('\tpackage.json'));
  return {
    sources: digest(files, JSON.parse(git(dir, 'show', 'HEAD:package.json')).scripts),
    versions: digest(entries, scripts.toSorted(), execFileSync(node, ['--version'], { encoding: 'utf8' })),
  };
}

/** A step moves a file `to` a path, deletes it, or replaces `was` with `now` at an offset, making the file if need be. */
export function apply({ dir }, steps) {
  for (const { path, to, deleted, at = 0, was = '', now } of steps) {
    const file = join(dir, path);
    if (deleted) rmSync(file);
    else if (to) {
      mkdirSync(dirname(join(dir, to)), { recursive: true });
      renameSync(file, join(dir, to));
    } else {
      const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
      if (!text.startsWith(was, at)) throw new Error(`${file} does not hold ${was} at ${at}`);
      write(dir, path, text.slice(0, at) + now + text.slice(at + was.length));
    }
  }
}

/** Two runs that edit one project would spoil each other's results, so the later one waits. */
export async function alone({ name }, work) {
  const holder = () => processes().find(({ pid }) => pid === recall('locks', name)?.pid);
  if (holder()) console.error(`Waiting for process ${holder()?.pid}, which is using ${name}`);
  while (holder()) await sleep(1000);
  remember('locks', name, { pid: process.pid });
  try {
    return await work();
  } finally {
    remember('locks', name, {});
  }
}
