// Code that nobody expects a test to run: what a coverage comment exempts, and what depends on the platform or on being the program.
import { child, walk, type Node, type Parsed } from '../syntax/parse.ts';

type Range = Pick<Node, 'start' | 'end'>;

const HINT = /^\W*(?:(?:istanbul|[cv]8) ignore|node:coverage(?: ignore)?) (next|if|else|file|start|stop|disable|enable)\b ?(\d*)/;
const PLATFORM = /\b(process\.(platform|arch)|os\.(platform|type)\(|is_?(win(dows|32)?|mac(os)?|darwin|linux)\b)/i;
const AS_PROGRAM = /\b(require\.main|import\.meta\.main)\b|process\.argv\[1\]/;

export function excusedRanges({ result, source, lineAt }: Parsed): Range[] {
  const ranges: Range[] = [];
  const nodes: Node[] = [];
  walk(result.program, (node) => {
    if (node.type !== 'Program') nodes.push(node);
    const test = /^(IfStatement|ConditionalExpression)$/.test(node.type) ? child(node, 'test')! : undefined;
    const condition = test ? source.slice(test.start, test.end) : '';
    if (PLATFORM.test(condition) || AS_PROGRAM.test(condition)) ranges.push({ start: test!.end, end: node.end });
  });

  const hints = result.comments.map(({ value, end }) => ({ end, words: HINT.exec(value) })).filter(({ words }) => words);
  hints.forEach(({ end, words }, index) => {
    const [, what, count] = words!;
    const next = nodes.find(({ start }) => start >= end);
    if (what === 'file') ranges.push({ start: 0, end: source.length });
    else if (what === 'start' || what === 'disable') ranges.push({ start: end, end: hints[index + 1]?.end ?? source.length });
    else if (what === 'if' || what === 'else')
      ranges.push(...[child(next, what === 'if' ? 'consequent' : 'alternate') ?? []].flat());
    else if (what === 'next') {
      const lastLine = lineAt(end) + Number(count || 1);
      ranges.push(...nodes.filter(({ start }) => start >= end && lineAt(start) <= lastLine));
    }
  });
  return ranges;
}
