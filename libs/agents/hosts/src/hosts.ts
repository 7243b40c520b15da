// The table of agent programs. The CLI's choices, `doctor` and the page's labels all follow from it.
import { claude } from './claude/host.ts';
import { codex } from './codex/host.ts';
import { generic } from './generic/host.ts';
import type { Host } from './host.ts';
import { opencode } from './opencode/host.ts';

export const HOSTS: ReadonlyMap<string, Host> = new Map([
  ['claude', claude],
  ['codex', codex],
  ['opencode', opencode],
  ['generic', generic],
]);
