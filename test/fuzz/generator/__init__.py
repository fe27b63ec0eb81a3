"""Seeded C and C++ programs around one annotated statement."""
