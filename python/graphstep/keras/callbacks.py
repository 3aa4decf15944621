"""What a model's fit calls as it goes."""
from __future__ import annotations

import math
from typing import Any

from ..core.exports import export
from ..training.summary_writers import SummaryWriter, scalar, trace_export
from .state import published


def tell(callbacks: list[Any], event: str, *args: Any, logs: Any = None) -> None:
    for callback in callbacks:
        getattr(callback, event)(*args, {} if logs is None else logs)


@published("callbacks")
class Callback:
    model: Any = None

    def set_model(self, model: Any) -> None:
        self.model = model

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params

    def _ignore(self, *args: Any, **kwargs: Any) -> None:
        pass

    on_train_begin: Any = _ignore
    on_train_end: Any = _ignore
    on_epoch_begin: Any = _ignore
    on_epoch_end: Any = _ignore
    on_test_begin = on_test_end = on_test_batch_begin = on_test_batch_end = on_batch_begin = on_batch_end = _ignore

    def on_train_batch_begin(self, batch: int, logs: Any = None) -> None:
        self.on_batch_begin(batch, logs)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self.on_batch_end(batch, logs)


@published("callbacks")
class LambdaCallback(Callback):
    def __init__(self, **handlers: Any) -> None:
        vars(self).update(handlers)


@published("callbacks")
class History(Callback):
    def __init__(self) -> None:
        self.epoch: list[int] = []
        self.history: dict[str, list[Any]] = {}

    def on_epoch_end(self, epoch: int, logs: Any) -> None:
        self.epoch.append(epoch)
        for key, value in logs.items():
            self.history.setdefault(key, []).append(value)


class Progress(Callback):
    @staticmethod
    def line(logs: dict[str, Any]) -> str:
        return " - ".join(f"{key}: {value:{'.4f' if abs(value) > 1e-3 else '.4e'}}" for key, value in logs.items()
                          if isinstance(value, (int, float)))

    def on_epoch_end(self, epoch: int, logs: Any) -> None:
        print(f"Epoch {epoch + 1}/{self.params['epochs']} - {self.line(logs)}")


class _Watching(Callback):
    def __init__(self, monitor: str, min_delta: float, patience: int, mode: str) -> None:
        should_grow = mode == "max" or mode == "auto" and any(
            word in monitor for word in ("acc", "auc", "precision", "recall"))
        self.monitor, self.patience, self._margin, self._sign = monitor, patience, abs(min_delta), 1 - 2 * should_grow

    def on_train_begin(self, logs: Any = None) -> None:
        self.best, self.wait, self.stopped_epoch = self._sign * math.inf, 0, 0

    def _has_improved(self, logs: Any) -> bool:
        if self.monitor not in logs:
            raise ValueError(f"{type(self).__name__} watches {self.monitor}, but the metrics are {list(logs)}.")
        is_better = bool(self._sign * logs[self.monitor] < self._sign * self.best - self._margin)
        self.best, self.wait = (logs[self.monitor], 0) if is_better else (self.best, self.wait + 1)
        return is_better


@published("callbacks")
class EarlyStopping(_Watching):
    def __init__(self, monitor: str = "val_loss", min_delta: float = 0, patience: int = 0, verbose: int = 0,
                 mode: str = "auto", *, restore_best_weights: bool = False, start_from_epoch: int = 0) -> None:
        super().__init__(monitor, min_delta, patience, mode)
        self._restores, self._first_epoch, self.best_weights = restore_best_weights, start_from_epoch, None

    def on_epoch_end(self, epoch: int, logs: Any) -> None:
        if epoch < self._first_epoch:
            return
        if self._has_improved(logs):
            self.best_epoch, self.best_weights = epoch, self.model.get_weights() if self._restores else None
        elif self.wait >= self.patience and epoch > 0:
            self.stopped_epoch, self.model.stop_training = epoch, True

    def on_train_end(self, logs: Any = None) -> None:
        if self.best_weights is not None:
            self.model.set_weights(self.best_weights)


@published("callbacks")
class ReduceLROnPlateau(_Watching):
    def __init__(self, monitor: str = "val_loss", factor: float = 0.1, patience: int = 10, verbose: int = 0,
                 mode: str = "auto", min_delta: float = 1e-4, *, min_lr: float = 0.0) -> None:
        super().__init__(monitor, min_delta, patience, mode)
        self.factor, self.min_lr = factor, min_lr

    def on_epoch_end(self, epoch: int, logs: Any) -> None:
        rate = logs["learning_rate"] = float(self.model.optimizer.learning_rate)
        if not self._has_improved(logs) and self.wait >= self.patience and rate > self.min_lr:
            self.model.optimizer.learning_rate, self.wait = max(rate * self.factor, self.min_lr), 0


@published("callbacks")
class LearningRateScheduler(Callback):
    def __init__(self, schedule: Any, verbose: int = 0) -> None:
        self.schedule = schedule

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        arguments = epoch, float(self.model.optimizer.learning_rate)
        self.model.optimizer.learning_rate = self.schedule(*arguments[:self.schedule.__code__.co_argcount])

    def on_epoch_end(self, epoch: int, logs: Any) -> None:
        logs["learning_rate"] = float(self.model.optimizer.learning_rate)


@export("keras.callbacks.TensorBoard")
class TensorBoard(Callback):
    """Writes each epoch's metrics, and the graph of the step."""

    def __init__(self, log_dir: Any = "logs", histogram_freq: int = 0, write_graph: bool = True) -> None:
        self._writers = {is_check: SummaryWriter(f"{log_dir}/{'validation' if is_check else 'train'}")
                         for is_check in (False, True)}
        self._wants_graph = write_graph

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        if self._wants_graph:
            with self._writers[False].as_default():
                trace_export("train_step")
        self._wants_graph = False

    def on_epoch_end(self, epoch: int, logs: Any) -> None:
        for key, value in logs.items():
            with self._writers[key.startswith("val_")].as_default():
                scalar(f"epoch_{key.removeprefix('val_')}", value, epoch)
