"""The language server: `rulec.ide` over the Language Server Protocol."""
