import { counted } from '@oguard/util';
import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { VerdictView } from '../../snapshot.ts';
import { Some, type Tone } from '../parts.tsx';
import { closeUp, overview, type Box } from './condense.ts';
import { layOut } from './layout.ts';
import { placesOf, type Place } from './places.ts';

/** The colour says how its checks went, and so do the words. */
function labelOf(members: Place[]): { tone: Tone; words: string } {
  const sum = (name: 'checks' | 'failed' | 'unsettled' | 'changedFiles'): number =>
    members.reduce((total, each) => total + each[name], 0);
  const kinds: [tone: Tone, count: number, verb: string][] = [
    ['bad', sum('failed'), 'failed'],
    ['warn', sum('unsettled'), 'unsettled'],
    ['good', sum('checks'), 'passed'],
  ];
  const [tone, count, verb] = kinds.find(([, number]) => number > 0) ?? ['plain', 0, ''];
  const [first] = members as [Place];
  if (first.noun === 'file')
    return { tone, words: members.some(({ users }) => users.length > 0) ? 'changed' : 'changed · no check sees it' };
  const words = count > 0 ? `${counted(count, 'check')} ${verb}` : 'no checks';
  if (first.noun === 'check' && members.length === 1) return { tone, words: count === 1 ? verb : words };
  if (sum('changedFiles') === 0) return { tone, words };
  return { tone, words: `changed · ${count > 0 ? `${count} ${verb}` : words}` };
}

export function Radius({ verdict }: { verdict: VerdictView }): JSX.Element {
  const places = useMemo(() => placesOf(verdict), [verdict]);
  const [focus, setFocus] = useState<string>();
  const [opened, setOpened] = useState<string>();
  const [search, setSearch] = useState('');
  const canvas = useRef<HTMLDivElement>(null);
  const focused = places.find(({ name }) => name === focus);
  const { width, height, boxes, edges } = useMemo(() => layOut(focused ? closeUp(focused) : overview(places)), [places, focused]);

  const group = boxes.find(({ box }) => box.key === opened)?.box;
  const listed = search ? places.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase())) : group?.members;
  const look = (name: string | undefined): void => {
    setFocus(name);
    setOpened(undefined);
    setSearch('');
    // The button that was pressed may be about to go.
    canvas.current?.focus();
  };
  const press = ({ key, members }: Box): void => {
    if (members.length === 1) return look(members[0] === focused ? undefined : members[0]!.name);
    setSearch('');
    setOpened(key === opened ? undefined : key);
  };
  const noun = verdict.projects.length > 1 ? 'project' : 'file or check';
  const captions = new Map(boxes.flatMap((each) => (each.box.column ? [[each.box.column, each] as const] : [])));
  const isGrouped = boxes.some(({ box }) => box.members.length > 1);

  return (
    <div onKeyDown={({ key }) => key === 'Escape' && look(undefined)}>
      {places.length > 1 && (
        <div class="filters">
          {focused && (
            <button type="button" onClick={() => look(undefined)}>
              ← The whole radius
            </button>
          )}
          <p class="quiet grow">
            {focused
              ? `How the change reaches ${focused.name}, and what uses it.`
              : `Arrows lead from the change to what depends on it. ${isGrouped ? 'Choose a group to list what is in it.' : 'Choose a box to see only its way.'}`}
          </p>
          <input
            type="search"
            aria-label={`Find a ${noun}`}
            placeholder={`Find a ${noun}`}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
        </div>
      )}
      <div class="canvas" ref={canvas} tabIndex={-1} role="group" aria-label="The impact radius">
        {captions.size > 0 && (
          <div class="captions quiet" style={{ width: `${width}px` }}>
            {Array.from(captions, ([caption, at]) => (
              <span style={{ left: `${at.left}px`, width: `${at.width}px` }}>{caption}</span>
            ))}
          </div>
        )}
        <div class="drawing" style={{ width: `${width}px`, height: `${height}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
              <path d="M0 0 8 4 0 8z" />
            </marker>
            {edges.map((path) => (
              <path class="edge" d={path} marker-end="url(#arrow)" />
            ))}
          </svg>
          {boxes.map(({ box, ...at }) => {
            const { tone, words } = labelOf(box.members);
            const isGroup = box.members.length > 1;
            const classes = [
              'box',
              tone,
              isGroup && 'group',
              box.members.some(({ changedFiles }) => changedFiles > 0) && 'changed',
            ];
            return (
              <button
                key={box.key}
                type="button"
                class={classes.filter(Boolean).join(' ')}
                style={Object.fromEntries(Object.entries(at).map(([name, value]) => [name, `${value}px`]))}
                title={box.title}
                {...(isGroup ? { 'aria-expanded': box === group } : { 'aria-pressed': box.members[0] === focused })}
                onClick={() => press(box)}
              >
                <strong>{box.title}</strong> <span>{words}</span>
              </button>
            );
          })}
        </div>
      </div>
      {listed && (
        <div class="members">
          <p class="quiet" role="status">
            {search ? `${listed.length} found in the radius` : group?.title}
          </p>
          <Some items={listed.toSorted((a, b) => b.failed - a.failed)} first={24} class="chips">
            {(place) => (
              <li key={place.name}>
                <button type="button" class={labelOf([place]).tone} onClick={() => look(place.name)}>
                  {place.name} <span>{labelOf([place]).words}</span>
                </button>
              </li>
            )}
          </Some>
        </div>
      )}
    </div>
  );
}
