"""Test tables of operator projects. docs/projects.md gives their format."""
