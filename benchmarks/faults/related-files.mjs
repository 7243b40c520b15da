// Prints how many test files the Vitest of this folder has, and how many `vitest related` picks for each file given.
// usage: related-files.mjs REPOSITORY FILE...
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [dir, ...files] = process.argv.slice(2);
const { createVitest } = await import(pathToFileURL(join(dir, 'node_modules/vitest/dist/node.js')).href);
const vitest = await createVitest('test', { watch: false });
// Vitest 1 has no public way to list without running; this is the step that its `related` command takes.
const selected = async () => vitest.getRelevantTestSpecifications?.() ?? vitest.filterTestsBySource(await vitest.globTestFiles());

const suite = (await selected()).length;
const related = {};
for (const file of files) {
  vitest.config.related = [join(dir, file)];
  related[file] = (await selected()).length;
}
console.log(JSON.stringify({ suite, related }));
await vitest.close();
