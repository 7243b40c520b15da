// Which commands are started first, and which are not started at all. A monorepo may have a thousand.
import type { Command, Tree } from '@oguard/model';
import { baseName, digest, folderOf, groupBy, isInside, isToolConfig } from '@oguard/util';

/** Commands that are set up like an earlier one are started only while there are fewer than this in all. */
const ENOUGH_STARTS = 12;

const CONFIGURES = /^(\.\w+rc(\.\w+)?|(?!package|project).*\.jsonc?)$/;
const HOLDS_CONFIG = /"(jest|eslintConfig|babel)"\s*:\s*\{/;

/** For each folder, a digest of the files in it that may configure a tool. */
export function settingsByFolder({ files }: Tree, read: (paths: string[]) => string[]): Map<string, string> {
  const paths = [...files.keys()];
  const manifests = paths.filter((path) => baseName(path) === 'package.json');
  const texts = read(manifests);
  const configs = [
    ...paths.filter((path) => isToolConfig(path) || CONFIGURES.test(baseName(path))),
    ...manifests.filter((_, index) => HOLDS_CONFIG.test(texts[index]!)),
  ];
  return new Map(
    Array.from(groupBy(configs, folderOf), ([folder, own]) => [
      folder,
      digest(own.map((path) => [baseName(path), files.get(path)])),
    ]),
  );
}

/** Those in the folder `near` come first, and then one of each tool in turn. The commands of other languages share their runs anyway. */
export function orderOfTrials(
  commands: Command[],
  settings: ReadonlyMap<string, string>,
  near: string,
): { chosen: Command[]; alike: Command[] } {
  const isNear = ({ cwd }: Command): boolean => near !== '.' && cwd !== '.' && (isInside(cwd, near) || isInside(near, cwd));
  const setUp = ({ id, provided, line, env, cwd }: Command): string => (provided ? id : digest(line, env, settings.get(cwd)));
  const groups = [...groupBy([...commands.filter(isNear), ...commands.filter((each) => !isNear(each))], setUp).values()];
  const firsts = groups.map(([first]) => first);
  const others = groups.flatMap((group) => group.slice(1));
  const room = Math.max(0, ENOUGH_STARTS - firsts.length);
  return {
    chosen: [...firsts.filter(isNear), ...byTurns(firsts.filter((each) => !isNear(each))), ...others.slice(0, room)],
    alike: others.slice(room),
  };
}

function byTurns(commands: Command[]): Command[] {
  const byTool = groupBy(commands, ({ tool, provided, launcher }) => provided?.check.provider ?? `${tool} ${launcher[0]}`);
  return [...byTool.values()]
    .flatMap((same) => same.map((command, turn) => ({ command, turn })))
    .toSorted((a, b) => a.turn - b.turn)
    .map(({ command }) => command);
}
