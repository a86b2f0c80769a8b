"""Argument structure: each sense's frames and heads, and how far they tell senses apart."""
