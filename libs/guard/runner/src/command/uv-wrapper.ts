// Even when told not to sync, `uv run` makes an empty environment in a project that has none. Only the call itself
// knows which project it is in, so a script on the PATH sends that environment to the run's scratch folder.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { workDirOf, writeAtomically } from '@oguard/os';
import { digest, shellQuote } from '@oguard/util';

const scriptFor = (uv: string): string => `#!/bin/sh
uv=${shellQuote(uv)}
# An outer call may have chosen for another project.
case $UV_PROJECT_ENVIRONMENT in "\${OGUARD_UV_SPARE:-none}"/*)
  UV_PROJECT_ENVIRONMENT=$OGUARD_UV_NAMED
  [ -n "$OGUARD_UV_NAMED" ] || unset UV_PROJECT_ENVIRONMENT
esac
command= last= directory=\${UV_WORKING_DIR:-.} project=\${UV_PROJECT:-.}
for word; do
  # What follows the program to run is not for uv.
  case $command:$last:$word in run:-*:* | run:*:-*) ;; run:*) break ;; esac
  case $last in
    --directory) directory=$word ;;
    --project) project=$word ;;
    *) case $word in
      --directory=*) directory=\${word#*=} ;;
      --project=*) project=\${word#*=} ;;
      run | sync | venv | pip | tool | add | remove) command=\${command:-$word} ;;
    esac ;;
  esac
  last=$word
done
[ "$command" = run ] && [ "$UV_NO_SYNC" = 1 ] && [ -n "$OGUARD_UV_SPARE" ] || exec "$uv" "$@"

# A --project may be an option of the program that is run, and name no folder.
folder=$(CDPATH=; cd "$directory" 2> /dev/null; cd "$project" 2> /dev/null; pwd -P)
name=\${UV_PROJECT_ENVIRONMENT:-.venv} nearest=
while [ -n "$folder" ]; do
  if [ -f "$folder/pyproject.toml" ] && { [ -z "$nearest" ] || grep -q workspace "$folder/pyproject.toml"; }; then
    nearest=\${nearest:-$folder}
    case $name in /*) environment=$name ;; *) environment=$folder/$name ;; esac
    [ -e "$environment/bin/python" ] && exec "$uv" "$@"
  fi
  folder=\${folder%/*}
done
[ -n "$nearest" ] && export OGUARD_UV_NAMED="$UV_PROJECT_ENVIRONMENT" UV_PROJECT_ENVIRONMENT="$OGUARD_UV_SPARE$nearest/.venv"
exec "$uv" "$@"
`;

/** The variables that put the script just ahead of uv. None, if there is no uv. */
export function uvWrapper(home: string, scratch: string, { PATH = '' }: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const folders = PATH.split(delimiter);
  const index = folders.findIndex((folder) => isAbsolute(folder) && existsSync(join(folder, 'uv')));
  if (index < 0) return {};
  const script = scriptFor(join(folders[index]!, 'uv'));
  // The same folder in every run, since some builds start afresh when the PATH changes.
  const folder = join(workDirOf(home), `uv-${digest(script).slice(0, 12)}`);
  if (!existsSync(join(folder, 'uv'))) writeAtomically(join(folder, 'uv'), script, { mode: 0o755 });
  return { PATH: folders.toSpliced(index, 0, folder).join(delimiter), OGUARD_UV_SPARE: join(scratch, 'uv') };
}
