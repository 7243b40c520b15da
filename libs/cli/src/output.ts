import { safeText } from '@oguard/report';
import { Option } from 'commander';

export const formatOption = (): Option =>
  new Option('--format <format>', 'default: text on a terminal, json otherwise').choices(['text', 'json']);

/** Read from the raw arguments, so that it holds for a usage error too. */
function wantsText(): boolean {
  const words = process.argv.flatMap((word) => (word.startsWith('--format=') ? word.split('=') : [word]));
  const given = words[words.lastIndexOf('--format') + 1];
  return given === 'text' || (given !== 'json' && process.stdout.isTTY);
}

/** Prints a command's one result. JSON always goes to stdout. */
export function show(document: object, text: () => string, textStream: NodeJS.WriteStream = process.stdout): void {
  if (wantsText()) textStream.write(`${safeText(text())}\n`);
  else process.stdout.write(`${JSON.stringify(document)}\n`);
}

/** A line on a terminal that says how far the checks are, and leaves no trace. */
export function progressLine(): { update(this: void, finished: number, planned: number): void; clear(): void } {
  const write = (text: string): void => {
    if (process.stderr.isTTY) process.stderr.write(`\r\u001B[K${text}`);
  };
  return { update: (finished, planned) => write(`Checking: ${finished} of ${planned} done`), clear: () => write('') };
}
