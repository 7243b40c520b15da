import { posix, resolve } from 'node:path';
import { reproduceLine } from '@oguard/checks';
import { scopeFacts } from '@oguard/impact';
import { shellJoin, type FactSet, type Review } from '@oguard/model';
import { guardProgram, parseJson, pathWithin } from '@oguard/system';
import type { Inspection, Question } from './inspect.ts';
import type { Plan } from './plan.ts';

/** The facts that no command has to run for. */
export function settledFacts(inspection: Inspection, plan: Plan, question: Question): Omit<FactSet, keyof Review | 'moved'> {
  const { root, mode, session, contract, baseline, analysis, subject, decisions, loosened } = inspection;
  const contractPath = question.contract === undefined ? undefined : resolve(question.cwd, question.contract);
  const base = question.base ?? process.env.NX_BASE;
  const flags = [
    '--mode',
    mode,
    ...(base ? ['--base', base] : []),
    ...(contractPath ? ['--contract', pathWithin(root, contractPath) ?? contractPath] : []),
    ...(question.staged ? ['--staged'] : []),
  ];
  return {
    mode,
    session: session?.id ?? null,
    contract,
    baseline,
    impact: plan.impact,
    scope: scopeFacts(analysis, contract.scope),
    newDependencies: newDependencies(inspection),
    loosenedChecks: loosened,
    postponed: plan.postponed,
    undiscovered: analysis.affected.size > 0 ? analysis.model.obstacle : undefined,
    decisions,
    exists: (path) => subject.files.has(path),
    guard: { program: guardProgram(root), flags: shellJoin(flags) },
    reproduce: (check, build) => reproduceLine(root, check, build),
  };
}

/** Packages that no project declared at the baseline. Moving one between projects adds nothing. */
function newDependencies({ analysis, trees, baseline }: Inspection): FactSet['newDependencies'] {
  const manifests = analysis.model.projects.map((project) => ({ project, file: posix.join(project.root, 'package.json') }));
  const changed = manifests.filter(({ file }) => analysis.changes.some(({ path }) => path === file));
  if (changed.length === 0) return [];
  const blobs = [...trees.list(baseline.tree).files]
    .filter(([path]) => posix.basename(path) === 'package.json')
    .map(([, blob]) => blob);
  const declared = trees
    .readBlobs(blobs)
    .flatMap((text) =>
      Object.entries(parseJson(text) ?? {}).flatMap(([field, value]) =>
        /dependencies$/i.test(field) ? Object.keys((value as object | null) ?? {}) : [],
      ),
    );
  const known = new Set([...declared, ...manifests.map(({ project }) => project.manifest?.name), 'oguard']);
  return changed.flatMap(({ project, file }) =>
    Object.keys(project.manifest?.dependencies ?? {})
      .filter((name) => !known.has(name))
      .map((name) => ({ file, name })),
  );
}
