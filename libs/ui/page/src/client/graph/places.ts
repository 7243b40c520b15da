// Where each affected project stands in relation to the change. Within one project, the places are files and checks.
import { folderOf } from '@oguard/util';
import type { VerdictView } from '../../snapshot.ts';

export interface Place {
  name: string;
  noun: 'project' | 'file' | 'check';
  /** The folder that holds its own. */
  folder: string;
  /** The projects that it depends on, and those that depend on it. */
  uses: Place[];
  users: Place[];
  changedFiles: number;
  /** Dependencies between it and the nearest changed project, which lie through `via`. */
  distance: number;
  via?: Place;
  checks: number;
  failed: number;
  /** Checks with no pass and no failure. */
  unsettled: number;
}

type Radius = Pick<VerdictView, 'projects' | 'changes' | 'checks'>;

export function placesOf(radius: Radius): Place[] {
  if (radius.projects.length > 1) return linked(radius, () => 'project');
  const { changes, checks } = radius;
  return linked(
    {
      projects: [
        ...changes.map(({ path }) => ({ name: path, root: path, uses: [] })),
        ...checks.map(({ id, covers }) => ({ name: id, root: id.replace(/^test:/, ''), uses: covers })),
      ],
      changes: changes.map((change) => ({ ...change, project: change.path })),
      checks: checks.map((check) => ({ ...check, project: check.id })),
    },
    (index) => (index < changes.length ? 'file' : 'check'),
  );
}

function linked({ projects, changes, checks }: Radius, nounAt: (index: number) => Place['noun']): Place[] {
  const places = projects.map(({ name, root }, index): Place => ({
    name,
    noun: nounAt(index),
    folder: folderOf(root),
    uses: [],
    users: [],
    changedFiles: 0,
    distance: Infinity,
    checks: 0,
    failed: 0,
    unsettled: 0,
  }));
  places.forEach((place, index) => {
    place.uses = projects[index]!.uses.map((used) => places[used]!).filter((used) => used !== place);
    for (const used of place.uses) used.users.push(place);
  });
  const byName = new Map(places.map((place) => [place.name, place]));
  for (const { project } of changes) {
    const place = byName.get(project);
    if (place) Object.assign(place, { changedFiles: place.changedFiles + 1, distance: 0 });
  }
  for (const { project, status } of checks) {
    const place = byName.get(project);
    if (!place) continue;
    place.checks++;
    if (status === 'failed') place.failed++;
    else if (status !== 'passed') place.unsettled++;
  }
  const reached = places.filter(({ distance }) => distance === 0);
  for (const place of reached)
    for (const user of place.users.filter(({ distance }) => distance === Infinity))
      reached.push(Object.assign(user, { distance: place.distance + 1, via: place }));
  return places;
}

/** From a changed project to this one. */
export const wayTo = (place: Place): Place[] => (place.via ? [...wayTo(place.via), place] : [place]);
