// `cmd /c`, by which PowerShell reaches the older commands of Windows.
import { shellJoin } from '@oguard/util';
import type { Call, Launch } from '../syntax/call.ts';

function asPosix([name = '', ...args]: string[]): string[] {
  const isSwitch = (arg: string): boolean => /^(\/[a-z])+$/i.test(arg);
  const paths = args.filter((arg) => !isSwitch(arg));
  const isRecursive = args.some((arg) => isSwitch(arg) && /s/i.test(arg));
  if (/^(cd|chdir)$/i.test(name)) return ['cd', ...paths];
  if (/^(rd|rmdir|del|erase)$/i.test(name)) return ['rm', ...(isRecursive ? ['-r'] : []), '--', ...paths];
  return [name, ...args];
}

export function launchedByCmd({ args }: Call): Launch[] | undefined {
  const at = args.findIndex((arg) => /^\/+[ck]$/i.test(arg));
  if (at < 0) return undefined;
  const rest = args.slice(at + 1);
  const line = rest.length === 1 ? rest[0]! : rest.map((arg) => (/\s/.test(arg) ? `"${arg}"` : arg)).join(' ');
  const commands = (line.match(/(?:"[^"]*"|[^&|])+/g) ?? []).map((command) =>
    (command.match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) =>
      word
        .replaceAll('"', '')
        .replaceAll('\\', '/')
        .replace(/^[a-z]:\//i, '/'),
    ),
  );
  return [{ script: commands.map((words) => shellJoin(asPosix(words))).join('\n') }];
}
