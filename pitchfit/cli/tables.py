"""Short tables on standard output."""

from collections.abc import Sequence

from rich.table import Column, Table

from pitchfit.cli.console import out


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], title: str = "") -> None:
    table = Table(*(Column(name, overflow="fold") for name in header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    if title:
        out.print(title, soft_wrap=True)
    out.print(table)
    out.print()
