// Tells a program's own output from what was printed to look at a value.
import type { ShortcutSite } from '@oguard/common';
import { anyNameIn, wordsOf } from '@oguard/util';
import type { Diff } from '../diff.ts';

const PRINTING_PLACE = anyNameIn([
  'bin',
  'cli',
  'cli.*',
  '*-cli',
  '*.cli.*',
  'cmd',
  'commands',
  'main.*',
  '__main__.py',
  'build.rs',
  'seed*',
  'migrations',
]);
const PRINTING_WORD =
  /^(print\w*|log(s|ger|ging)?|report(er|ers)?|output|show|display|usage|help|main|debug|dump|console|trace|echo|say|info|warn|banner|cli)$/;
const IS_PROGRAM =
  /^#!\/|\bprocess\.(argv|exit)|['"](commander|yargs|cac|citty|meow|inquirer|(node:)?readline)\b|\b(sys\.argv|argparse|import click|typer|clap::|void main\()/;
const FOR_DEBUGGING = /^(debugger|dbg!|breakpoint\(|i?pdb\.)|\(\s*f?['"`]\W*(DEBUG|debug\b|dbg|here\b|HERE|XXX|got here|>>>)/;

type Output = ShortcutSite & { form: 'output' };

export const isForDebugging = ({ text, isMarked }: Output): boolean => isMarked === true || FOR_DEBUGGING.test(text);

const isAboutPrinting = (name: string): boolean =>
  wordsOf(name.replace(/([a-z])([A-Z])/g, '$1 $2')).some((word) => PRINTING_WORD.test(word));

/** `all` are the file's other places that print. */
export function isOwnOutput(diff: Diff, path: string, site: Output, all: number): boolean {
  if (site.text.startsWith('debugger')) return false;
  if (site.isExpected) return true;
  const name = site.within?.name ?? '';
  // A module for logging has a function for each level.
  if (site.isMarked && !isAboutPrinting(path) && /^(debug|dbg|trace|dump)/.test(name)) return false;
  if (isAboutPrinting(name)) return true;
  if (isForDebugging(site)) return false;
  const isProgram = (file: string): boolean => PRINTING_PLACE.test(file) || IS_PROGRAM.test(diff.now(file) ?? '');
  if (isProgram(path) || isAboutPrinting(path.replace('src/main/', ''))) return true;
  const { analysis } = diff;
  const users = analysis.importersOf(path).filter((file) => !analysis.graph.isTestSide(file));
  // A file that nothing imports, and that prints as it loads, is a script.
  if (users.length === 0 && site.within === undefined && analysis.importersOf(path).length === 0) return true;
  // A module of a program may print sentences for it. A label with a value is no sentence.
  const isSentence = /\(\s*(\w+\.\w+\()?f?['"`][^'"`]*\b[A-Z][a-z]+ \S/.test(site.text);
  return isSentence && (all >= 3 || users.slice(0, 10).some(isProgram));
}
