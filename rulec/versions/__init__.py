"""Ruleset folders, and the base plus its amendments as one version."""

from rulec.versions.assembly import LANGUAGE, Texts, assemble, next_version
from rulec.versions.folders import Folder, bundled_rulesets, locate, read_folder, rulesets_in
from rulec.versions.labels import label, predicate_name, sort_of
from rulec.versions.model import DRAFT, PARAGRAPHS, Amendment, Clause, Grid, Rule, Version

__all__ = [
    "DRAFT",
    "LANGUAGE",
    "PARAGRAPHS",
    "Amendment",
    "Clause",
    "Folder",
    "Grid",
    "Rule",
    "Texts",
    "Version",
    "assemble",
    "bundled_rulesets",
    "label",
    "locate",
    "next_version",
    "predicate_name",
    "read_folder",
    "rulesets_in",
    "sort_of",
]
