"""search.py WORK DEVICE COUNT OUT: a search with PyOpenCL. Prints its seconds.

WORK is SPARSE, or one of the LIST_ macros of work.h.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.tools
from pyopencl.algorithm import ListOfListsBuilder
from pyopencl.scan import GenericScanKernel

WORK = Path(__file__).with_name("work.h").read_text()
Search = Callable[[int], np.ndarray]


def make_sparse(queue: cl.CommandQueue, pool: cl.tools.MemoryPool) -> Search:
    """The manual's scan for copy_if, which needs no array of the indices."""
    chunk = 2**30 if queue.device.type & cl.device_type.GPU else 2**24
    scan = GenericScanKernel(
        queue.context,
        np.int32,
        arguments="__global ulong *found, __global int *n_found, ulong first",
        input_expr="is_hit(first + i) ? 1 : 0",
        scan_expr="a + b",
        neutral="0",
        output_statement="""
            if (prev_item != item) found[item - 1] = first + i;
            if (i + 1 == N) *n_found = item;
            """,
        preamble=WORK,
    )
    found = cl.array.empty(queue, chunk // 10000, np.uint64)
    n_found = cl.array.empty(queue, 1, np.int32)

    def search(count: int) -> np.ndarray:
        parts = []
        for first in range(0, count, chunk):
            size = min(chunk, count - first)
            scan(found, n_found, first, size=size, queue=queue, allocator=pool)
            parts.append(found[: int(n_found.get()[0])].get())
        return np.concatenate(parts)

    return search


def make_lists(queue: cl.CommandQueue, pool: cl.tools.MemoryPool, macro: str) -> Search:
    builder = ListOfListsBuilder(
        queue.context,
        [("values", np.uint32)],
        f"""
        void generate(LIST_ARG_DECL USER_ARG_DECL index_type i)
        {{
            {macro}((ulong)i, APPEND_values);
        }}
        """,
        arg_decls=[],
        preamble=WORK,
    )

    def search(count: int) -> np.ndarray:
        result, _ = builder(queue, count, allocator=pool)
        return result["values"].lists.get()

    return search


def main() -> None:
    work, device_name, count, out = sys.argv[1:]
    device = next(d for p in cl.get_platforms() for d in p.get_devices() if device_name in d.name)
    queue = cl.CommandQueue(cl.Context([device]))
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    search = make_sparse(queue, pool) if work == "SPARSE" else make_lists(queue, pool, work)

    # The first search builds the kernels and fills the pool.
    search(int(count))
    start = time.perf_counter()
    values = search(int(count))
    print(time.perf_counter() - start)
    values.tofile(out)


main()
