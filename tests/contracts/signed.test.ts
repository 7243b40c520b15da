import { createPublicKey, verify } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readSigner, seal } from '@oguard/contract';
import { expect, test } from 'vitest';
import { RUNS_NOTHING } from '../support/cases.ts';
import { InProcessRepo } from '../support/in-process.ts';
import { rules } from '../support/repo.ts';
import { HARMLESS, SINGLE } from '../support/sources.ts';

const POLICY = '.oguard/policy.yaml';
const ENVELOPE = 'oguard-policy.json';
const ACME = 'version: 1\nforbid:\n  - { id: no-todo, pattern: TODO }\n';
const TODO = ['src/add.js', '// TODO\n'];

async function keyPair(repo, name) {
  const file = join(repo.outside, name);
  return { file, publicKey: (await repo.run('policy', 'keygen', file)).public_key };
}

async function sign(repo, text, key, ...flags) {
  return repo.write({ '../draft.yaml': text }).run('policy', 'sign', '../draft.yaml', '--key', key.file, ...flags);
}

const naming = (key, source = ENVELOPE) => `${RUNS_NOTHING}organisation: { policy: "${source}", keys: ${key.publicKey} }\n`;

async function governed(text = ACME, own = '') {
  const repo = InProcessRepo.of(SINGLE);
  const key = await keyPair(repo, 'acme.key');
  await sign(repo, text, key);
  return { repo: repo.write({ [POLICY]: naming(key) + own }).commit(), key };
}

test('keygen keeps the private key private, and the envelope is plain DSSE', async () => {
  const { repo, key } = await governed();
  expect(statSync(key.file).mode & 0o777).toBe(0o600);
  expect((await repo.run('policy', 'keygen', key.file)).error.code).toBe('key-exists');
  expect((await repo.run('policy', 'keygen', 'keys/in-repo.key')).error.code).toBe('key-exposed');

  const { payloadType, payload, signatures } = JSON.parse(repo.read(ENVELOPE));
  const body = Buffer.from(payload, 'base64').toString();
  const signed = Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${body.length} ${body}`);
  expect(verify(null, signed, createPublicKey(readFileSync(key.file)), Buffer.from(signatures[0].sig, 'base64'))).toBe(true);
  const valid = { exit: 0, status: 'valid', signer: key.publicKey, policy: ACME };
  expect(await repo.run('policy', 'verify')).toMatchObject(valid);
  expect(await repo.run('policy', 'verify', `my repo/${ENVELOPE}`, '--key', 'acme.key.pub', { cwd: '..' })).toMatchObject(valid);
  expect((await sign(repo, 'version: 1\nforbidd: []\n', key)).error.next_action).toBe('Did you mean forbid?');
});

test('a signed policy expires after a year unless it is told otherwise, and one with no expiry still opens', async () => {
  const { repo, key } = await governed();
  const { issued, expires } = await repo.run('policy', 'verify');
  expect(Math.round((Date.parse(expires) - Date.parse(issued)) / 86_400_000)).toBe(365);
  repo.write({ [ENVELOPE]: seal('policy', { policy: ACME }, readSigner(key.file)) });
  expect(await repo.run('policy', 'verify')).toMatchObject({ status: 'valid', expires: null });
});

test('the signed policy is the top layer, which the repository cannot soften', async () => {
  const acme = `${ACME}checks:\n  audit: { command: exit 1, when: fast }\n`;
  const { repo } = await governed(acme, 'severity: { no-todo: warn }\n');
  repo.edit(POLICY, 'checks:\n', 'checks:\n  audit: { command: "true", when: fast }\n').commit();
  const { rules: compiled } = await repo.run('contract');
  expect(compiled.filter(({ id }) => id === 'no-todo' || id === 'audit')).toMatchObject([
    { id: 'audit', layer: 'organisation', precedence: 0, terms: { command: 'exit 1' } },
    { id: 'no-todo', layer: 'organisation', provenance: `${ENVELOPE}:3` },
    { id: 'audit', layer: 'global', ignored: expect.any(String) },
    { id: 'no-todo', layer: 'global', ignored: expect.any(String) },
  ]);
  expect(rules(await repo.append(...TODO).final())).toContain('block no-todo');
  repo.write({ [POLICY]: RUNS_NOTHING });
  expect(rules(await repo.final())).toEqual(expect.arrayContaining(['block no-todo', 'block policy.loosened']));
});

test('a changed, expired, missing, untrusted or older policy is an error', async () => {
  const { repo, key } = await governed();
  const errorWith = async (text) => {
    const { exit, error } = await repo.write({ [ENVELOPE]: text }).fast();
    return `${exit} ${error?.code}`;
  };
  const original = repo.read(ENVELOPE);
  const payload = Buffer.from(JSON.stringify({ policy: 'version: 1', issued: '2100-01-01' })).toString('base64');
  expect(await errorWith({ ...JSON.parse(original), payload })).toBe('1 policy-changed');
  expect(await errorWith(seal('policy', { policy: ACME }, readSigner(key.file), new Date(0)))).toBe('1 policy-expired');
  expect(await errorWith(seal('approval', { policy: ACME }, readSigner(key.file)))).toBe('1 policy-unreadable');
  expect(await errorWith(null)).toBe('1 policy-missing');

  const own = await keyPair(repo, 'own.key');
  await sign(repo, 'version: 1\n', own);
  repo.write({ [POLICY]: naming(own) });
  expect(await errorWith(repo.read(ENVELOPE))).toBe('1 policy-untrusted');

  repo.git('checkout', '.');
  await sign(repo, `${ACME}limits: { changed_files: 5 }\n`, key);
  repo.commit();
  expect(await errorWith(original)).toBe('1 policy-changed');
});

test('the environment names the policy and its keys, whatever the repository says', async () => {
  const repo = InProcessRepo.of({ ...SINGLE, [POLICY]: RUNS_NOTHING });
  const [key, other] = [await keyPair(repo, 'acme.key'), await keyPair(repo, 'other.key')];
  await sign(repo, ACME, key, '--output', `node_modules/@acme/policy/${ENVELOPE}`, '--expires', '30d');
  repo.append(...TODO);
  const env = { OGUARD_POLICY: '@acme/policy', OGUARD_TRUSTED_KEYS: `${key.file}.pub` };
  expect(rules(await repo.fast({ env }))).toEqual(['block no-todo']);
  repo.write({ [POLICY]: naming(key, '@acme/policy') });
  expect(rules(await repo.fast())).toEqual(['block policy.loosened']);
  expect(
    rules(
      await repo
        .commit()
        .append(...TODO)
        .fast(),
    ),
  ).toEqual(['block no-todo']);
  expect((await repo.fast({ env: { OGUARD_TRUSTED_KEYS: other.publicKey } })).error.code).toBe('policy-untrusted');
});

test("CI honours an approver's signed approval, for the change that adds it and no other", async () => {
  const repo = InProcessRepo.of(SINGLE);
  const [maintainer, stranger] = [await keyPair(repo, 'maintainer.key'), await keyPair(repo, 'stranger.key')];
  const policy = `${RUNS_NOTHING}trust: { approvers: ${maintainer.publicKey} }\nlimits: { changed_files: 5 }\n`;
  repo.write({ [POLICY]: policy }).commit();
  const inCi = () => repo.write({ '.oguard/state': null }).fast();
  const loosen = () => repo.edit(POLICY, 'changed_files: 5', 'changed_files: 50').edit(...HARMLESS);
  loosen();
  const [{ id }] = (await inCi()).violations;

  await repo.atTerminal('approve', id, '--sign', stranger.file);
  expect(rules(await inCi())).toEqual(['block policy.loosened', 'warn approval.invalid']);
  repo.edit(POLICY, maintainer.publicKey, stranger.publicKey);
  expect((await inCi()).approved).toEqual([]);
  expect(rules(await inCi())).toEqual(['block policy.loosened', 'block policy.loosened', 'warn approval.invalid']);

  repo.edit(POLICY, stranger.publicKey, maintainer.publicKey).write({ '.oguard/approvals': null });
  await repo.atTerminal('approve', id, '--sign', maintainer.file);
  expect(rules(await inCi())).toEqual([]);

  const [name] = readdirSync(join(repo.dir, '.oguard/approvals'));
  repo.write({ ...SINGLE, [POLICY]: policy }).commit();
  loosen().write({ '.oguard/approvals/again.json': repo.read(`.oguard/approvals/${name}`) });
  expect(rules(await inCi())).toEqual(['block policy.loosened', 'warn approval.invalid']);
});
