// Writes `verdict.json`. A formatter that walks the repository could take it for the user's, and no layout suits them all,
// so it is a link to a file with no ending, and settings beside it keep away the formatters that follow links.
import { existsSync, lstatSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readJson } from '../files/json.ts';
import { findInstalled } from '../files/paths.ts';
import { readText } from '../files/text.ts';
import { writeAtomically } from '../files/write.ts';
import { PROCESS_TAG } from '../processes/process-tag.ts';

const PUBLIC_NAME = 'verdict.json';
/** No formatter takes a file with no ending, and Prettier 3 and Biome 1 skip the link to it. */
const REAL_NAME = 'last-verdict';

const PRETTIER_SETTINGS = `# Keeps Prettier from formatting the guard's JSON files: none of them has a pragma.
[[overrides]]
files = "*.json"
options = { parser = "markdown", requirePragma = true }
`;
const BIOME_SETTINGS = '{ "root": false, "files": { "includes": ["!**"] } }\n';

/** If the write fails, as on a full disk, the old verdict is removed, so that no script takes it for this run's. */
export function writeLastVerdict(stateDir: string, text: string): void {
  try {
    writeAtomically(join(stateDir, REAL_NAME), text);
    if (!link(stateDir)) writeAtomically(join(stateDir, PUBLIC_NAME), text);
  } catch (error) {
    rmSync(join(stateDir, PUBLIC_NAME), { force: true });
    throw error;
  }
  try {
    keepFormattersAway(stateDir);
  } catch {
    // The verdict itself is written, which is what matters.
  }
}

/** Turns the plain file that version 0.1.0 wrote into a link. */
export function hideOldVerdict(stateDir: string): void {
  const [shown, real] = [join(stateDir, PUBLIC_NAME), join(stateDir, REAL_NAME)];
  if (!lstatSync(shown, { throwIfNoEntry: false })?.isFile() || existsSync(real)) return;
  keepFormattersAway(stateDir);
  renameSync(shown, real);
  if (!link(stateDir)) renameSync(real, shown);
}

/** False where links cannot be made, as on Windows without the right to. */
function link(stateDir: string): boolean {
  const path = join(stateDir, PUBLIC_NAME);
  const draft = `${path}.${PROCESS_TAG}.tmp`;
  try {
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && readlinkSync(path) === REAL_NAME) return true;
    symlinkSync(REAL_NAME, draft);
    renameSync(draft, path);
    return true;
  } catch {
    return false;
  }
}

/** Prettier 2 and Biome 2 follow the link, and read the settings beside it. */
function keepFormattersAway(stateDir: string): void {
  const [prettier, biome] = [join(stateDir, '.prettierrc.toml'), join(stateDir, 'biome.json')];
  if (!existsSync(prettier)) writeAtomically(prettier, PRETTIER_SETTINGS);
  // Biome 1 would refuse those settings.
  if (!usesNewerBiome(dirname(dirname(stateDir)))) rmSync(biome, { force: true });
  else if (!existsSync(biome)) writeAtomically(biome, BIOME_SETTINGS);
}

function usesNewerBiome(root: string): boolean {
  const manifest = findInstalled(root, '@biomejs/biome/package.json');
  if (manifest) return !(readJson(manifest) as { version?: string } | undefined)?.version?.startsWith('1.');
  const settings = ['biome.json', 'biome.jsonc'].flatMap((name) => readText(join(root, name)) ?? []);
  return settings.some((text) => !text.includes('/schemas/1.'));
}
