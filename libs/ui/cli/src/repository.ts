import { openRepository, type Repository } from '@oguard/engine';
import { stepGate } from '@oguard/gate';

/** The repository that the command was started in. */
export const currentRepository = (cwd = process.cwd()): Repository => openRepository(cwd, stepGate);
