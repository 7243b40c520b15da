// usage: cruise-imports.mjs QUESTION.json ANSWER.json
// Lists what some files import, as dependency-cruiser reads them. It follows no import, and loads no config of the repository's.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { cruise, type ICruiseOptions, type ICruiseResult } from 'dependency-cruiser';
import type { ImportsAnswer, ImportsQuestion } from '../imports.ts';

const [questionFile, answerFile] = process.argv.slice(2) as [string, string];
const { files, withJsDoc, loaders } = JSON.parse(readFileSync(questionFile, 'utf8')) as ImportsQuestion;
const answer: ImportsAnswer = {};

async function read(wanted: string[], options: ICruiseOptions): Promise<void> {
  // A sparse checkout may lack some.
  const paths = new Set(wanted.filter((path) => existsSync(path)));
  if (paths.size === 0) return;
  const { output } = await cruise([...paths], {
    ...options,
    doNotFollow: { path: '.' },
    skipAnalysisNotInRules: true,
    cache: false,
  });
  for (const { source, dependencies } of (output as ICruiseResult).modules)
    if (paths.has(source)) answer[source] = [...(answer[source] ?? []), ...dependencies.map(({ module }) => module)];
}

// Its TypeScript parser reads JSDoc and no AMD, and its default parser the other way round.
await read(files, { exoticRequireStrings: loaders });
await read(withJsDoc, { detectJSDocImports: true });
writeFileSync(answerFile, JSON.stringify(answer));
