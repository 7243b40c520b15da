import type { CheckContext, Command, ObservedCause, Project, Proposal } from '@oguard/model';
import { AGENT_FOLDERS, anyNameIn, baseName, isGuardFile, isInside, isProse, listed, unique } from '@oguard/util';

/** Tools whose pages are Markdown files. */
const SITE_TOOLS =
  /\b(astro|vitepress|vuepress|docusaurus|eleventy|gatsby|hexo|hugo|jekyll|mkdocs|rspress|slidev|typedoc|docsify|honkit|contentlayer2?|velite)\b/;
/** Lines that compile code and read nothing else. */
const ONLY_COMPILES = /^((tsc|tsgo|vue-tsc|tsup|tsdown|swc|babel|nest|rimraf|rm|mkdir)\b[^&;|]*(&& |$))+$/;
const NO_PAGES = anyNameIn(['.changeset', '.github', ...AGENT_FOLDERS]);
/** Prose about the repository itself, which an application leaves alone. */
const ABOUT_THE_REPOSITORY =
  /^(readme|changelog|contributing|licen[cs]e|notice|authors|code_of_conduct|security|agents|claude|codeowners)\b/i;

/** Each build that the change can reach, as a check that does nothing but need it. So checks that need it too share its run. */
export function proposeBuilds(context: CheckContext, observedCause: (id: string) => ObservedCause | undefined): Proposal[] {
  const proposals = context.model.projects.flatMap((project) => {
    const build = project.commands.find(({ kind }) => kind === 'build');
    // A build that is the compiler alone already runs as the type check.
    const isChecked = project.commands.some(({ kind, line }) => kind === 'typecheck' && line === build?.line);
    return build && !isChecked ? (proposalFor(build, project, context, observedCause(build.id)) ?? []) : [];
  });
  const included = new Set(proposals.flatMap(({ command }) => command.includes ?? []));
  return proposals.filter(({ id }) => !included.has(id));
}

function proposalFor(
  build: Command,
  project: Project,
  context: CheckContext,
  observed: ObservedCause | undefined,
): Proposal | undefined {
  const { model, radius, tree } = context;
  const held = model.projects.filter(({ root }) => isInside(root, project.root));
  const changed = radius.changes.flatMap(({ path, from }) => [path, from ?? []].flat()).filter((path) => !isGuardFile(path));
  const isAffected = held.some(({ name }) => radius.affected.has(name));
  const declared = [...radius.inputsChanged(build), ...(observed?.covers ?? [])];
  if (!isAffected && declared.length === 0 && !changed.some(isProse)) return undefined;

  const footprint = radius.footprintOfProject(project.name);
  const inputs = new Set(footprint.files);
  const mayRead = (path: string): boolean => inputs.has(path) || mayReadProse(build, project, path, context);
  const prose = changed.filter((path) => isProse(path) && mayRead(path));
  if (!isAffected && declared.length === 0 && prose.length === 0) return undefined;

  // A bundler follows imports that we do not, as from a stylesheet or a template, into any package that it depends on.
  const used = withDependencies(project, model.projects);
  const owners = new Set([...held, ...used].map(({ name }) => name));
  const files = [...tree.files.keys()].filter(
    (path) => !isGuardFile(path) && (isProse(path) ? mayRead(path) : owners.has(radius.ownerOf(path))),
  );
  // Package managers build a package's dependencies first. Nx does so only where a target says it.
  const before = model.usesNx ? [] : used.filter((other) => !isInside(project.root, other.root) && !held.includes(other));
  return {
    id: build.id,
    command: {
      ...build,
      line: 'true',
      nx: undefined,
      needs: [...before.flatMap(({ commands }) => commands.filter(({ kind }) => kind === 'build').map(({ id }) => id)), build.id],
      when: build.when === 'ci' ? 'ci' : 'final',
    },
    files: [],
    reason: isAffected ? `${project.name} is affected` : `it may read ${listed([...declared, ...prose])}`,
    distance: 0,
    covers: changed.filter(
      (path) => declared.includes(path) || mayRead(path) || (!isProse(path) && owners.has(radius.ownerOf(path))),
    ),
    footprint: { ...footprint, files: unique([...footprint.files, ...files]), missing: [], outputs: [] },
  };
}

function mayReadProse({ line }: Command, project: Project, path: string, { radius, model }: CheckContext): boolean {
  if (!isProse(path)) return false;
  if (line.includes(baseName(path))) return true;
  const isOwn = radius.ownerOf(path) === project.name;
  const isPage = !ABOUT_THE_REPOSITORY.test(baseName(path)) && !NO_PAGES.test(path);
  // A site often takes its pages from a folder at the root.
  const isShared = model.projects.some(({ name, root }) => root === '.' && name === radius.ownerOf(path));
  if (SITE_TOOLS.test(line)) return isOwn || isShared;
  return isPage && !ONLY_COMPILES.test(line) && (isOwn || project.dependencies.includes(radius.ownerOf(path)));
}

/** Each project comes after those that it depends on. */
function withDependencies(start: Project, projects: Project[]): Project[] {
  const byName = new Map(projects.map((project) => [project.name, project]));
  const seen = new Set<Project>();
  const visit = (project: Project | undefined): Project[] => {
    if (!project || seen.has(project)) return [];
    seen.add(project);
    return [...project.dependencies.flatMap((name) => visit(byName.get(name))), project];
  };
  return visit(start);
}
