import type { Call, Launch } from '../syntax/call.ts';
import { from, type Holes } from '../syntax/holes.ts';
import { Options } from '../syntax/options.ts';

const SSH = '-p -i -l -o -F -J -L -R -D -b -c -E -S -W';
const DOCKER = '-H --host --context -f --file -p --project-name --profile --env-file --project-directory';
const CONTAINER = `-e --env --env-file -u --user -w --workdir -v --volume --mount --name --network --net -p --publish --platform
  --entrypoint --index -l --label -m --memory --cpus --add-host --pull --link --restart -h --hostname`.replace(/\s+/g, ' ');

/** Images, and services named after them, that start a migration tool and take only its arguments. */
const TOOL_IMAGE = /(?:^|\/)(flyway|liquibase|dbmate|(?<=arigaio\/)atlas|(?<=migrate\/)migrate)(?:[:@][^/]*)?$/;

function entrypointOf([image = '', first = '']: string[]): string[] {
  const tool = TOOL_IMAGE.exec(image)?.[1];
  return tool === undefined || first === tool || /^(\.?\/|(ba)?sh$)/.test(first) ? [] : [tool];
}

/** What the call runs on another machine or in a container. Unlike a wrapper, the call is a command in its own right. */
export function launchedInside({ program, args, cwd, stdin }: Call, holes: Holes): Launch | undefined {
  const remote = (): Pick<Launch, 'elsewhere' | 'cwd'> => ({ elsewhere: { kind: 'remote' }, cwd: holes.add('.') });
  if (program === 'ssh') {
    const words = new Options(new Options(args, SSH, true).operands.slice(1), SSH, true).operands;
    const script = words.length > 0 ? words.join(' ') : stdin;
    return script === undefined ? undefined : { script, ...remote() };
  }
  if (/^(kubectl|oc)$/.test(program) && args.includes('exec') && args.includes('--'))
    return { words: args.slice(args.indexOf('--') + 1), ...remote() };
  if (program === 'heroku' && args[0] === 'run')
    return { script: new Options(args.slice(1), '-a --app -r --remote', true).operands.join(' '), ...remote() };
  if (/^(fly|flyctl|gcloud)$/.test(program) && args.includes('ssh'))
    return { script: new Options(args, '-C --command').value('-C --command') ?? '', ...remote() };
  if (!/^(docker|podman|nerdctl)(-compose)?$/.test(program)) return undefined;

  let words = new Options(args, DOCKER, true).operands;
  if (words[0] === 'compose' || words[0] === 'container') words = new Options(words.slice(1), DOCKER, true).operands;
  if (words[0] !== 'exec' && words[0] !== 'run') return undefined;
  const options = new Options(words.slice(1), CONTAINER, true);
  const entrypoint =
    words[0] === 'exec' || options.has('--entrypoint') ? options.values('--entrypoint') : entrypointOf(options.operands);
  const inner = [...entrypoint, ...options.operands.slice(1)];
  if (words[0] === 'exec') return { words: inner, ...remote() };
  const mounts = options.values('-v --volume').flatMap((mount): [string, string][] => {
    const [source = '', inside, mode] = mount.split(':');
    return inside && mode !== 'ro' && !/^\w/.test(source) ? [[inside, from(cwd, source)]] : [];
  });
  return { words: inner, elsewhere: { kind: 'throwaway', mounts }, cwd: options.value('-w --workdir') ?? '/' };
}
