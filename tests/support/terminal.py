"""terminal.py COLUMNS PROGRAM ARG...: runs a program in a terminal of that width, and exits as it does."""
import os, pty, sys

columns, *command = sys.argv[1:]
status = pty.spawn(["sh", "-c", 'stty rows 40 cols "$0" && exec "$@"', columns, *command])
sys.exit(os.waitstatus_to_exitcode(status) % 256)
