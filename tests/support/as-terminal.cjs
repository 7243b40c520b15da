// Loaded before the CLI. As at a terminal, errors show among the output.
process.stdin.isTTY = true;
process.stdout.isTTY = true;
process.stderr.write = process.stdout.write.bind(process.stdout);
// The CLI's own children have no terminal.
process.execArgv = [];
