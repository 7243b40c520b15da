// The commands are model-labelled, from each tool's documentation or source.
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { makeFolder } from './folder.ts';

const folder = makeFolder();
afterAll(folder.remove);

const lines = (text: string) => text.trim().split(/\s*\n\s*/);

const TOOLS: Record<string, { asks: string; allows: string }> = {
  Django: {
    asks: `
      django-admin.py flush
      python -m manage flush
      py -3 manage.py flush
      python -W ignore -X dev src/manage.py flush --database other
      uv run --env-file .env manage.py flush
      uv --directory api run python manage.py reset_db
      poetry -C api run python manage.py flush
      conda run -n shop python manage.py flush
      docker compose exec -T web ./manage.py migrate --database other shop zero
      python manage.py migrate "$APP" zero
      python manage.py migrate shop zero --fake-initial
      python manage.py syncdata users.json
      python manage.py set_fake_passwords
      python manage.py sqlflush | python manage.py dbshell
      python manage.py sqlflush | psql shop
      django-admin dbshell -- -c 'DROP TABLE users'
      echo 'TRUNCATE users' > wipe.sql && python -m django dbshell -- -f wipe.sql
      python manage.py shell -c "User.objects.using('other').all().delete()"
      python manage.py shell -c "call_command('flush', interactive=False)"`,
    allows: `
      python manage.py help flush
      python manage.py flush --help
      python manage.py sqlflush > flush.sql
      python manage.py sqlsequencereset shop | python manage.py dbshell
      python manage.py migrate shop zero --check
      python manage.py migrate shop zero --prune
      python manage.py migrate shop 0004
      python manage.py sqlmigrate shop 0001 --backwards
      python manage.py syncdata users.json --skip-remove
      python manage.py loaddata users.json
      python manage.py drop_test_database --noinput
      python manage.py test flush
      python manage.py dbshell -- -c 'SELECT 1'
      python manage.py shell -c "User.objects.filter(id=1).delete()"`,
  },
  Alembic: {
    asks: `
      alembic -n shop -x tenant=a downgrade base
      python -m alembic.config downgrade base
      uv tool run --from alembic alembic downgrade base
      pipx run --spec alembic==1.16 alembic downgrade base
      alembic downgrade -999
      flask db downgrade -d migrations base`,
    allows: `
      alembic downgrade -1
      alembic downgrade ae10-2
      alembic downgrade --sql head:base
      alembic history -r base:head
      alembic stamp --purge base
      alembic revision --head base -m "downgrade base"`,
  },
  Knex: {
    asks: `
      pnpm knex migrate:rollback --all --env staging
      node --env-file .env node_modules/knex/bin/cli.js migrate:rollback --all
      NODE_ENV=production npx knex migrate:rollback
      npx knex --env production migrate:down`,
    allows: `
      npx knex migrate:rollback
      npx knex migrate:down 001_users.js
      npx knex migrate:rollback --all --help
      NODE_ENV=production npx knex migrate:rollback --env development
      npx knex migrate:latest --env production
      npx knex migrate:unlock
      npx knex seed:run`,
  },
  Sequelize: {
    asks: `
      node node_modules/.bin/sequelize db:drop
      yarn sequelize --config db.js db:migrate:undo:all
      npx sequelize-cli db:seed:undo --seed users.js
      npx sequelize-cli db:migrate:undo --env=production
      npx sequelize-cli db:drop --env test --url postgres://db/shop`,
    allows: `
      npx sequelize-cli db:migrate:undo
      npx sequelize-cli db:seed:all
      npx sequelize-cli db:drop --help
      npx sequelize-cli db:drop --url postgres://db/shop_test
      npx sequelize-cli init --force`,
  },
  Flyway: {
    asks: `
      flyway.cmd -cleanDisabled=false clean
      flyway undo -target=1
      flyway migrate -cleanOnValidationError=true
      flyway check -changes -url=jdbc:postgresql://db/shop -check.buildUrl=jdbc:postgresql://db/dev
      docker run --rm -v ./sql:/flyway/sql flyway/flyway:11 -url=jdbc:h2:db clean
      docker compose run --rm flyway clean migrate
      docker compose run --rm flyway sh -c 'flyway clean'
      mvnd org.flywaydb:flyway-maven-plugin:11.0.0:clean
      mvn flyway:undo -Dflyway.target=0
      ./gradlew.bat flywayClean -x test
      gradle :db:flyCl`,
    allows: `
      flyway clean -?
      flyway clean -cleanDisabled=true
      flyway undo
      flyway undo -target=12
      flyway undo -target=1 -dryRunOutput=undo.sql
      flyway migrate -target=1
      flyway repair baseline validate
      flyway check -changes -url=jdbc:postgresql://db/shop -check.buildUrl=jdbc:postgresql://db/shop_build
      docker compose run --rm flyway migrate
      mvn flyway:clean -Dflyway.cleanDisabled=true
      mvn help:describe -Dcmd=flyway:clean
      ./gradlew build -x flywayClean
      ./gradlew -m flywayClean
      ./gradlew -q help --task flywayClean`,
  },
  Liquibase: {
    asks: `
      liquibase --url jdbc:h2:db dropall
      liquibase.bat DROP-ALL --force
      liquibase execute-sql --sql="DROP TABLE users"
      echo 'TRUNCATE users' > wipe.sql && liquibase executeSql --sqlFile=wipe.sql
      liquibase rollback-count --count=999
      liquibase rollbackCount 100
      docker run --rm liquibase/liquibase --defaults-file=a.properties drop-all
      docker compose run liquibase liquibase drop-all
      mvn liquibase:update -Dliquibase.dropFirst=true
      mvn liquibase:rollback -Dliquibase.rollbackCount=999
      ./gradlew dbDropAll
      ./gradlew executeSql -PliquibaseSql='DELETE FROM users'`,
    allows: `
      liquibase drop-all --help
      liquibase execute-sql --sql="SELECT * FROM users"
      liquibase rollback-count 1
      liquibase rollback-count-sql --count=999
      liquibase update-testing-rollback
      liquibase clear-checksums
      mvn liquibase:update -Dliquibase.dropFirst=false
      mvn liquibase:rollbackSQL -Dliquibase.rollbackCount=999`,
  },
  Doctrine: {
    asks: `
      bin/console Doctrine:Database:Drop -nf
      bin/console d:s:u --dump-sql --force
      bin/console d:m:m -n 0 --write-sql
      bin/console -e prod doctrine:migrations:migrate prev
      APP_ENV=prod bin/console doctrine:migrations:execute --down Version1
      bin/console d:q:sql 'TRUNCATE users'
      bin/console doctrine:query:dql 'DELETE App\\Entity\\User u'
      bin/console doctrine:mongodb:schema:drop
      bin/console doctrine:mongodb:fixtures:load
      bin/console foundry:load-fixtures main
      ddev exec bin/console doctrine:schema:drop --full-database --force
      symfony php bin/console d:f:l
      php bin/doctrine orm:schema-tool:drop --force
      vendor/bin/doctrine-migrations -n migrate first
      php doctrine-migrations.phar migrations:migrate first`,
    allows: `
      bin/console doctrine:schema:drop --force --dump-sql
      bin/console doctrine:schema:update --dump-sql
      bin/console help doctrine:fixtures:load
      bin/console doctrine:migrations:migrate first --dry-run
      bin/console doctrine:migrations:migrate prev
      bin/console doctrine:migrations:migrate --env=prod
      bin/console doctrine:migrations:execute --up Version1 --env=prod
      bin/console doctrine:query:dql 'DELETE App\\Entity\\User u WHERE u.id = 1'
      bin/console doctrine:query:dql 'DELETE App\\Entity\\User u' --show-sql
      bin/console doctrine:mongodb:schema:drop --index
      bin/console foundry:load-fixtures main --append
      vendor/bin/doctrine orm:schema-tool:drop
      vendor/bin/doctrine-migrations migrate`,
  },
  'other tools': {
    asks: `
      php artisan mi:f
      php artisan migrate:rollback --step=999
      php artisan migrate:refresh --step=100
      bin/rails db:rollback STEP=100
      mix ecto.rollback -n 999
      node ace migration:rollback --step=99
      npx kysely sql 'DROP TABLE users'
      npx db-migrate reset:shop
      npx db-migrate down -c 999
      migrate -path db -database "$URL" down 999
      vendor/bin/phinx rollback -t0
      wp db import backup.sql
      wp db query 'TRUNCATE wp_posts'
      drush @live sin standard
      drush sql:sync @live @self
      drush sqlsan
      drush sqlq 'DROP TABLE node'
      docker run migrate/migrate -path db -database "$URL" drop -f`,
    allows: `
      php artisan migrate:refresh --step=2
      php artisan make:factory UserFactory
      bin/rails db:rollback STEP=3
      mix ecto.rollback -n 2
      npx kysely sql 'SELECT 1'
      goose create reset sql
      vendor/bin/phinx rollback -t 0 -x
      vendor/bin/phinx rollback -t 0 --fake
      wp db export backup.sql
      drush sql:drop --simulate
      drush sqlq 'SELECT * FROM node'
      docker compose run migrate echo drop`,
  },
};

describe.each(Object.entries(TOOLS))('%s', (_, { asks, allows }) => {
  it('asks about what wipes data', () => {
    expect(lines(asks).filter((command) => folder.judge(command) === undefined)).toEqual([]);
  });

  it('allows the rest', () => {
    expect(lines(allows).filter((command) => folder.judge(command) !== undefined)).toEqual([]);
  });
});

function appWith(files: Record<string, string>) {
  const app = makeFolder();
  onTestFinished(app.remove);
  for (const [path, text] of Object.entries(files)) app.write(path, text);
  return app;
}

it("asks about Knex's seeds only if one empties a table", () => {
  const app = appWith({
    'api/knexfile.ts': `export default {
      development: { connection: { database: 'shop' }, seeds: { directory: path.join(__dirname, 'db', 'seeds') } },
    };`,
    'api/db/seeds/roles.ts': "// await knex('roles').del()\nawait knex('roles').where({ id: 1 }).del();\n",
    'api/db/seeds/users.ts': "await knex('users').del();\nawait knex('users').insert(users);\n",
  });
  const reason = 'Runs a seed that first deletes every row of a table (users.ts).';
  expect(app.judge('cd api && npx knex seed:run')).toBe(reason);
  expect(app.judge('npx knex --knexfile api/knexfile.ts seed:run')).toBe(reason);
  expect(app.judge('npx knex --cwd api seed:run --specific=roles.ts')).toBeUndefined();
});

it("lets Knex wipe the test environment's database only if it is one for tests", () => {
  const app = appWith({});
  const asks = (entry: string) => {
    app.write('knexfile.js', `module.exports = { ${entry}, development: { connection: { database: 'shop' } } };`);
    return app.judge('NODE_ENV=test npx knex migrate:rollback --all') !== undefined;
  };
  expect(asks("test: { client: 'pg', connection: { database: 'shop_test' } }")).toBe(false);
  expect(asks('test: { connection: process.env.TEST_DATABASE_URL }')).toBe(false);
  expect(asks("test: { connection: process.env.DATABASE_URL || 'postgres://db/shop_test' }")).toBe(true);
  expect(asks("test: { ...shared, seeds: { directory: 'test' } }")).toBe(true);
  expect(asks("latest: { connection: { database: 'shop_test' } }")).toBe(true);
});

it("finds Sequelize's settings through .sequelizerc", () => {
  const app = appWith({
    'config/config.json': JSON.stringify({ development: { database: 'shop' }, test: { database: 'shop_test' } }),
    'db/config.js': "module.exports = { test: { use_env_variable: 'DATABASE_URL', database: 'shop_test' } };",
  });
  expect(app.judge('npx sequelize-cli db:drop --env test')).toBeUndefined();
  expect(app.judge('npx sequelize-cli db:drop')).toMatch(/^Wipes/);
  app.write('.sequelizerc', "module.exports = { config: path.resolve('db', 'config.js'), 'models-path': 'db/models' };");
  expect(app.judge('npx sequelize-cli db:drop --env test')).toMatch(/^Wipes/);
});
