// Output that may have been added only to look at a value.
import { ASKS_FOR_OUTPUT, type Form } from '@oguard/common';
import { child, children, dottedName, walk, type Node } from '../parse.ts';
import { isFunction } from '../scope.ts';
import { literalOf, nameOfFunction, scopeAt, type Path } from './nodes.ts';

const PRINTS = /^(console\.(log|debug|dir|trace|table|count|time(End|Log)|group)|process\._rawDebug)$/;
/** A program reports through these too, so they count only with a mark, or with values and no sentence. */
const REPORTS = /^(console\.(error|warn|info)|process\.std(out|err)\.write)$/;
const WRITES_A_FILE = /(^|\.)(append|write)File(Sync)?$/;
const DEBUG_MARK =
  /^\W*(DEBUG|DBG|XXX|HERE|TEMP|TRACE|(debug|dbg|here|trace)\s*([\]:]|$))|^\s*(>>|###|===|\*\*\*|@@|\p{Extended_Pictographic}\s*debug)/u;
const COMPLAINT =
  /\b(fail|cannot|can't|could|invalid|missing|deprecat|error|warn|unknown|unsupported|unable|unexpected|ignor|skip|must|should|not|no|usage|retry|exceed|too)/i;

interface Printed {
  /** Its fixed text. */
  text: string;
  /** The names of the values in it. */
  values: string[];
  /** It prints a structure as it is. */
  isRaw: boolean;
}

function printedBy(call: Node): Printed {
  const printed: Printed = { text: '', values: [], isRaw: false };
  walk(call.arguments, (node) => {
    const text = node.type === 'TemplateElement' ? (node.value as { cooked: string }).cooked : literalOf(node);
    if (typeof text === 'string') printed.text += `${text} `;
    if (node.type === 'Identifier') printed.values.push(dottedName(node));
    printed.isRaw ||= node.shorthand === true || /(^|\.)(stringify|inspect)$/.test(dottedName(child(node, 'callee')));
    return text === undefined;
  });
  return printed;
}

/** As in `('refs', refs)`, `({ a, b })` and `count=${count}`: values under their own names, and no sentence. */
function isDump({ text, values, isRaw }: Printed): boolean {
  const words: string[] = text.replace(/\[[^\]]*\]/g, '').match(/[A-Za-z_$][\w$]*/g) ?? [];
  if (COMPLAINT.test(text) || values.some((name) => /^(e|err\w*|\w*[mM]essage|msg|warning|reason)$/.test(name))) return false;
  const labels = words.filter((word) => values.includes(word));
  return (isRaw || labels.length > 0) && words.length - labels.length <= 2;
}

function calleeOf(call: Node, path: Path): string {
  const name = dottedName(child(call, 'callee')).replace(/^(globalThis|global|window)\./, '');
  const binding = scopeAt(path).get(name);
  if (!binding || !('value' in binding) || isFunction(binding.value)) return name;
  const meant = dottedName(binding.value).replace(/\.bind\(\)$/, '');
  return binding.key === undefined ? meant : `${meant}.${binding.key}`;
}

export function output(node: Node, path: Path, source: string): Form | undefined {
  if (node.type === 'DebuggerStatement') return { form: 'output', isExpected: false };
  if (node.type !== 'CallExpression') return undefined;
  const [callee, [first]] = [calleeOf(node, path), children(node, 'arguments')];
  const isToDescriptor = /(^|\.)writeSync$/.test(callee) && (first?.value === 1 || first?.value === 2);
  const isToDebugFile = WRITES_A_FILE.test(callee) && /debug|trace|^\/tmp\/.*\.log$/i.test(String(literalOf(first) ?? ''));
  if (!PRINTS.test(callee) && !REPORTS.test(callee) && !isToDescriptor && !isToDebugFile) return undefined;
  const printed = printedBy(node);
  const isMarked = DEBUG_MARK.test(printed.text.trimEnd()) || isToDebugFile;
  if (!PRINTS.test(callee) && !isMarked && !isDump(printed)) return undefined;

  const wantsOutput = (around: Node): boolean => {
    const condition = child(around, 'test') ?? (around.type === 'LogicalExpression' ? child(around, 'left') : undefined);
    if (condition) return isAskedBy(condition, path, source);
    return around.type === 'CatchClause' || /\b(listen|catch|process\.on(ce)?)$/.test(dottedName(child(around, 'callee')));
  };
  return {
    form: 'output',
    isExpected: path.some(wantsOutput) || followsExit(path, source),
    isMarked: isMarked || isDebugHelper(path),
    isDump: isDump(printed),
  };
}

/** A switch that is always on asks for nothing. */
const isAskedBy = (condition: Node, path: Path, source: string): boolean =>
  ASKS_FOR_OUTPUT.test(source.slice(condition.start, condition.end)) && scopeAt(path).truthOf(condition) !== true;

/** As after `if (!verbose) return;`. */
function followsExit(path: Path, source: string): boolean {
  return children(
    path.findLast(({ type }) => type === 'BlockStatement'),
    'body',
  ).some(
    (each) =>
      each.type === 'IfStatement' &&
      each.end <= path.at(-1)!.start &&
      /\breturn\b/.test(source.slice(each.start, each.end)) &&
      /enabled|debug|verbos|quiet|silent|level/i.test(source.slice(each.start, child(each, 'test')!.end)),
  );
}

/** A plain function such as `debug`, which prints on every call. A logger's method of that name is no such thing. */
function isDebugHelper(path: Path): boolean {
  const at = path.findLastIndex(isFunction);
  const [fn, holder] = [path[at], path[at - 1]];
  const isPlain =
    fn !== undefined && holder?.key === undefined && !path.some(({ type }) => /^(Export|If|Conditional)/.test(type));
  return isPlain && /^(debug|dbg|trace|dump)/.test(nameOfFunction(fn, holder) ?? '');
}
