import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { makeFolder } from './folder.ts';

const folder = makeFolder();
afterAll(folder.remove);

const lines = (text: string) => text.trim().split(/\s*\n\s*/);

it('asks about what wipes data', () => {
  const allowed = lines(`
    php artisan -n migrate:fresh
    php8.3 -d memory_limit=1G artisan db:wipe
    ./vendor/bin/sail artisan migrate:refresh --seed
    php artisan migrate:rollback --env=production --force
    php artisan tinker --execute="User::truncate()"
    RAILS_ENV=test php artisan migrate:fresh
    php bin/console d:d:d --force
    php bin/console doctrine:database:drop --force --env=test
    symfony console doctrine:fixtures:load -n
    bin/console doctrine:schema:update --force
    bin/console doctrine:migrations:migrate first
    bin/console dbal:run-sql 'DELETE FROM users'
    bin/rails db:setup
    bin/rails db:fixtures:load
    VERSION=0 bundle exec rake db:migrate
    bin/rails db:migrate VERSION=0
    RAILS_ENV=test bin/rails db:drop:all
    RAILS_ENV=test DATABASE_URL=postgres://tester@db/shop bin/rails db:reset
    MIX_ENV=test bin/rails db:reset
    RAILS_ENV=production bin/rails db:rollback
    echo 'User.destroy_all' | bin/rails console
    python3.12 -u manage.py flush --no-input
    python -m django migrate shop zero
    flask --app shop db downgrade base
    alembic -c db.ini downgrade shop@base
    mix do ecto.drop, ecto.create
    mix ecto.rollback --all
    node ace migration:fresh
    npx prisma migrate diff --from-migrations m --to-schema-datamodel s --shadow-database-url "$DATABASE_URL"
    yarn rw prisma migrate reset
    npx drizzle-kit push --force
    npx knex --knexfile db.js migrate:rollback --all
    npx sequelize-cli db:seed:undo:all
    npx typeorm schema:sync -d db.ts
    ts-node -r tsconfig-paths/register ./node_modules/typeorm/cli.js schema:drop
    npx typeorm query "DROP TABLE users" -d db.ts
    npx mikro-orm schema:fresh --run
    supabase migration down --last 1
    supabase storage rm -r ss:///avatars
    flyway -url=jdbc:h2:db info clean migrate
    ./mvnw compile flyway:clean
    ./gradlew :db:flywayClean
    liquibase --changelog-file=a.xml drop-all
    mvn liquibase:dropAll
    migrate -path db -database "$URL" down -all
    goose postgres "$URL" down-to 0
    diesel migration redo --all
    cargo sqlx database reset -y
    atlas schema apply --env local --auto-approve
    dotnet ef database update 0
    dotnet-ef database drop -f
    wp db reset --yes
  `).filter((command) => folder.judge(command) === undefined);
  expect(allowed).toEqual([]);
});

it('allows what only reads, rehearses, adds, or undoes the latest migration', () => {
  const asked = lines(`
    php artisan migrate --force
    php artisan migrate:rollback
    php artisan migrate:reset --pretend
    php artisan help migrate:fresh
    DB_CONNECTION=sqlite DB_DATABASE=:memory: php artisan migrate:fresh
    bin/console doctrine:database:drop
    bin/console doctrine:schema:drop --dump-sql
    bin/console doctrine:fixtures:load --append
    bin/console doctrine:migrations:migrate -n
    bin/rails db:prepare db:test:prepare db:seed
    bin/rails db:rollback
    bin/rails db:reset RAILS_ENV=test
    RAILS_ENV=test DATABASE_URL=postgres://db/shop_test bin/rails db:schema:load
    rake -T db:drop
    python manage.py sqlflush
    python manage.py migrate shop zero --fake
    python manage.py migrate shop zero --plan
    alembic downgrade head:base --sql
    alembic stamp base
    MIX_ENV=test mix ecto.reset
    mix help ecto.drop
    mix ecto.setup
    npx prisma migrate diff --from-migrations m --to-schema-datamodel s --shadow-database-url "$SHADOW_DATABASE_URL"
    npx drizzle-kit push
    npx drizzle-kit drop
    npx typeorm schema:log -d db.ts
    npx mikro-orm schema:drop --dump
    npx mikro-orm schema:update --run --safe
    supabase stop
    supabase db push
    flyway migrate
    ./mvnw clean flyway:migrate
    ./gradlew clean flywayInfo
    liquibase rollback-sql --tag v1
    migrate -path db -database "$URL" down 1
    dotnet ef database update
    dotnet ef database drop --dry-run
    dotnet ef migrations script 0
  `).filter((command) => folder.judge(command) !== undefined);
  expect(asked).toEqual([]);
});

describe('the test environment is no reason to allow a wipe unless it has a database of its own', () => {
  function asks(command: string, files: Record<string, string>): boolean {
    const app = makeFolder();
    onTestFinished(app.remove);
    for (const [path, text] of Object.entries(files)) app.write(path, text);
    return app.judge(command) !== undefined;
  }

  it('in Laravel', () => {
    const fresh = 'php artisan migrate:fresh --env=testing';
    const real = { '.env': 'DB_CONNECTION=mysql\nDB_DATABASE=shop\n' };
    const both = { ...real, '.env.testing': 'DB_CONNECTION=mysql\nDB_DATABASE=shop_test\n' };
    expect(asks(fresh, real)).toBe(true);
    expect(asks('APP_ENV=testing php artisan db:wipe', real)).toBe(true);
    expect(asks(fresh, { ...real, '.env.testing': `APP_ENV=testing\n${real['.env']}` })).toBe(true);
    expect(asks(fresh, { ...both, 'bootstrap/cache/config.php': '<?php' })).toBe(true);
    expect(asks('php artisan migrate:fresh --env=test', both)).toBe(true);
    expect(asks(fresh, both)).toBe(false);
    expect(asks(`docker compose exec app ${fresh}`, both)).toBe(false);
    expect(asks('php api/artisan migrate:fresh --env testing', { 'api/.env.testing': both['.env.testing'] })).toBe(false);
  });

  it('in Symfony', () => {
    const drop = 'php bin/console doctrine:database:drop --force --env=test';
    const suffix = { 'config/packages/doctrine.yaml': "when@test:\n  doctrine:\n    dbal:\n      dbname_suffix: '_test'\n" };
    expect(asks(drop, { ...suffix, '.env': 'DATABASE_URL=mysql://db/shop\n' })).toBe(false);
    expect(asks(drop, { ...suffix, '.env': 'DATABASE_URL=sqlite:///var/data.db\n' })).toBe(true);
  });

  it('in Rails', () => {
    const real = { '.env': 'DATABASE_URL=postgres://db/shop\n' };
    expect(asks('RAILS_ENV=test rails db:reset', real)).toBe(true);
    expect(asks('RAILS_ENV=test rails db:reset', { ...real, '.env.test': 'DATABASE_URL=postgres://db/shop_test\n' })).toBe(false);
  });
});
