import { resolve } from 'node:path';
import type { ToolUse } from '@oguard/model';
import { shellQuote } from '@oguard/util';

/** A finished command whose tool was given a folder, with that as its own `cd`. A run elsewhere must not keep a promise. */
export function ranIn(folder: string, home: string, tool: ToolUse): ToolUse {
  const isElsewhere = tool.kind === 'shell' && !tool.dialect && resolve(home, folder) !== resolve(home);
  return isElsewhere ? { ...tool, command: `cd ${shellQuote(resolve(home, folder))} && ${tool.command}` } : tool;
}
