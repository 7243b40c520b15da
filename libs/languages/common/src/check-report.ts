import type { CheckReport, Obstacle } from '@oguard/model';

export const hasFailure = ({ files = [], errors = [], diagnostics = [] }: CheckReport): boolean =>
  errors.length + diagnostics.length > 0 ||
  files.some((file) => file.errors.length > 0 || file.tests.some(({ status }) => status === 'failed'));

/** For a tool that cannot do its job as it is installed or configured. */
export const badSetup = (problem: Obstacle): CheckReport & { problem: Obstacle } => ({ problem: { ...problem, inSetup: true } });

export const notInstalled = (tool: string, advice = `Install ${tool}, and put it on the PATH.`): CheckReport =>
  badSetup({ reason: `${tool} is not installed`, nextAction: advice, missing: [tool] });
