import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { Box, Drawing } from './condense.ts';

const HEIGHT = 62;
/** A title that is too long for the most takes two lines. */
const WIDTH = { least: 186, most: 300, ofACharacter: 8.4, padding: 24 };

export interface Layout {
  width: number;
  height: number;
  boxes: { box: Box; left: number; top: number; width: number; height: number }[];
  /** As SVG paths. */
  edges: string[];
}

export function layOut({ boxes, edges }: Drawing): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', nodesep: 10, edgesep: 8, ranksep: 44, marginx: 6, marginy: 6 });
  // Names stay out of the library, which keeps its nodes in plain objects.
  const idOf = (box: Box): string => `n${boxes.indexOf(box)}`;
  for (const box of boxes) {
    const width = Math.min(
      boxes.some(({ column }) => column) ? WIDTH.least : WIDTH.most,
      Math.max(WIDTH.least, WIDTH.padding + WIDTH.ofACharacter * box.title.length),
    );
    graph.setNode(idOf(box), { width, height: HEIGHT });
  }
  for (const [from, to] of edges) graph.setEdge(idOf(from), idOf(to), {});
  layout(graph);

  const placed = new Map(
    boxes.map((box) => {
      const { x = 0, y = 0, width, height } = graph.node(idOf(box));
      return [box, { box, left: x - width / 2, top: y - height / 2, width, height }];
    }),
  );
  const pathOf = ([from, to]: [Box, Box]): string => {
    const [a, b] = [placed.get(from)!, placed.get(to)!];
    const bends = graph.edge(idOf(from), idOf(to)).points!.slice(1, -1);
    // In a cycle, one edge leads backwards.
    const [out, into] = a.left < b.left ? [a.left + a.width, b.left - 2] : [a.left, b.left + b.width + 2];
    return curve([{ x: out, y: a.top + HEIGHT / 2 }, ...bends.slice(1, -1), { x: into, y: b.top + HEIGHT / 2 }]);
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: [...placed.values()].toSorted((a, b) => a.left - b.left || a.top - b.top),
    edges: edges.map(pathOf),
  };
}

const curve = (points: Point[]): string =>
  points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      return last ? `C${(last.x + x) / 2} ${last.y} ${(last.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`;
    })
    .join('');
