// The operations on hosts' settings, loaded only when their commands run.
import { examine, installGuard, uninstallGuard } from '@oguard/hosts';

export const operations = { examine, installGuard, uninstallGuard };
