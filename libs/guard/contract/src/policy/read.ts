// Validates one policy file, and turns it into provisions.
import { posix } from 'node:path';
import { INFERRED_SIGNALS, type PolicyFile, type Provenance, type Provision, type RuleTable, type Terms } from '@oguard/model';
import { folderOf, messageOf, nearest, POLICY_PATH } from '@oguard/util';
import { readDocument, type Read } from '../document.ts';
import { isPublicKey } from '../signatures.ts';
import { policyValidator } from '../validators.ts';
import { readLicence } from './licences.ts';
import { problemWithAstPattern } from './patterns.ts';

/** One policy file as a list of provisions. Throws unless all of it is valid. */
export async function readPolicy(text: string, file: string, rules: RuleTable, signed = false): Promise<Provision[]> {
  const read = readDocument(text, file, 'invalid-policy', await policyValidator());
  const layer = signed ? 'organisation' : file === POLICY_PATH ? 'global' : 'module';
  await validate(read, rules);
  validateTrust(read, layer);
  const { value: policy, lineOf } = read;
  const folder = layer === 'module' ? folderOf(file) : '.';
  const entry = (path: (string | number)[], id: string, terms: Terms): Provision =>
    ({ ...terms, id: id.trim(), from: { layer, file, folder, line: lineOf(...path) } }) as Provision;
  const fromRoot = (globs: string[] | undefined): string[] | undefined => {
    if (!globs?.length) return undefined;
    const rooted = globs.map((glob) =>
      glob.trim().replace(/^(!?)(.*)$/s, (_, not: string, rest: string) => not + posix.join(folder, rest)),
    );
    // Exclusions alone mean everything else.
    return rooted.every((glob) => glob.startsWith('!')) ? [folder, ...rooted] : rooted;
  };
  const { licences, obligations, organisation, proof } = policy;
  return [
    ...Object.entries(policy.checks ?? {}).map(([name, check]) => entry(['checks', name], name, { type: 'check', check })),
    ...Object.entries(policy.commands ?? {}).map(([name, value]) => entry(['commands', name], name, { type: 'commands', value })),
    ...(policy.invariants ?? []).map(({ id, check, paths, severity = 'block' }, index) =>
      entry(['invariants', index], id, { type: 'invariant', check: check.trim(), paths: fromRoot(paths), severity }),
    ),
    ...(policy.forbid ?? []).map(({ id, pattern, ast, message, paths, severity = 'block' }, index) =>
      entry(['forbid', index], id, { type: 'forbid', pattern, ast, message, paths: fromRoot(paths), severity }),
    ),
    ...(licences
      ? [entry(['licences'], 'licences', { type: 'licences', allow: licences.allow, deny: licences.deny ?? [] })]
      : []),
    ...Object.entries(policy.limits ?? {}).map(([name, most]) => entry(['limits', name], name, { type: 'limit', most })),
    ...(policy.drift ?? []).map(({ id, when, severity = 'warn' }, index) =>
      entry(['drift', index], id, { type: 'drift', when, severity }),
    ),
    ...Object.entries(policy.severity ?? {}).map(([rule, severity]) =>
      entry(['severity', rule], rule, { type: 'severity', severity }),
    ),
    ...(policy.protected_branches ?? []).map((glob, index) =>
      entry(['protected_branches', index], glob, { type: 'protected-branch' }),
    ),
    ...Object.entries(policy.watchers ?? {}).map(([name, state]) => entry(['watchers', name], name, { type: 'watcher', state })),
    ...(obligations?.mode ? [entry(['obligations'], 'mode', { type: 'obligations', mode: obligations.mode })] : []),
    ...(proof?.budget === undefined ? [] : [entry(['proof'], 'budget', { type: 'proof-budget', seconds: proof.budget })]),
    ...(policy.plugins ?? []).map((path, index) =>
      entry(['plugins', index], path.startsWith('.') || /^[^@].*\.[cm]?js$/.test(path) ? posix.join(folder, path) : path, {
        type: 'plugin',
      }),
    ),
    ...(organisation
      ? [
          entry(['organisation'], 'organisation', {
            type: 'organisation',
            policy: organisation.policy.trim(),
            keys: (organisation.keys ?? []).map(tidyKey),
          }),
        ]
      : []),
    ...Object.entries(policy.trust ?? {}).map(([what, keys]) =>
      entry(['trust', what], what, { type: 'trust', keys: keys.map(tidyKey) }),
    ),
  ];
}

const tidyKey = (key: string): string => key.trim().replace(/^(any|none)$/i, (word) => word.toLowerCase());

function validateTrust({ value: { organisation, trust, proof }, refuse }: Read<PolicyFile>, layer: Provenance['layer']): void {
  if (organisation && layer !== 'global') refuse(['organisation'], 'has no meaning here', `Only ${POLICY_PATH} can name one.`);
  if (trust && layer === 'module') refuse(['trust'], "has no meaning in a module's policy", `Move it to ${POLICY_PATH}.`);
  if (proof && layer === 'module') refuse(['proof'], "has no meaning in a module's policy", `Move it to ${POLICY_PATH}.`);
  const isWord = trust?.evidence?.length === 1 && /^(any|none)$/.test(tidyKey(trust.evidence[0]!));
  const lists = [
    [['organisation', 'keys'], organisation?.keys],
    [['trust', 'approvers'], trust?.approvers],
    [['trust', 'evidence'], isWord ? [] : trust?.evidence],
  ] as const;
  for (const [path, keys = []] of lists) {
    const index = keys.findIndex((key) => !isPublicKey(tidyKey(key)));
    if (index >= 0)
      refuse(
        [...path, index],
        'is not a public key',
        'Give the line that `oguard policy keygen` printed, which starts with ed25519:',
      );
  }
}

/** What the schema cannot say. A rule that could never fire is refused, as it would pass for protection. */
async function validate({ value: policy, refuse }: Read<PolicyFile>, rules: RuleTable): Promise<void> {
  const taken = new Set(rules.keys());
  for (const key of ['invariants', 'forbid', 'drift'] as const) {
    for (const [index, { id }] of (policy[key] ?? []).entries()) {
      if (taken.has(id)) refuse([key, index, 'id'], `is ${id}, which another rule has`, 'Give each rule an id of its own.');
      taken.add(id);
    }
  }
  for (const [index, { pattern, ast, paths }] of (policy.forbid ?? []).entries()) {
    if (pattern !== undefined && ast !== undefined) refuse(['forbid', index], 'has both pattern and ast', 'Make it two rules.');
    if (pattern === undefined && ast === undefined && !paths?.length)
      refuse(['forbid', index], 'forbids nothing', 'Give it one of: pattern, ast, paths.');
    try {
      RegExp(pattern ?? '');
    } catch (error) {
      refuse(
        ['forbid', index, 'pattern'],
        `is not valid: ${messageOf(error)}`,
        "Write it in JavaScript's syntax, with no slashes around it.",
      );
    }
    const problem = ast === undefined ? undefined : problemWithAstPattern(ast);
    if (problem)
      refuse(
        ['forbid', index, 'ast'],
        `is not valid: ${problem}`,
        'Write one whole expression or statement, such as console.log($$$).',
      );
  }
  for (const [index, { when, severity }] of (policy.drift ?? []).entries()) {
    const signals = Object.keys(when);
    if (signals.length === 0) refuse(['drift', index, 'when'], 'names no signal', 'Give it one, such as new_dependencies: 1.');
    if (severity === 'block' && signals.every((signal) => INFERRED_SIGNALS.includes(signal)))
      refuse(
        ['drift', index, 'severity'],
        `would block on inferences alone (${signals.join(', ')})`,
        'Make it warn, or add a signal that is a fact, such as new_dependencies.',
      );
  }
  for (const [rule, severity] of Object.entries(policy.severity ?? {})) {
    if (severity === 'block' && rules.get(rule)?.inference)
      refuse(['severity', rule], 'would block on an inference', 'An inference can only warn. Remove the entry.');
  }
  for (const list of ['allow', 'deny'] as const) {
    for (const [index, id] of (policy.licences?.[list] ?? []).entries()) {
      const read = await readLicence(id);
      if ('ids' in read && read.ids.length === 1) policy.licences![list]![index] = read.expression;
      else {
        const close = 'valid' in read ? nearest(id, read.valid) : undefined;
        refuse(
          ['licences', list, index],
          `is ${id}, which is not one SPDX licence id`,
          close ? `Did you mean ${close}?` : 'Use ids such as MIT and Apache-2.0.',
        );
      }
    }
  }
}
