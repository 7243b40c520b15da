import type { Execution, Site } from '@oguard/model';
import { parseJson, pathWithin } from '@oguard/os';

export interface Target {
  name: string;
  kind: string[];
  src_path: string;
  test: boolean;
  doctest: boolean;
  'required-features'?: string[];
}

export interface Package {
  id: string;
  name: string;
  manifest_path: string;
  targets: Target[];
  features: Record<string, string[]>;
  dependencies: Dependency[];
}

export interface Dependency {
  name: string;
  req: string;
  path?: string;
  rename: string | null;
  kind: 'dev' | 'build' | null;
  target: string | null;
  optional: boolean;
  uses_default_features: boolean;
  features: string[];
}

export interface Metadata {
  workspace_root: string;
  packages: Package[];
  /** From Cargo 1.71 on. */
  workspace_default_members?: string[];
}

export interface CargoSettings {
  locked: boolean;
  /** The features that other packages of the workspace turn on. */
  features?: string[];
  /** The words that select it together with members further down, where those gain features. */
  selected?: string[];
  /** The root of the package's library, and whether Cargo runs its tests and its documented examples. */
  library?: Pick<Target, 'test' | 'doctest'> & { file: string };
}

export const CARGO_ENV = {
  CARGO_TERM_COLOR: 'never',
  // A quiet Cargo has the harness print a dot in place of each test's name.
  CARGO_TERM_QUIET: 'false',
  RUST_BACKTRACE: '0',
  RUSTUP_AUTO_INSTALL: '0',
  INSTA_UPDATE: 'no',
};

/** With `--no-deps`, Cargo resolves nothing and writes no lockfile. */
export async function metadataOf(site: Site, cwd: string): Promise<[Metadata | undefined, Execution]> {
  const run = await site.exec(['cargo', 'metadata', '--no-deps', '--offline', '--format-version', '1'], { cwd, env: CARGO_ENV });
  const metadata = run.exitCode === 0 ? (parseJson(run.stdout) as Metadata | undefined) : undefined;
  // Asked inside a package, Cargo gives that package as the only default member.
  const root = metadata && pathWithin(site.dir, metadata.workspace_root);
  return root !== undefined && root !== cwd ? metadataOf(site, root) : [metadata, run];
}

/** Undefined for a library, whose kinds are its crate types. */
export const kindOf = ({ kind }: Target): string | undefined =>
  kind.find((each) => /^(bin|test|example|bench|custom-build)$/.test(each));

/** The targets that a plain `cargo test` runs, each with the flags of its runs. */
export function testTargets({ targets }: Package, enabled: string[]): { target: Target; runs: string[][] }[] {
  return targets
    .filter((target) => (target['required-features'] ?? []).every((feature) => enabled.includes(feature)))
    .map((target) => {
      const kind = kindOf(target);
      const own = kind ? [`--${kind}`, target.name] : ['--lib'];
      return { target, runs: [...(target.test ? [own] : []), ...(target.doctest && !kind ? [['--doc']] : [])] };
    })
    .filter(({ runs }) => runs.length > 0);
}
