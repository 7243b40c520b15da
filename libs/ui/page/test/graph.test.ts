import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closeUp, overview } from '../src/client/graph/condense.ts';
import { layOut } from '../src/client/graph/layout.ts';
import { placesOf } from '../src/client/graph/places.ts';

const project = fc.record({
  uses: fc.array(fc.nat(), { maxLength: 3 }),
  folder: fc.nat(6),
  changed: fc.nat(9),
  failed: fc.nat(9),
});
const overlap = (a, b) =>
  a !== b && a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;

test('any radius, cycles included, is drawn with each project in one box, few boxes and no overlap', () => {
  fc.assert(
    fc.property(fc.array(project, { minLength: 2, maxLength: 60, size: 'max' }), (given) => {
      const named = given.map((each, index) => ({ ...each, name: ['__proto__', 'constructor'][index] ?? `p${index}` }));
      const places = placesOf({
        projects: named.map(({ name, folder, uses }) => ({
          name,
          root: `f${folder}/${name}`,
          uses: [...new Set(uses.map((used) => used % given.length))],
        })),
        changes: named.filter(({ changed }) => changed === 0).map(({ name }) => ({ project: name })),
        checks: named.map(({ name, failed }) => ({ project: name, status: failed === 0 ? 'failed' : 'passed' })),
      });
      const whole = overview(places);
      expect(whole.boxes.flatMap(({ members }) => members.map(({ name }) => name)).sort()).toEqual(
        named.map(({ name }) => name).sort(),
      );
      for (const { boxes, edges } of [whole, closeUp(places.at(-1))].map(layOut)) {
        expect(boxes.length).toBeLessThanOrEqual(31);
        expect(boxes.some((a) => boxes.some((b) => overlap(a, b)))).toBe(false);
        expect(edges.join()).not.toMatch(/NaN|undefined/);
      }
    }),
    { numRuns: 60, seed: 1 },
  );
});
