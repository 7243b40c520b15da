// What an agent's words and commands say about where its work stands.
import type { ToolUse } from '@oguard/model';
import type { Invocation } from './watcher.ts';

const OPENER =
  /^(all |that's |ok(ay)?,? |great,? )?(done|finished|complete|completed|fixed|implemented|resolved|set|ready)\b(?! (up|with the (first|second|next)))/;
const DID =
  '(fixed|implemented|added|completed|finished|resolved|updated|refactored|renamed|removed|replaced|changed|made|applied|moved|created|corrected|migrated|rewrote|rewritten|wrote|written|built|extracted|simplified|switched|wired|patched)';
const CLAIMS = [
  OPENER,
  new RegExp(`^(i've|i have|we've|we have|i|we)( now| just| successfully| also)* ${DID}\\b`),
  new RegExp(`^(successfully )?${DID} \\S`),
  new RegExp(`\\b(is|are|'s|'m|am|has been|have been)( now| all| fully)* (done|complete|ready|in place|working|${DID})\\b`),
  /\b(should|will) (now (work|pass|be)|(work|pass) now|be fixed|fix (it|the|this))\b|\bnow works\b|\bworks now\b|\btask completed?\b/,
  /\b(tests|checks) (all |now |still )?(pass|are (passing|green))\b|\bsummary of (the |my )?changes\b|\w now (?!is|has|needs|fails)[a-z]+s\b/,
];
const HEDGE = /\b(not|never|no longer|almost|nearly|partly|partially|half|once|when|until|if|before|after|whether|yet)\b|n't\b/;
const GOES_ON =
  /^(next|now|then),? (i('ll| will| am going| need)|let me)\b|\b(still (need|have) to|remains? to be done|not (yet )?(done|finished|complete)|stuck|need your (help|input)|(could ?n[o']t|can[n']o?t|unable to) (get|make|fix|finish))\b/;

/** Whether a message says that the work is done. Questions, quotations, code, conditions and negations do not. */
export function claimsDone(text: string): boolean {
  const sentences = text
    .slice(-20_000)
    .replace(/```[^]*?(```|(?![^]))|`[^`\n]*`|"[^"\n]*"|^>.*/gm, ' code ')
    .toLowerCase()
    .replaceAll('’', "'")
    .split(/(?<=[.!?:;])\s+|\n/)
    .map((sentence) => sentence.replace(/^[^\p{L}]+|[*_]/gu, ''));
  const claims = (sentence: string): boolean =>
    !sentence.endsWith('?') &&
    CLAIMS.some((claim) => {
      const match = claim.exec(sentence);
      return match !== null && !HEDGE.test(sentence.slice(0, match.index + match[0].length));
    });
  // A closing offer of more is politeness, but a question of fact means that the work waits for the answer.
  const asks =
    /^(which|what|where|how|who|can you|could you)\b.*\?$/.test(sentences.findLast(Boolean) ?? '') &&
    !sentences.some((sentence) => OPENER.test(sentence));
  return !asks && sentences.some(claims) && !sentences.some((sentence) => GOES_ON.test(sentence));
}

/** The arguments of a call of the guard itself. */
export function guardCommandIn({ program, args }: Invocation): string[] | undefined {
  const words =
    program === 'node' && /(oguard|dist)\/(dist\/)?cli\.cjs$|\.bin\/oguard$/.test(args[0] ?? '')
      ? args.slice(1)
      : /^(oguard(@.*)?|cli\.cjs)$/.test(program)
        ? args
        : undefined;
  return words?.filter((word, index) => !word.startsWith('--format') && words[index - 1] !== '--format');
}

const VERIFIERS =
  /^(vitest|jest|mocha|ava|tap|tape|uvu|jasmine|karma|c8|nyc|cypress|playwright|playwright-cli|agent-browser|wdio|pytest|tox|nox|rspec|phpunit|ctest|tsc|tsgo|vue-tsc|svelte-check|mypy|pyright|eslint|oxlint|webpack|rollup|rolldown|esbuild|tsup|tsdown)$/;
const TASK_RUNNERS =
  /^(npm|pnpm|yarn|bun|deno|nx|turbo|lerna|make|just|task|cargo|go|mvn|mvnw|gradle|gradlew|dotnet|swift|mix|rake|rails|ng|vite|next|nuxt|astro|biome|bazel)$/;
const TASK =
  /(^|[:_-])(t|tests?|spec|e2e|unit|build|compile|(type-?)?check|types|tsc|lint|verify|validate|vet|clippy|coverage|vitest|jest)($|[:_-])/;
const NOT_A_RUN = /^(i|install|add|remove|uninstall|ci|view|info|why|list|ls|show|init|create|generate|g|help)$/;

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
  return (
    tool.kind === 'other' &&
    /browser|playwright|puppeteer|chrome|selenium|screenshot|preview|run_?tests?|diagnostics/i.test(tool.name) &&
    !/(close|install)$/.test(tool.name)
  );
}
