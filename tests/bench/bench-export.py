#!/usr/bin/env python3
"""CSV export beside pyarrow, Polars and DuckDB. Usage: bench-export.py [ROWS]

Slicewatch is timed from opening the run folder; each peer from a table that is already in its own
memory. Every file is read back and compared, bit for bit, with the numbers that went in.
bench-store has to be on the PATH, as run-benchmarks puts it.
"""

import importlib
import importlib.util
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

REPEATS = 3
OPENCL_TYPES = {"uint64": "ulong", "uint32": "uint", "float32": "float", "float64": "double"}

Columns = dict[str, Any]
Writer = Callable[[], object]


def make_cases(rows: int) -> dict[str, Columns]:
    import numpy

    random = numpy.random.default_rng(1)
    ids = numpy.arange(rows, dtype="uint64")
    return {
        "two integers": {"id": ids, "value": random.integers(0, 2**32, rows, dtype="uint32")},
        "id, two floats": {"id": ids, **{n: random.standard_normal(rows, "float32") for n in "xy"}},
        "id, two doubles": {"id": ids, **{n: random.standard_normal(rows) for n in "xy"}},
    }


def prepare_pyarrow(columns: Columns, path: Path) -> Writer:
    import pyarrow.csv

    table = pyarrow.table(columns)
    return lambda: pyarrow.csv.write_csv(table, path)


def prepare_polars(columns: Columns, path: Path) -> Writer:
    import polars

    frame = polars.DataFrame(columns)
    return lambda: frame.write_csv(path)


def prepare_duckdb(columns: Columns, path: Path) -> Writer:
    import duckdb

    connection = duckdb.connect()
    connection.register("given", columns)
    connection.execute("CREATE TABLE t AS SELECT * FROM given")
    return lambda: connection.execute(f"COPY t TO '{path}' (HEADER)")


PEERS = {"pyarrow": prepare_pyarrow, "polars": prepare_polars, "duckdb": prepare_duckdb}


def time_peer(write: Writer, path: Path) -> float:
    """The best of a few runs; a slow peer's first run is steady enough."""
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < 1.5:
        path.unlink(missing_ok=True)
        start = time.perf_counter()
        write()
        times.append(time.perf_counter() - start)
    return min(times)


def time_slicewatch(columns: Columns, path: Path) -> float:
    import numpy

    raw = path.with_suffix(".bin")
    numpy.rec.fromarrays(list(columns.values())).tofile(raw)
    layout = ",".join(f"{OPENCL_TYPES[v.dtype.name]} {name}" for name, v in columns.items())
    times = subprocess.check_output(["bench-store", "export", layout, raw, path])
    return min(map(float, times.split()))


def check(path: Path, columns: Columns) -> None:
    import numpy

    types = {name: values.dtype.name for name, values in columns.items()}
    if importlib.util.find_spec("pyarrow"):
        import pyarrow.csv

        options = pyarrow.csv.ConvertOptions(column_types=types)
        table = pyarrow.csv.read_csv(path, convert_options=options)
    else:
        table = numpy.loadtxt(path, list(types.items()), delimiter=",", skiprows=1)
    for name, values in columns.items():
        if numpy.asarray(table[name]).tobytes() != values.tobytes():
            sys.exit(f"{path.stem} wrote other values in the column {name}")
    path.unlink()


def main() -> None:
    rows = int(float(sys.argv[1])) if len(sys.argv) > 1 else 20_000_000
    if not importlib.util.find_spec("numpy"):
        print("skipped: numpy is not installed")
        return
    peers = [name for name in PEERS if importlib.util.find_spec(name)]
    for name in PEERS:
        print(name, importlib.import_module(name).__version__ if name in peers else "skipped")
    print(f"{rows:,} rows, M rows/s".ljust(28), *(f"{n:>11}" for n in ["slicewatch", *peers]))
    with tempfile.TemporaryDirectory() as scratch:
        for case, columns in make_cases(rows).items():
            rates = []
            for name in ["slicewatch", *peers]:
                path = Path(scratch) / f"{name}.csv"
                if name in PEERS:
                    seconds = time_peer(PEERS[name](columns, path), path)
                else:
                    seconds = time_slicewatch(columns, path)
                check(path, columns)
                rates.append(rows / seconds / 1e6)
            print(case.ljust(28), *(f"{rate:11.1f}" for rate in rates), flush=True)


if __name__ == "__main__":
    main()
