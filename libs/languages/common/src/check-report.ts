import type { CheckReport } from '@oguard/model';

export const hasFailure = ({ files = [], errors = [], diagnostics = [] }: CheckReport): boolean =>
  errors.length + diagnostics.length > 0 ||
  files.some((file) => file.errors.length > 0 || file.tests.some(({ status }) => status === 'failed'));
