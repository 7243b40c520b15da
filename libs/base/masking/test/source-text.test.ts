import { expect, test } from 'vitest';
import { sourceMasker, withoutPrivateKeys } from '../src/source-text.ts';

const masked = (path, line, found = {}) =>
  sourceMasker('/nowhere', { secrets: [], envTexts: [], ...found }).lines(path, [line])[0];

test.for([
  ['a.ts', "const dbPassword: string = 'Pa$$w0rd';", "const dbPassword: string = '***';"],
  ['a.js', 'if (password === "!letmein") return true;', 'if (password === "***") return true;'],
  ['a.json', '  "api_key": "abcd1234",', '  "api_key": "***",'],
  ['a.py', "URL = 'redis://:s3^cret@cache'", "URL = 'redis://:***@cache'"],
  ['a.js', `auth('Bearer ${'a1'.repeat(10)}')`, "auth('Bearer ***')"],
  ['compose.yaml', '  POSTGRES_PASSWORD: hunter2', '  POSTGRES_PASSWORD: ***'],
  ['deploy.sh', 'login --password hunter2 && API_KEY=abcd run', 'login --password *** && API_KEY=*** run'],
  ['.env.local', 'export PORT=3000', 'export PORT=***'],
  ['.env', '# was hunter2', '#***'],
  ['.npmrc', '//registry.example/:_authToken=abc', '***'],
  ['config/credentials.json', '  "user": "root",', '  "user": ***'],
  ['server.key', 'c2VjcmV0=', '***'],
  ['src/secrets.ts', "export const db = check(user, 'hunter2');", "export const db = check(user, '***');"],
])('%s: %s is masked', ([path, line, shown]) => expect(masked(path, line)).toBe(shown));

test.for([
  ['a.tsx', '<Login token={user.token} password={secret} />'],
  ['a.js', 'const secret = isAdmin || password;'],
  ['a.js', 'headers.set(`Bearer ${token}`, `https://${user}:${password}@host`);'],
  ['a.js', "emit({ token: 'identifier', password: 'Password' });"],
  ['ci.yaml', '  token: ${{ secrets.TOKEN }}'],
  ['.env.example', 'PORT=3000'],
  ['src/credentials.ts', "import { check } from './check.ts';"],
  ['docs/secrets.md', 'Keep them in a vault.'],
])('%s: %s stays readable', ([path, line]) => expect(masked(path, line)).toBe(line));

test('a value of an earlier version of an env file is masked in other files', () => {
  expect(masked('a.js', "connect('old-v4lue-99')", { envTexts: ['LOGIN=old-v4lue-99\n'] })).toBe("connect('***')");
});

test('code that only names the first line of a key is left alone', () => {
  const lines = [
    "if (text.startsWith('-----BEGIN PRIVATE KEY-----'))",
    '  load(text);',
    `verify${'Certificate'.repeat(4)}(text);`,
  ];
  expect(withoutPrivateKeys(lines)).toEqual(lines);
});
