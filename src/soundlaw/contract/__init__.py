"""What a runner is written against. See docs/adding-a-runner.md."""

from soundlaw.contract.context import EXACT, Context, Table, Tables
from soundlaw.contract.settings import Input, Kind, RunnerSettings

__all__ = ["EXACT", "Context", "Input", "Kind", "RunnerSettings", "Table", "Tables"]
