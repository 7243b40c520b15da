// Preloaded into a hook's process, to keep its payload: the first JSON that it parses with a `cwd` or a `directory`.
if (process.argv[1]?.endsWith('hook.cjs')) {
  const { parse } = JSON;
  JSON.parse = (text, reviver) => {
    const value = parse(text, reviver);
    if (value?.cwd ?? value?.directory) {
      JSON.parse = parse;
      require('node:fs').appendFileSync(process.env.RECORDING, `${JSON.stringify(value)}\n`);
    }
    return value;
  };
}
