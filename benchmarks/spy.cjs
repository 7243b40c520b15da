// Loaded into every Node process of a measured run. Notes its CPU time and peak memory, and whether it loaded Nx or the guard's TypeScript.
if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => {
    const nx = Object.keys(require.cache).some((path) => /node_modules[\\/]nx[\\/]/.test(path));
    const line = {
      script: require('node:path').basename(process.argv[1] ?? ''),
      seconds: (process.cpuUsage().user + process.cpuUsage().system) / 1e6,
      megabytes: process.resourceUsage().maxRSS / 1024,
      nx,
      typescript: require.resolve('typescript') in require.cache,
    };
    require('node:fs').appendFileSync(process.env.BENCH_LOG, `${JSON.stringify(line)}\n`);
  });
}
