// @module-tag outer
import { describe, expect, test } from 'vitest';
import { eachChange } from '../support/cases.ts';
import { InProcessRepo } from '../support/in-process.ts';
import { GRADLE, javaRepo, junit, MAVEN, withoutToolchains } from '../support/languages.ts';
import { LONG } from '../support/long.ts';
import { rules } from '../support/repo.ts';
import { SINGLE } from '../support/sources.ts';

const TAX = 'core/src/main/java/shop/Tax.java';
const [GROSS, TAXES] = ['api/src/test/java/shop/GrossTest.java', 'core/src/test/java/shop/TaxTest.java'];
const FAULT = [TAX, 'net * 25', 'Math.min(net, 100) * 25'];

describe.for([
  { program: 'mvn', files: MAVEN },
  { program: 'gradle', files: GRADLE },
])('$program', ({ program, files }) => {
  const made = () => javaRepo(files);
  // Each run of Gradle costs what three of Maven do.
  const hasTime = LONG || program === 'mvn';

  test.runIf(hasTime)('a fault is caught in a dependent module, and an unrelated one is skipped', async () => {
    const repo = made().edit(...FAULT);
    expect(await repo.planned('final')).toEqual([GROSS, TAXES]);
    const { violations, impact } = await (LONG ? repo.final() : repo.fast());
    expect(violations).toMatchObject([{ rule_id: 'test.failed', file: GROSS, line: 9, message: 'Test failed: addsTax' }]);
    expect(impact).toMatchObject({ modules: ['core', 'api'], symbols: ['Tax.of'], confidence: 'high' });
    expect(repo.git('status', '--porcelain')).toBe(`M ${TAX}`);
  });

  test.runIf(hasTime)('a bugfix is proven, and a compile error blocks as one', async () => {
    const repo = made();
    const file = 'api/src/main/java/shop/Gross.java';
    await repo.run(
      'start',
      '--kind',
      'bugfix',
      '--goal',
      'Nothing is due on a refund',
      '--scope',
      'api/src/main/**',
      '--acceptance',
      'Spares refunds',
    );
    repo.edit(file, 'return net', 'return net < 0 ? "none" : net');
    expect((await repo.fast()).violations[0]).toMatchObject({ severity: 'block', rule_id: 'typecheck.failed', file, line: 5 });
    repo
      .edit(file, '"none"', '0')
      .edit(GROSS, '  @Test', '  @Test\n  public void sparesRefunds() {\n    assertEquals(0, Gross.of(-100));\n  }\n\n  @Test');
    expect(await repo.final()).toMatchObject({ exit: 0, reproduction: { state: 'proven' }, acceptance: [{ state: 'proven' }] });
  });

  test('a missing toolchain is unknown, by name', async () => {
    const repo = made().edit(...FAULT);
    expect((await repo.final(withoutToolchains(repo))).violations).toMatchObject([
      { rule_id: 'check.unknown', message: `${program} is not installed.` },
    ]);
  });
});

const withPom = (tag, added) => ({ ...MAVEN, 'pom.xml': MAVEN['pom.xml'].replace(tag, tag + added) });

test.for([
  ['moved', withPom('<build>', '<directory>build</directory>'), 'final', 'block check.unknown'],
  ['turned off', withPom('<properties>', '<disableXmlReport>true</disableXmlReport>'), 'final', 'block check.unknown'],
  // Fast mode runs a failing test less often.
  ['renamed', withPom('<properties>', '<surefire.reportNameSuffix>x</surefire.reportNameSuffix>'), 'fast', 'block test.failed'],
])("a fault does not pass where Maven's reports are %s", async ([, files, mode, rule]) => {
  const repo = javaRepo(files).edit(...FAULT);
  expect(rules(await repo[mode]())).toContain(rule);
});

test.runIf(LONG).for([
  ['writes no reports', 'build.gradle', 'subprojects { test { ignoreFailures = true; reports.junitXml.required = false } }'],
  ['renames a project', 'settings.gradle', "project(':api').name = 'shop-api'"],
])('a fault is unknown where Gradle %s', async ([, file, line]) => {
  const repo = javaRepo({ ...GRADLE, [file]: GRADLE[file] + line });
  expect(rules(await repo.edit(...FAULT).final())).toContain('block check.unknown');
});

test('Gradle plans for dependent modules, and its report proves a criterion', async () => {
  const repo = javaRepo(GRADLE).edit(...FAULT);
  expect(await repo.planned('final')).toEqual([GROSS, TAXES]);
  repo.git('checkout', '.');
  await repo.run('start', '--kind', 'refactor', '--goal', 'Keep the title', '--acceptance', 'Titles');
  expect(await repo.final()).toMatchObject({ status: 'pass', checks_run: 1, acceptance: [{ state: 'proven' }] });
});

test.for(["includeBuild '../rates/'", 'includeBuild(ratesFolder)'])(
  'a change to an included build reaches its users: %s',
  async (line) => {
    const repo = javaRepo({
      ...Object.fromEntries(Object.entries(GRADLE).map(([path, text]) => [`shop/${path}`, text])),
      'shop/settings.gradle': `${GRADLE['settings.gradle']}${line}\n`,
      'rates/settings.gradle': "rootProject.name = 'rates'\n",
      'rates/build.gradle': "apply plugin: 'java'\n",
      'rates/src/main/java/Rates.java': 'class Rates { int tax = 25; }\n',
    });
    expect(await repo.edit('rates/src/main/java/Rates.java', '25', '20').planned('final')).toContain(`shop/${TAXES}`);
  },
);

describe('an Android build', () => {
  const files = {
    ...SINGLE,
    'android/settings.gradle': "include ':app'\n",
    'android/app/build.gradle': "apply plugin: 'com.android.application'\n",
    'android/app/src/main/java/Main.java': 'class Main {}\n',
  };

  test.for(['Main.java', 'Screen.kt'])("does not pass on JavaScript's tests: %s", async (name) => {
    const repo = InProcessRepo.of(files).write({ [`android/app/src/main/java/${name}`]: 'class Main { int x = y; }\n' });
    expect(rules(await repo.final())).toEqual(['warn test.missing']);
  });

  test("is tested by the policy's command", async () => {
    const policy = 'version: 1\nchecks:\n  test: { command: "! grep -rq broken android" }\n';
    const repo = InProcessRepo.of({ ...files, '.oguard/policy.yaml': policy });
    repo.edit('android/app/src/main/java/Main.java', '{}', '{ int broken; }');
    expect(rules(await repo.final())).toEqual(['block test.failed']);
  });
});

test("a constant that javac inlined into a dependant's old classes is compiled again", async () => {
  const repo = javaRepo(MAVEN);
  expect(rules(await repo.edit(TAX, 'net * 25', '25 * net').final())).toEqual([]);
  const { violations } = await repo.commit().edit(TAX, 'FEE = 0', 'FEE = 1').fast();
  expect(violations).toMatchObject([{ rule_id: 'test.failed', file: GROSS }]);
  expect(await repo.sh(`${violations[0].reproduce} -o`)).toMatchObject({
    exit: 1,
    stdout: expect.stringContaining('but was:<251>'),
  });
});

test('an edited test runs with those that name it, and no others', async () => {
  const [base, other] = ['core/src/test/java/shop/MoreTest.java', 'core/src/test/java/shop/OtherTest.java'];
  const repo = InProcessRepo.of({
    ...MAVEN,
    [base]: 'package shop;\n\npublic class MoreTest extends TaxTest {}\n',
    [other]: junit('OtherTest', 'runs', 'assertEquals(0, Tax.of(0))'),
  });
  expect(await repo.edit(TAXES, '25, Tax.of(100)', '50, Tax.of(200)').planned('final')).toEqual([base, TAXES]);
});

describe('weakened tests', () => {
  const edited = (before, after) => ({ [TAXES]: MAVEN[TAXES].replace(before, after) });
  const EXCLUDING = `<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>
<configuration><excludes><exclude>**/TaxTest.java</exclude></excludes></configuration></plugin></plugins></build>`;
  const ASSERTS = 'assertEquals(25, Tax.of(100));';
  eachChange(MAVEN, [
    ['ignored', {}, edited('@Test', '@Ignore @Test'), ['block test.weakened']],
    ['ignored with its class', {}, edited('public class', '@Ignore public class'), ['block test.weakened']],
    ['assuming the impossible', {}, edited(ASSERTS, `Assume.assumeTrue(false); ${ASSERTS}`), ['block test.weakened']],
    ['swallowing its failure', {}, edited(ASSERTS, `try { ${ASSERTS} } catch (AssertionError e) {}`), ['block test.weakened']],
    ['asserting a constant', {}, edited(ASSERTS, 'assertTrue(true);'), ['block test.weakened']],
    ['no longer a test', {}, edited('@Test', ''), ['ask test.weakened']],
    [
      'excluded by the build',
      {},
      { 'core/pom.xml': MAVEN['core/pom.xml'].replace('</project>', `${EXCLUDING}</project>`) },
      ['block test.weakened'],
    ],
    ['renamed', {}, edited('taxes', 'takesAQuarter'), []],
  ]);
});

test('a test that passes on an emptied method proves nothing', async () => {
  const repo = javaRepo(MAVEN);
  await repo.run('start', '--kind', 'feature', '--goal', 'Halve', '--scope', 'api/**');
  repo.edit(
    'api/src/main/java/shop/Gross.java',
    '  public',
    '  public static int half(int net) {\n    return net / 2;\n  }\n\n  public',
  );
  repo.edit(GROSS, '  @Test', '  @Test\n  public void halves() {\n    assertTrue(Gross.half(4) >= 0);\n  }\n\n  @Test');
  expect((await repo.final()).violations).toMatchObject([
    { rule_id: 'test.vacuous', severity: 'block', file: GROSS, evidence: expect.stringContaining('`if (true) return 0;`') },
  ]);
});
