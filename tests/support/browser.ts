import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { launchBrowser } from '../../tools/browser.mjs';
import { inTerminal, LINK } from './terminal.ts';

const PATIENCE = 20_000;
let browser;

/** Call it at the top of a test file. */
export function useBrowser() {
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser?.close());
}

/** A tab, with the faults of its scripts and every request that it made. */
export async function open(url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE);
  const [faults, requests] = [[], []];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  const text = async (selector) => (await page.locator(selector).allInnerTexts()).join(' ').replace(/\s+/g, ' ');
  return {
    page,
    requests,
    text,
    shows: (selector, words) => vi.waitFor(async () => expect(await text(selector)).toContain(words), { timeout: PATIENCE }),
    button: (name) => page.getByRole('button', { name }),
    /** Tabs on to the next control with that name or text, and presses Enter. */
    press: async (name) => {
      const focused = () => page.evaluate('(({ ariaLabel, innerText }) => ariaLabel ?? innerText)(document.activeElement)');
      for (let presses = 0; !(await focused()).startsWith(name); presses++) {
        expect(presses, `Tab does not reach ${name}`).toBeLessThan(60);
        await page.keyboard.press('Tab');
      }
      await page.keyboard.press('Enter');
    },
    /** The changed lines of the diffs in a part of the page, each with its sign. */
    changed: (part) =>
      page
        .locator(`${part} :is(.added, .removed) > code`)
        .evaluateAll((lines) => lines.map((line) => line.dataset.sign + line.textContent.trim())),
    /** SCREENSHOTS=FOLDER keeps a picture of each state. */
    inspect: async (name) => {
      await page.evaluate('scrollTo(0, 0)');
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
      expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBeLessThanOrEqual(0);
      const { violations } = await page.evaluate(`${axe.source}; axe.run()`);
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    },
  };
}

export async function served(repo, options = {}) {
  const terminal = inTerminal(repo, ['ui', '--port', '0']);
  const link = await terminal.next(LINK);
  return { terminal, link, ...(await open(link, options)) };
}

export async function written(repo, options = {}) {
  const { output } = await repo.run('report', '--output', '../report.html');
  return { output, ...(await open(pathToFileURL(output).href, options)) };
}
