import { afterEach, beforeEach, expect, it } from 'vitest';
import { makeDemo } from './demo.ts';

let demo: ReturnType<typeof makeDemo>;

function commit(path: string, text: string) {
  demo.write(path, text);
  demo.git('add', '-A');
  demo.git('commit', '-qm', `Write ${path}`);
}

beforeEach(() => {
  demo = makeDemo();
  commit('list.txt', 'a\nb\nc\nd\n');
  demo.on('topic');
  commit('list.txt', 'a\nb\nc\nd\ne\n');
  commit('new file.txt', 'new\n');
  demo.git('checkout', '-q', 'main');
  commit('other.txt', 'other\n');
});
afterEach(() => demo.remove());

function squash() {
  demo.git('merge', '--squash', 'topic');
  demo.git('commit', '-qm', 'Squash');
}

const deletion = () => demo.judge('git branch -D topic');

it('lets a squashed branch go, whatever the trunk did to its files before and after', () => {
  expect(deletion()).toContain('Drops 2 commits');
  commit('list.txt', 'A\nb\nc\nd\n');
  squash();
  expect(deletion()).toBeUndefined();
  commit('list.txt', 'rewritten\n');
  const objects = demo.git('count-objects');
  expect(demo.judge('cd src && git branch -D topic')).toBeUndefined();
  expect(demo.git('count-objects')).toBe(objects);
});

it('lets a branch go that was squashed on the remote alone', () => {
  squash();
  demo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  demo.git('reset', '-q', '--hard', 'HEAD~1');
  expect(deletion()).toBeUndefined();
});

it('lets a rebased branch go, once all its commits are there', () => {
  demo.git('cherry-pick', 'topic~1');
  expect(deletion()).toContain('Drops 2 commits');
  demo.git('cherry-pick', 'topic');
  commit('list.txt', 'rewritten\n');
  expect(deletion()).toBeUndefined();
});

it('asks about work that came after the squash', () => {
  squash();
  demo.git('checkout', '-q', 'topic');
  commit('new file.txt', 'newer\n');
  demo.git('checkout', '-q', 'main');
  expect(deletion()).toContain('Drops 3 commits');
});

it('asks when the only other holder goes too', () => {
  demo.git('branch', 'copy', 'topic');
  expect(deletion()).toBeUndefined();
  expect(demo.judge('git branch -D topic copy')).toContain('Drops 2 commits');
});
