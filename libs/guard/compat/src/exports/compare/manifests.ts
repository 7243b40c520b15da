// Changes to a manifest that can break a consumer though no declaration of the package differs.
import { posix } from 'node:path';
import { isTypeScript, listed, unique } from '@oguard/util';
import type ts from 'typescript';
import type { Side } from '../compiler/side.ts';
import { upgradesOf } from '../entries/entries.ts';
import { surfaceOf } from '../surface/exports.ts';
import { Outlines } from '../surface/outlines.ts';
import type { Finding } from './findings.ts';
import type { View } from './views.ts';

/** The line of a manifest that holds a text, or failing that its first. */
export function lineOf(side: Side, file: string, ...texts: string[]): number {
  const lines = side.workspace.disk.readFile(side.workspace.absolute(file))?.split('\n') ?? [];
  return texts.map((text) => lines.findIndex((line) => line.includes(`"${text}"`)) + 1).find((line) => line > 0) ?? 1;
}

function doubt(now: Side, specifier: string, key: string, name: string, detail: string): Finding {
  const file = posix.join(now.folder, 'package.json');
  const line = lineOf(now, file, key, 'exports', 'main');
  return { effect: 'doubt', name, cause: `manifest ${key}`, detail, file, line, specifier, from: '*', witnesses: () => [] };
}

/** Whether that breaks depends on the consumer's Node, and on how it takes a default export. */
export function formatChanges(before: Side, now: Side): Finding[] {
  const formats = new Map(before.package.entries.map(({ specifier, format }) => [specifier, format]));
  return now.package.entries.flatMap(({ specifier, format }) => {
    const was = formats.get(specifier);
    return was && format && was !== format ? doubt(now, specifier, 'type', specifier, `it was ${was} and is now ${format}`) : [];
  });
}

/** Only one version of a dependency is installed, so what an upgrade does to the exports that use its types cannot be compared. */
export function exposedUpgrades(before: Side, now: Side, views: View[]): Finding[] {
  const upgraded = upgradesOf(before.package, now.package);
  if (upgraded.length === 0) return [];
  const { workspace } = now;
  const { program } = now.compile(views.map((view) => workspace.absolute(view.now)));
  const checker = program.getTypeChecker();
  const outlines = new Outlines(checker, (node) => workspace.own(node.getSourceFile().fileName) !== undefined);
  const isFrom = ({ declarations = [] }: ts.Symbol, name: string): boolean =>
    declarations.some((node) =>
      [name, `@types/${name.replace(/^@(.*)\//, '$1__')}`].some((each) =>
        node.getSourceFile().fileName.includes(`/node_modules/${each}/`),
      ),
    );

  return views.flatMap(({ specifier, now: source }) => {
    const { exports, assigned } = surfaceOf(checker, program.getSourceFile(workspace.absolute(source))!, specifier);
    const offered = [...exports.values()].filter(({ internal }) => !internal).map(({ symbol }) => symbol);
    const reached = new Set([...offered, ...(assigned ? [assigned] : [])]);
    // Of plain JavaScript only the names count, and so only what it passes on.
    if (isTypeScript(source)) for (const symbol of reached) for (const next of outlines.of(symbol).references) reached.add(next);
    return upgraded.flatMap((name) => {
      const used = unique([...reached].filter((symbol) => isFrom(symbol, name)).map((symbol) => symbol.name));
      const [was, is] = [before, now].map((side) => side.package.majors![name]);
      const detail = `it went from version ${was} to ${is}, and the exports lead to its ${listed(used)}`;
      return used.length > 0 ? doubt(now, specifier, name, `the dependency ${name}`, detail) : [];
    });
  });
}
