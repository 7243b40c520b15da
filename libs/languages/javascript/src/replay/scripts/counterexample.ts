// usage: ORDER   From the repository root, runs a counterexample on the files as they are. It fails while the difference lasts.
import { Cell, type Repeated, type RepeatOrder } from '../cell.ts';
import { summaryOf } from '../wording.ts';

const TIMEOUT_MS = 60_000;

async function main(): Promise<void> {
  const order = JSON.parse(process.argv[2]!) as RepeatOrder;
  const cell = new Cell(process.cwd());
  cell.send(order);
  const reply = await cell.reply<Repeated>(TIMEOUT_MS);
  cell.end();
  if (!reply || 'obstacle' in reply) {
    console.error('The function could not be called as it was.');
    process.exitCode = 2;
  } else if (reply.isAsBefore) console.log('It behaves as before.');
  else {
    console.log(`${summaryOf({ ...order, difference: { ...order.difference, now: reply.value } })}.`);
    process.exitCode = 1;
  }
}

void main();
