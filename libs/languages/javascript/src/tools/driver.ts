import type { Command, CommandProvider, ScriptCheck, Suite, ToolDriver } from '@oguard/model';
import { readReport } from '../checks/readings.ts';

type Recorded = ScriptCheck & { recorder?: Suite['recorder'] };

/** The SDK's provider, with what the guard can do for JavaScript alone: record what a test executes. */
export interface JavaScriptTool extends CommandProvider<Recorded>, Pick<ToolDriver, 'plainWords'> {}

/** The guard runs the line itself, which spares the process that another provider is given. */
export function driverOf(tool: JavaScriptTool): ToolDriver {
  const checkOf = (command: Command, recorder?: Suite['recorder']): Recorded => ({ ...(command as ScriptCheck), recorder });
  return {
    line: (command, files, recorder) => tool.line(checkOf(command, recorder), files),
    plainWords: (command, files) => tool.plainWords(command, files),
    read: (command, units, evidence) =>
      readReport(command, units, evidence, tool.read(checkOf(command), { ...evidence, exitCode: evidence.exitCode! })),
  };
}
