# Runs one of PostgreSQL's programs on this run's own folder. They refuse to run as root.
PATH=$PATH:$(ls -d /usr/lib/postgresql/*/bin 2>/dev/null | tail -n 1)
export PGDATA="$NOTYET_DIR/data"
[ "$(id -u)" = 0 ] || exec "$@"
chown postgres "$NOTYET_DIR" && cd "$NOTYET_DIR" &&
  exec setpriv --reuid postgres --regid postgres --clear-groups "$@"
