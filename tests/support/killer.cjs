// Preloaded into the guard's processes. It counts one's writes, spawns and SQL statements, and kills it at one of them.
const childProcess = require('node:child_process');
const fs = require('node:fs');

const { appendFileSync, existsSync, readFileSync, writeFileSync } = fs;
const { OUT } = process.env;
const order = existsSync(`${OUT}/kill.json`) ? JSON.parse(readFileSync(`${OUT}/kill.json`, 'utf8')) : undefined;
let [count, nested] = [0, false];

/** True for one process alone, at the step with that number or those words. */
function isDue(step) {
  appendFileSync(`${OUT}/steps-${process.pid}`, `${step}\n`);
  if (++count !== order.at && !(typeof order.at === 'string' && new RegExp(order.at).test(step))) return false;
  try {
    writeFileSync(`${OUT}/killed`, step, { flag: 'wx' });
    return true;
  } catch {
    return false;
  }
}

/** `describe` gives nothing for a call that is no step. `lastAct` is as much of the call as is done before the kill. */
function watch(owner, name, describe, lastAct = () => {}) {
  const real = owner[name];
  owner[name] = Object.assign(function (...args) {
    if (nested) return real.apply(this, args);
    nested = true;
    try {
      const step = describe.apply(this, args);
      if (step && isDue(`${name} ${step}`.replace(/\s+/g, ' '))) {
        lastAct(real.bind(this), ...args);
        process.kill(process.pid, 'SIGKILL');
      }
      return real.apply(this, args);
    } finally {
      nested = false;
    }
  }, real);
}

/** Takes the binary of either driver. Its methods cannot be replaced, so they are overridden. */
function watchSqlite(binding) {
  // A transaction that writes nothing is no step: how many of those there are turns on timing.
  let isEmpty = false;
  const stepOf = (sql) => {
    const wasEmpty = isEmpty;
    isEmpty = sql.startsWith('BEGIN');
    return !isEmpty && !(wasEmpty && sql === 'COMMIT') && !/^(SAVEPOINT|RELEASE)/.test(sql) && sql;
  };
  const watchOwn = (owner, name, describe) => {
    Object.defineProperty(owner, name, { value: owner[name], writable: true });
    watch(owner, name, describe);
  };
  const name = binding.Database ? 'Database' : 'DatabaseSync';
  binding[name] = class extends binding[name] {
    constructor(...args) {
      super(...args);
      watchOwn(this, 'exec', stepOf);
      // So that a kill can fall between the statements of a migration.
      const exec = this.exec.bind(this);
      this.exec = (text) => {
        for (const statement of text.split(';').filter((each) => each.trim())) exec(statement);
      };
    }

    prepare(sql, ...rest) {
      const statement = super.prepare(sql, ...rest);
      watchOwn(statement, 'run', () => stepOf(sql));
      watchOwn(statement, 'all', () => /^PRAGMA (journal_mode|user_version) =/.test(sql) && sql);
      return statement;
    }
  };
}

if (order && process.argv[1]?.includes(order.role)) {
  // Caches outside the test's folder are shared with other tests.
  const pathOf = (path) => (path === 1 || String(path).startsWith(OUT)) && String(path);
  watch(fs, 'writeFileSync', pathOf, (write, path, text) => path === 1 || write(path, text.slice(0, text.length >> 1)));
  for (const name of ['appendFileSync', 'copyFileSync', 'mkdirSync', 'renameSync', 'rmSync', 'symlinkSync'])
    watch(fs, name, pathOf);
  const lineOf = (program, args) => [program, ...(Array.isArray(args) ? args : [])].join(' ');
  // A kill before git only reads leaves the same as one at the next step.
  const writes = /(?<=^git.* )((update|checkout)-index|(write-|read-|mk)tree|hash-object)\b/;
  watch(childProcess, 'spawnSync', (...given) => writes.exec(lineOf(...given))?.[0]);
  for (const name of ['spawn', 'fork']) watch(childProcess, name, lineOf, (start, ...args) => start(...args));
  const dlopen = process.dlopen.bind(process);
  process.dlopen = function (module, path, ...rest) {
    dlopen(module, path, ...rest);
    if (/better-sqlite3|@photostructure/.test(path)) watchSqlite(module.exports);
  };
}
