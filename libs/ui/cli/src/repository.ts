import { openRepository } from '@oguard/engine';
import { stepGate } from '@oguard/gate';
import type { Repository } from '@oguard/store';

/** The repository that the command was started in. */
export const currentRepository = (cwd = process.cwd()): Repository => openRepository(cwd, stepGate);
