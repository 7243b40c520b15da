import { identifiersIn, usedName, WHOLE_FILE, type Part } from '@oguard/common';

/** Cut at each function, class and top-level statement. A fixture is found by its name, as pytest finds it. */
export function pythonParts(text: string): Part[] {
  let [line, owner] = [1, ''];
  return text.split(/^(?<!^[ \t]*@.*\n)(?=[^\s)\]}#]|(?: {1,4}|\t)(?:@|(?:async )?def ))/m).flatMap((piece): Part[] => {
    const first = line;
    line += piece.split('\n').length - 1;
    if (/^(import|from) /.test(piece))
      return Array.from(piece.matchAll(/(\w+) as (\w+)/g), ([, name, alias]) => ({
        names: [alias!],
        mentions: new Set([name!]),
      }));
    const [, kind, name = /^(\w+) *[:=]/.exec(piece)?.[1]] = /^\s*(?:async )?(def|class) (\w+)/m.exec(piece) ?? [];
    if (kind === 'class') owner = name!;
    const mentions = identifiersIn(piece);
    if (name?.startsWith('test') || piece.startsWith('if ')) return [{ mentions, lines: [first, line - 1] }];
    const runsUnasked = name === undefined || /^set_?up/i.test(name) || mentions.has('autouse');
    return [runsUnasked ? { mentions, lines: WHOLE_FILE } : { mentions, names: [usedName(`${owner}.${name}`)] }];
  });
}
