// The variables that the guard gives to the commands that it starts.
import { delimiter, dirname, join } from 'node:path';
import { ancestors } from '../files/paths.ts';
import { temporaryRoot } from '../temporary/root.ts';

export const isCi = (): boolean => !['', '0', 'false'].includes(process.env.CI ?? '');

/** Whether a variable turns something off. */
export const isOff = (variable: string): boolean => /^(off|0|false)$/i.test(process.env[variable] ?? '');

/** Our environment, without the signing key, and without what a shell, a git hook or an Nx task added on the way here. */
export function callerEnvironment(): NodeJS.ProcessEnv {
  // This drops or corrects a TMPDIR that cannot be used.
  temporaryRoot();
  const added =
    /^(_|SHLVL|PWD|OLDPWD|FORCE_COLOR|LERNA_PACKAGE_NAME|OGUARD_(NX_BASE|SIGNING_KEY)|NX_(TASK|TERMINAL|INVOCATION|WORKSPACE_ROOT|STREAM|PREFIX|CLI|SKIP|FORKED|LOAD|READY|RUN|BATCH|PSEUDO)\w*)$/;
  return Object.fromEntries(Object.entries(withoutGitLocation(process.env)).filter(([name]) => !added.test(name)));
}

/** What a package manager added when it started the guard. It describes that call, and not the command that is to run. */
const OF_OUTER_SCRIPT =
  /^(npm_(package_.*|lifecycle_\w+|command|(node_)?execpath)|npm_config_(user_agent|local_prefix|argv|call|package|workspaces?)|INIT_CWD|PROJECT_CWD|PNPM_(SCRIPT_SRC_DIR|PACKAGE_NAME)|NODE_RUN_\w+)$/;

/** The environment of a package script: local programs first, no watching and no network of the package manager's own. */
export function scriptEnvironment(cwd: string, own: Record<string, string> = {}): NodeJS.ProcessEnv {
  const bins = ancestors(cwd).map((folder) => join(folder, 'node_modules', '.bin'));
  const caller = callerEnvironment();
  const inherited = Object.entries(caller).filter(
    ([name, value]) =>
      !/^(NODE_TEST_CONTEXT|VITEST\w*|JEST_WORKER_ID|UPDATE_SNAPSHOT|GITHUB_ACTIONS)$/.test(name) &&
      !OF_OUTER_SCRIPT.test(name) &&
      !(name === 'NODE_OPTIONS' && caller.npm_execpath !== undefined && value === caller.npm_config_node_options),
  );
  return {
    ...Object.fromEntries(inherited),
    PATH: [...bins, process.env.PATH, dirname(process.execPath)].join(delimiter),
    NX_DAEMON: 'false',
    NX_NO_CLOUD: 'true',
    NX_USE_LOCAL: 'true',
    COREPACK_ENABLE_NETWORK: '0',
    npm_config_update_notifier: 'false',
    npm_config_yes: 'false',
    pnpm_config_verify_deps_before_run: 'false',
    // Vitest 5 would reuse a transformed module after a plugin's input has changed.
    VITEST_FS_MODULE_CACHE: 'false',
    RUFF_NO_CACHE: 'true',
    RUFF_OUTPUT_FORMAT: 'concise',
    // `uv run` and `uvx` would install and download whatever is missing.
    UV_NO_SYNC: '1',
    UV_OFFLINE: '1',
    ...own,
    ASTRO_TELEMETRY_DISABLED: '1',
    NEXT_TELEMETRY_DISABLED: '1',
    NG_CLI_ANALYTICS: 'false',
    CI: 'true',
  };
}

/** The environment without what git sets for its hooks, which would point a child at the wrong repository or index. */
export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const located = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !located.test(name)));
}
