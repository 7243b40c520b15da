import { nameOf, ofKinds, partsOf, type PlainEdits } from '@oguard/common';

export const pythonEdits: PlainEdits = {
  exitsOf(definition) {
    // A generator and a constructor may return no value.
    const isVoid = nameOf(definition) === '__init__' || ofKinds(definition, 'yield').length > 0;
    return { nothing: 'return', other: isVoid ? 'return' : 'return "broken"', throw: 'raise SystemError("broken")' };
  },
  insertion(body, statement) {
    const { index } = (partsOf(body)[0] ?? body).range().start;
    const header = body.parent()!;
    const before = header.text().slice(0, index - header.range().start.index);
    const indent = /\n([ \t]*)$/.exec(before)?.[1];
    return { offset: index, text: indent === undefined ? `${statement}; ` : `${statement}\n${indent}` };
  },
  sleep: { pattern: /^(time\.|await (asyncio|anyio|trio)\.)?sleep\((?!0\)).*\)$/, replacement: 'pass' },
  retry: { pattern: /^@((pytest\.)?mark\.)?(flaky|retry)\b[^]*/, replacement: '' },
};
