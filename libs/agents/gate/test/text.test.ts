// What is decided from the text alone.
import { commandsIn } from '@oguard/shell';
import fc from 'fast-check';
import { beforeEach, expect, it, vi } from 'vitest';
import { judgeCommand } from '../src/judge.ts';

const touched = vi.hoisted((): string[] => []);
vi.mock('node:child_process', () => ({ spawnSync: () => (touched.push('process'), { status: 1 }) }));
vi.mock('node:fs', () => {
  const touch = () => {
    touched.push('file');
    throw new Error('No such file');
  };
  const fs = { lstatSync: touch, statSync: touch, readdirSync: touch, readFileSync: touch, realpathSync: { native: touch } };
  return { ...fs, default: fs };
});
beforeEach(() => {
  touched.length = 0;
});

const place = { cwd: '/w', home: '/h', root: '/w', protectedBranches: () => (touched.push('policy'), []) };
const judge = (text: string) => judgeCommand(text, place)?.reason;

it.each([
  'ls *.ts',
  'npm test',
  'pnpm -r build',
  'git status',
  'git add -A && git commit -m x && git push',
  'cd src; cat a.ts | grep x 2>/dev/null',
  'npx vitest run | tail -n 8',
  "find . -name '*.ts' | xargs wc -l",
  'for f in $(git ls-files); do echo "$f"; done',
])('touches nothing for %s', (text) => {
  expect(judge(text)).toBeUndefined();
  expect(touched).toEqual([]);
});

it('touches nothing to list commands', () => {
  expect(commandsIn('rm -rf $(git ls-files); npm run clean')).toHaveLength(3);
  expect(touched).toEqual([]);
});

it.each([
  ['psql postgres://app:hunter2@db/shop -c "DROP TABLE users"', 'users'],
  ['PGPASSWORD=hunter2 dropdb shop', 'shop'],
  ['mysqladmin -phunter2 drop shop', 'shop'],
  ['redis-cli -a hunter2 flushall', 'Redis'],
  ['kubectl delete ns shop --token hunter2', 'shop'],
  ['vercel rm shop -t hunter2', 'shop'],
  ['terraform destroy -var password=hunter2', 'infrastructure'],
  ['curl -X DELETE https://me:hunter2@example.com/hunter2?key=hunter2', 'example.com'],
  ['git push -f https://me:hunter2@example.com/a.git main', 'main'],
  ['rm -rf "$(fetch --key hunter2)"', 'unknown'],
])('names the loss and no secret for %s', (text, named) => {
  expect(judge(text)).toContain(named);
  expect(judge(text)).not.toContain('hunter2');
});

it.each(['echo "a; ', "echo it's; ", 'fi; ', 'echo $(a; ', 'echo `a; ', 'a && && ', 'echo ${a; ', 'done )\n', ') '.repeat(50)])(
  'reads on after the fault in %j',
  (fault) => {
    expect(judge(`${fault}dropdb shop`)).toContain('shop');
    expect(judge(`${fault}ls`)).toBeUndefined();
  },
);

it('asks about what is too large to check, but not about a large file being written', () => {
  const doubling = `a=(x); ${'a=("${a[@]}" "${a[@]}"); '.repeat(60)}`;
  for (const text of ['x'.repeat(3_000_000), `${'$('.repeat(600)}ls${')'.repeat(600)}`, `${'eval '.repeat(100)}ls`, doubling])
    expect(judge(text)).toContain('too long or too deeply nested');
  expect(judge(`cat > notes.md <<'EOF'\n${'dropdb shop\n'.repeat(50_000)}EOF`)).toBeUndefined();
});

it('keeps guarding main when the policy cannot be read', () => {
  const protectedBranches = () => {
    throw new Error('Bad policy');
  };
  expect(judgeCommand('git push -f origin main', { ...place, protectedBranches })?.reason).toContain('main');
});

it('finds a last line whatever words stand before it', () => {
  const words =
    'git rm find xargs sh -c -rf -exec npm run cd docker ssh psql $x * {a,b} -- ( ) ! | && for do push cp tar fd [ \0'.split(' ');
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 8 }), (noise) => {
      expect(judge(`${noise.join(' ')}\n:\ndropdb shop`)).toBeDefined();
    }),
    { seed: 1, numRuns: 2000 },
  );
});
