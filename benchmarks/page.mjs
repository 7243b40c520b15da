// How long the page takes to become usable for 500 projects, and for a change of 300 files, against an empty one.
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
import { makeLargeChange } from './page/large-change.mjs';

const PROJECTS = 500;
const ROUNDS = 9;
const dirs = Object.fromEntries(['empty', 'projects', 'change', 'larger'].map((name) => [name, join(home, `page-${name}`)]));

const finalCheck = (dir) => JSON.parse(timed(dir, CLI, 'check', '--mode', 'final', '--full').stdout);

/** These run every check once, which takes a few minutes. */
const MAKERS = {
  empty(dir) {
    git(dir, 'init', '--quiet');
    commitAll(dir);
  },
  projects(dir) {
    const [file, ...change] = makeLargeWorkspace(dir, PROJECTS).change;
    edit(dir, file, change);
    const { checks_run, impact } = finalCheck(dir);
    if (checks_run < 2 * PROJECTS || impact.modules.length < PROJECTS) throw new Error(`Only ${checks_run} checks ran.`);
  },
  change(dir) {
    const change = makeLargeChange(dir, 300);
    timed(
      dir,
      CLI,
      'start',
      '--kind',
      'maintenance',
      '--goal',
      'Round every charge',
      '--scope',
      '**',
      '--sensitive',
      'src/area0/*0.js',
    );
    change();
    if (!(finalCheck(dir).changed_lines?.run > 1000)) throw new Error('Too few lines were measured.');
  },
  larger: (dir) => makeLargeChange(dir, 1500)(),
};

/** `--again` uses what an earlier run left. */
async function prepare(names) {
  for (const name of names) {
    rmSync(dirs[name], { recursive: true, force: true });
    mkdirSync(dirs[name], { recursive: true });
    MAKERS[name](dirs[name]);
  }
  await workerGone();
}

/** In the page: the time from the start of navigation until it is drawn, and has drawn its answer to a click, on a line's mark if it has one. */
function watchUntilUsable() {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  window.usable = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve)).then(async () => {
    await painted();
    const mark = document.querySelector('.mark');
    (mark ?? document.querySelector('#settings summary')).click();
    do await painted();
    while (!document.querySelector(mark ? '.proof' : '#settings .facts'));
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

// `--prepare NAME...` makes only those repositories.
const named = process.argv.slice(2).filter((name) => name in dirs);
if (!process.argv.includes('--again')) await prepare(named.length > 0 ? named : Object.keys(dirs));
if (process.argv.includes('--prepare')) process.exit();

const browser = await launchBrowser();
const MEASURES = {
  'Writing the file (ms)': (dir) => 1000 * timed(dir, CLI, 'report', '--output', `${dir}.html`).seconds,
  'The file, until usable (ms)': (dir) => untilUsable(browser, pathToFileURL(`${dir}.html`).href),
  'Served, until usable (ms)': (dir) => served(browser, dir),
  'The file (kB)': (dir) => statSync(`${dir}.html`).size / 1000,
};
const compared = ['empty', 'projects', 'change'];
const table = {};
for (const [row, measure] of Object.entries(MEASURES)) {
  const samples = Object.fromEntries(compared.map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) for (const name of compared) samples[name].push(await measure(dirs[name]));
  const cell = (name) => `${Math.round(median(samples[name]))} (${(median(samples[name]) / median(samples.empty)).toFixed(2)})`;
  table[row] = Object.fromEntries(compared.map((name) => [name, cell(name)]));
}

/** What the report says of the change's size, and whether it says that it is cut. */
async function sizeAsShown(dir) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(`${dir}.html`).href);
  const size = await page.locator('#change .heading p').innerText();
  return { size, isCut: (await page.getByText('so it is cut').count()) > 0, kB: Math.round(statSync(`${dir}.html`).size / 1000) };
}
timed(dirs.larger, CLI, 'report', '--output', `${dirs.larger}.html`);
const sizes = { change: await sizeAsShown(dirs.change), larger: await sizeAsShown(dirs.larger) };
console.log(
  `Node ${process.versions.node}, Chromium ${browser.version()}, ${availableParallelism()} cores, medians of ${ROUNDS}, and their ratios to the empty page's`,
);
console.table(table);
console.table(sizes);
await browser.close();
if (sizes.change.isCut || !sizes.larger.isCut) throw new Error('Only the larger change should be cut.');
