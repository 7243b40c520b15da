// Two repositories that take the same steps. One keeps every cache, and the other forgets everything before each check.
import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '../../libs/base/store/src/database.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { Repo } from '../support/repo.ts';
import { rewind, take } from './steps.ts';

// Loaded into every Node process. The first runner to start while an edit waits makes it, and may undo it as it ends.
// Its orders lie in a cache folder, so that they do not count among the tests' inputs.
const MEDDLER = `const fs = require('fs');
if (/\\.test\\.js$|vitest(\\.mjs)?$|tsc$/.test(process.argv[1] ?? '') && process.cwd().includes('my repo')) {
  try {
    fs.renameSync(__dirname + '/.cache/edit.json', __dirname + '/.cache/made.json');
    const { path, text, isUndone } = JSON.parse(fs.readFileSync(__dirname + '/.cache/made.json', 'utf8'));
    const before = fs.readFileSync(path);
    fs.writeFileSync(path, text);
    if (isUndone) process.on('exit', () => fs.writeFileSync(path, before));
  } catch {}
}
`;

function make(world, Kind) {
  const files = Object.fromEntries(Object.entries<[string]>(world.files).map(([path, [text]]) => [path, text]));
  const repo = Kind.of({ ...files, '../meddler.cjs': MEDDLER }, world.tools);
  repo.env.NODE_OPTIONS = `--require ${join(repo.outside, 'meddler.cjs')}`;
  if (world.script) chmodSync(join(repo.dir, world.script), 0o755);
  repo.git('commit', '--quiet', '--all', '--amend', '--no-edit');
  repo.git('tag', 'first');
  return repo;
}

export class Twins {
  /** The plain verdict is a function of the files, so a state that comes again is not run again. */
  known = new Map();

  constructor(world) {
    this.world = world;
    [this.cached, this.plain] = [make(world, Repo), make(world, SteadyRepo)];
  }

  rewind() {
    for (const repo of [this.cached, this.plain]) rewind(repo, this.world);
  }

  take(step) {
    for (const repo of [this.cached, this.plain]) take(repo, step, this.world);
  }

  /** The cached twin's verdict on a check during which a file is edited. Undefined if nothing ran. */
  async meddledWith({ path, version, isUndone }) {
    const { cached, world } = this;
    cached.write({ '../.cache/edit.json': { path: join(cached.dir, path), text: world.files[path][version], isUndone } });
    const verdict = await cached.final();
    const wasMade = !cached.has('../.cache/edit.json');
    cached.write({ '../.cache/edit.json': null, [path]: this.plain.read(path) });
    return wasMade ? verdict : undefined;
  }

  async plainVerdict(mode) {
    const { plain, world } = this;
    const paths = [...Object.keys(world.files), ...world.movable.flat()].filter((path) => plain.has(path));
    const onDisk = paths.map((path) => [path, plain.read(path), statSync(join(plain.dir, path)).mode]);
    const state = JSON.stringify([mode, plain.git('rev-parse', 'HEAD^{tree}'), onDisk]);
    if (!this.known.has(state)) {
      if (plain.has('.oguard/state/state.db'))
        openDatabase(join(plain.dir, '.oguard/state/state.db'))
          .exec('DELETE FROM memos; DELETE FROM results; DELETE FROM jobs')
          .close();
      this.known.set(state, await plain[mode]('--no-cache'));
    }
    return this.known.get(state);
  }
}
