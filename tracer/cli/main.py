"""The `tracer` command: finds the subcommand, and turns bad input into one clear line."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from tracer.cli.output import INTERRUPTED
from tracer.errors import InputError, suggest

# Each is the `command` of the module of its name, imported only when it is called for.
COMMANDS = ("step", "trace", "train", "sweep", "init", "check", "diagnose", "assign", "grade")
COMMANDS_FOR_MAINTAINERS = ("golden",)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS, *COMMANDS_FOR_MAINTAINERS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self.list_commands(ctx):
            ctx.fail(f"There is no command '{cmd_name}'. {suggest(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"tracer.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Plain `tracer`, with or without options, is `tracer step`."""
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["step", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            fail(str(error))
        except BrokenPipeError:
            raise  # click leaves quietly, as `tracer trace … | head` should
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            fail(
                f"{place}{error.strerror or error}. Check the place, its permissions and its space."
            )
        except MemoryError:
            fail("Out of memory. Use less data or a smaller network.")
        except KeyboardInterrupt:
            fail("Interrupted.", INTERRUPTED)


def fail(message: str, status: int = 2) -> NoReturn:
    from tracer.views.text import printable

    try:
        sys.stdout.flush()
    except OSError:  # else Python would try again on leaving, and complain a second time
        sys.stdout = io.StringIO()
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(status)


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="\b\nExamples:\n  tracer\n  tracer trace admissions\n  tracer init my-work",
)
@click.version_option(package_name="backprop-tracer")
def cli() -> None:
    """Step through backpropagation number by number, and learn which mistake your code makes."""


def main() -> None:
    if sys.stdout is None:
        sys.exit("Error: standard output is closed, so there is nowhere to print.")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Tables and records are many small objects with no cycles: looking for garbage can be rarer.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # nor is there any use in looking for it on the way out
    cli(prog_name="tracer")
