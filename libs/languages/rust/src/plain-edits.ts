import { afterBrace, fieldOf, partsOf, type PlainEdits, type SyntaxNode } from '@oguard/common';

type Values = [emptiest?: string | undefined, other?: string | undefined];

const PLAIN_TYPES: [RegExp, Values][] = [
  [/^\(\)$/, ['()', '()']],
  [/^bool$/, ['false', 'true']],
  [/^[iu](\d+|size)$/, ['0', '1']],
  [/^f(32|64)$/, ['0.0', '1.0']],
  [/^char$/, ["'a'", "'b'"]],
  [/^String$/, ['String::new()', 'String::from("broken")']],
  [/^&('\w+ )?str$/, ['""', '"broken"']],
];

/** Two values of a type, as far as its name tells them. */
function valuesOf(type: SyntaxNode | undefined): Values {
  const plain = PLAIN_TYPES.find(([pattern]) => pattern.test(type?.text() ?? '()'));
  if (plain) return plain[1];
  const name = /(\w+)(<[^]*)?$/.exec(type!.text().split('<')[0]!)?.[1];
  const [first] = partsOf(fieldOf(type, 'type_arguments'));
  if (!first) return name === 'Result' ? ['Ok(())'] : [];
  const [emptiest, other] = valuesOf(first);
  switch (name) {
    case 'Option':
      return ['None', emptiest && `Some(${other ?? emptiest})`];
    case 'Vec':
      return ['Vec::new()', emptiest && `vec![${emptiest}]`];
    // A test of a failure needs no error to notice, since any `Ok` fails it.
    case 'Result':
      return [emptiest && `Ok(${emptiest})`, other === emptiest ? undefined : other && `Ok(${other})`];
    default:
      return /^(Hash|BTree)(Map|Set)$|^VecDeque$/.test(name ?? '') ? ['Default::default()'] : [];
  }
}

// Behind a condition, the rest of the body is still code to the compiler, so nothing becomes unused or unreachable.
const PANIC = 'if true { panic!("broken"); }';
const returning = (value: string): string => (value === '()' ? 'if true { return; }' : `if true { return ${value}; }`);

export const rustEdits: PlainEdits = {
  exitsOf(definition) {
    const [emptiest, other] = valuesOf(fieldOf(definition, 'return_type'));
    return { nothing: emptiest ? returning(emptiest) : PANIC, other: other && returning(other), throw: PANIC };
  },
  insertion: afterBrace,
  sleep: { pattern: /^(\w+::)*sleep\([^]*\)(\.await)?;$/, replacement: '' },
  retry: { pattern: /^#\[(\w+::)*(retry|flaky_test)\b[^]*/, replacement: '#[test]' },
};
