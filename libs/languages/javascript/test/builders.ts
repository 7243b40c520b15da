// Small builders for the tests of this library.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { describeRepository } from '../src/discovery/projects.ts';

/** A temporary folder. An object is written as JSON. */
export function folderWith(files) {
  const dir = mkdtempSync(join(tmpdir(), 'oguard-js-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o755 });
  }
  return dir;
}

/** The model of a repository with these files. `members` are the projects that Nx would report. */
export function discovered(files, members = []) {
  const tree = { id: 'tree', files: new Map(Object.keys(files).map((path) => [path, 'blob'])) };
  const { units, ...rest } = describeRepository(folderWith(files), tree, members.length > 0 ? ['.'] : [], members, []);
  const projects = units.map(({ checks, build, ...unit }) => ({ ...unit, commands: build ? [...checks, build] : checks }));
  return { tree, model: { ...rest, projects } };
}

export const packageWith = (scripts, files = {}) => discovered({ 'package.json': { name: 'one', scripts }, ...files });

/** The command that one script amounts to. */
export const commandOf = (name, script) => packageWith({ [name]: script }).model.projects[0].commands[0];

export const evidenceOf = (more) => ({
  ending: 'exited',
  exitCode: 0,
  output: '',
  truncated: false,
  moved: [],
  steady: true,
  durationMs: 1,
  ...more,
});
