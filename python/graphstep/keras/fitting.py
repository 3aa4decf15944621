"""A model's compile, fit, evaluate and predict."""
from __future__ import annotations

import functools
from typing import Any

import numpy as np

from ..api.arrays import sizes_of
from ..core import nest
from ..core.ops import convert_to_tensor
from ..eager.function import function
from ..eager.tape import GradientTape
from .batches import Batches, as_arrays, class_weights, split_off, unpacked
from .callbacks import History, Progress, tell
from .layer import Layer, all_layers, members
from .losses import Loss, LossOf
from .metrics import Mean, Metric, metric_for
from .state import named

Logs = dict[str, Any]


def _as_numbers(logs: Logs) -> Logs:
    return {key: np.asarray(logs[key]).tolist() for key in sorted(logs)}


class Trainer(Layer):
    optimizer: Any = None
    loss: Any = None
    stop_training = False
    output_names: list[str] = []
    _runs_eagerly = False

    def compile(self, optimizer: Any = "rmsprop", loss: Any = None, loss_weights: Any = None, metrics: Any = None,
                weighted_metrics: Any = None, run_eagerly: bool = False, steps_per_execution: int = 1,
                jit_compile: Any = None) -> None:
        self.optimizer, self.loss, self._runs_eagerly = named("optimizers", optimizer), loss, run_eagerly
        self._loss_weights, self._loss_tracker = loss_weights, Mean("loss")
        self._wanted_metrics = lambda: (metrics, weighted_metrics)
        self._compiled: dict[str, tuple[int, bool, Metric]] = {}
        self._output_losses: dict[str, Metric] = {}
        self._steps: dict[str, Any] = {}

    @property
    def metrics(self) -> list[Any]:
        return list({id(each): each for layer in all_layers(self) for each in members(layer, Metric)}.values())

    @property
    def metrics_names(self) -> list[str]:
        return [metric.name for metric in self.metrics]

    def reset_metrics(self) -> None:
        for metric in self.metrics:
            metric.reset_state()

    def __names_of(self, y_pred: Any) -> list[str]:
        return sorted(y_pred) if isinstance(y_pred, dict) else \
            self.output_names or [f"output_{place}" for place in range(len(nest.flatten(y_pred)))]

    def __per_output(self, given: Any, y_pred: Any) -> list[Any]:
        """From one for them all, a list, or a dict by the outputs' names."""
        names = self.__names_of(y_pred)
        if isinstance(given, dict):
            if unknown := given.keys() - set(names):
                raise ValueError(f"The model's outputs are {names}, and do not include {sorted(unknown)}.")
            return [given.get(name) for name in names]
        return list(given) if isinstance(given, (list, tuple)) and len(given) == len(names) else [given] * len(names)

    def compute_loss(self, x: Any = None, y: Any = None, y_pred: Any = None, sample_weight: Any = None,
                     training: bool = True) -> Any:
        terms = []
        for name, output, loss, target, weights, factor in zip(self.__names_of(y_pred), nest.flatten(y_pred), *(
                self.__per_output(each, y_pred) for each in (self.loss, y, sample_weight, self._loss_weights))):
            if loss := named("losses", loss):
                term = (loss if isinstance(loss, Loss) else LossOf(loss))(target, output, weights)
                terms.append(term if factor is None else term * factor)
                if len(nest.flatten(y_pred)) > 1:
                    if name not in self._output_losses:
                        self._output_losses[name] = Mean(f"{name}_loss")
                    self._output_losses[name].update_state(term)
        terms += self.losses
        if not terms:
            raise ValueError("No loss to compute. Provide a `loss` argument in `compile()`.")
        return functools.reduce(lambda total, term: total + term, terms)

    def _compile_metrics(self, y: Any, y_pred: Any) -> None:
        """A name such as "accuracy" means one thing or another by the shapes."""
        names, outputs = self.__names_of(y_pred), nest.flatten(y_pred)
        for wanted, is_weighted in zip(self._wanted_metrics(), (False, True)):
            lists = self.__per_output(wanted, y_pred) if isinstance(wanted, dict) or names[1:] else [wanted]
            for place, (own, target) in enumerate(zip(lists, self.__per_output(y, y_pred))):
                for identifier in [] if own is None else nest.flatten(own):
                    metric = metric_for(identifier, target, outputs[place])
                    metric.name = f"{names[place]}_" * bool(names[1:]) + metric.name
                    metric.name = "weighted_" * (metric.name in self._compiled) + metric.name
                    self._compiled[metric.name] = place, is_weighted, metric

    def compute_metrics(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> Logs:
        if not self._compiled:
            self._compile_metrics(y, y_pred)
        targets, weights = self.__per_output(y, y_pred), self.__per_output(sample_weight, y_pred)
        for place, is_weighted, metric in self._compiled.values():
            metric.update_state(targets[place], nest.flatten(y_pred)[place], weights[place] if is_weighted else None)
        return self.get_metrics_result()

    def get_metrics_result(self) -> Logs:
        return {metric.name: metric.result() for metric in self.metrics}

    def __tracked_loss(self, data: Any, training: bool) -> tuple[Any, Any]:
        x, y, weights = unpacked(data)
        y_pred = self(x, training=training)
        loss = self.compute_loss(x, y, y_pred, weights)
        self._loss_tracker.update_state(loss, sizes_of(nest.flatten(x)[0])[0])
        return loss, y_pred

    def train_step(self, data: Any) -> Logs:
        with GradientTape() as tape:
            loss, y_pred = self.__tracked_loss(data, True)
        if trained := self.trainable_weights:
            self.optimizer.apply_gradients(zip(tape.gradient(loss, trained), trained))
        x, y, weights = unpacked(data)
        return self.compute_metrics(x, y, y_pred, weights)

    def test_step(self, data: Any) -> Logs:
        x, y, weights = unpacked(data)
        return self.compute_metrics(x, y, self.__tracked_loss(data, False)[1], weights)

    def predict_step(self, data: Any) -> Any:
        return self(unpacked(data)[0], training=False)

    def __step(self, name: str, data: Any) -> Any:
        """Each kind of step is a traced function, so that it can be seen and stepped."""
        if name != "predict_step" and self.optimizer is None:
            raise ValueError("You must call `compile()` before training or testing the model.")
        data = nest.map_structure(lambda leaf: None if leaf is None else convert_to_tensor(leaf), data)
        if self._runs_eagerly:
            return getattr(self, name)(data)
        steps = vars(self).setdefault("_steps", {})
        if name not in steps:
            steps[name] = function(getattr(self, name), reduce_retracing=True)
        return steps[name](data)

    def __pass(self, kind: str, batches: Batches, callbacks: list[Any]) -> Logs:
        logs: Logs = {}
        self.reset_metrics()
        for number, batch in enumerate(batches):
            tell(callbacks, f"on_{kind}_batch_begin", number)
            logs = _as_numbers(self.__step(f"{kind}_step", batch))
            tell(callbacks, f"on_{kind}_batch_end", number, logs=logs)
            if kind == "train" and self.stop_training:
                break
        return logs

    def __attached(self, callbacks: Any, **params: Any) -> list[Any]:
        for callback in callbacks:
            callback.set_model(self)
            callback.set_params(params)
        return list(callbacks)

    def fit(self, x: Any = None, y: Any = None, batch_size: int | None = None, epochs: int = 1, verbose: Any = "auto",
            callbacks: Any = None, validation_split: float = 0.0, validation_data: Any = None, shuffle: bool = True,
            class_weight: Any = None, sample_weight: Any = None, initial_epoch: int = 0,
            steps_per_epoch: int | None = None, validation_steps: int | None = None,
            validation_batch_size: int | None = None, validation_freq: int = 1) -> History:
        data = x, y, class_weights(y, class_weight) if class_weight else sample_weight
        if validation_split and validation_data is None:
            data, validation_data = split_off(data, validation_split)
        batches = Batches(data, batch_size, steps_per_epoch, shuffle)
        checks = None if validation_data is None else Batches(
            tuple(validation_data) if isinstance(validation_data, (list, tuple)) else (validation_data,),
            validation_batch_size or batch_size, validation_steps, False)
        self.history, self.stop_training, logs = History(), False, {}
        callbacks = self.__attached([*(callbacks or ()), self.history, *([Progress()] if verbose else [])],
                                    verbose=verbose, epochs=epochs, steps=steps_per_epoch)
        tell(callbacks, "on_train_begin")
        for epoch in range(initial_epoch, epochs):
            tell(callbacks, "on_epoch_begin", epoch)
            logs = self.__pass("train", batches, callbacks)
            if checks and (epoch + 1) % validation_freq == 0:
                logs |= {f"val_{key}": value for key, value in self.__test(checks, callbacks).items()}
            tell(callbacks, "on_epoch_end", epoch, logs=logs)
            if self.stop_training:
                break
        tell(callbacks, "on_train_end", logs=logs)
        return self.history

    def __test(self, batches: Batches, callbacks: list[Any]) -> Logs:
        tell(callbacks, "on_test_begin")
        logs = self.__pass("test", batches, callbacks)
        tell(callbacks, "on_test_end", logs=logs)
        return logs

    def __reported(self, logs: Logs, as_dict: bool) -> Any:
        values = [logs[name] for name in dict.fromkeys([*self.metrics_names, *logs]) if name in logs]
        return logs if as_dict else values if values[1:] else values[0]

    def evaluate(self, x: Any = None, y: Any = None, batch_size: int | None = None, verbose: Any = "auto",
                 sample_weight: Any = None, steps: int | None = None, callbacks: Any = None,
                 return_dict: bool = False) -> Any:
        logs = self.__test(Batches((x, y, sample_weight), batch_size, steps, False), self.__attached(callbacks or ()))
        if verbose:
            print(Progress.line(logs))
        return self.__reported(logs, return_dict)

    def predict(self, x: Any, batch_size: int | None = None, verbose: Any = "auto", steps: int | None = None) -> Any:
        x = list(x) if isinstance(x, tuple) else x
        results = [self.__step("predict_step", batch) for batch in Batches((x,), batch_size, steps, False)]
        return nest.map_structure(lambda *parts: np.concatenate([part.numpy() for part in parts]), *results)

    def _on_batch(self, kind: str, x: Any, y: Any = None, sample_weight: Any = None, *,
                  return_dict: bool = False) -> Any:
        self.reset_metrics()
        return self.__reported(_as_numbers(self.__step(f"{kind}_step", as_arrays((x, y, sample_weight)))), return_dict)

    train_on_batch = functools.partialmethod(_on_batch, "train")
    test_on_batch = functools.partialmethod(_on_batch, "test")

    def predict_on_batch(self, x: Any) -> Any:
        return nest.map_structure(np.asarray, self.__step("predict_step", as_arrays((x,))))
