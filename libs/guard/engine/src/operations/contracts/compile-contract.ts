// Every rule that a change is held to, from all layers, as one list.
import { posix } from 'node:path';
import { shownLine } from '@oguard/common';
import { listSchemas } from '@oguard/compat';
import { constraintStates, LAYERS, MIGRATION_STEPS, objectivesOf, relaxes, statedSeverity } from '@oguard/contract';
import { Diff, readOwners, tagConstraints, tagsOf } from '@oguard/drift';
import { isCruiserConfig } from '@oguard/impact';
import type { CompiledContract, CompiledRule, Contract, Provision } from '@oguard/model';
import { entriesIn, fileTree, type PlanInput } from '@oguard/planner';
import type { Repository } from '@oguard/store';
import { BUILT_IN_RULES } from '@oguard/verdict';
import { inspect } from '../../inspection/inspect.ts';
import type { Question } from '../../inspection/question.ts';
import type { Task } from '../../inspection/terms.ts';

type Entry = Omit<CompiledRule, 'precedence' | 'layer'>;

export async function compileContract(repository: Repository, question: Question): Promise<CompiledContract> {
  const inspection = await inspect(repository, question);
  const { contract, change } = inspection;
  const { sessionId, requests } = inspection.task;
  const { provisions, loosened, overruled } = inspection.policy;
  const policyIn = (layer: CompiledRule['layer']): Entry[] =>
    [...provisions, ...overruled]
      .filter(({ from }) => from.layer === layer)
      .map((each) => ({
        ...fromPolicy(each, provisions),
        ...(overruled.includes(each) ? { ignored: "the organisation's policy stands above it" } : {}),
      }));
  const layers: Record<CompiledRule['layer'], Entry[]> = {
    organisation: policyIn('organisation'),
    global: policyIn('global'),
    module: policyIn('module'),
    task: fromTask(contract, inspection.task, provisions),
    inferred: await fromEvidence(inspection),
    default: [...BUILT_IN_RULES].map(([id, { fast, final }]) => {
      const stated = statedSeverity(provisions, id);
      const terms = { fast: stated && fast !== 'silent' ? stated.severity : fast };
      return {
        id,
        type: 'built-in',
        severity: stated?.severity ?? (final === 'warn' ? 'warn' : 'block'),
        provenance: stated ? placeOf(stated) : 'oguard',
        terms,
      };
    }),
  };
  return {
    schema_version: 1,
    session: sessionId,
    kind: contract.kind,
    goal: contract.goal,
    baseline: change.baseline.commit,
    inferred: contract.inferred ?? [],
    acceptance: contract.acceptance.map(({ id, statement, require }) => ({ id, statement, require })),
    scope: contract.scope,
    rules: LAYERS.flatMap((layer, index) => layers[layer].map((entry) => ({ ...entry, layer, precedence: index }))),
    awaiting_approval: [
      ...loosened.map(({ message }) => message),
      ...requests.filter(({ decision }) => !decision).map(({ summary }) => summary),
    ],
  };
}

const placeOf = ({ from }: Provision): string => `${from.file}:${from.line}`;

function fromPolicy(provision: Provision, all: Provision[]): Entry {
  const { id, type, from, severity, ...rest } = { severity: undefined, ...provision };
  const ignored = from.layer === 'module' && type !== 'check' && type !== 'commands' && relaxes(provision, all, BUILT_IN_RULES);
  return {
    id,
    type,
    severity,
    provenance: placeOf(provision),
    terms: { ...(from.folder === '.' ? {} : { within: from.folder }), ...(provision.type === 'check' ? provision.check : rest) },
    ...(ignored ? { ignored: 'a module can only tighten' } : {}),
  };
}

function fromTask(contract: Contract, { sessionId, contractFiles, requests }: Task, provisions: Provision[]): Entry[] {
  const provenance = contractFiles.join(', ') || (sessionId ? `session ${sessionId}` : 'no session');
  const entry = (id: string, type: string, terms: object, severity?: Entry['severity']): Entry => ({
    id,
    type,
    severity,
    provenance,
    terms,
  });
  const { scope, inferred = [] } = contract;
  return [
    ...objectivesOf(contract).flatMap((objective) => [
      ...(objective.inferred?.includes('kind') ? [] : [entry(objective.kind, 'kind', { goal: objective.goal })]),
      ...(objective.metric ? [entry(objective.metric.check, 'metric', objective.metric, 'block')] : []),
      ...[...MIGRATION_STEPS, 'security' as const].flatMap((step) =>
        objective[step] ? [entry(step, 'proof', { check: objective[step] }, 'block')] : [],
      ),
    ]),
    ...contract.acceptance.map(({ id, statement, require, notApplicable }) =>
      entry(id, 'criterion', { statement, require, not_applicable: notApplicable?.reason }, 'block'),
    ),
    ...(scope.expected.length > 0 && !inferred.includes('scope')
      ? [entry('scope.expanded', 'scope', { paths: scope.expected }, 'block')]
      : []),
    ...(scope.sensitive.length > 0 ? [entry('scope.sensitive', 'scope', { paths: scope.sensitive }, 'block')] : []),
    ...contract.invariants
      .filter(({ source }) => !provisions.some((each) => placeOf(each) === source))
      .map(({ id, check, source }) => entry(id, 'invariant', { check, source }, 'block')),
    ...constraintStates(contract).map((each, index) => entry(`constraint-${index + 1}`, 'constraint', { ...each })),
    ...requests.flatMap((request) =>
      'exception' in request && request.decision === 'approved' ? [entry(request.id, 'exception', request.exception)] : [],
    ),
  ];
}

async function fromEvidence({ repository: { trees }, contract, change, analysis }: PlanInput): Promise<Entry[]> {
  const { baseline, subject, dir } = change;
  const diff = new Diff(analysis, trees.list(baseline.tree), dir, trees);
  const { projects } = analysis.model;
  const suggested: Record<string, Entry> = {
    kind: { id: contract.kind, type: 'kind', severity: 'warn', provenance: "the goal's words", terms: { goal: contract.goal } },
    scope: {
      id: 'scope.unrelated',
      type: 'scope',
      severity: 'warn',
      provenance: "the goal's words",
      terms: { paths: contract.scope.expected },
    },
  };
  diff.readAll(
    subject,
    projects.flatMap(({ root }) => ['package.json', 'project.json'].map((name) => posix.join(root, name))),
  );
  return [
    ...(contract.inferred ?? []).map((field) => suggested[field]!),
    ...projects.flatMap((project): Entry[] => {
      const { name, root, manifest, commands } = project;
      const provenance =
        ['package.json', 'project.json'].map((file) => posix.join(root, file)).find((path) => subject.files.has(path)) ?? root;
      const { entries } = entriesIn(diff, subject, root);
      const tags = tagsOf(diff, subject, project).filter((tag) => !tag.startsWith('npm:'));
      return [
        ...commands
          .filter(({ origin }) => origin !== 'policy')
          .map((command) => ({
            id: command.id,
            type: 'check',
            provenance: `${provenance} (${command.origin})`,
            terms: { command: shownLine(command) },
          })),
        ...(manifest
          ? [
              {
                id: `dependencies:${name}`,
                type: 'dependencies',
                severity: 'block' as const,
                provenance,
                terms: { declared: Object.keys(manifest.dependencies).length },
              },
            ]
          : []),
        ...(entries.length > 0
          ? [
              {
                id: `exports:${name}`,
                type: 'exports',
                severity: 'block' as const,
                provenance: entries[0]!.declaredIn,
                terms: { entries: entries.map(({ specifier }) => specifier) },
              },
            ]
          : []),
        ...(tags.length > 0 ? [{ id: `tags:${name}`, type: 'tags', provenance, terms: { tags } }] : []),
      ];
    }),
    ...(await listSchemas(fileTree(trees, diff, subject))).map(({ path, kind }) => ({
      id: `schema:${path}`,
      type: 'schema',
      severity: 'block' as const,
      provenance: path,
      terms: { kind },
    })),
    ...(await tagConstraints(diff, subject)).map(({ file, line, terms }) => ({
      id: 'boundary.violated',
      type: 'tag-constraint',
      severity: 'block' as const,
      provenance: `${file}:${line}`,
      terms,
    })),
    ...[...subject.files.keys()].filter(isCruiserConfig).map((file) => ({
      id: 'boundary.violated',
      type: 'dependency-cruiser',
      severity: 'block' as const,
      provenance: file,
      terms: {},
    })),
    ...readOwners(diff).map(({ pattern, owners, file, line }) => ({
      id: `owners:${pattern}`,
      type: 'owners',
      provenance: `${file}:${line}`,
      terms: { owners },
    })),
  ];
}
