// node hook.cjs HOST [--via nx], with the payload on stdin. This entry is built apart, so that it starts quickly.
import { runHook } from '../run.ts';

void runHook(process.argv[2] ?? '', process.argv.slice(3));
