import type { Use } from '../findings.ts';
import { canonical } from '../reading/json.ts';
import { behind, follow } from '../reading/references.ts';
import { Node } from '../reading/source.ts';
import { removed } from '../sentence.ts';
import type { Exchange } from './objects.ts';

interface Credential {
  name: string;
  scheme: Node;
  /** What a caller sends. A scheme's name never travels. */
  form: string;
  scopes: string[];
}

export interface Guarded {
  root: Node;
  operation: Node;
}

function formOf(scheme: Node, name: string): string {
  const text = (key: string): string => scheme.at(key).text ?? '';
  if (text('type') === 'http') return `http ${text('scheme').toLowerCase()}`;
  if (text('type') !== 'apiKey') return text('type') || name;
  return `a key in ${text('in')} ${text('in') === 'header' ? text('name').toLowerCase() : text('name')}`;
}

const listOf = ({ root, operation }: Guarded): Node => behind((operation.has('security') ? operation : root).at('security'));

/** Any one of these sets of credentials lets a caller in. */
function optionsOf(guarded: Guarded): Credential[][] {
  const schemes = follow(behind(guarded.root.at('components')).at('securitySchemes'));
  const options = listOf(guarded).children.map(({ children }) =>
    children.map(({ key, children: scopes }) => {
      const target = schemes instanceof Node ? follow(schemes.at(key!)) : schemes;
      const scheme = target instanceof Node ? target : target.at;
      return { name: key!, scheme, form: formOf(scheme, scheme.text ?? key!), scopes: scopes.map(({ value }) => String(value)) };
    }),
  );
  return options.length > 0 ? options : [[]];
}

const satisfies = (held: Credential[], asked: Credential[]): boolean =>
  asked.every(({ form, scopes }) => held.some((own) => own.form === form && scopes.every((scope) => own.scopes.includes(scope))));

const shown = (options: Credential[][]): string =>
  options
    .map((all) => all.map(({ form, scopes }) => (scopes.length > 0 ? `${form} (${scopes.toSorted().join(', ')})` : form)))
    .map((all) => all.toSorted().join(' and ') || 'nothing')
    .toSorted()
    .join(' or ');

export function compareSecurity({ judge: { findings }, name, isFlipped }: Exchange, old: Guarded, now: Guarded): void {
  // The document's own requirement is for calls to the provider.
  if (isFlipped && !old.operation.has('security') && !now.operation.has('security')) return;
  const use: Use = { name, role: 'request' };
  const [had, has] = [optionsOf(old), optionsOf(now)];
  const shutsOut = (these: Credential[][], those: Credential[][]): boolean =>
    these.some((held) => !those.some((asked) => satisfies(held, asked)));
  const [isStricter, isLooser] = [shutsOut(had, has), shutsOut(has, had)];
  if (isStricter || isLooser) {
    const effect = (isFlipped ? isLooser : isStricter) ? 'breaking' : 'compatible';
    const redefined = has.flat().flatMap((one) =>
      had
        .flat()
        .filter((own) => own.name === one.name && own.form !== one.form)
        .map((own) => [own, one] as const),
    )[0];
    const [was, is] = redefined ? [redefined[0].form, redefined[1].form] : [shown(had), shown(has)];
    const at = redefined?.[1].scheme ?? (old.operation.has('security') ? now.operation.at('security') : listOf(now));
    findings.add({ effect, at, was, is, sentence: `it asked for ${was} and now asks for ${is}` }, use);
  }
  for (const own of had.flat()) {
    const peers = has.flat().filter(({ form }) => form === own.form);
    const other = peers.find((one) => one.name === own.name) ?? peers[0];
    if (!other) continue;
    const addresses = [[own.scheme.at('openIdConnectUrl'), other.scheme.at('openIdConnectUrl')] as const];
    for (const flow of own.scheme.at('flows').children.filter(({ key }) => !key!.startsWith('x-'))) {
      const twin = ([other, ...peers].find(({ scheme }) => scheme.at('flows').has(flow.key!)) ?? other).scheme
        .at('flows')
        .at(flow.key!);
      if (twin.exists)
        addresses.push(...['authorizationUrl', 'tokenUrl', 'refreshUrl'].map((key) => [flow.at(key), twin.at(key)] as const));
      else findings.note('breaking', flow, twin, removed(`the OAuth flow ${flow.key}`), use);
    }
    for (const [a, b] of addresses)
      if (a.exists && a.value !== b.value)
        findings.add({ effect: 'suspected', at: b, keyword: b.key, was: canonical(a.value), is: canonical(b.value) }, use);
  }
}
