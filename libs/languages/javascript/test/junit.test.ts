import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blankCommand } from '@oguard/common';
import { expect, test } from 'vitest';
import { collectReports, stampReports } from '../src/checks/junit/collect.ts';
import { junit } from '../src/checks/junit/provider.ts';
import { evidenceOf, folderWith } from './builders.ts';

const collected = (xml, files = {}) => collectReports(['r.xml'], folderWith({ 'r.xml': xml, ...files }), {});
const resultsIn = ({ files }) => files.flatMap(({ tests }) => tests.map(({ path, status }) => `${path.join(' > ')}: ${status}`));
const PASSING = '<testsuite name="add"><testcase name="adds two"/></testsuite>';

test.each([
  [
    'AVA through tap-xunit',
    '<testsuites><testsuite name="Default" failures="1"><testcase name="#1 add › adds two"/><testcase name="#2 add › waits"><skipped/></testcase><testcase name="#3 breaks"><failure>---</failure></testcase></testsuite></testsuites>',
    ['add > adds two: passed', 'add > waits: skipped', 'breaks: failed'],
  ],
  [
    'tape through tap-xunit',
    '<testsuites><testsuite name="adds two"><testcase name="#1 should be equal"/></testsuite><testsuite name="breaks"><testcase name="#2 should be equal"><failure>operator: equal</failure></testcase></testsuite></testsuites>',
    ['adds two > should be equal: passed', 'adds two: passed', 'breaks: failed'],
  ],
  [
    'node-tap',
    '<testsuites><testsuite name="a.test.mjs"><testsuite name="add"><testcase name="adds two" classname="a.test.mjs &gt; add"/><testcase name="waits"><properties><property name="skip" value="true"/></properties></testcase></testsuite></testsuite></testsuites>',
    ['add > adds two: passed', 'add > waits: skipped'],
  ],
  [
    'karma',
    '<testsuite name="Chrome Headless 120.0.6099.0 (Linux x86_64)"><testcase name="add small adds two" classname="Chrome_Headless_120_0_6099_0_(Linux_x86_64).add small"/></testsuite>',
    ['add small > adds two: passed'],
  ],
  [
    'jest-junit',
    '<testsuites><testsuite name="add"><testcase classname="add adds two" name="add adds two"/><testcase classname=" stands alone" name=" stands alone"/></testsuite></testsuites>',
    ['add > adds two: passed', 'add > stands alone: passed'],
  ],
  [
    'go-junit-report',
    '<testsuites><testsuite name="shop/sum"><testcase name="TestAdd/adds_two" classname="shop/sum"/><testcase name="TestBreaks" classname="shop/sum"><failure message="Failed"><![CDATA[got 1]]></failure></testcase></testsuite></testsuites>',
    ['shop/sum > TestAdd > adds_two: passed', 'shop/sum > TestBreaks: failed'],
  ],
  [
    'PHPUnit',
    '<testsuites><testsuite name="/app/phpunit.xml"><testsuite name="Unit"><testsuite name="AddTest"><testcase name="testAddsTwo" classname="AddTest"/><testcase name="testThrows"><error type="TypeError">boom</error></testcase></testsuite></testsuite></testsuite></testsuites>',
    ['Unit > AddTest > testAddsTwo: passed', 'Unit > AddTest > testThrows: failed'],
  ],
  [
    "Node's runner",
    '<testsuites><testcase name="later" classname="test"><skipped type="todo"/><failure/></testcase><testcase name="adds two" classname="test"/></testsuites>',
    ['later: skipped', 'adds two: passed'],
  ],
  [
    'GoogleTest',
    '<testsuites><testsuite name="Add"><testcase name="Two" status="run" result="completed"/><testcase name="Off" status="notrun"/></testsuite></testsuites>',
    ['Add > Two: passed', 'Add > Off: skipped'],
  ],
  ['a byte-order mark and CRLF', `\uFEFF<?xml version="1.0"?>\r\n${PASSING}\r\n`, ['add > adds two: passed']],
  ["a package manager's banner", `\n> one@1.0.0 test\n${PASSING}\nDone in 1s.`, ['add > adds two: passed']],
  [
    'colour codes',
    '<testsuite><testcase name="red"><failure message="&#27;[31mno">\u001B[31mno\u0007</failure></testcase></testsuite>',
    ['red: failed'],
  ],
])('it reads %s', (_name, xml, expected) => {
  const report = collected(xml);
  expect([report.problem, resultsIn(report)]).toEqual([undefined, expected]);
});

test("RSpec's joined titles are split where the file spells one out", () => {
  const xml =
    '<testsuite name="rspec"><testcase classname="spec.add_spec" name="Sum#add with numbers adds two" file="./spec/add_spec.rb"/></testsuite>';
  const { files } = collected(xml, { 'spec/add_spec.rb': "describe Sum do\n  it 'adds two' do\n  end\nend\n" });
  expect(files).toMatchObject([
    { file: expect.stringMatching(/add_spec\.rb$/), tests: [{ path: ['Sum#add with numbers', 'adds two'], line: 2 }] },
  ]);
});

test.each([
  ['', 'r.xml is empty'],
  [PASSING.slice(0, -5), 'r.xml is cut short, or is not well-formed XML'],
  [`${PASSING}<testsuite><testcase name="cut"`, 'r.xml is cut short, or is not well-formed XML'],
  ['<test-run><test-case result="Passed"/></test-run>', 'r.xml is not JUnit XML: its root element is <test-run>'],
  ['<testsuites/>', 'r.xml lists no test'],
  ['<testsuite errors="1"><testcase name="a"/></testsuite>', 'r.xml counts a failure, and shows no test that failed'],
])('the report %j gives no result', (xml, cause) => {
  expect(collected(xml).problem.reason).toBe(`The JUnit report ${cause}`);
});

test('only what the run wrote is read, and only a new report is removed', () => {
  const dir = folderWith({ 'out/old.xml': PASSING.replace('two', 'none'), 'out/again.xml': '' });
  const before = stampReports(['out/**/*.xml'], dir);
  expect(collectReports(['out/old.xml'], dir, before).problem.reason).toContain('out/old.xml is from an earlier run');
  writeFileSync(join(dir, 'out/again.xml'), Buffer.from(`\uFEFF${PASSING}`, 'utf16le'));
  expect(collectReports(['out/*.xml', 'other.xml'], dir, before).problem.reason).toContain('other.xml was not written');
  writeFileSync(join(dir, 'out/new.xml'), PASSING.replace('two', 'three'));
  expect(resultsIn(collectReports(['out/**/*.xml'], dir, before))).toEqual([
    'add > adds two: passed',
    'add > adds three: passed',
  ]);
  expect(['old', 'again', 'new'].map((name) => existsSync(join(dir, `out/${name}.xml`)))).toEqual([true, true, false]);
});

test.each([
  [0, PASSING, 'passed'],
  [1, PASSING, 'failed'],
  [0, PASSING.replace('/>', '><failure/></testcase>'), 'failed'],
  [0, '<test', 'unknown'],
  [1, '<test', 'failed'],
])('exit status %i with the report %s has %s', (exitCode, xml, status) => {
  const command = { ...blankCommand('test:one', 'test', { name: 'one', root: '.' }, 'run', 'policy'), junit: ['r.xml'] };
  expect(junit.read(command, [[]], evidenceOf({ exitCode, report: JSON.stringify(collected(xml)) }))).toMatchObject([{ status }]);
});
