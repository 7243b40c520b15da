// Works out the policy in force from the baseline's, the change's and the organisation's.
import { isPackageManager, managerCallOf } from '@oguard/shell';
import { join } from 'node:path';
import type { Trees } from '@oguard/git';
import { type Change, type Observation, type Provision, type RuleTable, type Tree } from '@oguard/model';
import { buildId, parseJson, readText } from '@oguard/os';
import type { Store } from '@oguard/store';
import { choose, digest, folderOf, GuardError, isInside, isModulePolicy, POLICY_PATH } from '@oguard/util';
import { openSignedPolicy, organisationOf, refuseRollback, type SignedPolicy } from './organisation.ts';
import { canGo, isAsStrict, isOverruled, relaxes, settingsOf } from './tightening.ts';

export interface PolicyInForce {
  provisions: Provision[];
  /** Differences from the baseline's policy that are more than tightening, and that nobody approved. */
  loosened: Observation[];
  /** The repository's entries that the organisation's policy sets aside. */
  overruled: Provision[];
  signed: SignedPolicy | undefined;
}

interface OwnPolicy extends Pick<PolicyInForce, 'provisions' | 'loosened'> {
  /** The entries that `loosened` is about. */
  disputed: Provision[];
}

export interface PolicySetting {
  rules: RuleTable;
  trees: Trees;
  store: Store;
  /** Where the tree under judgement is on disk. */
  dir: string;
  subject: Tree;
  baseline: Tree;
  changes: Change[];
  /** The checks that the task's contract names. */
  named: string[];
  isApproved(identity: string): boolean;
}

export async function loadPolicy(setting: PolicySetting): Promise<PolicyInForce> {
  const { trees, baseline, dir, rules } = setting;
  const own = await loadOwnPolicy(setting);
  const { source, keys } = organisationOf(own.provisions);
  const signed = source === undefined ? undefined : openSignedPolicy(dir, source, keys);
  if (signed) refuseRollback(signed, trees.read(baseline.id, signed.file), keys);
  const above = signed ? await readAll(setting, 'policy-signed', [[signed.file, signed.policy]]) : [];
  const overruled = own.provisions.filter((provision) => isOverruled(provision, above));
  // Where the repository narrows the organisation's trust, the narrower list holds.
  const kept = own.provisions.filter((provision) => !overruled.includes(provision));
  const narrowed = ({ type, id }: Provision): boolean =>
    type === 'trust' && kept.some((each) => each.type === type && each.id === id);
  const provisions = [...above.filter((provision) => !narrowed(provision)), ...kept];
  // Without the signed policy that it names, a new entry cannot be told from a misspelt one.
  if (!own.disputed.some(({ type, from }) => type === 'organisation' && from.layer !== 'module'))
    checkReferences([...above, ...own.written], rules);
  return { provisions, loosened: own.loosened, overruled, signed };
}

/** The baseline's policy holds. The change may tighten it; anything else that it does to it waits for a person. */
export async function loadOwnPolicy(setting: PolicySetting): Promise<OwnPolicy & { written: Provision[] }> {
  const { trees, subject, baseline, changes } = setting;
  const modules = (tree: Tree): string[] => [...tree.files.keys()].filter(isModulePolicy);
  // The global file is read from disk, since a repository may ignore all of `.oguard`.
  const current = readText(join(setting.dir, POLICY_PATH));
  const files = modules(subject);
  const texts = trees.readBlobs(files.map((file) => subject.files.get(file)!));
  const now = await readAll(setting, 'policy', [
    [POLICY_PATH, current],
    ...files.map((file, index) => [file, texts[index]] as const),
  ]);
  const touched = changes.some(({ path, from }) =>
    [path, from ?? ''].some((each) => each === POLICY_PATH || isModulePolicy(each)),
  );
  if (!touched && (current === undefined || subject.files.has(POLICY_PATH)))
    return { provisions: now, loosened: [], disputed: [], written: now };

  const before: Provision[] = [];
  for (const file of [POLICY_PATH, ...modules(baseline)]) {
    // A module that moved is read as if it had always stood there.
    const place =
      changes.find(({ from }) => from === file && file !== POLICY_PATH && !holdsFiles(subject, folderOf(file)))?.path ?? file;
    // A policy that never loaded cannot be loosened, and must be mendable.
    const read = readAll(setting, 'policy-before', [[place, trees.read(baseline.id, file)]]);
    before.push(...(await read.catch((error: unknown) => (error instanceof GuardError ? [] : Promise.reject(error)))));
  }
  return { ...merge(before, now, setting), written: now };
}

const holdsFiles = (tree: Tree, folder: string): boolean => [...tree.files.keys()].some((path) => isInside(path, folder));

async function readAll(
  { store, rules }: PolicySetting,
  shelf: string,
  files: (readonly [string, string | undefined])[],
): Promise<Provision[]> {
  const provisions: Provision[] = [];
  for (const [file, text] of files) {
    if (text === undefined) continue;
    const stamp = digest(buildId(), text);
    let read = store.memos.get(shelf, file, stamp) as Provision[] | undefined;
    if (!read) {
      // Only a policy that changed pays for the parsers.
      const { readPolicy } = await import('./read.ts');
      store.memos.put(
        shelf,
        file,
        stamp,
        (read = JSON.parse(JSON.stringify(await readPolicy(text, file, rules, shelf === 'policy-signed'))) as Provision[]),
      );
    }
    provisions.push(...read);
  }
  return provisions;
}

/** The ids that findings can have under a policy. */
export const ruleIdsOf = (provisions: Provision[], rules: RuleTable): string[] => [
  ...rules.keys(),
  ...provisions
    .filter((each) => ['invariant', 'forbid', 'drift'].includes(each.type) || (each.type === 'check' && each.check.when))
    .map(({ id }) => id),
];

function checkReferences(provisions: Provision[], rules: RuleTable): void {
  // Only a plugin knows its own rules.
  if (provisions.some(({ type }) => type === 'plugin')) return;
  const known = ruleIdsOf(provisions, rules);
  for (const { type, id, from } of provisions) {
    if (type === 'severity' && !known.includes(id))
      throw new GuardError(
        'invalid-policy',
        `${from.file}:${from.line}: severity has an unknown key, ${id}`,
        choose(id, known),
        from.file,
      );
  }
}

function merge(before: Provision[], now: Provision[], setting: PolicySetting): OwnPolicy {
  const keyOf = ({ from, type, id }: Provision): string => `${from.file} ${type} ${id}`;
  const old = new Map(before.map((provision) => [keyOf(provision), provision]));
  const current = new Map(now.map((provision) => [keyOf(provision), provision]));
  const inForce: OwnPolicy = { provisions: [], loosened: [], disputed: [] };
  for (const key of new Set([...old.keys(), ...current.keys()])) {
    const [was, is] = [old.get(key), current.get(key)];
    const either = (is ?? was)!;
    const { type, id, from } = either;
    const identity = `${from.layer === 'module' ? `${from.file} ` : ''}${type} ${id} ${digest(...[was, is].map((each) => (each ? settingsOf(each) : [])))}`;
    if (isTightening(was, is, before, setting) || setting.isApproved(identity)) {
      if (is) inForce.provisions.push(is);
      continue;
    }
    if (was && holdsFiles(setting.subject, was.from.folder)) inForce.provisions.push(was);
    const shown = (provision: Provision | undefined): string =>
      provision
        ? JSON.stringify(Object.fromEntries(settingsOf(provision).filter(([name]) => name !== 'type' && name !== 'id')))
        : 'absent';
    inForce.disputed.push(either);
    inForce.loosened.push({
      kind: 'loosening',
      identity,
      file: from.file,
      line: is?.from.line ?? 1,
      message: `The policy's ${type === id ? id : `${type} ${id}`} ${was ? (is ? "differs from the baseline's" : 'was removed') : 'overrides what held at the baseline'}.`,
      evidence: `Was: ${shown(was)}\nNow: ${shown(is)}\nUntil a person approves, the baseline's policy holds.`,
    });
  }
  return inForce;
}

/** Whether the policy asks at least as much once an entry is changed, added or removed. */
function isTightening(
  was: Provision | undefined,
  is: Provision | undefined,
  before: Provision[],
  setting: PolicySetting,
): boolean {
  if (!is) return canGo(was!, setting.rules);
  if (was) return isAsStrict(is, was);
  return !relaxes(is, before, setting.rules) && !shadows(is, before, setting);
}

/** A new check that takes the name of a script or check on which something already rests. */
function shadows(provision: Provision, before: Provision[], { trees, baseline, named }: PolicySetting): boolean {
  if (provision.type !== 'check') return false;
  const { id, check } = provision;
  if (!named.includes(id) && !before.some((other) => other.type === 'invariant' && other.check === id)) return false;
  const { scripts = {} } = (parseJson(trees.read(baseline.id, 'package.json')) ?? {}) as { scripts?: Record<string, string> };
  const call = managerCallOf(check.command.trim().split(' '));
  const called = call && call.kind !== 'program' && isPackageManager(call.manager) ? call.rest.join(' ') : check.command.trim();
  const callsIt = check.command === scripts[id] || called === id;
  return before.some((other) => other.type === 'check' && other.id === id) || (Object.hasOwn(scripts, id) && !callsIt);
}

/** Throws unless the text could serve as an organisation's policy. */
export async function readSignable(text: string, file: string, rules: RuleTable): Promise<Provision[]> {
  const provisions = await (await import('./read.ts')).readPolicy(text, file, rules, true);
  checkReferences(provisions, rules);
  return provisions;
}
