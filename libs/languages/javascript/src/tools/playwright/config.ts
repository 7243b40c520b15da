// The part of Playwright's resolved config that our reporters read.
import type { ProjectLinks } from './projects.ts';

type Patterns = string | RegExp | (string | RegExp)[];

export interface PlaywrightConfig {
  configFile?: string;
  globalSetup: string | null;
  globalTeardown: string | null;
  webServer: WebServer | null;
  failOnFlakyTests?: boolean;
  projects: (ProjectLinks & { testDir: string; testMatch: Patterns; testIgnore: Patterns })[];
}

interface WebServer {
  command?: string;
  reuseExistingServer?: boolean;
}

interface Lists {
  webServers?: WebServer[];
  globalSetups?: string[];
  globalTeardowns?: string[];
}

/** Where a config gives a list, the public field has its first entry or nothing. The whole list is kept under a symbol. */
export function listsOf(config: PlaywrightConfig): { webServers: WebServer[]; globalHooks: string[] } {
  const hidden = Object.getOwnPropertySymbols(config).map(
    (symbol) => (config as unknown as Record<symbol, Lists | undefined>)[symbol],
  );
  const { webServers, globalSetups = [], globalTeardowns = [] } = hidden.find((each) => each?.webServers) ?? {};
  return {
    webServers: webServers ?? (config.webServer ? [config.webServer] : []),
    globalHooks: [config.globalSetup ?? [], config.globalTeardown ?? [], globalSetups, globalTeardowns].flat(),
  };
}
