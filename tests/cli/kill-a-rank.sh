#!/bin/sh
# Runs four ranks, kills rank 2 in mid-run, resumes all, and leaves the merged export in merged.csv.
set -eu
cli=$SLICEWATCH_CLI

# Rank 2 starts last, with tiny slices and a tiny buffer, so that the kill finds it far from done.
cat >rank.sh <<'END'
echo $$ >"pid-$OMPI_COMM_WORLD_RANK"
if [ "$OMPI_COMM_WORLD_RANK" = 2 ]; then
  until [ -s part-0/slices ] && [ -s part-1/slices ] && [ -s part-3/slices ]; do sleep 0.02; done
  set -- --slice-ms 0.01 --buffer-bytes 16
fi
exec "$SLICEWATCH_CLI" run primes --size 1e7 --shard auto --dir 'part-{shard}' "$@"
END
mpirun -n 4 sh rank.sh &
launcher=$!

until [ -s part-2/slices ]; do
  kill -0 $launcher
  sleep 0.02
done
kill -9 "$(cat pid-2)"
if wait $launcher; then
  echo "mpirun did not notice the kill" >&2
  exit 1
fi
while "$cli" runs --json part-? | grep -q '"running"'; do sleep 0.05; done

if "$cli" merge whole part-?; then
  echo "an unfinished shard was merged" >&2
  exit 1
fi
mpirun -n 4 "$cli" resume 'part-{shard}'
"$cli" merge whole part-?
"$cli" export whole --csv merged.csv
"$cli" run primes --size 1e7 --csv single.csv
cmp merged.csv single.csv
