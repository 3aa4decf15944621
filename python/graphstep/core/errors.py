"""tf.errors. The engine's failures arrive here as a cause, a remedy and a node."""
from __future__ import annotations

from typing import Any

from .exports import export


@export("errors.OpError", v1="OpError")
class OpError(Exception):
    def __init__(self, node_def: Any, op: Any, message: str, *details: Any) -> None:
        super().__init__(message)
        self.node_def = node_def
        self.op = op
        self.message = message


@export("errors.InvalidArgumentError")
class InvalidArgumentError(OpError):
    pass


@export("errors.FailedPreconditionError")
class FailedPreconditionError(OpError):
    pass


@export("errors.OutOfRangeError")
class OutOfRangeError(OpError):
    pass


@export("errors.NotFoundError")
class NotFoundError(OpError):
    pass


@export("errors.AlreadyExistsError")
class AlreadyExistsError(OpError):
    pass


@export("errors.UnknownError")
class UnknownError(OpError):
    pass


@export("errors.UnimplementedError")
class UnimplementedError(OpError):
    pass


# Scripts name these in their handlers, though the engine raises none of them.
for _cause in ("Aborted Cancelled DataLoss DeadlineExceeded Internal PermissionDenied ResourceExhausted "
               "Unauthenticated Unavailable").split():
    export(f"errors.{_cause}Error")(type(f"{_cause}Error", (OpError,), {}))


@export("errors.OperatorNotAllowedInGraphError")
class OperatorNotAllowedInGraphError(TypeError):
    pass


_KINDS = {"has not been initialised": FailedPreconditionError, "end of sequence": OutOfRangeError,
          "reached its limit": OutOfRangeError,
          "no such file": NotFoundError, "cannot run the": UnimplementedError}


def run_error(failure: Exception, op: Any = None, op_type: str = "") -> OpError:
    """What TensorFlow would raise for an op that failed in the engine."""
    message = failure.args[0]
    if "the script was stopped" in message:
        raise KeyboardInterrupt
    kind = next((kind for words, kind in _KINDS.items() if words in message.lower()), InvalidArgumentError)
    return kind(None, op, f"{message} [Op:{op_type}]" if op_type else message)
