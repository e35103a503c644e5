"""Have Numba and PyCUDA say which line of Python each part of a kernel is from.

heddle check and heddle profile put this file's folder in PYTHONPATH, and Python
then runs it at its start.  It changes no kernel's code.
"""

import functools
import importlib.abc
import importlib.machinery
import importlib.util
import inspect
import linecache
import os
import sys
from types import ModuleType
from typing import Any, Callable, Dict, Optional, Sequence


def mark_numba(module: ModuleType) -> None:
    """Compile every kernel as if it had lineinfo=True."""
    original = module.CUDADispatcher.__init__

    @functools.wraps(original)
    def start(self: Any, *arguments: Any, **named: Any) -> None:
        original(self, *arguments, **named)
        if not self.targetoptions.get("debug"):
            self.targetoptions["lineinfo"] = True

    module.CUDADispatcher.__init__ = start


def with_line(source: str) -> str:
    """Start the source with a #line, if a caller's file has it word for word."""
    for frame in inspect.stack(context=0):
        text = "".join(linecache.getlines(frame.filename))
        if text.count(source) == 1:
            line = text.count("\n", 0, text.index(source)) + 1
            name = "".join(f"\\{byte:03o}" for byte in os.fsencode(frame.filename))
            return f'#line {line} "{name}"\n{source}'
    return source


def mark_pycuda(module: Any) -> None:
    """Name the Python file in place of the temporary kernel.cu."""
    original = module.compile

    @functools.wraps(original)
    def compile_marked(source: Any, *arguments: Any, **named: Any) -> Any:
        return original(with_line(str(source)), *arguments, **named)

    module.compile = compile_marked


MARKERS: Dict[str, Callable[[ModuleType], None]] = {
    "numba.cuda.dispatcher": mark_numba,
    "pycuda.compiler": mark_pycuda,
}


class Finder(importlib.abc.MetaPathFinder):
    """Lets the other finders find those modules, and marks each once it has run."""

    def find_spec(
        self,
        name: str,
        path: Optional[Sequence[str]],
        target: Optional[ModuleType] = None,
    ) -> Optional[importlib.machinery.ModuleSpec]:
        mark = MARKERS.pop(name, None)
        spec = importlib.util.find_spec(name) if mark else None
        if not mark or not spec or not spec.loader:
            return None
        run, marker = spec.loader.exec_module, mark

        def run_and_mark(module: ModuleType) -> None:
            run(module)
            marker(module)

        setattr(spec.loader, "exec_module", run_and_mark)
        return spec


def run_hidden_file() -> None:
    """Run the sitecustomize that this one hides, if there is one."""
    here = os.path.dirname(os.path.abspath(__file__))
    rest = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", rest)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


run_hidden_file()
sys.meta_path.insert(0, Finder())
