from rulec.tabular.headers import Headings
from rulec.tabular.tables import pasted_grids, table_in


def read_pasted(text, columns, required=()):
    """A table from text, by the steps that the set-up screen takes."""
    headings = Headings(columns)
    return table_in(pasted_grids(text, headings), headings, required)
