"""Writes .npy files into the current folder.

Prints a line for each: the file, the OpenCL type to read it as, and the rows that it has. Beside
it, FILE.TYPE holds the bytes that NumPy itself converts it to.
"""

import numpy as np

TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
    "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8",
}  # fmt: skip


def write(name: str, array: np.ndarray, types: list[str], version: int = 1) -> None:
    with open(name, "wb") as file:
        np.lib.format.write_array(file, array, version=(version, 0))
    for type_name in types:
        np.ascontiguousarray(array).astype("<" + TYPES[type_name]).tofile(f"{name}.{type_name}")
        print(name, type_name, array.shape[0] if array.shape else 1)


def main() -> None:
    random = np.random.default_rng(1)
    small = random.integers(0, 128, (3, 4, 5))
    for code in [*TYPES.values(), "b1"]:
        for number, order in enumerate("<>"):
            write(f"{code}-{number}-c.npy", small.astype(order + code), list(TYPES))
            write(f"{code}-{number}-f.npy", small.astype(order + code, order="F"), list(TYPES))
    write("negative.npy", -small.astype(">i2"), ["char", "long", "half"], version=2)
    write("long.npy", random.integers(-(2**63), 2**63, 999), ["float", "double"], version=3)
    write("rounded.npy", random.normal(0, 1, 999) ** 7, ["half", "float"])
    halves = np.arange(2**16, dtype="u2").view("f2")
    write("halves.npy", halves[~np.isnan(halves)], ["float", "double"])
    write("scalar.npy", np.array(7.0), ["int"])

    np.save("rows.npy", np.arange(6, dtype="f4").reshape(2, 3))
    np.save("structs.npy", np.array([(1, 2), (3, 4)], dtype=[("a", "u1"), ("b", "u1")]))
    np.save("complex.npy", np.ones(2, dtype=complex))
    np.save("objects.npy", np.array([None]))
    np.save("empty.npy", np.zeros((0, 3)))
    np.save("fraction.npy", np.array([1, 2.5]))
    with open("rows.npy", "rb") as whole, open("cut.npy", "wb") as cut:
        cut.write(whole.read()[:-1])


main()
