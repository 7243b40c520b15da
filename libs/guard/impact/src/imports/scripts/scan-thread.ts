import { parentPort } from 'node:worker_threads';
import { scanFile } from '../scan.ts';

parentPort!.on('message', ([paths, texts]: [string[], string[]]) =>
  parentPort!.postMessage(paths.map((path, index) => scanFile(path, texts[index]!))),
);
