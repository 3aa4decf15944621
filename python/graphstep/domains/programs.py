"""What a whole program asks of TensorFlow: flags, logging and devices."""
from __future__ import annotations

import sys
from collections import namedtuple
from types import SimpleNamespace
from typing import Any

from ..core.exports import export, publish
from ..core.graph import outermost_root


class _Flags(SimpleNamespace):
    """A script gets no arguments, so each flag has its default."""

    def __call__(self, argv: list[str], known_only: bool = False) -> list[str]:
        return argv

    def flag_values_dict(self) -> dict[str, Any]:
        return dict(vars(self))


_flags = _Flags()
publish(_flags, "flags.FLAGS app.flags.FLAGS", [1])
for _kind in ("string", "integer", "float", "bool", "boolean", "enum"):
    publish(lambda name, default, *help, **limits: setattr(_flags, name, default),
            f"flags.DEFINE_{_kind} app.flags.DEFINE_{_kind}", [1])


@export("get_logger")
def get_logger() -> Any:
    import logging
    return logging.getLogger("tensorflow")


for _name, _level in dict(DEBUG=10, INFO=20, WARN=30, ERROR=40, FATAL=50).items():
    publish(_level, f"logging.{_name}", [1])
publish(lambda level: get_logger().setLevel(level), "logging.set_verbosity", [1])
for _name in ("debug", "info", "warning", "error"):
    publish(lambda *args, level=_name: getattr(get_logger(), level)(*args), f"logging.{_name}", [1])


def _device_lister(paths: str, kind: str, name: str) -> None:
    device = namedtuple(kind, "name device_type")(name, "CPU")  # type: ignore[call-arg]
    publish(lambda device_type=None: [device] * (device_type in (None, "CPU")), paths)


_device_lister("config.list_physical_devices config.experimental.list_physical_devices config.get_visible_devices",
               "PhysicalDevice", "/physical_device:CPU:0")
_device_lister("config.list_logical_devices", "LogicalDevice", "/device:CPU:0")
publish(lambda: [SimpleNamespace(name="/device:CPU:0", device_type="CPU")],
        "python.client.device_lib.list_local_devices")
# These tune devices, threads and logs, and change no value.
publish(lambda *args, **kwargs: None,
        "config.set_visible_devices config.set_soft_device_placement config.experimental.set_memory_growth "
        "config.experimental.set_visible_devices config.experimental.enable_op_determinism config.optimizer.set_jit "
        "config.optimizer.set_experimental_options config.threading.set_inter_op_parallelism_threads "
        "config.threading.set_intra_op_parallelism_threads debugging.set_log_device_placement "
        "debugging.disable_traceback_filtering debugging.enable_traceback_filtering autograph.set_verbosity")
publish(lambda *args, **kwargs: False, "test.is_gpu_available test.is_built_with_cuda")
publish(lambda: "", "test.gpu_device_name")
publish(lambda text, encoding="utf-8": text.decode(encoding) if isinstance(text, bytes) else text,
        "compat.as_str compat.as_text")
publish(lambda text, encoding="utf-8": text.encode(encoding) if isinstance(text, str) else text, "compat.as_bytes")


publish(lambda: outermost_root() is None, "executing_eagerly_outside_functions", [1])


@export(v1="app.run")
def run_main(main: Any = None, argv: Any = None) -> None:
    sys.exit((main or sys.modules["__main__"].main)(argv or sys.argv))
