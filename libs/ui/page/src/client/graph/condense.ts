// No layout makes 500 boxes readable, so a large radius is drawn as groups, and any one project with its way from the change.
import { counted, groupBy } from '@oguard/util';
import { wayTo, type Place } from './places.ts';

const MOST = { ungrouped: 16, changed: 4, nearest: 8, failed: 4, groupsAtADistance: 3, users: 6, way: 4 };
/** Everything this far or further shares a column. */
const FAR = 4;
const COLUMNS = ['The change', 'One step away', 'Two steps away', 'Three steps away', 'Further'];

export interface Box {
  key: string;
  title: string;
  members: Place[];
  /** Edges lead only from a lower rank to a higher one. */
  rank: number;
  /** What its column is called. */
  column?: string | undefined;
}

export interface Drawing {
  boxes: Box[];
  /** From what is used to what uses it, which is the way that a change spreads. */
  edges: [Box, Box][];
}

const alone = (place: Place, rank: number): Box => ({ key: `one ${place.name}`, title: place.name, members: [place], rank });

/** `where` ends its title. */
const together = (where: string, members: Place[], rank: number): Box[] =>
  members.length > 1
    ? [{ key: `group ${rank} ${where}`, title: `${counted(members.length, members[0]!.noun)} ${where}`, members, rank }]
    : members.map((place) => alone(place, rank));

/** Edges off every shortest way would only hide the others. */
function joined(boxes: Box[], sources: (place: Place) => Place[]): Drawing {
  const boxOf = new Map(boxes.flatMap((box) => box.members.map((member) => [member, box] as const)));
  const edges = boxes.flatMap((to) =>
    [...new Set(to.members.flatMap(sources).map((used) => boxOf.get(used)))].flatMap((from): [Box, Box][] =>
      from && from.rank < to.rank ? [[from, to]] : [],
    ),
  );
  return { boxes, edges };
}

export function overview(places: Place[]): Drawing {
  if (places.length <= MOST.ungrouped) return inFull(places);
  const rankOf = ({ distance }: Place): number => (distance === Infinity ? 0.5 : Math.min(distance, FAR));
  const single = new Set([
    ...places
      .filter(({ distance }) => distance === 0)
      .toSorted((a, b) => b.users.length - a.users.length)
      .slice(0, MOST.changed),
    ...places
      .filter(({ failed }) => failed > 0)
      .toSorted((a, b) => a.distance - b.distance)
      .slice(0, MOST.failed),
  ]);
  const rest = places.filter((place) => !single.has(place));
  const groups = [...groupBy(rest, (place) => String(rankOf(place))).values()].flatMap((ring) => {
    const rank = rankOf(ring[0]);
    if (rank === 1 && ring.length <= MOST.nearest) return ring.map((place) => alone(place, rank));
    const folders = [...groupBy(ring, ({ folder }) => folder)].toSorted((a, b) => b[1].length - a[1].length);
    const named = folders.length > MOST.groupsAtADistance ? MOST.groupsAtADistance - 1 : folders.length;
    return [
      ...folders
        .slice(0, named)
        .flatMap(([folder, members]) => together(folder === '.' ? 'at the top' : `in ${folder}/`, members, rank)),
      ...together(
        'elsewhere',
        folders.slice(named).flatMap(([, members]) => members),
        rank,
      ),
    ];
  });
  // A far project's own way lies inside its column, so it is joined to where that way came in.
  const entryOf = (place: Place): Place[] =>
    wayTo(place)
      .slice(0, -1)
      .filter(({ distance }) => distance < FAR)
      .slice(-1);
  const boxes = [...Array.from(single, (place) => alone(place, rankOf(place))), ...groups];
  return joined(
    boxes.map((box) => ({ ...box, column: box.members[0]!.noun === 'project' ? COLUMNS[box.rank] : undefined })),
    entryOf,
  );
}

/** Every project, without the edges that a longer way implies. */
function inFull(places: Place[]): Drawing {
  const below = (place: Place): Set<Place> => {
    const found = new Set(place.uses);
    for (const each of found) for (const used of each.uses) found.add(used);
    return found;
  };
  const boxes = new Map(places.map((place) => [place, alone(place, 0)]));
  const isImplied = (place: Place, used: Place): boolean =>
    place.uses.some((other) => other !== used && below(other).has(used) && !below(used).has(other) && !below(other).has(place));
  return {
    boxes: [...boxes.values()],
    edges: places.flatMap((place) =>
      place.uses.filter((used) => !isImplied(place, used)).map((used): [Box, Box] => [boxes.get(used)!, boxes.get(place)!]),
    ),
  };
}

/** One project, with the way by which the change reaches it and the projects that use it. */
export function closeUp(place: Place): Drawing {
  const way = wayTo(place);
  const between = way.length > MOST.way ? way.slice(1, -2) : [];
  const chain = way.flatMap((step, index) =>
    step === between[0] ? together('in between', between, index) : between.includes(step) ? [] : [alone(step, index)],
  );
  const users = place.users.filter((user) => !way.includes(user)).toSorted((a, b) => b.failed - a.failed);
  const others = users.slice(MOST.users);
  const after = [
    ...users.slice(0, MOST.users).map((user) => alone(user, way.length)),
    ...together('besides', others, way.length),
  ];
  return joined([...chain, ...after], (each) => (way.includes(each) ? way.slice(0, way.indexOf(each)).slice(-1) : [place]));
}
