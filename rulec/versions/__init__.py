"""Ruleset folders, and the base plus its amendments as one version."""

from rulec.versions.assembly import Texts, assemble, each_version, next_version
from rulec.versions.fingerprint import fingerprint
from rulec.versions.folders import Folder, bundled_rulesets, locate, read_folder, rulesets_in
from rulec.versions.labels import label, predicate_name, sort_of
from rulec.versions.members import members_of
from rulec.versions.model import DRAFT, Amendment, Clause, Rule, RuleGrid, Version

__all__ = [
    "DRAFT",
    "Amendment",
    "Clause",
    "Folder",
    "Rule",
    "RuleGrid",
    "Texts",
    "Version",
    "assemble",
    "bundled_rulesets",
    "each_version",
    "fingerprint",
    "label",
    "locate",
    "members_of",
    "next_version",
    "predicate_name",
    "read_folder",
    "rulesets_in",
    "sort_of",
]
