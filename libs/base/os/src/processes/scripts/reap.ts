// node reap.cjs MARK [LEADER]. Ends a command once stdin closes. The leader may be given there instead.
import { readFileSync } from 'node:fs';
import { ProcessTree } from '../process-tree.ts';

const [mark, leader = readFileSync(0, 'utf8')] = process.argv.slice(2);

new ProcessTree(mark!, Number(leader) || undefined).end('SIGKILL');
