// How long the page takes to become usable for 500 projects and 1,000 checks, against an empty one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../tools/browser.mjs';
import { makeLargeWorkspace } from '../tools/large-workspace.mjs';
import { CLI, commitAll, git } from '../tools/scratch.mjs';
import { edit, home, median, timed, workerGone } from './measuring.mjs';

const PROJECTS = 500;
const ROUNDS = 9;
const dirs = { empty: join(home, 'page-empty'), large: join(home, 'page-large') };

/** Runs every check once, which takes a few minutes. `--again` uses what an earlier run left. */
async function prepare() {
  for (const dir of Object.values(dirs)) {
    rmSync(dir, { recursive: true, force: true });
    mkdirSync(dir, { recursive: true });
  }
  git(dirs.empty, 'init', '--quiet');
  commitAll(dirs.empty);
  const [file, ...change] = makeLargeWorkspace(dirs.large, PROJECTS).change;
  edit(dirs.large, file, change);
  const { checks_run, impact } = JSON.parse(timed(dirs.large, CLI, 'check', '--mode', 'final', '--full').stdout);
  if (checks_run < 2 * PROJECTS || impact.modules.length < PROJECTS) throw new Error(`Only ${checks_run} checks ran.`);
  await workerGone();
}

/** In the page: the time from the start of navigation until it is drawn, and has drawn its answer to a click. */
function watchUntilUsable() {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  window.usable = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve)).then(async () => {
    await painted();
    document.querySelector('#settings summary').click();
    do await painted();
    while (!document.querySelector('#settings table'));
    return performance.now();
  });
}

async function untilUsable(browser, url) {
  const page = await browser.newPage();
  await page.addInitScript(watchUntilUsable);
  await page.goto(url);
  const ms = await page.evaluate(() => window.usable);
  await page.close();
  return ms;
}

/** A new server each time, so that it has to read the state. */
async function served(browser, cwd) {
  const server = spawn(process.execPath, [CLI, 'ui', '--port', '0'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    return await untilUsable(browser, JSON.parse(String(await once(server.stdout, 'data'))).url);
  } finally {
    server.kill();
    await once(server, 'exit');
  }
}

if (!process.argv.includes('--again')) await prepare();
if (process.argv.includes('--prepare')) process.exit();

const browser = await launchBrowser();
const MEASURES = {
  'Writing the file (ms)': (dir) => 1000 * timed(dir, CLI, 'report', '--output', `${dir}.html`).seconds,
  'The file, until usable (ms)': (dir) => untilUsable(browser, pathToFileURL(`${dir}.html`).href),
  'Served, until usable (ms)': (dir) => served(browser, dir),
  'The file (kB)': (dir) => statSync(`${dir}.html`).size / 1000,
};
const table = {};
for (const [row, measure] of Object.entries(MEASURES)) {
  const samples = { empty: [], large: [] };
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, dir] of Object.entries(dirs)) samples[name].push(await measure(dir));
  const [empty, large] = [median(samples.empty), median(samples.large)];
  table[row] = { empty: Math.round(empty), large: Math.round(large), ratio: Number((large / empty).toFixed(2)) };
}
console.log(
  `Node ${process.versions.node}, Chromium ${browser.version()}, ${availableParallelism()} cores, medians of ${ROUNDS}`,
);
console.table(table);
await browser.close();
