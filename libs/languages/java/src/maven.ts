// Maven's multi-module builds, from their POMs.
import { posix } from 'node:path';
import { foldersWith, readXml, textUnder, under } from '@oguard/common';
import type { RepositoryView, Unit, UnitCheck } from '@oguard/model';
import { pathFrom } from '@oguard/os';
import { baseName, isInside, shellQuote, unique } from '@oguard/util';
import { hasSources, JAVA_SETTING, testSources, type JavaSettings } from './module.ts';

const SUREFIRE_NAMES = /^(Test.*|.*Tests?|.*TestCase)\.java$/;
const OWN_LAYOUT =
  /<testSourceDirectory>|maven-surefire-plugin<\/artifactId>((?!<\/plugin>)[^])*<(includes|excludes|suiteXmlFiles)>/;

export function mavenUnits({ files, read }: RepositoryView): Unit[] {
  const modules = foldersWith(files, /^pom\.xml$/)
    .filter((root) => !/(^|\/)src\//.test(`${root}/`))
    .map((root) => {
      const text = read(posix.join(root, 'pom.xml'))!;
      const pom = readXml(text);
      const sections = pom ? [pom, ...under(pom, 'profiles', 'profile')] : [];
      const all = (...names: string[]): string[] =>
        sections.flatMap((section) => under(section, ...names)).map((each) => each.text.trim());
      return {
        root,
        text,
        name: textUnder(pom, 'artifactId') ?? baseName(root),
        parent: textUnder(pom, 'parent', 'artifactId'),
        members: all('modules', 'module').map((member) => posix.join(root, member).replace(/\/(pom\.xml)?$/, '')),
        needs: all('dependencies', 'dependency', 'artifactId'),
      };
    });
  type Module = (typeof modules)[0];
  const closure = (start: Module, next: (module: Module) => Module[]): Module[] => {
    const found = new Set([start]);
    for (const module of found) for (const other of next(module)) found.add(other);
    return [...found];
  };
  const lineage = (module: Module): Module[] => closure(module, ({ parent }) => modules.filter(({ name }) => name === parent));
  // A name that a property completes may be any module's.
  const names = (need: string, { name }: Module): boolean =>
    new RegExp(`^${need.replace(/\$\{[^}]*\}|\W/g, (part) => (part.length > 1 ? '.*' : `\\${part}`))}$`).test(name);
  const needsOf = (module: Module): Module[] =>
    modules.filter((other) => other !== module && lineage(module).some(({ needs }) => needs.some((need) => names(need, other))));

  return modules.map((module): Unit => {
    const { root, name } = module;
    const reactor = closure(module, (inner) => modules.filter(({ members }) => members.includes(inner.root))).at(-1)!.root;
    const upstream = closure(module, needsOf).map(
      (each) => [each.root, closure(each, needsOf).map((other) => other.root)] as const,
    );
    const picked = root === reactor ? '-pl .' : `-pl ${shellQuote(pathFrom(reactor, root))} -am`;
    const shared = {
      ...JAVA_SETTING,
      provider: 'maven',
      cwd: reactor,
      configFiles: lineage(module).map((each) => posix.join(each.root, 'pom.xml')),
      settings: { root, upstream: Object.fromEntries(upstream) } satisfies JavaSettings,
    };
    const isOwnLayout = lineage(module).some(({ text }) => OWN_LAYOUT.test(text));
    const sources = testSources(files, root);
    const isPlain = !isOwnLayout || (sources?.length === 0 && !module.text.includes('<testSourceDirectory>'));
    const tests = isPlain ? sources?.filter((path) => SUREFIRE_NAMES.test(baseName(path))) : undefined;
    const isBuilt =
      hasSources(files, root) ||
      (module.members.length === 0 && files.some((path) => path.endsWith('.java') && isInside(path, root)));
    // A run of the tests compiles everything first.
    const check: UnitCheck =
      tests?.length === 0
        ? { ...shared, kind: 'typecheck', line: `mvn ${picked} test-compile` }
        : {
            ...shared,
            kind: 'test',
            tests,
            line: `mvn ${picked} test`,
            focus: `mvn ${picked} test -Dtest={name} -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false`,
          };
    // A change at the repository's root reaches every unit anyway.
    const parents = lineage(module).filter((each) => each !== module && each.root !== '.');
    return {
      name,
      root,
      dependencies: unique([...needsOf(module), ...parents].map((each) => each.name)),
      checks: isBuilt ? [check] : [],
    };
  });
}
