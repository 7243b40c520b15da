import { digest } from '@oguard/util';
import ts from 'typescript';

/** The compiler reads only files with an extension of its own, so a component is served under this longer name. */
export const COMPONENT_SUFFIX = '.component.ts';

export const isComponent = (path: string): boolean => /\.(vue|svelte|astro)$/.test(path);

/**
 * A component as a module: its scripts, on their own lines, and a default export of a type that cannot be resolved.
 * That type is named after the statements that declare props and events, so it is unknown just when those change.
 */
export function componentModule(path: string, text: string): string {
  const blocks = path.endsWith('.astro') ? /^(---)([^]*?)\n---/g : /(<script\b(?:"[^"]*"|[^>"])*>)([^]*?)<\/script>/g;
  let script = '';
  let end = 0;
  for (const match of text.matchAll(blocks)) {
    const start = match.index + match[1]!.length;
    script += text.slice(end, start).replace(/[^\n]/g, '') + match[2]!;
    end = start + match[2]!.length;
  }
  const file = ts.createSourceFile('component.ts', script, ts.ScriptTarget.ESNext, true);
  const declaring = file.statements
    .filter((each) => !ts.isFunctionDeclaration(each))
    .map((each) => each.getText())
    .filter((each) =>
      /^(export )?(type|interface) |^export (let|default)|\$props\b|\bdefine(Props|Emits|Model|Expose|Slots)\b/.test(each),
    );
  const kind = path.slice(path.lastIndexOf('.') + 1);
  const type = `${kind}_component_${digest(declaring.join().replace(/\s+/g, '')).slice(0, 8)}`;
  return `${script.replace(/\bexport default\b/, 'void')}\ndeclare const _component: ${type};\nexport default _component;\n`;
}
