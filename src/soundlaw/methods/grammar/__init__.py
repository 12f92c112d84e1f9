"""Constraint grammars, rules and their learners."""
