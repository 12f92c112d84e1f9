"""Arguments in, text out. Only the command that is asked for gets imported."""

import argparse
import atexit
import gc
import importlib
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from soundlaw.catalogue.modules import summaries
from soundlaw.catalogue.runners import runner_summaries
from soundlaw.catalogue.threads import limit_from_start
from soundlaw.cli.text import say
from soundlaw.model.errors import SoundlawError, UsageError
from soundlaw.model.findings import nearest
from soundlaw.version import __version__


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit 0: all well. 1: an error in the data, a difference or a changed verdict. 2: wrong usage."""
    limit_from_start()
    if arguments is None:
        # The process is ours. Searching the imported modules for cycles, now and at exit, is a fifth of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except SoundlawError as error:
        say(str(error), error=True)
        return 2 if isinstance(error, UsageError) else 1
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        say("Interrupted.", error=True)
        return 130
    except MemoryError:
        say("There is not enough memory for this run. Try a smaller input, or fewer --jobs.", error=True)
        return 1
    except OSError as error:
        say(f"{error.filename or 'soundlaw'}: {error.strerror or error}.", error=True)
        return 1


def _dispatch(arguments: list[str]) -> int:
    commands = summaries(Path(__file__).parent / "commands")
    name, *rest = arguments or ["--help"]
    if name in ("-h", "--help", "help", "--version"):
        say(f"soundlaw {__version__}" if name == "--version" else _overview(commands))
        return 0
    parser = argparse.ArgumentParser(
        f"soundlaw {name}", formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    if name in commands:
        command = importlib.import_module(f"soundlaw.cli.commands.{name.replace('-', '_')}")
        parser.description = command.__doc__
        command.configure(parser)
        if not getattr(command, "TAKES_MORE", False):
            return int(command.main(parser.parse_intermixed_args(rest)))
        known, more = parser.parse_known_args(rest)
        return int(command.main(argparse.Namespace(**vars(known), more=more)))
    if name in runner_summaries():
        from soundlaw.cli.runner import run_runner

        return run_runner(name, parser, rest)
    raise UsageError(f"There is no command {name!r}. {nearest(name, [*commands, *runner_summaries()])}")


def _overview(commands: dict[str, str]) -> str:
    lines = [
        "usage: soundlaw COMMAND [OPTION...]",
        "",
        "Linguistic datasets and experiments: validate, rerun, reuse.",
    ]
    for heading, entries in (
        ("Commands", commands),
        ("Methods, to run on your own files", runner_summaries()),
    ):
        lines += ["", f"{heading}:", *(f"  {name:<14}{summary}" for name, summary in entries.items())]
    return "\n".join([*lines, "", "`soundlaw COMMAND --help` lists a command's options."])
