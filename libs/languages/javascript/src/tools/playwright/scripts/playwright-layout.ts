// A reporter that writes down what Playwright made of its config.
import { writeFileSync } from 'node:fs';
import { listsOf, type PlaywrightConfig } from '../config.ts';
import type { Answer, Pattern } from '../layout.ts';

const out = process.env.OGUARD_REPORT!;

const portable = (patterns: string | RegExp | (string | RegExp)[]): Pattern[] =>
  [patterns].flat().map((each) => (typeof each === 'string' ? each : { source: each.source, flags: each.flags }));

export default class Reporter {
  onBegin(config: PlaywrightConfig): void {
    const { webServers, globalHooks } = listsOf(config);
    const answer: Answer = {
      configFile: config.configFile,
      globalHooks,
      hasServer: webServers.length > 0,
      projects: config.projects.map(({ name, dependencies, teardown, testDir, testMatch, testIgnore }) => ({
        name,
        dependencies,
        teardown,
        testDir,
        testMatch: portable(testMatch),
        testIgnore: portable(testIgnore),
      })),
    };
    writeFileSync(out, JSON.stringify(answer));
  }
}
