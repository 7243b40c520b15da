#!/bin/sh
# Starts the guard for the plugin. usage: oguard.sh hook|first-hook|mcp
# Claude Code copies a plugin without the package around it, so this looks for one that is installed. It downloads nothing.
# It runs before and after every tool call, and so starts few processes.

role=$1
scripts=${0%/*}
project=${CLAUDE_PROJECT_DIR:-$PWD}
config=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
missing='The oguard plugin finds no oguard package, so nothing is checked here. Add the package to this project, or install it globally.'

# Takes the first package that will do. A release from before the plugin can answer hooks, but has no MCP server.
package=
try() {
  [ -z "$package" ] && [ -f "$1/dist/cli.cjs" ] || return 1
  [ "$role" != mcp ] || [ -d "$1/claude-plugin" ] || return 1
  package=$1
}

# The project's own package comes first, since the team chose that version.
checkout=
folder=$project
while :; do
  try "$folder/node_modules/oguard"
  [ -z "$checkout" ] && [ -e "$folder/.git" ] && checkout=$folder
  [ "$folder" = "${folder%/*}" ] && break
  folder=${folder%/*}
done

# A linked worktree uses the packages and the personal settings of the main checkout.
if [ -f "$checkout/.git" ]; then
  common=$(git -C "$checkout" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)
  case $common in */.git) checkout=${common%/.git} ;; esac
  try "$checkout/node_modules/oguard"
fi

program=
[ -z "$package" ] && program=$(command -v oguard)

# Copilot can load this plugin too. It does not read the user's Claude settings, and refuses every tool if a hook fails.
user_settings=$config/settings.json
start=exec
[ "$role" != mcp ] && [ -n "$COPILOT_PROJECT_DIR" ] && user_settings=/dev/null start=

# Whether `oguard install claude` has set up a hook that will answer this event. The files are in the order of those hooks' rank.
is_installed() {
  entry=$(grep -Ehs -m 1 "' oguard-(user|personal|shared) |\"command\" *: *\"[^\"]*oguard(/dist/hook[.]cjs| hook) claude" \
    "$user_settings" "${checkout:-$project}/.claude/settings.local.json" "$project/.claude/settings.local.json" \
    "$project/.claude/settings.json")
  entry=${entry%%'
'*}
  case $entry in
    '') false ;;
    *"' oguard-shared "*) [ -n "$package$program" ] ;;
    *"' oguard-"*\\*/dist/hook.cjs*) true ;; # A path with escapes is taken to exist.
    *"' oguard-"*)
      path=${entry#*"' oguard-"*' '}
      path=${path%%/dist/hook.cjs*}
      path=${path#\'}
      [ -f "${path%\'}/dist/hook.cjs" ]
      ;;
  esac
}

# The payload is read to its end, or the host's write would fail.
[ "$role" != mcp ] && is_installed && exec cat >/dev/null

# Last, the package that the plugin came from: around it if it is loaded in place, and else where its marketplace was added.
if [ -z "$package$program" ] && ! try "$scripts/../.."; then
  try "$(sed -n '/^ *"oguard": {/,/"installLocation"/s/^ *"installLocation": "\(.*\)",\{0,1\}$/\1/p' \
    "${CLAUDE_CODE_PLUGIN_CACHE_DIR:-$config/plugins}/known_marketplaces.json" 2>/dev/null)"
fi

if [ "$role" = mcp ]; then set -- mcp "$project"; else set -- hook claude; fi
[ -n "$package" ] && { $start node "$package/dist/cli.cjs" "$@"; exit 0; }
[ -n "$program" ] && { $start "$program" "$@"; exit 0; }

[ "$role" = mcp ] && exec node "$scripts/no-tools.mjs"
# In a repository, silence would be taken for a guard at work.
[ "$role" = first-hook ] && [ -n "$checkout" ] && [ "$OGUARD" != off ] && printf '{"systemMessage":"%s"}\n' "$missing"
exec cat >/dev/null
