// Tells whether an edit to the policy only tightens it.
import { isDiscoveredKind } from '@oguard/common';
import { type Provision, type RuleTable, type Severity } from '@oguard/model';
import { isInside } from '@oguard/util';
import { DEFAULT_PROOF_SECONDS, provisionsOf } from './provisions.ts';

const LEVELS = ['low', 'medium', 'high'];
const MODES = ['off', 'report', 'enforce'];
const NETWORK = [true, undefined, false];

const atLeast = (is: Severity, was: Severity): boolean => is === 'block' || was === 'warn';
const includesAll = (list: string[], items: string[]): boolean => items.every((item) => list.includes(item));
const exclusions = (globs: string[]): string[] => globs.filter((glob) => glob.startsWith('!'));

/** Globs are compared as written, so a rewording that means the same waits for a person too. */
const coversAll = (is: string[] | undefined, was: string[] | undefined): boolean =>
  is === undefined ||
  (was !== undefined &&
    includesAll(
      is,
      was.filter((glob) => !glob.startsWith('!')),
    ) &&
    includesAll(was, exclusions(is)));

/** Sorted, so that the order of keys does not count. */
export const settingsOf = (provision: Provision | undefined): [string, unknown][] =>
  Object.entries(provision?.type === 'check' ? provision.check : { ...provision, from: undefined }).toSorted(([a], [b]) =>
    a < b ? -1 : 1,
  );

/** Whether a provision asks all that its version in the baseline did. */
export function isAsStrict(is: Provision, was: Provision): boolean {
  // A time or memory limit is not stricter for being lower: it can cut short a check that would have failed.
  if (is.type === 'commands' && was.type === 'commands') return is.value === was.value || is.value === false;
  if (is.type === 'check' && was.type === 'check' && NETWORK.indexOf(is.check.network) > NETWORK.indexOf(was.check.network))
    return isAsStrict({ ...is, check: { ...is.check, network: false } }, { ...was, check: { ...was.check, network: false } });
  if (is.type === 'invariant' && was.type === 'invariant')
    return is.check === was.check && atLeast(is.severity, was.severity) && coversAll(is.paths, was.paths);
  if (is.type === 'forbid' && was.type === 'forbid')
    return (
      is.pattern === was.pattern && is.ast === was.ast && atLeast(is.severity, was.severity) && coversAll(is.paths, was.paths)
    );
  if (is.type === 'licences' && was.type === 'licences')
    return includesAll(is.deny, was.deny) && (!was.allow || (is.allow !== undefined && includesAll(was.allow, is.allow)));
  if (is.type === 'limit' && was.type === 'limit') return is.most <= was.most;
  if (is.type === 'proof-budget' && was.type === 'proof-budget') return is.seconds >= was.seconds;
  if (is.type === 'drift' && was.type === 'drift') {
    const rank = (value: unknown): number => (typeof value === 'string' ? LEVELS.indexOf(value) : Number(value ?? -1));
    const old = new Map(Object.entries(was.when));
    return (
      atLeast(is.severity, was.severity) &&
      Object.entries(is.when).every(([signal, value]) => rank(value) <= rank(old.get(signal)))
    );
  }
  if (is.type === 'severity' && was.type === 'severity') return atLeast(is.severity, was.severity);
  if (is.type === 'watcher' && was.type === 'watcher') return is.state === 'on' || was.state === 'off';
  if (is.type === 'obligations' && was.type === 'obligations') return MODES.indexOf(is.mode) >= MODES.indexOf(was.mode);
  if (is.type === 'trust' && was.type === 'trust')
    return was.keys.includes('any') || is.keys.includes('none') || includesAll(was.keys, is.keys);
  return JSON.stringify(settingsOf(is)) === JSON.stringify(settingsOf(was));
}

/** Whether a provision takes something away from what would hold without it. `others` are those that it stands among. */
export function relaxes(provision: Provision, others: Provision[], rules: RuleTable): boolean {
  const isOffline = (): boolean =>
    provisionsOf(others, 'commands').some(({ value, from }) => value === false && isInside(provision.from.folder, from.folder));
  if (provision.type === 'check') return isDiscoveredKind(provision.id) || (provision.check.network === true && isOffline());
  if (provision.type === 'commands') return provision.id !== 'network' || (provision.value === true && isOffline());
  // Keys that a change brings along would vouch for whatever else it brings.
  if (provision.type === 'organisation') return true;
  if (provision.type === 'trust') return provision.id === 'approvers' && provision.keys.length > 0;
  if (provision.type === 'watcher') return provision.state === 'off';
  if (provision.type === 'obligations') return provision.mode === 'off';
  if (provision.type === 'proof-budget') return provision.seconds < DEFAULT_PROOF_SECONDS;
  if (provision.type !== 'severity' || provision.severity === 'block') return false;
  const above = others.find(
    ({ type, id, from }) =>
      type === 'severity' && id === provision.id && from.layer !== 'module' && provision.from.layer === 'module',
  );
  const own = others.find(({ type, id }) => type !== 'severity' && id === provision.id);
  const stated = [above, own].find((other) => other !== undefined && 'severity' in other);
  return (stated?.severity ?? rules.get(provision.id)?.final ?? 'block') === 'block';
}

/** Whether the policy is as strict without a provision as with it. */
export function canGo(provision: Provision, rules: RuleTable): boolean {
  if (provision.type === 'watcher') return true;
  if (provision.type === 'commands') return provision.value === true;
  if (provision.type === 'trust') return provision.id === 'approvers' || provision.keys.includes('any');
  if (provision.type === 'obligations') return provision.mode !== 'enforce';
  if (provision.type === 'proof-budget') return provision.seconds <= DEFAULT_PROOF_SECONDS;
  if (provision.type !== 'severity') return false;
  const defaults = rules.get(provision.id);
  return provision.severity === 'warn' || (defaults?.final === 'block' && defaults.fast !== 'warn' && !defaults.varies);
}

/** Whether an entry of the repository's own would replace or soften one of the organisation's. */
export function isOverruled(provision: Provision, above: Provision[]): boolean {
  const { type, id } = provision;
  if (type === 'severity')
    return (
      provision.severity === 'warn' &&
      above.some((other) => other.id === id && (!('severity' in other) || other.severity === 'block'))
    );
  const rival = above.find((other) => other.type === type && other.id === id);
  if (!rival) return false;
  if (type === 'check') return provision.from.layer === 'global' || isDiscoveredKind(id);
  return type === 'plugin' || (['commands', 'watcher', 'obligations', 'trust'].includes(type) && !isAsStrict(provision, rival));
}
