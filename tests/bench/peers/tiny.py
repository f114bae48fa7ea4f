"""tiny.py DEVICE: runs tiny.cl as PyOpenCL's first example does, and prints the CSV."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

device = next(d for p in cl.get_platforms() for d in p.get_devices() if sys.argv[1] in d.name)
context = cl.Context([device])
queue = cl.CommandQueue(context)
program = cl.Program(context, Path(__file__).with_name("tiny.cl").read_text()).build()

squares = np.empty(1000, np.uint32)
buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, squares.nbytes)
program.squares(queue, squares.shape, None, buffer)
cl.enqueue_copy(queue, squares, buffer)
print("index,square", *(f"{i},{s}" for i, s in enumerate(squares)), "", sep="\r\n", end="")
