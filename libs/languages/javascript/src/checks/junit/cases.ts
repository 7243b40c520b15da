// Reads the test cases of a JUnit XML report. The format has no standard, so this takes what real runners write.
import { readXml, under, type XmlElement } from '@oguard/common';
import type { ReportedError, TestCase } from '@oguard/model';

export interface JUnitCase {
  /** The names of the `testsuite` elements around it, outermost first. */
  suites: string[];
  classname: string;
  name: string;
  file: string | undefined;
  line: number | undefined;
  status: TestCase['status'];
  /** For a pass, those of its earlier tries. A bare one has only a type. */
  errors: (ReportedError & { isBare: boolean })[];
  durationMs: number;
}

/** Why a report cannot be read, as the end of a sentence. */
interface Unreadable {
  fault: string;
}

/** Runners copy colour codes and other control characters into messages, where XML forbids them. */
const FORBIDDEN =
  // oxlint-disable-next-line no-control-regex
  /(?:\x1b|&#27;|&#x0*1b;)\[[\d;]*m|[\0-\x08\v\f\x0e-\x1f]|&#(?:x0*(?:[0-8bcef]|1[\da-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));/gi;

/** A report that was taken from a command's output may have a banner before it, and more lines after it. */
function documentIn(text: string): string {
  const start = Math.max(0, text.search(/<\?xml|<testsuites?[\s>/]/));
  const root = /<(testsuites?)[\s>/]/.exec(text)?.[1];
  const end = text.lastIndexOf(`</${root}>`);
  const rest = end < 0 ? '' : text.slice(end + `</${root}>`.length);
  return text.slice(start, rest.includes('<test') ? undefined : text.length - rest.length).replace(FORBIDDEN, '');
}

export function casesIn(text: string): JUnitCase[] | Unreadable {
  if (text.trim() === '') return { fault: 'is empty' };
  const root = readXml(documentIn(text));
  if (!root) return { fault: 'is cut short, or is not well-formed XML' };
  if (!/^testsuites?$/.test(root.name)) return { fault: `is not JUnit XML: its root element is <${root.name}>` };
  const cases = casesUnder(root, [], undefined);
  const counted = [root, ...under(root, 'testsuite')].some(
    ({ attributes }) => Number(attributes.failures) > 0 || Number(attributes.errors) > 0,
  );
  // Some count a test that is left to do as a failure.
  const isExplained = cases.some(({ status, errors }) => status !== 'passed' || errors.length > 0);
  return counted && !isExplained ? { fault: 'counts a failure, and shows no test that failed' } : cases;
}

function casesUnder(element: XmlElement, outer: string[], outerFile: string | undefined): JUnitCase[] {
  const { name = '', file = outerFile } = element.attributes;
  const suites = element.name === 'testsuite' ? [...outer, name] : outer;
  const inner = under(element, 'testsuite', 'testcase');
  const own = element.children.flatMap((child) => {
    const each = child as XmlElement;
    if (each.name === 'testsuite') return casesUnder(each, suites, file);
    return each.name === 'testcase' ? caseOf(each, suites, file) : [];
  });
  // A hook's failure may stand in the suite itself.
  const fails = failuresOf(element).length > 0 && inner.length === 0;
  return fails ? [...own, { ...caseOf(element, outer, file), status: 'failed' }] : own;
}

const failuresOf = (element: XmlElement): XmlElement[] => [...under(element, 'failure'), ...under(element, 'error')];

function caseOf(element: XmlElement, suites: string[], suiteFile: string | undefined): JUnitCase {
  const { name = '', classname = '', file = suiteFile, line, time = '' } = element.attributes;
  const status = statusOf(element);
  const retries = [...under(element, 'flakyFailure'), ...under(element, 'flakyError')];
  return {
    suites,
    classname,
    name,
    file,
    line: Number(line) || undefined,
    status,
    errors: { failed: failuresOf(element), passed: retries, skipped: [] }[status].map(errorOf),
    durationMs: Number(time.replaceAll(',', '')) * 1000 || 0,
  };
}

function statusOf(element: XmlElement): TestCase['status'] {
  // node-tap says so in a property.
  const isMarked = under(element, 'properties', 'property').some(
    ({ attributes: { name = '', value } }) => /^(skip|todo)$/.test(name) && value !== 'false',
  );
  if (under(element, 'skipped').length > 0 || isMarked) return 'skipped';
  const stated = [element.attributes.status, element.attributes.result].filter((word): word is string => Boolean(word));
  if (failuresOf(element).length > 0 || stated.some((word) => /^(fail|error)/i.test(word))) return 'failed';
  // A word that is not known to mean a pass proves nothing.
  return stated.every((word) => /^(run|pass(ed)?|success(ful)?|ok|completed)$/i.test(word)) ? 'passed' : 'skipped';
}

function errorOf(element: XmlElement): JUnitCase['errors'][number] {
  const { message = '', type = '' } = element.attributes;
  // TAP's converters keep the marks and the indentation of its YAML block.
  const body = element.text.replace(/^\s*---\n([^]*)\.\.\.\s*$/, (_, block: string) => block.replace(/^ {12}/gm, '')).trim();
  // Some put a mere `Failed` in the attribute, and the rest in the text.
  const whole = body.includes(message.trim()) ? body : `${message}\n${body}`.trim();
  return { message: whole || type || 'failed', stack: body, isBare: whole === '' };
}
