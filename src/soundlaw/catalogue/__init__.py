"""Manifests, specs, pinned files, sweeps, results, diffs and claims."""
