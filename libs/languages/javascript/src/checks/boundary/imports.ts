// Asks dependency-cruiser what some files import. It runs in a child process, since it takes a second to load.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assetsDir, loadExeca, makeTemporaryDir, readJson, removeDir } from '@oguard/os';

export interface ImportsQuestion {
  /** The files to read for AMD's lists, and for calls of `loaders`. */
  files: string[];
  /** The files to read for JSDoc's imports, which takes another parser. */
  withJsDoc: string[];
  /** The functions that load a module as `require` does. */
  loaders: string[];
}

/** The specifiers of each file that was read. */
export type ImportsAnswer = Record<string, string[]>;

const TIMEOUT_MS = 120_000;

/** The paths are from `dir`. If dependency-cruiser fails, the answer holds no file. */
export async function cruiseImports(root: string, dir: string, question: ImportsQuestion): Promise<ImportsAnswer> {
  const folder = makeTemporaryDir(root);
  const [questionFile, answerFile] = [join(folder, 'question.json'), join(folder, 'answer.json')];
  try {
    writeFileSync(questionFile, JSON.stringify(question));
    const execa = await loadExeca();
    await execa(process.execPath, [join(assetsDir(), 'cruise-imports.mjs'), questionFile, answerFile], {
      cwd: dir,
      env: process.env,
      stdio: 'ignore',
      timeout: TIMEOUT_MS,
      killSignal: 'SIGKILL',
    });
    return (readJson(answerFile) as ImportsAnswer | undefined) ?? {};
  } finally {
    removeDir(folder);
  }
}
