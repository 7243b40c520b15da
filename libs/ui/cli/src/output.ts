// Chooses between text, JSON and a format for CI, and prints a command's result or error in it.
import { Option } from 'commander';
import { packageVersion } from '@oguard/os';
import { errorText, loadFormat, safeText } from '@oguard/report';
import { errorDocument, GuardError } from '@oguard/util';
import { jsonLine } from './answers.ts';
import type { forTerminal } from './terminal.ts';

const CI_FORMATS = ['sarif', 'markdown', 'github'] as const;
const GIVE_VERDICTS = ['check', 'finish', 'merge', 'report'];

export const formatOption = (): Option =>
  new Option('--format <format>', 'default: text on a terminal, json otherwise; the last three are for a verdict').choices([
    'text',
    'json',
    ...CI_FORMATS,
  ]);

/** Read from the raw arguments, so that it holds for a usage error too. */
function givenFormat(): string | undefined {
  const words = process.argv.flatMap((word) => (word.startsWith('--format=') ? word.split('=') : [word]));
  return words[words.lastIndexOf('--format') + 1]?.toLowerCase();
}

export const ciFormat = (): (typeof CI_FORMATS)[number] | undefined => CI_FORMATS.find((each) => each === givenFormat());

export const wantsText = (): boolean => givenFormat() === 'text' || (givenFormat() !== 'json' && process.stdout.isTTY);

export function refuseCiFormat(command: string): void {
  if (ciFormat() && !GIVE_VERDICTS.includes(command))
    throw new GuardError(
      'usage',
      `${command} has no ${ciFormat()} format.`,
      `Use text or json. The others are for: ${GIVE_VERDICTS.join(', ')}.`,
    );
}

let styled: typeof forTerminal = (text) => text;

/** Colour and wrapping are loaded only where someone will see them. */
export async function prepareOutput(): Promise<void> {
  if (wantsText() && (process.stdout.isTTY || process.stderr.isTTY || process.env.FORCE_COLOR))
    styled = (await import('./terminal.ts')).forTerminal;
}

/** Prints a command's one result. JSON always goes to stdout. */
export function show(document: object, text: () => string, textStream: NodeJS.WriteStream = process.stdout): void {
  if (wantsText()) textStream.write(`${styled(safeText(text()), textStream)}\n`);
  else process.stdout.write(jsonLine(document));
}

export async function showError(error: unknown): Promise<void> {
  const document = errorDocument(error);
  const format = ciFormat();
  if (!format) return show(document, () => errorText(document), process.stderr);
  const write = await loadFormat(format);
  process.stdout.write(`${write(document, packageVersion())}\n`);
  // These formats are mostly sent to a file, and the log must say why the step failed.
  if (format !== 'github') process.stderr.write(`${safeText(errorText(document).replace(/\n(?!next: )/g, ' '))}\n`);
}
