import type { Host } from '@oguard/model';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { generic } from './generic.ts';
import { opencode } from './opencode/adapter.ts';

export const HOSTS: ReadonlyMap<string, Host> = new Map(Object.entries({ claude, codex, opencode, generic }));
