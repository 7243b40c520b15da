// The table of agent programs. The CLI's choices, `doctor` and the page's labels all follow from it.
import { claude } from './claude/host.ts';
import { codex } from './codex/host.ts';
import { copilot } from './copilot/host.ts';
import { cursor } from './cursor/host.ts';
import { gemini } from './gemini/host.ts';
import { generic } from './generic/host.ts';
import type { Host } from './host.ts';
import { opencode } from './opencode/host.ts';

export const HOSTS: ReadonlyMap<string, Host> = new Map([
  ['claude', claude],
  ['codex', codex],
  ['opencode', opencode],
  ['copilot', copilot],
  ['gemini', gemini],
  ['cursor', cursor],
  ['generic', generic],
]);
