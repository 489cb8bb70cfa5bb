"""Tables as people save them: CSV, TSV, XLSX or pasted text in, and CSV out."""

from rulec.tabular.cells import write_csv
from rulec.tabular.findings import RowFindings
from rulec.tabular.tables import Row, Table, read_table, row_list

__all__ = ["Row", "RowFindings", "Table", "read_table", "row_list", "write_csv"]
