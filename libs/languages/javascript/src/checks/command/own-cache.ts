// A linter's cache goes by each file's own text, though its plugins and typed rules read other files too.

const CACHED_LINTER = /(?<![\w-])(?:eslint|prettier|stylelint|cspell)\s[^&|;\n]*/g;
const CACHE = /\s--cache(?:=true)?(?=\s|$)/;
const LOCATION = /\s--cache-location[= ]\s*(?:'[^']*'|"[^"]*"|\S+)/g;

/** Shell text in which each linter's cache is a new one. Without the flag, some would delete the user's. */
export const withEmptyCaches = (line: string): string =>
  line.replace(CACHED_LINTER, (call, at: number) =>
    CACHE.test(call) ? call.replace(LOCATION, '').replace(CACHE, `$& --cache-location {scratch}/cache-${at}`) : call,
  );
