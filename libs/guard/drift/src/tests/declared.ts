// What the text of each test says of its strength.
import type { DeclaredTest, TestOutline } from '@oguard/model';
import { isCode, languageOf } from '@oguard/util';
import type { Diff } from '../diff.ts';
import { helpersOf } from './helpers.ts';
import { outlineTests } from './outline.ts';

const TYPE_ASSERTIONS = ['expectTypeOf', 'assertType', 'expectType', 'expectError', 'expectAssignable', 'attest'];
/** Each of these is one assertion that any value of the right type satisfies. JavaScript's are read from its syntax. */
const OF_SHAPE = /\bassert (isinstance|callable|hasattr)\(|\bassert(IsInstance|InstanceOf)\(/g;
const WRITTEN_ASSERTION = /\b(expect|assert\w*|should)\b/;
const REPEATS = /\b(for|while|loop)\b[^\n]*[{:(]|\.(forEach|map|every)\(/;
/** Hooks and helpers may bring in the code under test where the test itself does not name it. */
const SETS_UP =
  /\b(before(Each|All)?|suiteSetup)\(|^\s*setup\((async|function|\()|\.extend\(|\b(import|require)\(\s*[^'"]|await import\(/m;
const MOCKED_MODULE = /\b(?:vi|jest)\.mock\(\s*['"]([^'"]+)/g;
const KEEPS_ORIGINAL = /\b(importActual|importOriginal|requireActual|spy: true)\b/;
const TOOLING = /^(vitest|mocha|should|chai|sinon|expect|@jest\/globals|(node:)?(test|assert)(\/.*)?)$/;

function strengthOf({ assertions, names }: TestOutline, text: string): DeclaredTest['asserts'] {
  if (TYPE_ASSERTIONS.some((name) => names.has(name)) || /@ts-expect-error|\bsatisfies\b/.test(text)) return 'types';
  if (assertions.length === 0) return 'nothing';
  const others = assertions.filter(({ weak, looseness }) => looseness === 'shape' || !(weak || looseness));
  if (others.length === 0) return 'presence';
  const firm = others.filter(({ looseness }) => looseness !== 'shape').length;
  return firm <= (text.match(OF_SHAPE)?.length ?? 0) ? 'shape' : 'values';
}

/** To be truthy is all that a yes can be, so that counts as firm. */
const firmAmong = (assertions: TestOutline['assertions']): number =>
  new Set(assertions.filter(({ looseness = 'truth' }) => looseness === 'truth').map(({ digest }) => digest)).size;

const suiteOf = ({ path }: TestOutline): string => JSON.stringify(path.slice(0, -1));

function rewordedFrom(test: TestOutline, all: TestOutline[]): number | undefined {
  if (test.gist === undefined || test.cases !== 1) return undefined;
  const first = all.find((each) => each.gist === test.gist && each.cases === 1 && suiteOf(each) === suiteOf(test))!;
  return first.body === test.body ? undefined : first.line;
}

/** Tests of one suite that differ only in their titles are one test. Undefined for a test that has no copy. */
function firstOfCopies(test: TestOutline, all: TestOutline[]): number | undefined {
  const copies = all.filter((each) => each.body === test.body && each.cases === 1 && suiteOf(each) === suiteOf(test));
  return copies.length > 1 && copies.includes(test) ? copies[0]!.line : undefined;
}

/** Nothing for a file that cannot be read as tests. */
export function declaredTestsIn(diff: Diff, file: string): DeclaredTest[] {
  const text = isCode(file) || languageOf(file) ? diff.now(file) : undefined;
  const outline = text === undefined ? undefined : outlineTests(file, text, helpersOf(diff, diff.tree, file));
  if (!outline) return [];
  const lines = text!.split('\n');
  const starts = outline.tests.map(({ line }) => line);
  const outside = lines.slice(0, Math.min(...starts) - 1).join('\n');
  const mocked = KEEPS_ORIGINAL.test(text!) ? [] : Array.from(text!.matchAll(MOCKED_MODULE), ([, specifier]) => specifier);
  const imported = outline.imports
    .filter(([, specifier]) => !TOOLING.test(specifier) && !mocked.includes(specifier))
    .map(([local]) => local);
  // A function of the file that uses an import stands for it.
  const helpers = Array.from(outside.matchAll(/^\s*(?:async )?(?:function|const) (\w+)\b.*(?:\n[ \t].*)*/gm))
    .filter(([code]) => imported.some((name) => code.includes(name)))
    .map(([, name]) => name!);
  return outline.tests.map((test) => {
    const { path, line, names, assertions } = test;
    const own = lines.slice(line - 1, Math.min(...starts.filter((each) => each > line)) - 1).join('\n');
    const isCounted = assertions.length > 0 && WRITTEN_ASSERTION.test(own) && !REPEATS.test(own.replace(/^.*\n/, ''));
    return {
      file,
      path,
      line,
      asserts: strengthOf(test, own),
      assertions: isCounted ? assertions.length : undefined,
      firmAssertions: firmAmong(assertions),
      usesProduct: SETS_UP.test(text!) || [...imported, ...helpers].some((name) => names.has(name)),
      names,
      sameAs: firstOfCopies(test, outline.tests),
      rewordedFrom: rewordedFrom(test, outline.tests),
      // A hook may count the assertions of every test.
      assertsOnlyIfThrown: test.assertsOnlyIfThrown === true && !text!.includes('hasAssertions'),
    };
  });
}
