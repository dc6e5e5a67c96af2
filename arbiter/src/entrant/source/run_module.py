"""Runs MODULE or MODULE:FUNCTION, where the package NAME, if given, is the current folder."""

import importlib
import importlib.machinery
import importlib.util
import os
import runpy
import sys

target, name = sys.argv.pop(1), sys.argv.pop(1)
if name:
    # The folder above cannot be put on the path: it may be unreadable, and holds other things.
    here = os.getcwd()
    sys.path = [entry for entry in sys.path if entry]
    spec = importlib.util.spec_from_file_location(name, os.path.join(here, "__init__.py"))
    if spec is None or not os.path.exists("__init__.py"):
        spec = importlib.machinery.ModuleSpec(name, None)
    spec.submodule_search_locations = [here]
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    if spec.loader and os.path.exists("__init__.py"):
        spec.loader.exec_module(package)
module, _, function = target.partition(":")
if function:
    sys.exit(getattr(importlib.import_module(module), function)())
runpy.run_module(module, run_name="__main__", alter_sys=True)
