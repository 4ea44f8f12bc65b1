"""Turns the declarations of curves.toml into C++ constants and assembly."""
