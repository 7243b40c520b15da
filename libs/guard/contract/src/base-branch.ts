// The code that CI may take as reviewed.
import { mergeBase } from '@oguard/git';
import type { Baseline } from '@oguard/model';
import { isCi } from '@oguard/os';
import { GuardError } from '@oguard/util';

/** For each CI service: a variable that it always sets, and those that name the branch which a change goes into. */
const SERVICES: Record<string, string[]> = {
  GITHUB_ACTIONS: ['GITHUB_BASE_REF'],
  GITLAB_CI: ['CI_MERGE_REQUEST_TARGET_BRANCH_NAME', 'CI_DEFAULT_BRANCH'],
  BUILDKITE: ['BUILDKITE_PULL_REQUEST_BASE_BRANCH', 'BUILDKITE_PIPELINE_DEFAULT_BRANCH'],
  BITBUCKET_BUILD_NUMBER: ['BITBUCKET_PR_DESTINATION_BRANCH'],
  TF_BUILD: ['SYSTEM_PULLREQUEST_TARGETBRANCH'],
  JENKINS_URL: ['CHANGE_TARGET'],
  TRAVIS: [],
  CIRCLECI: [],
};

/**
 * In CI, where the change left its base branch. `named` is the baseline that the caller chose by `--base`.
 * Agents set `CI` to quieten tools, so without that flag it takes a CI service's own variables too.
 */
export function reviewedBase(root: string, named: Baseline | undefined): Baseline | undefined {
  if (named) return isCi() || serviceVariables() ? named : undefined;
  const variables = serviceVariables();
  if (!variables) return undefined;
  const target = variables.map((name) => process.env[name]?.replace(/^refs\/heads\//, '')).find(Boolean);
  for (const branch of target
    ? [`origin/${target}`, target]
    : ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master']) {
    try {
      return mergeBase(root, branch);
    } catch (error) {
      if (!(error instanceof GuardError)) throw error;
    }
  }
  return undefined;
}

const serviceVariables = (): string[] | undefined => Object.entries(SERVICES).find(([marker]) => process.env[marker])?.[1];
