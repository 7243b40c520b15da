// Compares the exports of some packages in two trees, and writes the report.
import { realpathSync } from 'node:fs';
import { Trees } from '@oguard/git';
import type { ApiReport, TreeId } from '@oguard/model';
import { writeAtomically } from '@oguard/os';
import { messageOf } from '@oguard/util';
import { foldersIn } from './compare/folders.ts';
import { comparePackage } from './compare/package.ts';
import { filesInTree } from './compiler/file-set.ts';
import { Side, type Parsed } from './compiler/side.ts';
import { Workspace } from './compiler/workspace.ts';

export function diffPackages([root, oldTree, newTree, reportPath, ...packages]: string[]): number {
  if (!root || !oldTree || !newTree || !reportPath || packages.length === 0) {
    console.error('Usage: api-diff ROOT BASELINE_TREE NEW_TREE REPORT [BEFORE=]NOW...');
    return 2;
  }
  const trees = new Trees(root);
  const texts = new Map<string, string>();
  const parsed: Parsed = new Map();
  const workspaceAt = (tree: string): Workspace => new Workspace(realpathSync(root), filesInTree(trees, tree as TreeId, texts));
  const [before, now] = [workspaceAt(oldTree), workspaceAt(newTree)];
  const report: ApiReport = {};
  for (const argument of packages) {
    const [from, to] = foldersIn(argument, (folder) => before.hasFolder(folder) || now.hasFolder(folder));
    try {
      const found = comparePackage(new Side(before, from, parsed), new Side(now, to, parsed));
      const textAt = (file: string, line: number): string | undefined =>
        now.disk.readFile(now.absolute(file))?.split('\n')[line - 1]?.trim();
      report[to] = {
        ...found,
        changes: found.changes.map((change) => ({ ...change, anchor: textAt(change.file, change.line) })),
      };
    } catch (error) {
      // One package that defeats the compiler must not cost the others their reports.
      const reason = `The API of ${to} could not be compared: ${messageOf(error)}`;
      report[to] = { changes: [], unknowns: [{ reason, nextAction: 'Have a person review its exports.' }], confidence: 'low' };
    }
  }
  writeAtomically(reportPath, JSON.stringify(report));
  return 0;
}
