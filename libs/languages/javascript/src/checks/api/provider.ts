import type { ApiReport, ToolDriver } from '@oguard/model';
import { parseJson } from '@oguard/os';
import { clip, shellJoin } from '@oguard/util';

/** Its arguments are the two trees, then the packages. The comparison passes once it has a report; the rules judge that. */
export const apiDiff: ToolDriver = {
  line: ({ args }) => `node {assets}/api-diff.cjs {root} ${shellJoin(args.slice(0, 2))} {report} ${shellJoin(args.slice(2))}`,
  plainWords: () => ['npx', 'oguard', 'check'],
  read(_command, units, { report, output, durationMs }) {
    const apis = parseJson(report) as ApiReport | undefined;
    const obstacle = {
      reason: `The comparison of public APIs gave no answer: ${clip(/^.*Error.*/im.exec(output)?.[0] ?? output.trim(), 160)}`,
      nextAction: 'Check again. If it recurs, have a person review the exports.',
    };
    return units.map(() => ({
      tests: [],
      failures: [],
      ...(apis ? { status: 'passed', apis, durationMs } : { status: 'unknown', obstacle }),
    }));
  },
};
