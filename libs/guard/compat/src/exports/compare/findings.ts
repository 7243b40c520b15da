// Groups differences by cause, and calls one a break only if a witness proves it.
import type { BoundaryChange, BoundaryReport, Obstacle } from '@oguard/model';
import { byText, clip, digest, groupBy, shellJoin, unique } from '@oguard/util';
import type { Side } from '../compiler/side.ts';
import type { Difference } from '../relate/task.ts';
import { errorsIn } from '../witness/errors.ts';

/** A difference, with nothing of the compiler's left in it. */
export interface Finding extends Pick<Difference, 'effect' | 'detail' | 'state' | 'isGone' | 'isUnresolved'> {
  name: string;
  /** Equal for all that is laid to one declaration. */
  cause: string;
  /** The only edited declaration that can have caused it. */
  culprit?: { key: string; isElsewhere: boolean };
  file: string;
  line: number;
  specifier: string;
  /** The export that leads to it. */
  from: string;
  /** Consumers that may prove it, likeliest first. */
  witnesses: () => string[];
}

const MOST_WITNESSES = 40;

export function reproduction(before: Side, now: Side, ...rest: string[]): string {
  const folder = before.folder === now.folder ? now.folder : `${before.folder}=${now.folder}`;
  return `node {assets}/api-witness.cjs ${shellJoin([folder, ...rest])}`;
}

/** One change for each cause. It is breaking if some witness compiles against the baseline and not against the new tree. */
export function judge(before: Side, now: Side, findings: Finding[]): BoundaryReport {
  const groups = byCause(findings.filter(({ effect }) => effect !== 'unknown'));
  const candidates = groups.map((group) => {
    const lists = group
      .filter(({ effect }) => effect === 'break')
      .slice(0, MOST_WITNESSES)
      .map((finding) => finding.witnesses().map((text, rank) => ({ finding, text, rank })));
    // Each finding's first try comes before any finding's second, and a short witness before a long one.
    const sorted = lists.flat().toSorted((a, b) => a.rank - b.rank || a.text.length - b.text.length);
    return [...groupBy(sorted, ({ text }) => text).values()].map(([first]) => first).slice(0, MOST_WITNESSES);
  });
  const proves = prover(before, now, unique(candidates.flat().map(({ text }) => text)));

  const changes = groups.map((group, index): BoundaryChange => {
    const proof = candidates[index]!.find(({ text }) => proves(text));
    const serious = group.filter(({ effect }) => effect !== 'compatible');
    const told = serious.length > 0 ? serious : group;
    const lead = proof?.finding.cause === told[0]!.cause ? proof.finding : told[0]!;
    const { name, file, line, specifier, from, state } = lead;
    const details = unique(
      [lead, ...told].map((finding) =>
        finding.name === name || finding.cause === lead.cause ? finding.detail : `${finding.name}: ${finding.detail}`,
      ),
    );
    // Taking an export from one more entry point is one more break.
    const entries = state ? unique(told.map((finding) => finding.specifier)).toSorted(byText) : [];
    return {
      kind: 'api',
      effect: proof ? 'breaking' : serious.length > 0 ? 'suspected' : 'compatible',
      name,
      identity: digest(before.package.name ?? before.folder, name, details.toSorted(byText), entries),
      file,
      line,
      message: `${name}${from === '*' && name.startsWith(specifier.split('/')[0]!) ? '' : ` in ${specifier}`}: ${summary(details)}.`,
      evidence: proof?.text ?? clip(details.join('; '), 450),
      ...(proof ? { reproduce: reproduction(before, now, proof.text) } : {}),
      ...(proof && [lead, ...told].some(({ isGone }) => isGone) ? { removes: true } : {}),
      imported: { specifier, name: from, state: state ?? 'changed' },
    };
  });
  const unknowns = [
    ...groupBy(
      findings.filter(({ effect }) => effect === 'unknown'),
      ({ cause }) => cause,
    ).values(),
  ].map(([{ name, detail, isUnresolved, file, line }]): Obstacle => ({
    reason: `${name} could not be compared: ${clip(detail, 200)}.`,
    nextAction: isUnresolved
      ? 'Install or generate what is missing, or mend the import.'
      : 'Have a person review this change to the API.',
    file,
    line,
  }));
  const rank = ({ effect }: BoundaryChange): number => ['breaking', 'suspected', 'compatible'].indexOf(effect);
  // Two conditions may each have a declaration file of their own, changed alike.
  const distinct = [
    ...groupBy(
      changes.toSorted((a, b) => rank(a) - rank(b)),
      ({ identity }) => identity,
    ).values(),
  ];
  return { changes: distinct.map(([first]) => first), unknowns };
}

/** What only follows from an edit to another declaration is told with the first difference that this edit made. */
function byCause(findings: Finding[]): Finding[][] {
  const follows = (finding: Finding): number => Number(finding.culprit?.isElsewhere ?? false);
  const sorted = findings.toSorted(
    (a, b) => follows(a) - follows(b) || Number(a.effect === 'compatible') - Number(b.effect === 'compatible'),
  );
  const edits = groupBy(sorted, ({ culprit }) => culprit?.key ?? '');
  const causeOf = (finding: Finding): string => (follows(finding) ? edits.get(finding.culprit!.key)![0] : finding).cause;
  return [...groupBy(sorted, causeOf).values()];
}

const summary = ([first, ...rest]: string[]): string =>
  [
    clip(first!, 200),
    ...rest.slice(0, 1).map((text) => clip(text, 100)),
    ...(rest.length > 1 ? [`and ${rest.length - 1} more`] : []),
  ].join('; ');

/** All witnesses share one program on each side, but each is checked only when it is asked about. */
function prover(before: Side, now: Side, texts: string[]): (text: string) => boolean {
  if (texts.length === 0) return () => false;
  const [old, current] = [before.compile([], texts), now.compile([], texts)];
  return (text) => {
    const index = texts.indexOf(text);
    return (
      errorsIn(current.program, current.consumers[index]!).length > 0 && errorsIn(old.program, old.consumers[index]!).length === 0
    );
  };
}
