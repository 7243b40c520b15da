// One edit at a time, given first to the guard and then to its peers.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../../tools/scratch.mjs';
import { cool, idle, oguard, PATIENT, rulesOf } from '../guard.mjs';
import { home } from '../measuring.mjs';
import { seconds } from '../table.mjs';
import { mutated } from './mutations.mjs';

const TRUTHS = join(home, 'suite-results.json');
const placeOf = ({ file, line, operator }) => `${file}:${line} ${operator}`;

function apply(dir, change) {
  git(dir, 'checkout', '.');
  const path = join(dir, change.file);
  writeFileSync(path, mutated(readFileSync(path, 'utf8'), change));
}

async function fastCheck({ dir, counts }, change, cold) {
  if (cold) await cool(dir);
  apply(dir, change);
  const { seconds: ours, answer } = await oguard(dir, ['check', ...PATIENT]);
  await idle(dir);
  // The plan comes second, so that it does none of the check's work beforehand.
  const { checks } = (await oguard(dir, ['plan'])).answer;
  const selected = new Set(checks.filter(({ kind }) => kind === 'test').flatMap(({ files }) => files)).size;
  const files = { selected, related: counts.related[change.file], suite: counts.suite };
  const blocks = rulesOf(answer, 'block');
  return { place: placeOf(change), cold, ours, blocks, at: answer.violations[0]?.file, complete: answer.complete, files };
}

/** The suite's answer does not depend on the guard, and a pass takes the longest, so it is kept between runs. */
async function suiteFails({ peers, freshTruth }, fault) {
  const truths = existsSync(TRUTHS) ? JSON.parse(readFileSync(TRUTHS, 'utf8')) : {};
  const key = JSON.stringify(fault);
  if (freshTruth || !(key in truths)) {
    truths[key] = await peers.suiteFails();
    writeFileSync(TRUTHS, JSON.stringify(truths));
  }
  return truths[key];
}

function describe({ place, cold, ours, blocks, at, complete, files, affected, related }) {
  const verdict = blocks.length > 0 ? `blocked (${blocks.join(', ')} at ${at})` : complete ? 'not blocked' : 'INCOMPLETE';
  const peer = (name, result) =>
    result ? `; ${name} ${result.failed ? `failed at ${result.at ?? 'no test'}` : 'passed'} in ${seconds(result.seconds)}` : '';
  const selection = `${files.selected} test files (related ${files.related}, suite ${files.suite})`;
  return `${place}: ${verdict} in ${seconds(ours)}${cold ? ' cold' : ''}, ${selection}${peer('nx', affected)}${peer('related', related)}`;
}

/** Whether both peers, and the guard, have a time to this fault. */
export const isRace = ({ blocks, affected, related }) => blocks.length > 0 && affected?.failed && related?.failed;

export async function measureFaults(bench, faults, finalSample) {
  const { name, dir, peers } = bench;
  const results = [];
  for (const fault of faults) {
    // Edits stay cold until one has a time to compare.
    const result = await fastCheck(bench, fault, !results.some(isRace));
    apply(peers.dir, fault);
    const onTest = result.blocks.includes('test.failed');
    if (onTest || (await suiteFails(bench, fault))) {
      if (result.blocks.length > 0) {
        result.affected = await peers.affected();
        result.related = await peers.related(fault.file);
      }
      result.caught = !onTest || isRace(result) || (await suiteFails(bench, fault));
    } else result.caught = false;
    results.push(result);
    console.log(
      `${name} fault ${results.length}/${faults.length} ${describe(result)}; the suite ${result.caught ? 'fails' : 'passes'}`,
    );
  }
  // Final mode comes last, since its runs would teach fast mode which tests fail.
  let sample = finalSample;
  for (const [index, result] of results.entries()) {
    if (!result.caught || (result.blocks.includes('test.failed') && sample-- <= 0)) continue;
    apply(dir, faults[index]);
    const final = await oguard(dir, ['check', '--mode', 'final']);
    await idle(dir);
    result.finalBlocks = rulesOf(final.answer, 'block');
    console.log(
      `${name} fault ${index + 1} in final mode: ${result.finalBlocks.join(', ') || 'MISSED'} in ${seconds(final.seconds)}`,
    );
  }
  return results;
}

export async function measureHarmless(bench, edits) {
  const { name, peers } = bench;
  const results = [];
  for (const change of edits) {
    const result = await fastCheck(bench, change, results.length === 0);
    apply(peers.dir, change);
    result.affected = await peers.affected(null);
    result.related = await peers.related(change.file, null);
    results.push(result);
    console.log(`${name} harmless ${results.length}/${edits.length} ${describe(result)}`);
  }
  return results;
}
