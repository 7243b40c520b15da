// An end-to-end test reaches code through a browser or a server, so its imports cannot rule a change out.
import type { ChangedFile, Footprint, Suite } from '@oguard/model';
import { isCode, isGuardFile, isNamedAsTest, isToolConfig, memoize } from '@oguard/util';
import type { Analysis } from './analysis.ts';
import type { Reach } from './imports/reach.ts';

/** The fixtures that start a browser or send a request, which a test has to name, and other ways to do the same. */
const DRIVES =
  /\b(page|browser|context|request|mount|chromium|firefox|webkit|_electron|_android|fetch|WebSocket)\b|(?<![@'"/])\bplaywright\b|['"](node:)?(https?2?|net)['"]/;

/** By path, for each analysis. */
const drivingFiles = memoize((_analysis: Analysis) => new Map<string, boolean>());

/** Why a test may see code that it does not import. Undefined for one that only calls what it imports, as a unit test does. */
export function howItDrives(analysis: Analysis, suite: Suite, reach: Reach): string | undefined {
  if (!suite.command.endToEnd) return undefined;
  if (suite.startsApp) return 'its config starts a server or a global setup';
  if (suite.tests.length === 0 || suite.doubt) return 'it is an end-to-end suite';
  const known = drivingFiles(analysis);
  const files = [...reach.files.keys()].filter(
    (path) => isCode(path) && !isToolConfig(path) && analysis.graph.tree.files.has(path),
  );
  const unread = files.filter((path) => !known.has(path));
  for (const [index, text] of analysis.read(unread).entries()) known.set(unread[index]!, DRIVES.test(text));
  // A package may bring fixtures of its own.
  return reach.foreign || files.some((path) => known.get(path)) ? 'it may drive a browser or a server' : undefined;
}

/** An application does not load another test's file. */
export const changeSeenFromOutside = ({ changes }: Analysis): ChangedFile | undefined =>
  changes.find(
    ({ role, path, from = path }) => role !== 'guard' && !(role === 'test' && isNamedAsTest(path) && isNamedAsTest(from)),
  );

const everyFile = memoize(({ graph }: Analysis) => [...graph.tree.files.keys()].filter((path) => !isGuardFile(path)));

/** Nothing says which projects the application is made of. */
export const withEveryFile = (analysis: Analysis, footprint: Footprint): Footprint => ({
  ...footprint,
  files: everyFile(analysis),
  opaque: true,
});
