// node hook.cjs HOST [--via nx], with the payload on stdin.
import { loadBundled } from '@oguard/system';

loadBundled('hook-main.cjs');
