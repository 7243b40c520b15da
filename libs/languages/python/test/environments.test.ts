import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { python } from '../src/descriptor.ts';
import { findInterpreter, programFrom } from '../src/environments/find.ts';
import { hashedName } from '../src/environments/poetry.ts';
import { viewOf } from './view.ts';

beforeEach(() => {
  for (const name of python.tools.variables) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', '/home/me');
  vi.stubEnv('XDG_CACHE_HOME', '/cache');
  vi.stubEnv('XDG_CONFIG_HOME', '/config');
});
afterEach(() => vi.unstubAllEnvs());

async function environmentOf(root, tracked, environments, { env = {}, onDisk = {} } = {}) {
  for (const [name, value] of Object.entries<string>(env)) vi.stubEnv(name, value);
  const interpreters = Object.fromEntries(environments.map((folder) => [`${folder}/bin/python`, '']));
  return (await findInterpreter(root, viewOf(tracked, { ...onDisk, ...interpreters })))?.replace('/bin/python', '');
}

test("the hashed name is Poetry's own", () => {
  expect(hashedName('My_Shop', '/repo/api')).toBe('my-shop-2aR7i7AX');
});

const NAME = hashedName('shop', '/repo/api');
const POETRY = { 'api/pyproject.toml': '[tool.poetry]\nname = "shop"\n' };
const cached = (version, folder = '/cache/pypoetry/virtualenvs') => `${folder}/${NAME}-py${version}`;
const CHOSEN = { '/cache/pypoetry/virtualenvs/envs.toml': `[${NAME}]\nminor = "3.9"\n` };

test.for([
  ['its cache', [cached('3.12')], {}, cached('3.12')],
  ['the project first', [cached('3.12'), 'api/.venv'], {}, 'api/.venv'],
  ['its cache before a .venv above the project', [cached('3.12'), '.venv'], {}, cached('3.12')],
  ['the Python on the PATH among several', [cached('3.12'), cached('3.11')], {}, cached('3.11')],
  ['the newest if that has none', [cached('3.9'), cached('3.12')], {}, cached('3.12')],
  [
    'the one that was chosen',
    [cached('3.9'), cached('3.11'), '/on'],
    { onDisk: CHOSEN, env: { VIRTUAL_ENV: '/on' } },
    cached('3.9'),
  ],
  ['an active one', [cached('3.12'), '/on'], { env: { VIRTUAL_ENV: '/on' } }, '/on'],
  ["not conda's base", [cached('3.12'), '/on'], { env: { CONDA_PREFIX: '/on', CONDA_DEFAULT_ENV: 'base' } }, cached('3.12')],
  ['POETRY_CACHE_DIR', [cached('3.12', '/c/virtualenvs')], { env: { POETRY_CACHE_DIR: '/c' } }, cached('3.12', '/c/virtualenvs')],
  [
    'a variable before poetry.toml',
    [cached('3.12', '/a'), cached('3.12', '/b')],
    { env: { POETRY_VIRTUALENVS_PATH: '/a' }, onDisk: { 'api/poetry.toml': '[virtualenvs]\npath = "/b"\n' } },
    cached('3.12', '/a'),
  ],
  [
    'its cache where an ignored poetry.toml rules out the project',
    [cached('3.12'), 'api/.venv'],
    { onDisk: { 'api/poetry.toml': '[virtualenvs]\nin-project = false\n' } },
    cached('3.12'),
  ],
  [
    "the user's config",
    [cached('3.12', '/home/me/envs')],
    { onDisk: { '/config/pypoetry/config.toml': '[virtualenvs]\npath = "~/envs"\n' } },
    cached('3.12', '/home/me/envs'),
  ],
  ['none where it makes none', [cached('3.12')], { env: { POETRY_VIRTUALENVS_CREATE: 'false' } }, undefined],
  ["none of another checkout's", [`/cache/pypoetry/virtualenvs/${hashedName('shop', '/other')}-py3.12`], {}, undefined],
])('Poetry: %s', async ([, environments, more, expected]) => {
  expect(await environmentOf('api', POETRY, environments, more)).toBe(expected);
});

const WORKSPACE = {
  'pyproject.toml': '[tool.uv.workspace]\nmembers = ["py/*"]\nexclude = ["py/apart"]\n',
  'py/core/pyproject.toml': '',
  'py/apart/pyproject.toml': '',
};

test.for([
  ["a member takes the workspace's", 'py/core', ['py/core/.venv', '.venv'], undefined, '.venv'],
  ['one that is excluded takes its own', 'py/apart', ['py/apart/.venv', '.venv'], undefined, 'py/apart/.venv'],
  ["a relative variable counts from the workspace's root", 'py/core', ['py/core/env', 'env', '.venv'], 'env', 'env'],
  ['an absolute one', 'py/core', ['/opt/env', '.venv'], '/opt/env', '/opt/env'],
  ['one that names nothing yet', 'py/core', ['.venv'], '/opt/env', '.venv'],
])('uv: %s', async ([, root, environments, named, expected]) => {
  expect(await environmentOf(root, WORKSPACE, environments, { env: { UV_PROJECT_ENVIRONMENT: named } })).toBe(expected);
});

test.for([
  ['.venv/bin/python', '../../.venv/bin/python'],
  ['../env/bin/python', '../../../env/bin/python'],
  ['/home/me/my envs/bin/python', `"$HOME"/'my envs/bin/python'`],
  ['/opt/env/bin/python', '/opt/env/bin/python'],
])('a command in py/core names %s as %s', ([path, expected]) => {
  expect(programFrom('py/core', path)).toBe(expected);
});
