import type { Findings, Use } from '../findings.ts';
import { behind } from '../reading/references.ts';
import type { Node } from '../reading/source.ts';

export interface Address {
  servers: Node;
  /** The operation's own part of the URL. */
  path: string;
}

const ORIGIN = /^(\w+:)?\/\/[^/]*/;

const originOf = (url: string): string => ORIGIN.exec(url)?.[0] ?? '';

const urlsOf = (servers: Node): string[] =>
  servers.children
    .map(behind)
    .map((server) =>
      (server.at('url').text ?? '')
        .replace(/\{([^}]*)\}/g, (whole, name: string) => server.at('variables').at(name).at('default').text ?? whole)
        .replace(/\/$/, ''),
    );

export const fullPathOf = ({ servers, path }: Address): string => (urlsOf(servers)[0] ?? '').replace(ORIGIN, '') + path;

export function compareServers(findings: Findings, old: Address, now: Address, use: Use): void {
  compareVariables(findings, old.servers, now.servers, use);
  const [had, has] = [urlsOf(old.servers), urlsOf(now.servers)];
  const lost = had.filter((url) => !has.some((other) => other + now.path === url + old.path));
  if (lost.length === 0) return;
  // Where a service is deployed is often described late or loosely, so a lost host is no proof. A moved path on the same host is.
  const isMoved = lost.some((url) => has.some((other) => !had.includes(other) && originOf(other) === originOf(url)));
  const isChosen = now.servers.children.some((server) => behind(server).has('variables'));
  const [was, is] = [had.join(', '), has.join(', ') || 'absent'];
  const sentence = `it is no longer served at ${lost.join(', ') || '/'}`;
  findings.add({ effect: isMoved && !isChosen ? 'breaking' : 'suspected', at: now.servers, was, is, sentence }, use);
}

function compareVariables(findings: Findings, olds: Node, news: Node, use: Use): void {
  for (const server of news.children.map(behind)) {
    const twin = olds.children.map(behind).find((old) => old.get('url') === server.get('url'));
    for (const variable of twin?.at('variables').children ?? []) {
      const [had, has] = [variable.at('enum'), server.at('variables').at(variable.key!).at('enum')];
      const isOffered = ({ value }: Node): boolean => has.children.some((other) => other.value === value);
      if (has.exists && !(had.exists && had.children.every(isOffered)))
        findings.note('suspected', had, has, `the server variable \`${variable.key}\` takes fewer values`, use);
    }
  }
}
