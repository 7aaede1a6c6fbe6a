"""What watches a program's launches: races, dry runs, the profiler, and what a graph would miss."""
