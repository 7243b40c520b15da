// Recognises migrations and event schemas, which are named but not compared.
import { baseName, isProse } from '@oguard/util';
import { declaresSchema, isEventPath, isPublic, mayHoldSchema } from './sniff.ts';

export interface NamedBoundary {
  kind: 'migration' | 'event-schema';
  /** As listed among a verdict's public boundaries. */
  name: string;
}

const MIGRATION_FOLDER = /(^|\/)(migrations?|migrate|drizzle|(db|database)[_-]migrations?|alembic\/versions|db\/changelog)\//i;
const DATABASE_FOLDER = /(^|\/)(db|database|prisma|knex|typeorm|sequelize|alembic)\//i;
const SCRIPT = /(?<!\.d)\.([cm]?[jt]s|py|rb|go|php|java|kt|cs|exs)$/;
const VERSIONED_SQL = /^([VU]\d[\d._]*__.+|R__.+|\d+[_-].+\.(up|down))\.sql$/;
const NUMBERED = /^(Migration|Version)?\d{3,}/;
const DATABASE_CODE =
  /\b(knex|queryRunner|MigrationInterface|queryInterface|[kK]ysely|pgm\.|addSql|(create|alter|drop)_?(Table|table|Index|Collection)|db\.collection|ActiveRecord::Migration|migrations\.Migration|alembic|(CREATE|ALTER|DROP) (TABLE|INDEX))/;
const EVENT_FORMAT = /^["']?asyncapi["']?\s*:\s*["']?\d|[{,]\s*"asyncapi"\s*:\s*"\d/m;

const isScriptAmongMigrations = (path: string): boolean =>
  SCRIPT.test(path) && MIGRATION_FOLDER.test(path) && !/^(index|__init__)\./.test(baseName(path));

/** Whether `namedBoundary` can tell more from this file's content than from its path. */
export const needsContent = (path: string): boolean => isPublic(path) && (mayHoldSchema(path) || isScriptAmongMigrations(path));

/** For a deleted file, `content` is the baseline's. */
export function namedBoundary(path: string, content?: string): NamedBoundary | undefined {
  if (!isPublic(path) || isProse(path)) return undefined;
  if (isMigration(path, content)) return { kind: 'migration', name: `migration ${path}` };
  return isEventSchema(path, content ?? '') ? { kind: 'event-schema', name: `event schema ${path}` } : undefined;
}

function isMigration(path: string, content: string | undefined): boolean {
  if (/\.(sql|cql)$/i.test(path)) return MIGRATION_FOLDER.test(path) || VERSIONED_SQL.test(baseName(path));
  if (/\.(xml|ya?ml|json)$/.test(path)) return /(^|\/)db\/changelog\//.test(path);
  if (!isScriptAmongMigrations(path)) return false;
  // Codemods, Nx's among them, live in folders of the same name.
  if (content !== undefined && DATABASE_CODE.test(content)) return true;
  if (NUMBERED.test(baseName(path))) return content === undefined || !/@nx\/devkit|@angular-devkit|jscodeshift/.test(content);
  return DATABASE_FOLDER.test(path) && (content === undefined || /\b(up|down)\b/.test(content));
}

function isEventSchema(path: string, content: string): boolean {
  if (/\.(avsc|avdl|avpr|proto)$/i.test(path)) return true;
  if (!mayHoldSchema(path)) return false;
  if (EVENT_FORMAT.test(content) || /(^|\.)asyncapi\./i.test(baseName(path))) return true;
  if (/"type"\s*:\s*"record"/.test(content) && /"fields"\s*:\s*\[/.test(content)) return true;
  if (/\b(openapi|swagger)["']?\s*:\s*["']?\d/.test(content)) return false;
  const isSchema =
    declaresSchema(content) ||
    /\.schema\.\w+$/.test(path) ||
    (/\btype["']?\s*:\s*["']?object\b/.test(content) && /\bproperties["']?\s*:/.test(content));
  // `specversion` is the attribute that every CloudEvent carries.
  return isSchema && (isEventPath(path) || /\bspecversion\b/.test(content));
}
