import { expect, test } from 'vitest';
import { GRADLE, javaRepo, junit, MAVEN, PYTHON, RUST } from '../support/languages.ts';
import { inLongRun } from '../support/long.ts';
import { SteadyRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { inRings, OUTER } from '../support/rings.ts';
import { nodeTest, SINGLE } from '../support/sources.ts';

const ADD = "import { add } from './add.js';";
const JS = {
  ...SINGLE,
  'src/other.test.js': nodeTest(`${ADD}\nif (add(9, 1) === 10) test('big', () => assert.equal(add(9, 2), 11));`, {
    small: 'assert.equal(add(1, 1), 2)',
  }),
};
const [PY, RS, JAVA] = ['py/api/tests/test_gross.py', 'crates/api/tests/gross.rs', 'api/src/test/java/shop/GrossTest.java'];
const JAVA_TAX = 'core/src/main/java/shop/Tax.java';
const FEATURED = {
  ...RUST,
  'crates/api/Cargo.toml': `${RUST['crates/api/Cargo.toml']}[features]\ndefault = ["x"]\nx = []\n`,
  'crates/api/src/lib.rs': `${RUST['crates/api/src/lib.rs']}mod more;\n`,
  'crates/api/src/more.rs': `#[cfg(feature = "x")]\n${RUST[RS].replace('shop_api', 'crate')}`,
};
const DROPS = 'def pytest_collection_modifyitems(items):\n    items[:] = [each for each in items if "adds" not in each.name]\n';
const RUNS_WHOLE = {
  'pom.xml': MAVEN['pom.xml'].replace('<build>', '<build><testSourceDirectory>src/test/java</testSourceDirectory>'),
};

inRings.for(
  [
    ['a condition on the code', JS, 'src/other.test.js', (repo) => repo.edit('src/add.js', 'a + b', 'a === 9 ? 0 : a + b')],
    ['an exit', JS, 'src/add.test.js', (repo) => repo.edit('src/add.js', 'return', 'if (a === 2) process.exit(0);\n  return')],
    ['a hook of pytest', PYTHON, PY, (repo) => repo.write({ 'py/api/conftest.py': DROPS })],
    [
      'a later function of its name',
      PYTHON,
      PY,
      (repo) => repo.append(PY, '\n    def test_adds_tax(self):\n        assert shop_api.gross(0) == 0\n'),
    ],
    ['a feature of Cargo', FEATURED, 'crates/api/src/more.rs', (repo) => repo.edit('crates/api/Cargo.toml', '["x"]', '[]')],
    ['an abstract class', MAVEN, JAVA, (repo) => repo.edit(JAVA, 'public class', 'public abstract class')],
    ...inLongRun(
      [
        'a setting of pytest',
        PYTHON,
        PY,
        (repo) => repo.append('py/api/pyproject.toml', '[tool.pytest.ini_options]\npython_classes = "Check"\n'),
      ],
      ['a constructor', PYTHON, PY, (repo) => repo.append(PY, '\n    def __init__(self):\n        pass\n')],
      [
        'an abstract class in a module that runs whole',
        {
          ...MAVEN,
          ...RUNS_WHOLE,
          'api/src/test/java/shop/PingTest.java': junit('PingTest', 'pings', 'assertEquals(0, Gross.of(0))'),
        },
        JAVA,
        (repo) => repo.edit(JAVA, 'public class', 'public abstract class'),
      ],
      ['a pattern of Gradle', GRADLE, JAVA, (repo) => repo.append('api/build.gradle', "test { include '**/*Spec*' }\n")],
    ),
  ],
  ([, files]) => files !== JS,
)('a test that %s keeps out of the run is weakened', async ([, files, file, change]) => {
  const { violations } = await change(files === JS ? SteadyRepo.of(files) : javaRepo(files)).final();
  expect(violations.filter(({ rule_id }) => rule_id === 'test.weakened')).toMatchObject([{ severity: 'block', file }]);
});

test('cases that go with the rows of a table in a source file are warned of', async () => {
  const loop = `${ADD}\nimport { ROWS } from './rows.js';\nfor (const [a, sum] of ROWS) test(\`doubles \${a}\`, () => assert.equal(add(a, a), sum));`;
  const repo = SteadyRepo.of({
    ...SINGLE,
    'src/rows.js': 'export const ROWS = [[1, 2], [2, 4]];\n',
    'src/rows.test.js': nodeTest(loop, {}),
  });
  expect((await repo.edit('src/rows.js', ', [2, 4]', '').final()).violations).toMatchObject([
    { rule_id: 'test.weakened', severity: 'warn', file: 'src/rows.js', evidence: 'Run at the baseline: doubles 2' },
  ]);
});

test('a test that a new class inherits is not missed', OUTER, async () => {
  const repo = javaRepo(MAVEN).edit(JAVA, 'public class', 'public abstract class');
  repo.write({ 'api/src/test/java/shop/HeirTest.java': 'package shop;\n\npublic class HeirTest extends GrossTest {}\n' });
  expect(rules(await repo.final())).toEqual([]);
});

test('a test that ends Maven is a failure', OUTER, async () => {
  const repo = javaRepo({ ...MAVEN, '.mvn/maven.config': MAVEN['.mvn/maven.config'].replace('forkCount=1', 'forkCount=0') });
  expect(rules(await repo.edit(JAVA_TAX, 'return net', 'System.exit(0);\n    return net').final())).toContain(
    'block test.failed',
  );
});
