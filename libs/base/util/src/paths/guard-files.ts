// The guard's own files in a user's repository.
import { isFixture } from './file-kinds.ts';
import { baseName } from './folders.ts';

export const POLICY_PATH = '.oguard/policy.yaml';

export const SAVED_CONTRACTS = '.oguard/contracts';

export const SAVED_COSTS = '.oguard/costs.json';

export const SIGNED_APPROVALS = '.oguard/approvals';

export const isGuardFile = (path: string): boolean => path.startsWith('.oguard/');

export const isModulePolicy = (path: string): boolean =>
  path.endsWith('oguard.yaml') && baseName(path) === 'oguard.yaml' && !isFixture(path);
