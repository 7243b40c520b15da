// Finds and reads Claude Code's transcripts.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { worktreeAround } from '@oguard/git';
import type { History } from '@oguard/model';
import { blocksText, objectAt, objectsAt, optionalText, surfaceOf } from '../protocol/fields.ts';
import { filesIn, openingRecord } from '../protocol/history-files.ts';

export const claudeSurface = (entrypoint: string | undefined): string | undefined =>
  surfaceOf(entrypoint, /^(sdk-)?cli$/, /^(claude-desktop(-3p)?|local-agent)$/);

export const claudeHistory: History = {
  find(root) {
    const projects = join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), 'projects');
    const own = root.replace(/[^a-zA-Z0-9]/g, '-');
    return (existsSync(projects) ? readdirSync(projects) : [])
      .filter((name) => name === own || name.startsWith(`${own}-`))
      .flatMap((name) =>
        filesIn(join(projects, name)).flatMap((path) => {
          const first = openingRecord(path, ({ cwd }) => typeof cwd === 'string') ?? {};
          // A longer name may be a subfolder's, or another project's.
          const isOwn = name === own || worktreeAround(optionalText(first, 'cwd') ?? '/') === root;
          return isOwn ? [{ path, conversationId: optionalText(first, 'sessionId') ?? basename(path, '.jsonl') }] : [];
        }),
      );
  },
  read(record) {
    const message = objectAt(record, 'message');
    // Bookkeeping records have a `message` too.
    if (record.type !== 'assistant' || record.isSidechain === true || message.model === '<synthetic>') return {};
    const blocks = objectsAt(message, 'content');
    return {
      text: blocksText(blocks) || undefined,
      calls: blocks.flatMap((block) => (block.type === 'tool_use' ? (optionalText(block, 'id') ?? []) : [])),
      who: {
        surface: claudeSurface(optionalText(record, 'entrypoint')),
        model: optionalText(message, 'model'),
        effort: optionalText(record, 'effort'),
      },
    };
  },
};
