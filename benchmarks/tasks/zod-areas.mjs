// The files of zod that the tasks touch, and the radius of a change in each of its parts.
export const MINI = 'src/v4/mini/schemas.ts';
export const V3 = 'src/v3/types.ts';
export const miniTest = (name) => `src/v4/mini/tests/${name}.test.ts`;
export const v3Test = (name) => `src/v3/tests/${name}.test.ts`;

export const IMPORT_MINI = 'import * as z from "zod/v4-mini";';
export const IMPORT_V3 = 'import * as z from "zod/v3";';

const area =
  (folder, within) =>
  (...reaches) => ({
    repository: 'zod',
    scope: [`${folder}/**`],
    radius: { projects: ['zod'], reaches, within },
  });

/** Each takes some old test files that execute the changed code. */
export const inMini = area('src/v4/mini', ['src/v4/mini/']);
export const inV3 = area('src/v3', ['src/v3/']);
export const inV4Core = area('src/v4/core', ['src/v4/']);
