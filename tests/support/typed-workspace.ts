// Two TypeScript packages, of which `app` uses what `core` exports.
import { manifest, TSCONFIG } from './sources.ts';

export const CORE = 'packages/core/src/index.ts';
export const PRICE = 'export function price(net: number): number {\n  return net * 1.25;\n}\n';
export const SOURCE = `${PRICE}export const CURRENCY: string = 'EUR';\n`;
export const REQUIRED = ['net: number', 'net: number, rate: number'];
export const typed = (name, extra = {}) => ({
  [`packages/${name}/package.json`]: manifest(name, {
    exports: './src/index.ts',
    scripts: { typecheck: 'tsc --noEmit' },
    ...extra,
  }),
  [`packages/${name}/tsconfig.json`]: TSCONFIG,
});
export const workspace = (core = {}) => ({
  'package.json': { name: 'mono', private: true, workspaces: ['packages/*'] },
  ...typed('core', core),
  ...typed('app', { private: true, dependencies: { core: '*' } }),
  [CORE]: SOURCE,
  'packages/app/src/index.ts': "import { price } from 'core';\nexport const total: number = price(4);\n",
});
