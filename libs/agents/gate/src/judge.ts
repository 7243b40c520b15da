// The entry to the gate: walks a shell command, and gives the first reason to ask a person.
import { resolve } from 'node:path';
import type { Danger, StepJudgement } from '@oguard/model';
import { hasHole, replaceHoles, TooComplex, walk, type Observer } from '@oguard/shell';
import { clip } from '@oguard/util';
import { ShellContext, type Place } from './context.ts';
import { kindOf, looksAtDisk } from './disk/files.ts';
import { printedBy } from './disk/listings.ts';
import { launchedFromDisk } from './launch/scripts.ts';
import { toolFor } from './tools/index.ts';
import { judgeRedirect } from './tools/writes.ts';

const LONGEST_REASON = 400;
const MAKES_NOTHING = /^(cd|pushd|popd|echo|ls|pwd|set|export)$/;

const isOverflow = (error: unknown): boolean => error instanceof TooComplex || error instanceof RangeError;

/** The first thing that the command would destroy, if any. Never throws. */
export const judgeCommand = (text: string, place: Place): Danger | undefined => judgeIn(new ShellContext(place), text);

/** The same for a step of the repository's own. */
export function judgeStep(text: string, place: Place & Required<Pick<Place, 'step'>>): StepJudgement {
  const looks = looksAtDisk();
  const context = new ShellContext(place);
  const danger = judgeIn(context, text);
  const byTextAlone = looks === looksAtDisk() && !context.git.wasAsked && context.followed.length === 0;
  return { danger, scripts: context.followed, byTextAlone };
}

function judgeIn(context: ShellContext, text: string): Danger | undefined {
  const { place } = context;
  let reason: string | undefined;
  try {
    const observer = observe(context, (judge) => {
      try {
        reason ??= judge();
      } catch (error) {
        // A fault in one tool's entry must not hide the commands after it.
        if (isOverflow(error)) throw error;
        place.onFault?.(error);
      }
    });
    walk(text, place.cwd, place.home, context.holes, observer);
  } catch (error) {
    // A fault of ours must not stop the agent, but size must not be a way past.
    if (isOverflow(error))
      reason ??= 'The command is too long or too deeply nested to check, so what it would destroy is unknown.';
    else place.onFault?.(error);
  }
  return reason === undefined ? undefined : { reason: clip(replaceHoles(reason, '…').replace(/\p{Cc}/gu, ' '), LONGEST_REASON) };
}

function observe(context: ShellContext, consider: (judge: () => string | undefined) => void): Observer {
  const { holes } = context;
  return {
    call(call) {
      consider(() => toolFor(call.program)?.(call, context));
      if (call.program === 'git') context.gitSteps.push(call);
      if (call.program === 'mv' || call.program === 'ln') context.moves.push(call);
      context.busy ||= !MAKES_NOTHING.test(call.program);
    },
    write(write) {
      if (!write.append) consider(() => judgeRedirect(write, context));
      const path = resolve(write.call.cwd, write.target);
      context.written.set(path, (write.append ? (context.written.get(path) ?? '') : '') + write.text);
    },
    forkBomb: () => consider(() => 'The function starts copies of itself without end, until the machine stops responding.'),
    printed: (call) => printedBy(call, context),
    launched(call) {
      const launches = launchedFromDisk(call, context);
      for (const launch of launches ?? [])
        if (launch.file !== undefined && 'script' in launch) context.followed.push({ file: launch.file, script: launch.script });
      return launches;
    },
    entered: (from, to) =>
      context.busy || hasHole(to) || /[*?]/.test(to) ? to : holes.add(to, () => [kindOf(to, true) === 'folder' ? to : from]),
  };
}
