// node hook.cjs HOST [--via nx], with the payload on stdin.
import { enterPlugAndPlay, loadBundled } from '@oguard/system';

enterPlugAndPlay();

loadBundled('hook-main.cjs');
