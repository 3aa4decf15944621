"""tf.train.MonitoredTrainingSession, and its hooks."""
from __future__ import annotations

import os
from collections import namedtuple
from types import SimpleNamespace
from typing import Any

from ..core import errors
from ..core.exports import export
from ..core.scopes import GraphKeys
from ..graphs.session import Session
from ..graphs.variable_scopes import global_variables, local_variables, variables_initializer
from .checkpoint_files import latest_checkpoint
from .saver import Saver
from .schedules import get_global_step

SessionRunArgs = namedtuple("SessionRunArgs", "fetches feed_dict options", defaults=[None, None])
export(v1="train.SessionRunArgs")(SessionRunArgs)


@export(v1="train.SessionRunHook")
class SessionRunHook:
    def begin(self) -> None:
        pass

    def after_create_session(self, session: Any, coord: Any) -> None:
        pass

    def before_run(self, run_context: Any) -> Any:
        return None

    def after_run(self, run_context: Any, run_values: Any) -> None:
        pass

    def end(self, session: Any) -> None:
        pass


@export(v1="train.StopAtStepHook")
class StopAtStepHook(SessionRunHook):
    def __init__(self, num_steps: int | None = None, last_step: int | None = None) -> None:
        if (num_steps is None) == (last_step is None):
            raise ValueError("Give one of num_steps and last_step.")
        self._count, self._last = num_steps, last_step

    def after_create_session(self, session: Any, coord: Any) -> None:
        if self._last is None:
            self._last = session.run(get_global_step()) + self._count

    def after_run(self, run_context: Any, run_values: Any) -> None:
        if run_context.session.run(get_global_step()) >= self._last:
            run_context.request_stop()


@export(v1="train.MonitoredTrainingSession train.MonitoredSession train.SingularMonitoredSession")
class MonitoredSession:
    """Starts from the folder's newest checkpoint, if there is one, and saves there at the end."""

    def __init__(self, master: str = "", is_chief: bool = True, checkpoint_dir: str | None = None, *, hooks: Any = None,
                 config: Any = None, save_checkpoint_secs: Any = None, save_summaries_steps: Any = None,
                 log_step_count_steps: Any = None) -> None:
        self._hooks, self._folder, self._should_stop = list(hooks or ()), checkpoint_dir, False
        for hook in self._hooks:
            hook.begin()
        self._session, self._saver = Session(), Saver() if checkpoint_dir else None
        self.graph = self._session.graph
        self._session.run([variables_initializer(global_variables() + local_variables()),
                           self.graph.get_collection(GraphKeys.TABLE_INITIALIZERS)])
        if self._saver and (newest := latest_checkpoint(str(checkpoint_dir))):
            self._saver.restore(self._session, newest)
        for hook in self._hooks:
            hook.after_create_session(self._session, None)

    def should_stop(self) -> bool:
        return self._should_stop

    def run(self, fetches: Any, feed_dict: Any = None) -> Any:
        context = SimpleNamespace(session=self._session, original_args=SessionRunArgs(fetches, feed_dict),
                                  request_stop=lambda: setattr(self, "_should_stop", True))
        requests = [hook.before_run(context) or SessionRunArgs([]) for hook in self._hooks]
        feeds = {key: value for each in [context.original_args, *requests]
                 for key, value in (each.feed_dict or {}).items()}
        own, theirs = self._session.run([fetches, [request.fetches for request in requests]], feeds)
        for hook, results in zip(self._hooks, theirs):
            hook.after_run(context, SimpleNamespace(results=results))
        return own

    def close(self) -> None:
        for hook in self._hooks:
            hook.end(self._session)
        if self._saver:
            self._saver.save(self._session, os.path.join(str(self._folder), "model.ckpt"), get_global_step())
        self._session.close()

    def __enter__(self) -> MonitoredSession:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        """The end of the input ends the block quietly."""
        has_ended = error is None or isinstance(error, (errors.OutOfRangeError, StopIteration))
        if has_ended:
            self.close()
        self._session.close()
        return has_ended
