// One case's results: getting the guard's, finding a peer's, and saying what they were.
import { seconds } from '../table.mjs';
import { ANY_BUILD, kept, recall } from './shelves.mjs';

export const ofKind = ({ cases }, kind) => cases.filter((each) => each.kind === kind);

export const say = ({ repo, kind, place, file, line, operator }, text) =>
  console.log(`${repo} ${kind} (${place}, ${operator}) ${file}:${line}: ${text}`);

/** A peer's time counts only if it was taken beside this build, unless `oldPeers` says otherwise. */
export function peerResult(peer, { id }, oldPeers) {
  return recall(peer, id) ?? (oldPeers ? recall(peer, id, ANY_BUILD) : undefined);
}

/** `how` is a method of Guarded. A check that is only counted has a shelf of its own, so that it is never taken for a timing. */
export function check(guarded, how, change) {
  return kept(guarded.onlyTests ? `${how}Tests` : how, change.id, async () => {
    const result = await guarded[how](change);
    const { blocks, at, complete, error, ran } = result;
    const verdict = error ?? (blocks.length > 0 ? `blocked (${blocks.join(', ')} at ${at})` : complete ? 'passed' : 'INCOMPLETE');
    say(change, `${how} check ${verdict} in ${seconds(result.seconds)}, ${Object.keys(ran).length} checks run`);
    return result;
  });
}
