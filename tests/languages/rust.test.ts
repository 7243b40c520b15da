// @module-tag outer
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { eachChange } from '../support/cases.ts';
import { InProcessRepo } from '../support/in-process.ts';
import { RUST, withoutToolchains } from '../support/languages.ts';
import { rules } from '../support/repo.ts';
import { SINGLE } from '../support/sources.ts';

const [TAX, GROSS] = ['crates/core/src/tax.rs', 'crates/api/tests/gross.rs'];
const FAULT = [TAX, 'net * 25', 'net.min(100) * 25'];
const adding = (name, body) => [TAX, '    #[test]', `    #[test]\n    fn ${name}() {\n        ${body};\n    }\n\n    #[test]`];

test('a fault is caught in a dependent crate, and an unrelated one is skipped', async () => {
  const repo = InProcessRepo.of(RUST).edit(...FAULT);
  expect(await repo.planned('final')).toEqual(['crates/api/src/lib.rs', GROSS, 'crates/core/src/lib.rs']);
  const { violations, impact } = await repo.final();
  expect(violations).toMatchObject([{ rule_id: 'test.failed', file: GROSS, line: 3, message: 'Test failed: adds_tax' }]);
  expect(impact).toMatchObject({ modules: ['shop_core', 'shop_api'], symbols: ['tax'], confidence: 'high' });
  expect(repo.git('status', '--porcelain')).toBe(`M ${TAX}`);
  expect(await repo.sh(violations[0].reproduce)).toMatchObject({ exit: 101, stdout: expect.stringContaining('left: 225') });

  repo.edit(TAX, 'net.min(100) * 25', '[net][net as usize / 200] * 25');
  expect((await repo.fast()).violations).toMatchObject([
    { rule_id: 'test.failed', file: GROSS, thrown_at: { file: TAX, line: 2 } },
  ]);
});

test('a feature that another crate turns on is tested, as it is at the root', async () => {
  const repo = InProcessRepo.of({
    '.gitignore': 'target\n',
    'Cargo.toml': '[workspace]\nresolver = "2"\nmembers = ["a", "b"]\n',
    'a/Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n[features]\nextra = []\nunused = []\n',
    'a/src/lib.rs': [
      '#[cfg(feature = "extra")]\npub fn two() -> i32 { 1 + 1 }',
      '#[cfg(feature = "extra")]\n#[test]\nfn is_two() { assert_eq!(two(), 2); }',
      '#[cfg(feature = "unused")]\ncompile_error!("nobody turns this on");\n',
    ].join('\n'),
    'b/Cargo.toml':
      '[package]\nname = "b"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\na = { path = "../a", features = ["extra"] }\n',
    'b/src/lib.rs': '',
  }).edit('a/src/lib.rs', '1 + 1', '1 + 2');
  const { violations } = await repo.fast();
  expect(violations).toMatchObject([{ rule_id: 'test.failed', file: 'a/src/lib.rs', message: 'Test failed: is_two' }]);
  expect((await repo.sh(violations[0].reproduce)).exit).toBe(101);
});

test.for(['1', '2'])('a feature that another crate turns on further down is on too, with resolver %s', async (resolver) => {
  const crate = (name, rest) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}\n`;
  const repo = InProcessRepo.of({
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': `[workspace]\nresolver = "${resolver}"\nmembers = ["top", "mid", "low", "side"]\n`,
    'low/Cargo.toml': crate('low', '[features]\nextra = []'),
    'low/src/lib.rs': 'pub fn two() -> i32 { if cfg!(feature = "extra") { 1 + 1 } else { 2 } }\n#[test]\nfn is_low() {}\n',
    'mid/Cargo.toml': crate('mid', '[lib]\ntest = false\ndoctest = false\n[dependencies]\nlow = { path = "../low" }'),
    'mid/src/lib.rs': 'pub use low::two;\n',
    'top/Cargo.toml': crate('the-top', '[dependencies]\nmid = { path = "../mid" }'),
    'top/src/lib.rs': '//! ```\n//! assert_eq!(mid::two(), 2);\n//! ```\n#[test]\nfn is_two() { assert_eq!(mid::two(), 2); }\n',
    'side/Cargo.toml': crate(
      'side',
      '[lib]\ntest = false\ndoctest = false\n[dependencies]\nlow = { path = "../low", features = ["extra"] }',
    ),
    'side/src/lib.rs': '',
  });
  // The other package's failure is its own.
  repo.edit('low/src/lib.rs', 'is_low() {}', 'is_low() { assert_eq!(two(), 3); }');
  expect((await repo.fast()).violations).toMatchObject([{ file: 'low/src/lib.rs', message: 'Test failed: is_low' }]);
  const { violations } = await repo.edit('low/src/lib.rs', '1 + 1', '1 + 2').final();
  expect(violations).toMatchObject([
    { rule_id: 'test.failed', file: 'top/src/lib.rs' },
    { rule_id: 'test.failed', file: 'top/src/lib.rs' },
  ]);
  expect(await repo.sh(violations[0].reproduce)).toMatchObject({
    exit: 101,
    stdout: expect.stringContaining('is_two ... FAILED'),
  });
});

const EXAMPLE = '/// ```\n/// assert_eq!(shop_core::tax(4), 1);\n/// ```\n';

test.for(['doctest = false', 'crate-type = ["rlib"]\ndoctest = false', '"doctest" = false'])(
  'documented examples that the manifest turns off are weakened: %j',
  async (setting) => {
    const repo = InProcessRepo.of({ ...RUST, 'crates/core/src/tax.rs': EXAMPLE + RUST['crates/core/src/tax.rs'] });
    expect(rules(await repo.append('crates/core/Cargo.toml', `[lib]\n${setting}\n`).fast())).toEqual(['block test.weakened']);
  },
);

test('turning off the kinds of test that a library does not have weakens nothing', async () => {
  const repo = InProcessRepo.of(RUST).append('crates/core/Cargo.toml', '[lib]\ndoctest = false\n');
  expect(rules(await repo.append('crates/api/Cargo.toml', '[lib]\ntest = false\n').final())).toEqual([]);
});

test('a quiet Cargo still gives a result for each test', async () => {
  const repo = InProcessRepo.of({ ...RUST, '.cargo/config.toml': '[term]\nquiet = true\n' }).edit(...FAULT);
  expect((await repo.fast()).violations).toMatchObject([{ file: GROSS, message: 'Test failed: adds_tax' }]);
});

test('a bugfix is proven by a test in the very file that it mends, but not by one that the baseline cannot compile', async () => {
  const repo = InProcessRepo.of(RUST);
  await repo.run(
    'start',
    '--kind',
    'bugfix',
    '--goal',
    'No tax on refunds',
    '--scope',
    'crates/core/src/**',
    '--acceptance',
    'Refunds are free',
  );
  await repo.run('prove', 'ac-1', '--test', `${TAX}::spares_refunds`);
  repo.edit(TAX, 'net * 25 / 100\n}', 'floor(net) * 25 / 100\n}\n\nfn floor(net: i32) -> i32 {\n    net.max(0)\n}');
  repo.edit(...adding('spares_refunds', 'assert_eq!(floor(-100), 0)'));
  expect(rules(await repo.final())).toEqual(['block bugfix.no-reproduction']);
  repo.edit(TAX, 'floor(-100)', 'tax(-100)');
  expect(await repo.final()).toMatchObject({ exit: 0, reproduction: { state: 'proven' }, acceptance: [{ state: 'proven' }] });
});

test('a feature is shown by the tests of its new module', async () => {
  const repo = InProcessRepo.of(RUST);
  await repo.run('start', '--kind', 'feature', '--goal', 'Halve a price', '--scope', 'crates/web/**');
  repo.append('crates/web/src/lib.rs', 'pub mod half;\n');
  repo.write({
    'crates/web/src/half.rs':
      'pub fn half(n: i32) -> i32 {\n    n / 2\n}\n\n#[test]\nfn halves() {\n    assert_eq!(half(4), 2);\n}\n',
  });
  expect(await repo.final()).toMatchObject({ exit: 0, proofs: [{ state: 'proven' }] });
});

test('a refactor cannot bend the test beside the code', async () => {
  const repo = InProcessRepo.of({ ...RUST, 'crates/api/tests': null });
  await repo.run('start', '--kind', 'refactor', '--goal', 'Tidy', '--scope', 'crates/core/**');
  expect(rules(await repo.edit(TAX, 'net * 25', 'net * 20').edit(TAX, '100), 25', '100), 20').final())).toEqual([
    'block test.expectation-changed',
  ]);
});

test("a compile error in a dependant is one finding, at the dependant's line", async () => {
  const repo = InProcessRepo.of(RUST).edit(TAX, '-> i32', '-> i64').edit(TAX, 'net * 25', 'net as i64 * 25');
  const { violations } = await repo.final();
  expect(new Set(violations.map(({ rule_id, file, line }) => `${rule_id} ${file}:${line}`))).toEqual(
    new Set(['typecheck.failed crates/api/src/lib.rs:2']),
  );
  expect(violations.filter(({ message }) => message.startsWith('E0308'))).toHaveLength(1);
});

test('documented examples are tests, and a file moved in with an old time is built', async () => {
  const documented = '/// ```\n/// assert_eq!(shop_web::one(), 1);\n/// ```\npub fn one() -> i32 {\n    1\n}\n';
  const repo = InProcessRepo.of({
    ...RUST,
    'crates/web/src/lib.rs': documented,
    'crates/web/tests/one.rs': '#[test]\nfn is_one() {\n    assert_eq!(shop_web::one(), 1);\n}\n',
  });
  expect(rules(await repo.edit('crates/web/src/lib.rs', '    1', '    2 - 1').final())).toEqual([]);
  await repo.commit().edit('crates/web/src/lib.rs', '2 - 1', '2').sh('touch -d 2020-01-01 crates/web/src/lib.rs');
  expect((await repo.final()).violations.map(({ message }) => message).toSorted()).toEqual([
    'Test failed: crates/web/src/lib.rs > the example of one',
    'Test failed: is_one',
  ]);
});

test('a test that ends the process with status 0 is no pass', async () => {
  const repo = InProcessRepo.of(RUST).append('crates/web/src/lib.rs', '#[test]\nfn leaves() {\n    std::process::exit(0);\n}\n');
  expect(rules(await repo.final())).toEqual(['block test.failed']);
});

test("a web app's pages at the root run no crate's tests, though its data does", async () => {
  const repo = InProcessRepo.of({
    ...SINGLE,
    'native/Cargo.toml': RUST['crates/web/Cargo.toml'],
    'native/src/lib.rs': RUST['crates/web/src/lib.rs'],
  });
  expect(await repo.write({ 'index.html': '<p>' }).planned('final')).not.toContain('native/src/lib.rs');
  expect(await repo.write({ 'rates.csv': '1' }).planned('final')).toContain('native/src/lib.rs');
});

test.for([
  ['index.html', 'include_str!("../../index.html");'],
  ['pages/home.html', 'std::fs::read_dir("../pages");'],
])('a page at the root runs the tests of a crate that names it: %s', async ([page, use]) => {
  const repo = InProcessRepo.of({
    ...SINGLE,
    'native/Cargo.toml': RUST['crates/web/Cargo.toml'],
    'native/src/lib.rs': `#[test]\nfn reads() {\n    ${use}\n}\n`,
  });
  expect(await repo.write({ [page]: '<p>' }).planned('final')).toContain('native/src/lib.rs');
});

test('a missing cargo is unknown, by name', async () => {
  const repo = InProcessRepo.of(RUST).edit(...FAULT);
  expect((await repo.final(withoutToolchains(repo))).violations).toMatchObject([
    { severity: 'block', rule_id: 'check.unknown', message: 'cargo is not installed.' },
  ]);
});

describe.runIf(spawnSync('rustup', ['--version']).status === 0)('a rustup without the toolchain is unknown, by name', () => {
  const unknown = (text) => [
    { severity: 'block', rule_id: 'check.unknown', message: expect.stringMatching(`^Cargo does not start: .*${text}`) },
  ];

  test('none is the default', async () => {
    const repo = InProcessRepo.of(RUST).edit(...FAULT);
    const { violations } = await repo.final({ env: { RUSTUP_HOME: repo.outside, RUSTUP_TOOLCHAIN: undefined } });
    expect(violations).toMatchObject(unknown('no default'));
  });

  test('the repository pins another', async () => {
    const repo = InProcessRepo.of({ ...RUST, 'rust-toolchain.toml': '[toolchain]\nchannel = "1.31.0"\n' }).edit(...FAULT);
    expect((await repo.final()).violations).toMatchObject(unknown('1.31.0.* is not installed'));
  });
});

describe('weakened tests', () => {
  const edited = (before, after) => ({ [TAX]: RUST[TAX].replace(before, after) });
  eachChange(RUST, [
    ['ignored', {}, edited('#[test]', '#[test]\n    #[ignore]'), ['block test.weakened']],
    ['left out of the build', {}, edited('cfg(test)', 'cfg(all(test, any()))'), ['block test.weakened']],
    ['asserting a constant', {}, edited('assert_eq!(tax(100), 25)', 'assert!(true)'), ['block test.weakened']],
    ['no longer a test', {}, edited('#[test]', ''), ['ask test.weakened']],
    [
      'a file of tests unhooked',
      { 'crates/web/src/lib.rs': '#[cfg(test)]\nmod tests;\n', 'crates/web/src/tests.rs': RUST['crates/web/src/lib.rs'] },
      { 'crates/web/src/lib.rs': '\n' },
      ['ask test.weakened'],
    ],
    [
      'turned off in the manifest',
      {},
      { 'crates/core/Cargo.toml': `${RUST['crates/core/Cargo.toml']}[lib]\ntest = false\n` },
      ['block test.weakened'],
    ],
    ['renamed', {}, edited('fn taxes', 'fn takes_a_quarter'), []],
  ]);
});

test('a test that passes on an emptied function proves nothing, and one that expects zero does', async () => {
  const repo = InProcessRepo.of(RUST).edit(TAX, 'pub fn tax', 'pub fn half(net: i32) -> i32 {\n    net / 2\n}\n\npub fn tax');
  await repo.run('start', '--kind', 'feature', '--goal', 'Halve', '--scope', 'crates/core/**');
  repo.edit(...adding('halves', 'assert!(half(1) >= 0)'));
  expect((await repo.final()).violations).toMatchObject([{ rule_id: 'test.vacuous', severity: 'block', file: TAX }]);
  expect(rules(await repo.edit(TAX, '>= 0', '== 0').final())).toEqual([]);
});
