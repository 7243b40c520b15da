// Runs one check of an adapter's, through its provider. It exits 0 only if all is well, as Nx caches that.
import { writeFileSync } from 'node:fs';
import { hasFailure, siteAt } from '@oguard/common';
import type { CheckReport, Provided } from '@oguard/model';
import { askPlugin } from '@oguard/plugins';
import { messageOf } from '@oguard/util';
import { languageNamed } from '@oguard/registry';

const [dir, home, scratch, reportPath, order] = process.argv.slice(2) as [string, string, string, string, string];
const [{ language, plugin, check }, files] = JSON.parse(Buffer.from(order, 'base64url').toString()) as [Provided, string[]];

/** The tool's output goes to its provider, but the time limit counts from the last output of this process. */
const showProgress = (): void => void process.stdout.write(' ');

async function run(): Promise<CheckReport> {
  if (!plugin) {
    const { providers } = await languageNamed(language)!.tools.load();
    return providers[check.provider!]!.run(check, files, siteAt({ dir, home, scratch }, undefined, showProgress));
  }
  return askPlugin(plugin, { dir, home }, 'run', { check, files }).catch((error: unknown) => ({
    problem: {
      reason: `The plugin ${plugin.id} could not run \`${check.line}\`: ${messageOf(error)}`,
      nextAction: 'Mend the plugin.',
    },
  }));
}

void run().then((report) => {
  const { problem, files: reports = [] } = report;
  const unrun =
    check.kind === 'test' && (reports.length === 0 || files.some((file) => !reports.some((each) => each.file === file)));
  writeFileSync(reportPath, JSON.stringify(report));
  process.exit(problem || unrun || hasFailure(report) ? 1 : 0);
});
