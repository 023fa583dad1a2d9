"""One family of a plain table's columns, such as "Area" from "S1 Area" and "S1 Height"."""

from dataclasses import replace

import numpy as np

from fslib.findings import note
from fslib.reading.adapters.adapter import choose_quantity
from fslib.reading.features.cycles import says_if_cycles
from fslib.reading.formats.general import lay_out
from fslib.reading.formats.orientation import Hints
from fslib.reading.grid.cells import CellGrid
from fslib.reading.layout_checks.families import quantities_in
from fslib.reading.table import Table


def with_one_quantity(grid: CellGrid, hints: Hints) -> Table:
    """The general reader's table, without the other families if the user chose one."""
    wanted = hints.opening.quantity
    families = quantities_in(grid.header) if wanted else {}
    if not families or (says_if_cycles(wanted) and not any(map(says_if_cycles, families))):
        return lay_out(grid, hints)
    quantity = choose_quantity(grid.name, list(families), wanted)
    chosen = families[quantity]
    others = [j for members in families.values() for j in members if j not in chosen]
    renamed = replace(grid, header=[chosen.get(j, heading) for j, heading in enumerate(grid.header)])
    is_kept = ~np.isin(np.arange(len(grid.header)), others)
    table = lay_out(renamed.keep(np.ones(len(grid.numbers), bool), is_kept), hints)
    table = replace(table, data=replace(table.data, quantity=quantity), quantities=tuple(families))
    unread = [name for name in families if name != quantity]
    return table.with_findings(note("quantity.family", file=grid.name, quantity=quantity, others=unread))
