"""A hint to the processor, for kernels that visit records in an order that it cannot guess."""

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_CACHE_LINE = 64


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, record: Any, size: Any) -> Any:
    """Start to bring a record's first `size` bytes into the cache. No value changes."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        start, number = builder.bitcast(arguments[0], cgutils.voidptr_t), cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [start.type, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [start.type], kind)
        last = builder.sub(arguments[1], arguments[1].type(1))
        for line in range(0, record.size + _CACHE_LINE, _CACHE_LINE):
            offset = builder.select(
                builder.icmp_signed("<", last.type(line), last), last.type(line), last
            )
            # To be written to, kept close, and data rather than code.
            builder.call(hint, [builder.gep(start, [offset]), *map(number, (1, 3, 1))])

    return types.void(record, types.intp), generate
