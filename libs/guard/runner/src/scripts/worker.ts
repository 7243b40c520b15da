// node worker.cjs ROOT ENVIRONMENT
import { loadBundled } from '@oguard/os';

loadBundled('worker-main.cjs');
