// Who was working in a conversation, as people call them.
import type { PromiseRecord } from '@oguard/promises';
import { HOSTS } from './hosts.ts';

type Markers = Pick<PromiseRecord, 'host' | 'who' | 'overrides'>;

const SURFACES: Record<string, string> = { cli: 'CLI', desktop: 'Desktop' };

/** Undefined unless the name is that of one known program. */
function programLabel(name: string): string | undefined {
  const host = HOSTS.get(name);
  return host?.product === undefined ? undefined : host.label;
}

export function whoOf({ host, who, overrides }: Markers): Record<'name' | 'provider' | 'surface' | 'model' | 'effort', string> {
  const {
    provider = programLabel(host) ? host : 'unknown',
    surface = 'unknown',
    model = 'unknown',
    effort = 'unknown',
  } = { ...who, ...overrides };
  const program = programLabel(provider) ?? `${provider} agent`;
  const where = surface === 'unknown' ? '(unknown surface)' : (SURFACES[surface] ?? surface);
  return { name: `${program} ${where}`, provider, surface, model, effort };
}

export function whoLine(markers: Markers): string {
  const { name, model, effort } = whoOf(markers);
  return `${name}, model ${model}, effort ${effort}`;
}
