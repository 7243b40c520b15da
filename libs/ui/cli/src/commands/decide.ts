import type { Command } from 'commander';
import { decidedText, DECISION_OF, shownFinding } from '@oguard/contract';
import { coverOf, decide, listApprovals } from '@oguard/engine';
import { coverJson, coverLines } from '@oguard/report';
import { GuardError } from '@oguard/util';
import { example } from '../options.ts';
import { show } from '../output.ts';
import { currentRepository } from '../repository.ts';
import { expiry, inDays, signerFrom } from '../signing-flags.ts';

const APPROVAL_DAYS = 30;

export function approve(program: Command): void {
  register(program, 'approve', 'approve a request, or a finding that waits for one')
    .option('--sign [key]', 'also write a signed approval for CI, with this private key (default: $OGUARD_SIGNING_KEY)')
    .option('--expires <when>', `for a signed one: a date, or days from now (default: ${APPROVAL_DAYS}d)`, expiry);
}

export function reject(program: Command): void {
  register(program, 'reject', 'reject a request, or a finding that waits for one');
}

export function revoke(program: Command): void {
  register(program, 'revoke', 'take back an approval or a rejection, so that it is a question again');
}

export function approvals(program: Command): void {
  const command = program
    .command('approvals')
    .description('list what a person has approved in this worktree, latest first')
    .argument('[id]', 'show what an answer to this finding or request covers, and decide nothing')
    .action(async (wanted: string | undefined) => {
      if (wanted !== undefined) return showCover(wanted);
      const listed = listApprovals(currentRepository());
      const lines = listed.map(({ id, rule_id, message, at }) => `${id}  ${at.slice(0, 10)}  ${rule_id}  ${message}`);
      show({ approvals: listed }, () =>
        [...lines, lines.length > 0 ? 'To take one back: oguard revoke ID' : 'Nothing is approved.'].join('\n'),
      );
    });
  example(command, 'oguard approvals');
}

async function showCover(id: string): Promise<void> {
  const repository = currentRepository();
  const { rule_id, message } = shownFinding(repository.store, id);
  const cover = (await coverOf(repository, id))!;
  const state = cover.decision ? `is ${cover.decision}` : 'has no answer';
  show({ id, rule_id, message, decision: cover.decision ?? null, ...coverJson(cover) }, () => [
    `${id} ${state}.`,
    `${rule_id}: ${message}`,
    ...coverLines(cover),
  ]);
}

function register(program: Command, name: keyof typeof DECISION_OF, job: string): Command {
  const command = program
    .command(name)
    .description(`for a person, at a terminal: ${job}`)
    .argument('<id>', 'its id')
    .action(async (id: string, flags: { sign?: string | true; expires?: Date }) => {
      // An agent's shell has no terminal, which keeps it from deciding for itself by a slip.
      if (!process.stdin.isTTY)
        throw new GuardError(
          'needs-person',
          `Only a person at a terminal can ${name} a finding.`,
          `Ask the user to run: oguard ${name} ${id}`,
        );
      const repository = currentRepository();
      const signer = flags.sign ? signerFrom(flags.sign === true ? undefined : flags.sign) : undefined;
      const signing = signer && { signer, expires: flags.expires ?? inDays(APPROVAL_DAYS) };
      const decided = decide(repository, id, DECISION_OF[name], signing);
      const cover = name === 'revoke' ? undefined : await coverOf(repository, id);
      show({ ...decided, ...(cover && coverJson(cover)) }, () => [
        decidedText(decided),
        ...(cover ? [...coverLines(cover), '', `To take it back: oguard revoke ${id}`] : []),
        ...(decided.signed ? [`Wrote ${decided.signed}. Commit it with the change, and CI will honour it.`] : []),
      ]);
    });
  example(command, `oguard ${name} 3f9a1c07be52`);
  return command;
}
