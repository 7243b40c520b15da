import { judgeDeletion } from '../disk/deletion.ts';
import { Options } from '../syntax/options.ts';
import { firstReason, type Family, type Tool } from './tool.ts';

// Strings and comments come first, so that a call that is only mentioned in one is passed over.
const MENTION = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|(?<=^|\s)(?:#|\/\/).*/.source;
const DELETE = /\b(?<name>rmSync|rmdirSync|unlinkSync|removeSync|rmtree|remove_tree|rm_rf|rm_r|os\.remove|unlink|rm)\s*\(\s*/
  .source;
const ARGUMENT =
  /(?:(?<home>(?:os\.|require\(.(?:node:)?os.\)\.)homedir\(\)|Path\.home\(\)|process\.env\.HOME)|(?:os\.path\.expanduser\()?["'`](?<path>[^"'`$]+)["'`])\s*[,)]/
    .source;

/** A program given as text is not parsed: only a deletion of a literal path is found in it. */
const inline =
  (flags: string): Tool =>
  (call, scene) => {
    const options = new Options(call.args, flags);
    const code = options.value(flags) ?? (options.operands.every((operand) => operand === '-') ? call.stdin : undefined) ?? '';
    return firstReason([...code.matchAll(new RegExp(`${MENTION}|${DELETE}${ARGUMENT}`, 'gm'))], ({ groups = {} }) => {
      const path = groups.home ? '~' : groups.path;
      if (path === undefined) return undefined;
      const recursive = !/unlink|os\.remove/.test(groups.name ?? '');
      return judgeDeletion([path.replace(/^~/, () => scene.place.home)], call, scene, { recursive });
    });
  };

export const INTERPRETERS: Family = {
  'node bun tsx ts-node': inline('-e --eval -p --print'),
  'python python3': inline('-c'),
  'ruby perl': inline('-e'),
};
