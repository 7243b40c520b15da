// Turns the constraints that forbid a path into sensitive areas.
import type { Contract } from '@oguard/model';
import { baseName, isLockfile, matcher, unique } from '@oguard/util';
import { forbiddenBy, type Mention } from './wording.ts';

const FILE_ENDING = /\.([cm]?[jt]sx?|vue|svelte|py|rs|java|json|ya?ml|toml|xml|md|sql|s?css|html|lock|sh|prisma|proto)$/;

/** `files` are the repository's. They tell a path from a word such as `and/or` or `user.name`, and say where a bare name is. */
function areasOf({ text, isMarked }: Mention, files: string[]): string[] {
  if (/^lock-?files?$/i.test(text)) return files.filter(isLockfile);
  const path = text.replaceAll('\\', '/').replace(/^\.?\//, '');
  if (!/^[\p{L}\p{N}_.*@[({][\p{L}\p{N}_.*?@$+/,[\](){}-]*$/u.test(path) || /^\.+$|\.\.\/|\(\)$/.test(path)) return [];
  const isBareWord = !/[./*]/.test(path) && path === text;
  // `Makefile` is a path, and `the tests` or `the API` may mean something else.
  if (isBareWord && !isMarked) return files.filter((file) => file === path || (/^[A-Z]/.test(path) && file === `${path}.md`));

  const glob = path.endsWith('/') ? `${path}**` : path;
  if (path.startsWith('*') && !path.includes('/')) return [`**/${path}`];
  if (files.some(matcher([glob]))) return [glob];
  if (files.some(matcher([`**/${glob}`]))) return [`**/${glob}`];
  // A module is often named without its ending.
  const modules = files.filter((file) => FILE_ENDING.test(file) && `/${file.replace(FILE_ENDING, '')}`.endsWith(`/${path}`));
  if (modules.length > 0 && path.includes('/')) return modules;
  // It is not there yet, so only its form can show that it is a path.
  if (path.includes('/')) return /\*|\/$/.test(path) || FILE_ENDING.test(baseName(path)) ? [glob] : [];
  return /^\.env\b/.test(path) || (/^[a-z]/.test(path) && FILE_ENDING.test(path) && !/^(res|req)\w*\./.test(path))
    ? [`**/${path}`]
    : [];
}

/** Adds the areas that constraints forbid. `listFiles` is called only if there is a constraint. */
export function withConstraintsBound(
  contract: Contract,
  listFiles: () => Iterable<string>,
  constraints = contract.constraints,
): Contract {
  const files = constraints.length > 0 ? [...listFiles()] : [];
  const bound = constraints
    .map((text) => ({ text, ...forbiddenBy(text, (mention) => areasOf(mention, files)) }))
    .filter(({ areas }) => areas.length > 0);
  if (bound.length === 0) return contract;
  return {
    ...contract,
    scope: { ...contract.scope, sensitive: unique([...contract.scope.sensitive, ...bound.flatMap(({ areas }) => areas)]) },
    boundConstraints: [...(contract.boundConstraints ?? []), ...bound],
  };
}
