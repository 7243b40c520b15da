import type { Host } from '@oguard/model';
import { claude } from './claude/protocol.ts';
import { codex } from './codex/protocol.ts';
import { generic } from './generic.ts';
import { opencode } from './opencode/protocol.ts';

export const HOSTS: ReadonlyMap<string, Host> = new Map(Object.entries({ claude, codex, opencode, generic }));
