// The truth about an edit: how the project's own commands end, run cold.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { git } from '../../tools/scratch.mjs';
import { run } from '../processes.mjs';
import { recall, remember } from './cache.mjs';
import { apply, hasOutputs, restore, saveOutputs } from './checkout.mjs';

/** `fails` is the first script that fails, or null. */
async function runScripts(project, steps) {
  const { dir, manager, scripts } = project;
  restore(project, 'installed');
  apply(project, steps);
  git(dir, 'add', '--all');
  // Jest and Nx can keep caches outside the project.
  const temporary = mkdtempSync(join(tmpdir(), 'truth-'));
  const env = {
    ...project.env,
    TMPDIR: temporary,
    NX_CACHE_DIRECTORY: join(temporary, 'nx-cache'),
    NX_WORKSPACE_DATA_DIRECTORY: join(temporary, 'nx-data'),
    NX_ISOLATE_PLUGINS: 'false',
  };
  const seconds = {};
  try {
    for (const script of scripts) {
      const result = await run(dir, [manager, 'run', script], { env });
      if (result.status === null) throw new Error(`${manager} run ${script} did not end in ${dir}`);
      seconds[script] = result.seconds;
      const output = stripVTControlCharacters(result.stdout + result.stderr).slice(-4000);
      if (result.status !== 0) return { fails: script, seconds, output };
      // A linter's fixes must not mend the edit for the next script.
      git(dir, 'checkout', '--', '.');
    }
    return { fails: null, seconds };
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}

/** Makes sure that the commands pass with no edit, and saves what they wrote. */
export async function proveStart(project) {
  if (hasOutputs(project, 'built')) return;
  const { fails, output } = await runScripts(project, []);
  if (fails) throw new Error(`${fails} fails in ${project.dir} with no edit:\n${output}`);
  saveOutputs(project, 'built');
}

export async function truthOf(project, edit) {
  return recall('truths', edit.key) ?? remember('truths', edit.key, await runScripts(project, edit.steps));
}
