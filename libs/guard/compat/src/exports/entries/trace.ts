// Traces a built file that a manifest names back to its source.
import { posix } from 'node:path';
import { baseName, isBuildFolder, isInside, isTypeScript, unique } from '@oguard/util';
import { starIn } from './manifest.ts';
import { layoutOf, type Layout } from './tsconfig.ts';

const SOURCE_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.d.ts', '.d.mts', '.d.cts', '.js', '.jsx', '.mjs', '.cjs'];
const OUTPUT_SEGMENT =
  /^_?(dist|build|lib|out|output|out-tsc|f?esm?\d*|cjs|mjs|commonjs|umd|types|typings|dts|modern|legacy|source|src)([._-][\w-]+)?$/;
const FLAVOUR = /([.-](esm?|cjs|umd|min|modern|module|development|production|bundler))+$/;

export const isBuildConfig = (path: string): boolean =>
  /^(tsconfig[\w.-]*\.json|ng-package\.json|(tsup|tsdown|build|vite|rollup|rolldown|rslib|webpack)\.config\.\w+)$/.test(
    baseName(path),
  );

const stemOf = (path: string): string => path.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');

/** Stylesheets, data and the like: an entry point with nothing inside to compare. */
export const isAsset = (path: string): boolean =>
  /\.(json5?|css|s[ac]ss|less|svg|png|wasm|node|html|md|txt|ya?ml|graphql|woff2?|map|vue|svelte|astro)$/.test(path);

/** Finds the tracked source behind what a manifest points at. Targets are from the package's folder. */
export class Tracer {
  private readonly layouts: Layout[];
  /** Sources by the name of their output, and with no name, as the bundlers' configs give them. */
  private readonly bundled: { name?: string; source: string }[];

  constructor(
    private readonly files: ReadonlySet<string>,
    private readonly folder: string,
    configs: string[],
    read: (path: string) => string | undefined,
  ) {
    const isTsconfig = (path: string): boolean => baseName(path).startsWith('tsconfig');
    this.layouts = configs.filter(isTsconfig).map((path) => layoutOf(path, read));
    // Such configs are programs, which are never run: only their literal paths are read.
    this.bundled = configs
      .filter((path) => !isTsconfig(path))
      .flatMap((path) => [
        ...(read(path) ?? '').matchAll(/(?:([\w./-]+)['"]?\s*:\s*(?:[\w.]+\([^'"\n]*)?)?['"]([\w./-]*\/[\w./-]+)['"]/g),
      ])
      .flatMap(([, name, path]) => this.fileAt(posix.join(folder, path!), false).map((source) => ({ name, source })));
  }

  /** Declarations before the JavaScript that they describe. Empty when the target cannot be traced. */
  sourcesOf(target: string, subpath?: string): string[] {
    const path = posix.join(this.folder, target);
    if (isAsset(path)) return this.files.has(path) ? [path] : [];
    const tracked = this.trackedAt(path);
    const built = isBuildFolder(posix.relative(this.folder, path));
    if (tracked.length > 0 && (!built || /(?<!\.d)\.[cm]?tsx?$/.test(tracked[0]!))) return tracked;
    const traced = this.stemsBehind(path).flatMap((stem) => this.fileAt(stem))[0];
    // Committed output may be stale, but `lib`, `cjs` and their like are as often written by hand.
    const isOutput =
      /(^|\/)(dist|build|out)[^/]*\//.test(target) ||
      this.layouts.some(({ outDir }) => outDir !== undefined && isInside(path, outDir)) ||
      (isTypeScript(traced ?? '') && target.includes('lib/'));
    if (tracked.length > 0) return traced && isOutput ? [traced] : tracked;
    if (traced === undefined && /(^|\/)src\//.test(target) && !built) return [];
    const source = traced ?? this.byConvention(path, subpath);
    return source === undefined ? [] : this.trackedAt(source);
  }

  /** What the `*` of a target may stand for, and whether such files are shipped as they are. */
  starsOf(pattern: string): { stars: string[]; direct: boolean } {
    const path = posix.join(this.folder, pattern);
    const open = path.endsWith('*');
    const own = [...this.files].filter((file) => isInside(file, this.folder));
    for (const stem of unique([stemOf(path), ...this.stemsBehind(path)])) {
      const direct = stem === stemOf(path);
      const stars = own.flatMap((file) => {
        if (isAsset(path)) return starIn(path, file) ?? [];
        if (stemOf(file) === file) return [];
        const shipped = direct ? file : `${stemOf(file)}.js`;
        return starIn(stem, open ? shipped : stemOf(file)) ?? [];
      });
      if (stars.length > 0) return { stars: unique(stars), direct };
    }
    return { stars: [], direct: false };
  }

  private trackedAt(path: string): string[] {
    const stem = stemOf(path);
    const flavour = /\.([cm]?)jsx?$/.exec(path)?.[1];
    if (stem === path && !this.files.has(path)) return this.fileAt(path).flatMap((file) => this.trackedAt(file));
    if (flavour === undefined) {
      // A declaration file may be the output of the source beside it.
      return [...(path.includes('.d.') ? [`${stem}.ts`, `${stem}.tsx`] : []), path]
        .filter((file) => this.files.has(file))
        .slice(0, 1);
    }
    const source = [`${stem}.${flavour}ts`, `${stem}.tsx`].find((file) => this.files.has(file));
    if (source) return [source];
    const types = [`${stem}.d.${flavour}ts`, `${stem}.d.ts`].find((file) => this.files.has(file));
    return [types ?? [], this.files.has(path) ? path : []].flat();
  }

  private fileAt(path: string, orIndex = true): string[] {
    const stems = [stemOf(path), ...(orIndex ? [posix.join(path, 'index')] : [])];
    return stems
      .flatMap((stem) => SOURCE_ENDINGS.map((ending) => stem + ending))
      .filter((file) => this.files.has(file))
      .slice(0, 1);
  }

  /** The names that an output may have in its build, longest first: `esm/a/b`, then `a/b`. */
  private namesOf(path: string): string[] {
    const segments = stemOf(posix.relative(this.folder, path)).split('/');
    const names = [segments.join('/')];
    while (segments.length > 1 && OUTPUT_SEGMENT.test(segments.shift()!)) names.push(segments.join('/'));
    return unique([...names, ...names.map((name) => name.replace(FLAVOUR, ''))]);
  }

  /** Where the source of an output may be, without its extension, likeliest first. */
  private stemsBehind(path: string): string[] {
    const names = this.namesOf(path);
    const named = this.bundled
      .filter(({ name }) => name !== undefined && names.includes(name))
      .map(({ source }) => stemOf(source));
    const compiled = this.layouts.flatMap(({ outDir, declarationDir, rootDir }) =>
      [outDir ?? [], declarationDir ?? []]
        .flat()
        .filter((output) => isInside(path, output))
        .flatMap((output) =>
          (rootDir ? [rootDir] : [posix.join(this.folder, 'src'), this.folder]).map((root) =>
            posix.join(root, posix.relative(output, stemOf(path))),
          ),
        ),
    );
    const under = (root: string, some: string[]): string[] => some.map((name) => posix.join(this.folder, root, name));
    const usual = [
      ...under('src', names),
      ...under('source', names),
      ...under('lib', names.slice(1)),
      ...under('.', names.slice(1)),
    ];
    return [...named, ...compiled, ...usual].filter((stem) => stem !== stemOf(path));
  }

  /** A bundle is often named after its package or its subpath, and not after its source. */
  private byConvention(path: string, subpath: string | undefined): string | undefined {
    const sameName = this.bundled.find(({ source }) => baseName(stemOf(source)) === baseName(stemOf(path)));
    if (sameName || subpath === undefined) return sameName?.source;
    const stated = this.bundled.filter(({ name }) => /^(entry|entryFile|input)$/.test(name ?? '')).map(({ source }) => source);
    const stems = subpath === '.' ? ['index', 'main', 'public-api', 'public_api'] : [subpath];
    const usual = stems.flatMap((stem) => this.fileAt(posix.join(this.folder, 'src', stem)));
    return [...(subpath === '.' && stated.length === 1 ? stated : []), ...usual][0];
  }
}
