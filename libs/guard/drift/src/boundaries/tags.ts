// The constraints of Nx's `enforce-module-boundaries` lint rule, applied to new imports.
import { posix } from 'node:path';
import { packageNameOf } from '@oguard/impact';
import type { Observation, Project, Tree } from '@oguard/model';
import { folderOf, isInside, parseJsonc } from '@oguard/util';
import { isAtRoot, type Diff } from '../diff.ts';
import { loosening } from '../settings/changed.ts';
import { isLintConfig } from '../settings/lint.ts';
import { isRecord, readSettings, stringsIn } from '../settings/values.ts';
import { projectsBehind, type NewImport } from './imports.ts';

export interface TagConstraint {
  file: string;
  line: number;
  terms: Record<string, unknown>;
  /** Imports that the rule lets through whatever the tags. */
  allow: string[];
}

export async function tagConstraints(diff: Diff, tree: Tree): Promise<TagConstraint[]> {
  const files = [...tree.files.keys()].filter((path) => isLintConfig(path) && isAtRoot(diff, path));
  const constraints: TagConstraint[] = [];
  for (const [index, text] of diff.readAll(tree, files).entries()) {
    const settings = text!.includes('depConstraints') ? ((await readSettings(files[index]!, text!)) ?? []) : [];
    for (const { file, line, path, holders } of settings.filter((each) =>
      /^(sourceTag|allSourceTags)$/.test(each.path.at(-1)!),
    )) {
      const level = [holders.find((holder) => path.at(-3)! in holder)?.[path.at(-3)!]].flat()[0];
      if (path.at(-2) === 'depConstraints' && level !== 'off' && level !== 0)
        constraints.push({ file, line, terms: holders.at(-1)!, allow: stringsIn(holders.at(-2)?.allow) });
    }
  }
  return constraints;
}

export function tagsOf(diff: Diff, tree: Tree, { root }: Project): string[] {
  const paths = ['project.json', 'package.json'].map((name) => posix.join(root, name));
  const [project, manifest] = diff.readAll(tree, paths).map((text, at): unknown => text && parseJsonc(paths[at]!, text));
  const own = [project, isRecord(manifest) && manifest.nx].flatMap((each) => (isRecord(each) ? stringsIn(each.tags) : []));
  return isRecord(manifest) ? [...own, manifest.private ? 'npm:private' : 'npm:public'] : own;
}

function fits(pattern: string, text: string): boolean {
  const source = /^\/.+\/$/.test(pattern)
    ? pattern.slice(1, -1)
    : `^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`;
  try {
    return new RegExp(source).test(text);
  } catch {
    return false;
  }
}

/** The constraint that an import goes against, with the reason. */
function breach(
  diff: Diff,
  entry: NewImport,
  constraints: TagConstraint[],
  tags: (project: string) => string[],
): { by: TagConstraint; why: string } | undefined {
  const { graph } = diff.analysis;
  const has = (project: string, tag: string): boolean => tag === '*' || tags(project).some((own) => fits(tag, own));
  const from = diff.analysis.ownerOf(entry.file);
  const { specifier, package: external } = entry.link;
  for (const by of constraints) {
    const { terms, allow } = by;
    if (!isInside(entry.file, folderOf(by.file))) continue;
    const source = stringsIn([terms.sourceTag, terms.allSourceTags]);
    if (source.length === 0 || !source.every((tag) => has(from, tag)) || allow.some((pattern) => fits(pattern, specifier)))
      continue;
    const lead = `A project tagged ${source.join(' and ')}`;
    const [only, never, banned, allowed] = [
      'onlyDependOnLibsWithTags',
      'notDependOnLibsWithTags',
      'bannedExternalImports',
      'allowedExternalImports',
    ].map((key) => (Array.isArray(terms[key]) && !terms[key].includes(undefined) ? stringsIn(terms[key]) : undefined));
    for (const to of projectsBehind(diff, entry)) {
      const tagged = tags(to).some((tag) => !tag.startsWith('npm:'));
      if (only && (only.length === 0 ? tagged : !only.some((tag) => has(to, tag))))
        return {
          by,
          why: `${lead} may depend only on ${only.join(', ') || 'untagged projects'}, and ${to} has ${tags(to).join(', ') || 'no tag'}.`,
        };
      const reached = [...graph.withDependencies([to])].find((name) => name !== from && never?.some((tag) => has(name, tag)));
      if (reached) return { by, why: `${lead} may not depend on ${never!.join(', ')}, as ${reached} is tagged.` };
    }
    const named = (patterns: string[]): boolean =>
      patterns.some((pattern) => fits(pattern, specifier) || fits(pattern, packageNameOf(specifier)));
    if (external !== undefined && (named(banned ?? []) || (allowed && !named(allowed))))
      return { by, why: `${lead} may not import ${external}.` };
  }
  return undefined;
}

export async function tagViolations(diff: Diff, added: NewImport[]): Promise<Observation[]> {
  const crossing = added.filter((entry) => entry.link.package !== undefined || projectsBehind(diff, entry).length > 0);
  if (crossing.length === 0) return [];
  const [now, old] = [await tagConstraints(diff, diff.tree), await tagConstraints(diff, diff.baseline)];
  const tagsIn =
    (tree: Tree) =>
    (name: string): string[] => {
      const project = diff.analysis.graph.projects.get(name)!;
      const existed = ['project.json', 'package.json'].some((file) => tree.files.has(posix.join(project.root, file)));
      return tagsOf(diff, existed ? tree : diff.tree, project);
    };
  return crossing.flatMap((entry): Observation[] => {
    const { file, link } = entry;
    const [is, was] = [breach(diff, entry, now, tagsIn(diff.tree)), breach(diff, entry, old, tagsIn(diff.baseline))];
    const evidence = (found: NonNullable<typeof is>): string => `${found.why}\nConstraint: ${found.by.file}:${found.by.line}`;
    if (is)
      return [
        {
          kind: 'boundary',
          identity: `tags ${file} ${link.specifier}`,
          file,
          line: link.line,
          message: `${file} may not import ${link.specifier}.`,
          evidence: evidence(is),
        },
      ];
    return was
      ? [
          loosening(
            { file, line: link.line },
            `The import of ${link.specifier} is allowed only because this change edits tags or their constraints.`,
            evidence(was),
          ),
        ]
      : [];
  });
}
