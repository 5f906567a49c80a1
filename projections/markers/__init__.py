"""The register of markers."""
