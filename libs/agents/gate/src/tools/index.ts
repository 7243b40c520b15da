import { CLOUD } from './cloud.ts';
import { CONTAINERS } from './containers.ts';
import { DATABASES } from './databases.ts';
import { DOCTRINE } from './doctrine.ts';
import { FILES } from './files.ts';
import { FRAMEWORKS } from './frameworks.ts';
import { GIT } from './git.ts';
import { GUARD } from './guard.ts';
import { INFRASTRUCTURE } from './infrastructure.ts';
import { INTERPRETERS } from './interpreters.ts';
import { JAVA_MIGRATIONS } from './java-migrations.ts';
import { NODE_MIGRATIONS } from './knex-sequelize.ts';
import { MACHINE } from './machine.ts';
import { MIGRATIONS } from './migrations.ts';
import { PUBLISHING } from './publishing.ts';
import { firstOf, type Tool } from './tool.ts';
import { WRITES } from './writes.ts';

const FAMILIES = [
  FILES,
  WRITES,
  INTERPRETERS,
  GIT,
  DATABASES,
  MIGRATIONS,
  NODE_MIGRATIONS,
  JAVA_MIGRATIONS,
  FRAMEWORKS,
  DOCTRINE,
  CONTAINERS,
  INFRASTRUCTURE,
  CLOUD,
  MACHINE,
  PUBLISHING,
  GUARD,
];

const TOOLS = new Map<string, Tool[]>();
for (const [names, tool] of FAMILIES.flatMap((family) => Object.entries(family)))
  for (const name of names.split(' ')) TOOLS.set(name, [...(TOOLS.get(name) ?? []), tool]);

/** `mkfs.ext4` is `mkfs`, `gradlew.bat` is `gradlew`, and `python3.12` is `python3`. */
export function toolFor(program: string): Tool | undefined {
  const tools =
    TOOLS.get(program) ??
    TOOLS.get(program.replace(/\.\w+$/, (end) => (/^mkfs|\d$|\.(exe|cmd|bat|phar)$/.test(program) ? '' : end)));
  return tools && firstOf(...tools);
}
