// Whether a tool call verifies the agent's work.
import type { ToolUse } from '@oguard/model';
import { guardCommandIn } from '../commands.ts';
import type { Invocation } from './watcher.ts';

const VERIFIERS =
  /^(vitest|jest|mocha|ava|tap|tape|uvu|jasmine|karma|c8|nyc|cypress|playwright|playwright-cli|agent-browser|wdio|pytest|tox|nox|rspec|phpunit|ctest|tsc|tsgo|vue-tsc|svelte-check|mypy|pyright|eslint|oxlint|webpack|rollup|rolldown|esbuild|tsup|tsdown)$/;
const TASK_RUNNERS =
  /^(npm|pnpm|yarn|bun|deno|nx|turbo|lerna|make|just|task|cargo|go|mvn|mvnw|gradle|gradlew|dotnet|swift|mix|rake|rails|ng|vite|next|nuxt|astro|biome|bazel)$/;
const TASK =
  /(^|[:_-])(t|tests?|spec|e2e|unit|build|compile|(type-?)?check|types|tsc|lint|verify|validate|vet|clippy|coverage|vitest|jest)($|[:_-])/;
const NOT_A_RUN = /^(i|install|add|remove|uninstall|ci|view|info|why|list|ls|show|init|create|generate|g|help)$/;

const RUNS_CODE = /^(node|nodemon|tsx|ts-node|vite-node|nest|prisma|drizzle-kit|knex|docker|docker-compose)$/;

/** Whether a command may meet the project's tests on a port, a file or a database: their own run, a server, a script or an install. */
export const mayClashWithTests = (invocation: Invocation): boolean =>
  !guardCommandIn(invocation) &&
  (isVerification(invocation) || TASK_RUNNERS.test(invocation.program) || RUNS_CODE.test(invocation.program));

function isVerification(invocation: Invocation): boolean {
  const { program, args } = invocation;
  if (args.some((word) => /^(--(version|help|init|listTests|showConfig)|-h)$/.test(word)) || NOT_A_RUN.test(args[0] ?? ''))
    return false;
  const own = guardCommandIn(invocation);
  if (own) return own[0] === 'check' || (own[0] === 'finish' && !own.includes('--abandon'));
  if (VERIFIERS.test(program)) return true;
  if (TASK_RUNNERS.test(program))
    return (program === 'make' && args.length === 0) || args.some((word) => TASK.test(word.replace(/^--targets?=/, '')));
  if (/^(node|tsx|python3?|sh|bash)$/.test(program))
    return args.some(
      (word) =>
        /^(--test|pytest|unittest)$|(^|[/._-])(tests?|spec|check|verify|build)\.\w+$|\/(vitest|jest|mocha|tsc)(\.\w+)?$/.test(
          word,
        ) ||
        (args[0] === '--run' && TASK.test(word)),
    );
  if (/^(curl|wget|http|xh)$/.test(program)) return args.some((word) => /localhost|127\.0\.0\.1/.test(word));
  return TASK.test(program.replace(/\.\w+$/, '')) && program !== 'test' && program !== 't';
}

/** Whether a tool call looked at the work: a test, a build, a check, or the page in a browser. */
export function verifies(tool: ToolUse, commands: Invocation[], edited = false): boolean {
  if (tool.kind === 'shell') {
    const last = commands.findLastIndex(isVerification);
    // A command that edits too has verified nothing if the edit may have come last.
    return (
      last >= 0 &&
      (!edited || commands.slice(last + 1).every(({ program }) => /^(tail|head|grep|tee|echo|wc|true|git|cd)$/.test(program)))
    );
  }
  if (tool.kind !== 'other') return false;
  if (commands.some((command) => guardCommandIn(command) && isVerification(command))) return true;
  return (
    /browser|playwright|puppeteer|chrome|selenium|screenshot|preview|run_?tests?|diagnostics/i.test(tool.name) &&
    !/(close|install)$/.test(tool.name)
  );
}
