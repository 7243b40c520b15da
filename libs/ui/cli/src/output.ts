// Chooses between text, JSON and a format for CI, and prints a command's result or error in it.
import { Option } from 'commander';
import { packageVersion } from '@oguard/os';
import { asStyled, CI_FORMATS, errorLines, loadFormat, plainText, safeText, type CiFormat, type Line } from '@oguard/report';
import { errorDocument, GuardError } from '@oguard/util';
import { jsonLine } from './answers.ts';
import type { forTerminal } from './terminal.ts';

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

export const ciFormat = (): CiFormat | undefined => CI_FORMATS.find((each) => each === givenFormat());

export const wantsText = (): boolean => givenFormat() === 'text' || (givenFormat() !== 'json' && process.stdout.isTTY);

export function refuseCiFormat(command: string): void {
  if (ciFormat() && !GIVE_VERDICTS.includes(command))
    throw new GuardError(
      'usage',
      `${command} has no ${ciFormat()} format.`,
      `Use text or json. The others are for: ${GIVE_VERDICTS.join(', ')}.`,
    );
}

let styled: typeof forTerminal = plainText;

/** Colour and wrapping are loaded only where someone will see them. */
export async function prepareOutput(): Promise<void> {
  if (wantsText() && (process.stdout.isTTY || process.stderr.isTTY || process.env.FORCE_COLOR))
    styled = (await import('./terminal.ts')).forTerminal;
}

/** Prints a command's one result. JSON always goes to stdout. */
export function show(document: object, text: () => string | Line[], textStream: NodeJS.WriteStream = process.stdout): void {
  if (!wantsText()) {
    process.stdout.write(jsonLine(document));
    return;
  }
  const lines = [text()].flat().map(asStyled);
  const safe = lines.map((line) => ({ ...line, text: safeText(line.text) }));
  textStream.write(`${styled(safe, textStream)}\n`);
}

export async function showError(error: unknown): Promise<void> {
  const document = errorDocument(error);
  const format = ciFormat();
  if (!format) return show(document, () => errorLines(document), process.stderr);
  const write = await loadFormat(format);
  process.stdout.write(`${write(document, packageVersion())}\n`);
  // These formats are mostly sent to a file, and the log must say why the step failed.
  if (format === 'github') return;
  for (const line of errorLines(document)) process.stderr.write(`${safeText(asStyled(line).text.replaceAll('\n', ' '))}\n`);
}
