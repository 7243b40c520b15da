import { expect, test } from 'vitest';
import { outwardEffectOf } from '../src/discovery/outward.ts';

const SCRIPTS = {
  'all.sh': '#!/bin/sh\nset -e\nvite build\naws s3 sync dist s3://bucket\n',
  'plain.sh': '# deploy comes later\nvite build\n',
  'all.js': "execSync('vite build');\nexecSync('gh-pages -d dist');\n",
  'bin/finish': '#!/usr/bin/env bash\nnode all.js\n',
  'tools/last.ts': "await execa('aws', ['s3', 'sync', 'dist', `s3://${bucket}`]);\n",
  'last.py': "subprocess.run(['rsync', '-a', 'dist/', 'me@host:/srv'])\n",
  'loop.sh': 'vite build\n./loop.sh\n',
  'quiet.js':
    "// execSync('gh-pages -d dist');\nspawnSync('git', ['rev-parse', 'HEAD']);\nconsole.log('Now run vercel deploy');\n",
};

const effectOf = (text, trail = ['build']) =>
  outwardEffectOf({ text, words: text.split(' '), literal: true, env: {}, cwd: '.', trail }, (path) => SCRIPTS[path]);

test.each([
  'vercel deploy --prod',
  'npx vercel --prod',
  'netlify deploy --dir dist',
  'firebase deploy',
  'gh-pages -d dist',
  'wrangler deploy',
  'wrangler pages deploy dist',
  'aws s3 sync dist s3://bucket',
  'aws s3 cp dist/a.js s3://bucket/a.js',
  'rsync -a dist/ me@host:/srv',
  'curl -X POST https://example.invalid/hook',
  'sentry-cli sourcemaps upload dist',
  'docker buildx build --push .',
  'npm publish',
  'changeset publish',
  'git push origin pages',
  'prisma migrate deploy',
  'dotenv -e .env -- prisma db push',
  'drizzle-kit migrate',
  'knex migrate:latest',
  'payload migrate',
  'tsx src/db/migrate.ts',
  'node scripts/uploadSourceMaps.js',
  './deploy.sh',
  'sh all.sh',
  'node all.js',
  'node all',
  'bin/finish',
  'cross-env MODE=1 node --import ./setup.js --no-warnings tools/last.ts',
  'npx tsx tools/last.ts',
  'python3 last.py',
  'if [ -n "$CI" ]; then npm run deploy; fi',
])('%s is left out of a build', (text) => expect(effectOf(text)).toBeDefined());

test.each([
  'vite build',
  './plain.sh',
  './loop.sh',
  'node quiet.js',
  'node quiet.js all.js',
  'esbuild all.js',
  'vercel build',
  'wrangler deploy --dry-run --outdir dist',
  'wrangler types',
  'prisma generate',
  'cargo build --release',
  'ng build --configuration release',
  'esbuild src/migrate.ts --bundle',
  'cp -r migrations dist/',
  'mkdir release',
  'rsync -a public/ dist/',
  'aws s3 cp s3://bucket/a.json a.json',
  'curl -fsSL https://example.invalid/a.json -o a.json',
  'node scripts/copy-migrations.js',
  'npm run build:release',
])('%s stays in a build', (text) => expect(effectOf(text)).toBeUndefined());

test('a step is also known by the script that holds it', () => {
  expect(effectOf('node scripts/run.js', ['build', 'db:migrate'])).toBe('it changes a database');
  expect(effectOf('node scripts/run.js', ['build', 'build:migrations'])).toBeUndefined();
});
