import { resolve } from 'node:path';
import { clip } from '@oguard/model';
import { kindOf, looksAtDisk } from './disk/files.ts';
import { printedBy } from './disk/listings.ts';
import { launchedFromDisk } from './launch/scripts.ts';
import { Scene, type Place } from './scene.ts';
import { TooComplex, type Observer } from './syntax/call.ts';
import { hasHole, replaceHoles } from './syntax/holes.ts';
import { walk } from './syntax/walk.ts';
import { toolFor } from './tools/index.ts';
import { judgeRedirect } from './tools/writes.ts';

export interface Danger {
  /** What would be lost. */
  reason: string;
}

const LONGEST_REASON = 400;
const MAKES_NOTHING = /^(cd|pushd|popd|echo|ls|pwd|set|export)$/;

const isOverflow = (error: unknown): boolean => error instanceof TooComplex || error instanceof RangeError;

/** The first thing that the command would destroy, if any. Never throws. */
export const judgeCommand = (text: string, place: Place): Danger | undefined => judgeIn(new Scene(place), text);

export interface StepJudgement {
  danger: Danger | undefined;
  /** The scripts that it calls, and their files. */
  scripts: { file: string; script: string }[];
  /** No file had a part in the judgement, so it holds for as long as the text does. */
  byTextAlone: boolean;
}

/** The same for a step of the repository's own. */
export function judgeStep(text: string, place: Place & Required<Pick<Place, 'step'>>): StepJudgement {
  const looks = looksAtDisk();
  const scene = new Scene(place);
  const danger = judgeIn(scene, text);
  const byTextAlone = looks === looksAtDisk() && !scene.git.wasAsked && scene.followed.length === 0;
  return { danger, scripts: scene.followed, byTextAlone };
}

function judgeIn(scene: Scene, text: string): Danger | undefined {
  const { place } = scene;
  let reason: string | undefined;
  try {
    const observer = observe(scene, (judge) => {
      try {
        reason ??= judge();
      } catch (error) {
        // A fault in one tool's entry must not hide the commands after it.
        if (isOverflow(error)) throw error;
        place.onFault?.(error);
      }
    });
    walk(text, place.cwd, place.home, scene.holes, observer);
  } catch (error) {
    // A fault of ours must not stop the agent, but size must not be a way past.
    if (isOverflow(error))
      reason ??= 'The command is too long or too deeply nested to check, so what it would destroy is unknown.';
    else place.onFault?.(error);
  }
  return reason === undefined ? undefined : { reason: clip(replaceHoles(reason, '…').replace(/\p{Cc}/gu, ' '), LONGEST_REASON) };
}

function observe(scene: Scene, consider: (judge: () => string | undefined) => void): Observer {
  const { holes } = scene;
  return {
    call(call) {
      consider(() => toolFor(call.program)?.(call, scene));
      if (call.program === 'git') scene.gitSteps.push(call);
      if (call.program === 'mv' || call.program === 'ln') scene.moves.push(call);
      scene.busy ||= !MAKES_NOTHING.test(call.program);
    },
    write(write) {
      if (!write.append) consider(() => judgeRedirect(write, scene));
      const path = resolve(write.call.cwd, write.target);
      scene.written.set(path, (write.append ? (scene.written.get(path) ?? '') : '') + write.text);
    },
    forkBomb: () => consider(() => 'The function starts copies of itself without end, until the machine stops responding.'),
    printed: (call) => printedBy(call, scene),
    launched(call) {
      const launches = launchedFromDisk(call, scene);
      for (const launch of launches ?? [])
        if (launch.file !== undefined && 'script' in launch) scene.followed.push({ file: launch.file, script: launch.script });
      return launches;
    },
    entered: (from, to) =>
      scene.busy || hasHole(to) || /[*?]/.test(to) ? to : holes.add(to, () => [kindOf(to, true) === 'folder' ? to : from]),
  };
}
