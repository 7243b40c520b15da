// node hook.cjs HOST [--via nx], with the payload on stdin.
import { enterPlugAndPlay, loadBundled } from '@oguard/os';

enterPlugAndPlay();

loadBundled('hook-main.cjs');
