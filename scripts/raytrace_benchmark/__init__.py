"""What scripts/benchmark runs. docs/performance.md describes the cases and the measures."""
