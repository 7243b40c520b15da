import { groupBy } from '@oguard/util';
import type { Use } from '../findings.ts';
import { canonical, isObject } from '../reading/json.ts';
import { behind, follow, type Resolution } from '../reading/references.ts';
import { Node } from '../reading/source.ts';
import { removed } from '../sentence.ts';
import type { Judge } from '../values/judge.ts';
import { compareRequestBodies, compareResponses } from './bodies.ts';
import { entriesIn, followBoth, isExtension, isObscured, type Exchange } from './objects.ts';
import { compareParameters } from './parameters.ts';
import { compareSecurity } from './security.ts';
import { compareServers, fullPathOf, type Address } from './servers.ts';

const METHODS = ['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace'];

interface Route {
  /** Its entry among the paths, the webhooks or a callback's expressions. */
  entry: Node;
  item: Resolution;
}

interface Operation extends Route {
  item: Node;
  method: string;
  node: Node;
}

interface Scope {
  judge: Judge;
  roots: [Node, Node];
  isFlipped: boolean;
  /** Set for paths, whose templates and servers make up a URL. */
  hasUrls: boolean;
  nameOf(operation: Operation): string;
  /** The callbacks that lead here, which may lead back to themselves. */
  open: Node[];
}

export function compareApis(judge: Judge, old: Node, now: Node): void {
  const scope = { judge, roots: [old, now] as [Node, Node], open: [] };
  const nameOf = ({ method, entry }: Operation): string => `${method.toUpperCase()} ${entry.key}`;
  for (const key of ['paths', 'webhooks']) {
    const hasUrls = key === 'paths';
    // Before 3.1 had webhooks, tools kept them in an extension.
    const [had, has] = [old, now].map((root) =>
      root.at(hasUrls ? key : root.has('x-webhooks') && !root.has('webhooks') ? 'x-webhooks' : 'webhooks'),
    );
    const maps = followBoth(judge, had!, has!);
    const named = hasUrls ? nameOf : (operation: Operation): string => `webhook ${nameOf(operation)}`;
    if (maps)
      compareRoutes({ ...scope, isFlipped: !hasUrls, hasUrls, nameOf: named }, routesIn(maps[0]), routesIn(maps[1]), maps[1]);
  }
}

const routesIn = (map: Node): Route[] =>
  entriesIn(map)
    .filter((entry) => !isExtension(entry))
    .map((entry) => ({ entry, item: follow(entry) }));

/** A path item may have fields of its own beside its reference. */
const fieldOf = ({ entry, item }: Pick<Operation, 'entry' | 'item'>, key: string): Node =>
  (entry.has(key) ? entry : item).at(key);

const operationsIn = (routes: Route[]): Operation[] =>
  routes.flatMap(({ entry, item: target }) => {
    const item = target instanceof Node ? target : entry;
    return METHODS.map((method) => ({ entry, item, method, node: fieldOf({ entry, item }, method) })).filter(({ node }) =>
      isObject(node.value),
    );
  });

/** Bundlers let an operation be a reference too, and lay its own fields over the target's. */
const holderOf = ({ node }: Operation, key: string): Node => (node.has(key) ? node : behind(node));

const partOf = (operation: Operation, key: string): Node => holderOf(operation, key).at(key);

function addressOf(root: Node, operation: Operation): Address {
  const own = [partOf(operation, 'servers'), fieldOf(operation, 'servers')].find(({ keys }) => keys.length > 0);
  return { servers: behind(own ?? root.at('servers')), path: withoutNames(operation.entry.key!) };
}

const withoutNames = (template: string): string => template.replace(/\{[^}]*\}/g, '{}');

function compareRoutes(scope: Scope, oldRoutes: Route[], newRoutes: Route[], map: Node): void {
  const { judge, roots, hasUrls } = scope;
  const routeKey = ({ entry }: Route): string => (hasUrls ? withoutNames(entry.key!) : entry.key!);
  const [oldItems, newItems] = [groupBy(oldRoutes, routeKey), groupBy(newRoutes, routeKey)];
  const obscured = new Set<string>();
  for (const [key, [old]] of oldItems) {
    const now = newItems.get(key)?.[0];
    if (isObscured(judge, [old.item], now ? [now.item] : [], now?.entry ?? map)) obscured.add(key);
  }
  const [olds, news] = [oldRoutes, newRoutes].map((routes) =>
    operationsIn(routes.filter((route) => !obscured.has(routeKey(route)))),
  );
  const left = new Set(news);
  const twins = new Map<Operation, Operation>();
  // A prefix may move between the paths and the servers without moving any URL.
  const fullPath = (one: Operation): string => fullPathOf(addressOf(roots[Number(one.node.isNew)]!, one));
  for (const keyOf of [({ entry }: Operation): string => entry.key!, routeKey, ...(hasUrls ? [fullPath] : [])]) {
    const groups = groupBy(left, (one) => `${one.method} ${keyOf(one)}`);
    for (const old of olds!.filter((one) => !twins.has(one))) {
      const now = groups.get(`${old.method} ${keyOf(old)}`)?.find((one) => left.has(one));
      if (now && left.delete(now)) twins.set(old, now);
    }
  }

  const useOf = (one: Operation): Use => ({ name: scope.nameOf(one), role: 'request' });
  for (const old of olds!) {
    const now = twins.get(old);
    const route = newItems.get(routeKey(old))?.[0].item;
    const at = (route instanceof Node ? route : map.at(old.entry.key!)).at(old.method);
    if (now) compareOperation(scope, old, now);
    else
      judge.findings.add(
        { effect: 'breaking', at, was: scope.nameOf(old), is: 'absent', sentence: removed('the operation') },
        useOf(old),
      );
  }
  for (const now of left)
    judge.findings.add(
      { effect: 'compatible', at: now.node, was: 'absent', is: scope.nameOf(now), sentence: 'the operation was added' },
      useOf(now),
    );
}

function compareOperation(scope: Scope, old: Operation, now: Operation): void {
  const { judge, roots, isFlipped, hasUrls } = scope;
  if (!followBoth(judge, old.node, now.node)) return;
  const exchange: Exchange = { judge, name: scope.nameOf(now), isFlipped };
  const use: Use = { name: exchange.name, role: isFlipped ? 'response' : 'request' };
  const [had, has] = [old, now].map((one) => ({
    template: one.entry.key!,
    lists: [fieldOf(one, 'parameters'), partOf(one, 'parameters')],
  }));
  compareParameters(judge, had!, has!, use);
  compareRequestBodies(exchange, partOf(old, 'requestBody'), partOf(now, 'requestBody'));
  compareResponses(exchange, partOf(old, 'responses'), partOf(now, 'responses'));
  compareSecurity(
    exchange,
    { root: roots[0], operation: holderOf(old, 'security') },
    { root: roots[1], operation: holderOf(now, 'security') },
  );
  if (hasUrls) compareServers(judge.findings, addressOf(roots[0], old), addressOf(roots[1], now), use);
  for (const keyword of ['operationId', 'deprecated']) {
    const [was, is] = [old, now].map((one) => canonical(partOf(one, keyword).value || undefined)) as [string, string];
    if (was !== is) judge.findings.add({ effect: 'compatible', at: partOf(now, keyword), keyword, was, is }, use);
  }
  const [caller, twin] = [holderOf(old, 'callbacks'), holderOf(now, 'callbacks')];
  if (!scope.open.includes(caller)) compareCallbacks(scope, caller, twin, exchange.name);
}

/** A callback is known by the expression that gives its URL; its name never travels. */
function compareCallbacks(scope: Scope, old: Node, now: Node, name: string): void {
  const [had, has] = [old, now].map((operation) => entriesIn(operation.at('callbacks')));
  if (isObscured(scope.judge, had!.map(follow), has!.map(follow), now.at('callbacks'))) return;
  const inner: Scope = {
    ...scope,
    isFlipped: !scope.isFlipped,
    hasUrls: false,
    nameOf: ({ method, entry }) => `${name} callback ${method.toUpperCase()} ${entry.key}`,
    open: [...scope.open, old],
  };
  const shared = had!.filter(({ key }) => has!.some((other) => other.key === key));
  for (const callback of shared) {
    const twin = has!.find(({ key }) => key === callback.key)!;
    compareRoutes(inner, routesIn(callback), routesIn(twin), twin);
  }
  const [gone, fresh] = [had!, has!].map((all) => all.filter(({ key }) => !shared.some((one) => one.key === key)));
  compareRoutes(inner, gone!.flatMap(routesIn), fresh!.flatMap(routesIn), now.at('callbacks').at(gone![0]?.key ?? ''));
}
